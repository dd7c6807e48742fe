"""The first screen: what needs me now. And the review queue, by source and by import."""

from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.models import (
    Ability,
    ArchiveSettings,
    BulkReview,
    Claim,
    Event,
    Hold,
    Import,
    PersonLabel,
    Role,
    Source,
    State,
    User,
    Victim,
)
from archive.models.merges import MERGED, with_heads
from archive.values.settling import ClaimState

from .counting import about_count
from .events import EVENT_WAITS
from .keeping import upkeep_lines
from .letters import on_the_desk
from .listing import PAGE_SIZE, VIEWS, listed, with_what_is_lacking
from .mentions import mentions_on_the_desk
from .pairs import pairs_on_the_desk
from .pickers import source_label
from .views import DeskRequest, page, screen

_PROPOSED = Claim.objects.filter(state=ClaimState.PROPOSED)
_EVENTS_WAITING = Event.objects.filter(EVENT_WAITS, id__in=Claim.objects.filter(event__isnull=False).values("event"))


@page("", "index", Ability.PROPOSE)
def desk(request: DeskRequest) -> HttpResponse:
    labels, settings = PersonLabel.objects.all(), ArchiveSettings.load()
    queues = [
        {
            "key": key,
            "label": VIEWS[key][0],
            "count": count,
            "people": with_what_is_lacking(listed(labels.filter(VIEWS[key][1]), 5)),
        }
        for key in (
            ("conflict", "waiting", "ready", "unseen") if request.user.may(Ability.REVIEW) else ("conflict", "waiting")
        )
        if (count := about_count(labels.filter(VIEWS[key][1])))
    ]
    held = Hold.objects.filter(lifted_at=None).values("victim")
    reviewers = User.objects.people().filter(is_active=True).exclude(role=Role.CONTRIBUTOR)
    context = {
        "title": _("The desk"),
        "steps": {
            "named": settings.name != ArchiveSettings().name,
            "added": labels.exists(),
            "published": labels.filter(state__in=[State.PUBLISHED, State.WITHDRAWN]).exists(),
        },
        "queues": queues,
        **on_the_desk(request.user),
        **pairs_on_the_desk(),
        **mentions_on_the_desk(request.user),
        "events": _EVENTS_WAITING[:10],
        "holds": listed(labels.filter(with_heads(held, "victim")).exclude(state=MERGED), 10),
        "imports": Import.objects.filter(finished_at=None, source__in=Source.all_visible_to(request.user)).order_by(
            "id"
        )[:10],
        "reviews": BulkReview.objects.filter(confirmed_at__isnull=False, finished_at=None),
        "upkeep": upkeep_lines(),
        "catching_up": Victim.objects.filter(stale=True).exists(),
        "offer_second_review": not settings.second_review and reviewers.count() > 1,
        "no_contact": not settings.contact,
    }
    return screen(request, "desk/index", context)


@page("review/", "review", Ability.PROPOSE)
def review(request: DeskRequest) -> HttpResponse:
    waiting = list(_PROPOSED.order_by("source").values_list("source", flat=True).distinct()[: 4 * PAGE_SIZE])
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
    }
    return screen(request, "desk/review", context)
