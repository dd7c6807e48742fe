"""The list of events, and an event's record, with its tolls set against the people whom the archive holds."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.claims.sheet import sheet
from archive.admin.people.lists import PAGE_SIZE
from archive.admin.shared.counts import about_count, may_read_all
from archive.admin.shared.inputs import line, reason
from archive.admin.shared.pagination import numbered
from archive.admin.shared.pickers import EventPicker, event_labels, titled
from archive.admin.shared.records import Record, act
from archive.admin.sources.forms import DeskForm
from archive.admin.views import DeskRequest, admin_view, bound, screen
from archive.curation.claims import reviews
from archive.curation.events import records
from archive.models import Ability, Claim, Event, ProtectedName, PublicPerson
from archive.public import read
from archive.public.build.tolls import leading_scope
from archive.public.documents import EventDocument
from archive.values.facts import ClaimState
from archive.values.types.counts import Toll

from .toll_comparison import TollComparison, count_unseen

EVENT_WAITS = Exists(Claim.objects.filter(event=OuterRef("id"), state=ClaimState.PROPOSED, source__retracted_at=None))


class EventDetailsForm(DeskForm):
    title = line(gettext_lazy("Title"), limit=300, required=True)
    parent = EventPicker(label=gettext_lazy("Part of"))


def _tolls(record: Record) -> dict[str, Toll]:
    """Of each scope, the latest toll that the page gives."""
    tolls = [fact.value for fact in record.marks.built.facts if isinstance(fact.value, Toll)]
    return {
        key: max((each for each in tolls if each.scope_key == key), key=read.recency)
        for key in (toll.scope_key for toll in tolls)
    }


@admin_view(Ability.PROPOSE)
def events(request: DeskRequest) -> HttpResponse:
    found = Event.objects.filter(titled(request.GET.get("q", ""))).annotate(waits=EVENT_WAITS)
    if request.GET.get("show") == "waiting":
        found = found.filter(waits=True)
    shown, pager = numbered(request, found.order_by("-entered_at", "id"), PAGE_SIZE)
    context = {"title": _("Events"), "events": list(zip(shown, event_labels(shown), strict=True)), **pager}
    return screen(request, "events/events", context)


@admin_view(Ability.PROPOSE)
def event(request: DeskRequest, event_id: str) -> HttpResponse:
    record = Record.event(event_id)
    context, document = sheet(record, request.user), record.marks.built.document
    assert isinstance(document, EventDocument)
    found = Event.objects.select_related("parent").get(id=event_id)
    links = records.claims_tying_to(event_id)
    unseen = count_unseen(event_id, links) if may_read_all(request, links) else None
    context |= {
        "event": found,
        "comparison": TollComparison(read.remembered(document, read.site()), unseen),
        "has_tolls": any(section.field.key == "toll" for section in context["sections"]),
        "protected": ProtectedName.objects.filter(event=found, ended_at=None).order_by("id"),
        "parts": found.parts.order_by("search_text")[:PAGE_SIZE],
    }
    return screen(request, "events/event", context)


@admin_view(Ability.PROPOSE)
def edit(request: DeskRequest, event_id: str) -> HttpResponse:
    record, found = Record.event(event_id), Event.objects.get(id=event_id)

    def do(data: dict[str, Any]) -> str:
        records.edit_event(request.user, event_id, data["title"], data["parent"] and data["parent"].id)
        return _("Saved.")

    form = bound(
        request, EventDetailsForm, user=request.user, initial={"title": found.title, "parent": found.parent_id}
    )
    return act(request, record, do, {"title": _("Change the title, or what it is part of")}, form)


@admin_view(Ability.REVIEW)
def leading_toll(request: DeskRequest, event_id: str) -> HttpResponse:
    record = Record.event(event_id)

    def do(data: dict[str, Any]) -> str:
        records.choose_leading_toll(request.user, event_id, data["scope"])
        return _("Saved.")

    built = record.marks.built
    choices = [*((key, toll.words()) for key, toll in _tolls(record).items()), ("", _("None of these"))]
    explanation = _(
        "It leads the event’s page, which says how many of that number are not named. So choose a count that takes in "
        "everyone who is named under this event, survivors apart."
    )
    scope = forms.ChoiceField(
        label=_("Which count is of the people remembered here?"),
        choices=choices,
        required=False,
        widget=forms.RadioSelect,
        initial=leading_scope(Event.objects.get(id=event_id).leading_scope, built.facts, record.loaded.by_id()),
    )
    return act(
        request, record, do, {"title": _("Choose the count that leads"), "explanation": explanation}, scope=scope
    )


@admin_view(Ability.REVIEW)
def publish(request: DeskRequest, event_id: str) -> HttpResponse:
    def do(_data: dict[str, Any]) -> str:
        reviews.accept(request.user, Claim.objects.filter(event=event_id))
        records.publish_events(request.user, Event.objects.filter(id=event_id))
        return _("Published.")

    explanation = _("What is waiting is accepted, and its title and facts become public. Its people are not published.")
    context = {"title": _("Publish this event?"), "explanation": explanation, "button": _("Publish")}
    return act(request, Record.event(event_id), do, context)


@admin_view(Ability.REVIEW)
def withdraw(request: DeskRequest, event_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        records.withdraw_events(request.user, Event.objects.filter(id=event_id), data["reason"])
        return _("Withdrawn.")

    touched = about_count(PublicPerson.objects.filter(parts__event_id=event_id)) or "0"
    explanation = _("Its page goes at once. Its people stay, and their pages stop mentioning it. Pages affected: %s.")
    context = {"title": _("Withdraw this event?"), "explanation": explanation % touched, "button": _("Withdraw")}
    return act(
        request, Record.event(event_id), do, context | {"drastic": True, "whatever_changed": True}, reason=reason()
    )
