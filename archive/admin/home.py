"""The first screen: what needs me now. And the review queue, by source and by import."""

from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.curation.families import mail_notices
from archive.curation.site.languages import archive_gettext
from archive.curation.site.settings import has_two_reviewers
from archive.models import (
    Ability,
    ArchiveSettings,
    BulkReview,
    Claim,
    Event,
    Hold,
    Import,
    PersonLabel,
    PlaceLabel,
    Source,
    State,
    Victim,
)
from archive.models.duplicates import MERGED, with_heads
from archive.values.facts import ClaimState

from .backups.views import upkeep_lines
from .duplicates.pairs import pairs_on_the_desk
from .events.views import EVENT_WAITS
from .families.letters import on_the_desk
from .families.wishes import unmet_wishes
from .mentions.views import mentions_on_the_desk
from .pages.views import pages_waiting
from .people.lists import PAGE_SIZE, VIEWS, listed, ready_and_held, with_what_is_lacking
from .places.wordings import to_decide
from .questions.lists import questions_on_the_desk
from .shared.counts import about_count
from .shared.pickers import source_label
from .views import DeskRequest, admin_view, screen

_PROPOSED = Claim.objects.filter(state=ClaimState.PROPOSED)
_EVENTS_WAITING = Event.objects.filter(EVENT_WAITS, id__in=Claim.objects.filter(event__isnull=False).values("event"))
_PLACES_WAITING = PlaceLabel.objects.filter(waiting=True, place__merged_into=None).order_by("search_text")


def _reviewed_drafts() -> list[dict[str, object]]:
    """Those whom the gate would pass, apart from those whom it holds. Only the first of them are asked about."""
    first = listed(PersonLabel.objects.filter(VIEWS["ready"][1]), PAGE_SIZE + 1)
    count = _("at least %d") if len(first) > PAGE_SIZE else "%d"
    return [
        {"key": "ready", "label": label, "count": count % len(some), "people": some[:5]}
        for label, some in ready_and_held(first[:PAGE_SIZE]).items()
    ]


@admin_view(Ability.PROPOSE)
def desk(request: DeskRequest) -> HttpResponse:
    labels, settings = PersonLabel.objects.all(), ArchiveSettings.load()
    queues: list[dict[str, object]] = [
        {
            "key": key,
            "label": VIEWS[key][0],
            "count": count,
            "people": with_what_is_lacking(listed(labels.filter(VIEWS[key][1]), 5)),
        }
        for key in (("conflict", "waiting", "unseen") if request.user.may(Ability.REVIEW) else ("conflict", "waiting"))
        if (count := about_count(labels.filter(VIEWS[key][1])))
    ]
    queues += _reviewed_drafts() if request.user.may(Ability.REVIEW) else []
    held = Hold.objects.filter(lifted_at=None).values("victim")
    enough_reviewers = has_two_reviewers()
    context = {
        "title": _("The desk"),
        "steps": {
            "named": settings.name not in (ArchiveSettings().name, archive_gettext("Memorial")),
            "added": labels.exists(),
            "published": labels.filter(state__in=[State.PUBLISHED, State.WITHDRAWN]).exists(),
        },
        "queues": queues,
        **on_the_desk(request.user),
        **pairs_on_the_desk(),
        **questions_on_the_desk(request.user),
        **mentions_on_the_desk(request.user),
        **to_decide(request.user),
        "unmet": unmet_wishes(request.user),
        "events": _EVENTS_WAITING[:10],
        "places": _PLACES_WAITING[:10],
        "pages_waiting": pages_waiting(),
        "holds": listed(labels.filter(with_heads(held, "victim")).exclude(state=MERGED), 10),
        "imports": Import.objects.filter(finished_at=None, source__in=Source.all_visible_to(request.user)).order_by(
            "id"
        )[:10],
        "reviews": BulkReview.objects.filter(confirmed_at__isnull=False, finished_at=None),
        "upkeep": upkeep_lines(),
        "mail_failures": mail_notices.failures() if request.user.may(Ability.REVIEW) else (),
        "catching_up": Victim.objects.filter(stale=True).exists(),
        "offer_second_review": not settings.second_review and enough_reviewers,
        "lone_reviewer": settings.second_review and not enough_reviewers,
        "no_contact": not settings.contact,
    }
    return screen(request, "home/index", context)


@admin_view(Ability.PROPOSE)
def review(request: DeskRequest) -> HttpResponse:
    # What is proposed for places is reviewed with their people, or under Places.
    waiting = list(
        _PROPOSED.filter(place=None).order_by("source").values_list("source", flat=True).distinct()[: 4 * PAGE_SIZE]
    )
    sources = Source.all_visible_to(request.user).filter(id__in=waiting, retracted_at=None).select_related("entered_by")
    imports = Import.objects.filter(Exists(_PROPOSED.filter(source=OuterRef("source"), batch=OuterRef("id"))))
    labels = PersonLabel.objects.filter(waiting=True)
    context = {
        "title": _("Review"),
        "people": listed(labels, 10),
        "count": about_count(labels),
        "sources": [(each, source_label(each)) for each in sources.order_by("-entered_at")],
        "imports": imports.filter(source__in=sources).select_related("source").order_by("-id")[:PAGE_SIZE],
        "events": _EVENTS_WAITING[:PAGE_SIZE],
        "places": _PLACES_WAITING[:PAGE_SIZE],
        "pages_waiting": pages_waiting(),
    }
    return screen(request, "home/review", context)
