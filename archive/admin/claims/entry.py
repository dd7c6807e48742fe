"""Entering facts: a person, an event or a single fact, each with its source, in one form and one save."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.http import Http404, HttpResponse, HttpResponseRedirect, JsonResponse
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _

from archive.admin.people.lists import likely_the_same
from archive.admin.shared.history import is_secret
from archive.admin.shared.records import Record, unchanged
from archive.admin.sources.forms import CitingForm, carried_over
from archive.admin.sources.passages import pane, place_to_keep
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.claims import reviews
from archive.curation.claims.proposals import Says, add_people
from archive.curation.claims.review_results import Reviewed
from archive.curation.events.records import add_event
from archive.curation.mentions.protected_names import protect_names
from archive.curation.transactions import require, writing
from archive.matching.duplicates.profiles import profile_of
from archive.models import Ability, Claim, Event, OwnField
from archive.public.build.record_data import statements_of
from archive.values.errors import BadValue
from archive.values.fields import Field
from archive.values.subjects import Subject
from archive.values.types.events import EventLink
from archive.values.types.moments import Moment, read_when
from archive.values.types.registry import VALUE_TYPES

from .forms import EventForm, FactsForm, OneFactForm, PersonForm, input_name
from .reviews import claim_and_record, outcome_words
from .sheet import lines_of
from .value_inputs import read_value, typed_as

CitingT = TypeVar("CitingT", bound=CitingForm)


def _carried(request: DeskRequest) -> dict[str, Any]:
    """The source and the event to start from: those in the address, or else those last used."""
    initial = {
        "source": request.GET.get("source") or request.session.get("source"),
        "event": request.session.get("event"),
    }
    if request.GET.get("source"):
        initial["how"] = "picked"
        if "take" in request.GET:
            initial["locator"] = request.GET.get("at", "")
    if "event" in request.GET:
        initial |= {"event": request.GET["event"], "event_how": "picked" if request.GET["event"] else ""}
    return initial


def entry_screen(
    request: DeskRequest,
    form: CitingT,
    save: Callable[[CitingT], HttpResponse | None],
    context: dict[str, Any],
    template: str,
) -> HttpResponse:
    """The form, beside the text of its source if there is one."""
    corrected = form.corrected and form.corrected.citation.source_id
    context["pane"] = SimpleLazyObject(lambda: pane(request, request.user, form["source"].value() or corrected))
    return form_screen(request, form, save, context, template)


def saved_words(result: Reviewed) -> str:
    return (
        _("Saved.")
        if result.changed and not (result.own or result.in_conflict)
        else _("Saved.") + " " + outcome_words(result, "")
    )


def _claims(request: DeskRequest, form: FactsForm) -> list[Says]:
    citation = form.citation()
    request.session["source"] = citation.source_id
    return form.claims(citation)


def _save_person(request: DeskRequest, form: PersonForm, person_id: str | None) -> HttpResponse:
    data, user = form.cleaned_data, request.user
    with writing(user, Ability.PROPOSE):
        citation = form.citation()
        claims = form.claims(citation)
        event = {"picked": data["event"], "": None}.get(data["event_how"])
        if data["event_how"] == "new":
            event = form.same_event or add_event(user, data["event_title"])
            protect_names(user, event.id, data["protect"].splitlines())
        if isinstance(event, Event):
            claims.append(Says("event", EventLink(event.id), citation))
        if person_id:
            result = reviews.propose_and_review(user, [(Subject.person(person_id), says) for says in claims])
        else:
            (person_id,) = add_people(user, [claims])
            result = reviews.review_own(user, list(Claim.objects.filter(victim=person_id).values_list("id", flat=True)))
    request.session.update({"source": citation.source_id, "event": event.id if event else None})
    if "another" in request.POST:
        carried = urlencode(
            {
                "source": citation.source_id,
                "event": event.id if event else "",
                "saved": person_id,
                **place_to_keep(request, citation.locator),
            }
        )
        return done(request, saved_words(result), f"{address('person_add')}?{carried}")
    return done(request, saved_words(result), address("person", person_id))


def person_screen(
    request: DeskRequest, form: PersonForm, person_id: str | None, context: dict[str, Any]
) -> HttpResponse:
    """Add facts to a person or, with no id, make one, after pointing out whoever they may be."""
    context |= {"likely": [], "record": person_id and Record.person(person_id)}

    def save(form: PersonForm) -> HttpResponse | None:
        if person_id:
            return _save_person(request, form, person_id)
        answer = form.cleaned_data["same_as"]
        likely = likely_the_same(profile_of((form.slots[slot].key, value) for slot, value in form.values.items()))
        same = answer if answer in (each.label.victim_id for each in likely) else None
        context["likely"] += likely
        return _save_person(request, form, same) if same or answer == "nobody" or not likely else None

    return entry_screen(request, form, save, context, "people/person_form")


@admin_view(Ability.PROPOSE)
def add_person(request: DeskRequest) -> HttpResponse:
    context: dict[str, Any] = {"title": _("Add a person"), "offer_another": True}
    if saved := request.GET.get("saved"):
        context["saved"] = Record.person(saved)
    return person_screen(
        request, bound(request, PersonForm, user=request.user, initial=_carried(request)), None, context
    )


@admin_view(Ability.PROPOSE)
def add_to_person(request: DeskRequest, person_id: str) -> HttpResponse:
    form = bound(request, PersonForm, user=request.user, needs_name=False, initial=_carried(request))
    context = {"title": _("Add what a source says"), "back": address("person", person_id)}
    return person_screen(request, form, person_id, context)


@admin_view(Ability.PROPOSE)
def add_an_event(request: DeskRequest) -> HttpResponse:
    def save(form: EventForm) -> HttpResponse:
        data, user = form.cleaned_data, request.user
        with writing(user, Ability.PROPOSE):
            event = form.same_event or add_event(user, data["event_title"], data["parent"] and data["parent"].id)
            protect_names(user, event.id, data["protect"].splitlines())
            claims = _claims(request, form) if data["how"] else []
            result = reviews.propose_and_review(user, [(Subject.event(event.id), says) for says in claims])
        request.session["event"] = event.id
        return done(request, saved_words(result) if claims else _("Saved."), address("event", event.id))

    form = bound(request, EventForm, user=request.user, initial=_carried(request))
    return entry_screen(request, form, save, {"title": _("Add an event")}, "events/event_form")


@admin_view(Ability.PROPOSE)
def add_fact(request: DeskRequest, kind: str, record_id: str, key: str) -> HttpResponse:
    record = Record.of(kind, record_id)
    if not (field := OwnField.registry().of(record.subject.about).get(key)):
        raise Http404
    if not field.kind.is_typed_in():
        return HttpResponseRedirect(address(f"{field.type}_add", record_id))

    def save(form: OneFactForm) -> HttpResponse:
        with writing(request.user, Ability.PROPOSE):
            result = reviews.propose_and_review(
                request.user, [(record.subject, says) for says in _claims(request, form)]
            )
        if "another" not in request.POST:
            return done(request, saved_words(result), f"{record.url}#field-{key}")
        carried = {
            "source": request.session["source"],
            **place_to_keep(request, form.cleaned_data["locator"]),
            "language": form.cleaned_data.get(language, ""),
        }
        return done(request, saved_words(result), f"{request.path}?{urlencode(carried)}")

    language = input_name("value", "language")
    initial = _carried(request) | {language: request.GET.get("language", "")}
    form = bound(request, OneFactForm, user=request.user, field=field, initial=initial)
    context = {"title": _("Add: %s") % field.label, "record": record, "back": record.url, "offer_another": field.many}
    return entry_screen(request, form, save, context, "claims/fact_form")


@admin_view(Ability.PROPOSE)
def correct(request: DeskRequest, claim_id: int) -> HttpResponse:
    claims, record = claim_and_record(claim_id)
    seen, ((_id, old),) = record.seen, statements_of(claims)
    if old.field.type == "portrait":
        return HttpResponseRedirect(address("portrait_correct", claim_id))
    if old.field.type == "relative":
        return HttpResponseRedirect(f"{address('relative_add', record.id)}?q={old.value.store().text}")
    if old.field.kind.REFERS_TO == "cohort":
        return HttpResponseRedirect(f"{address(f'{old.field.type}_add', record.id)}?corrects={claim_id}")
    line = next(each for each in lines_of(record, request.user) if each.statement.id == claim_id)
    if is_secret(line.statement, bool(line.source)):
        require(request.user, Ability.SEE_CONFIDENTIAL)
    initial = {input_name("value", part): text for part, text in typed_as(old.field, old.value).items()}
    if line.source:
        initial["inferred"] = old.citation.inferred
    initial["source"] = request.GET.get("source")

    def save(form: OneFactForm) -> HttpResponse:
        with unchanged(request, record):
            says = replace(_claims(request, form)[0], corrects=claim_id, reason=form.cleaned_data["reason"])
            if not any(each.name in form.changed_data for each in form.value_inputs()):
                # The inputs do not hold all of it: not how its source wrote it, nor in which calendar.
                says = replace(says, value=old.value, wording=line.wording)
            says = replace(says, citation=carried_over(old, says.value, says.citation))
            result = reviews.propose_and_review(request.user, [(record.subject, says)])
        message = (
            _("Corrected.") if result.changed else _("Saved. Nothing changes for the public until it is reviewed.")
        )
        return done(request, message, f"{record.url}#field-{old.field.key}")

    form = bound(request, OneFactForm, user=request.user, field=old.field, correcting=True, initial=initial)
    form.offer_same_source(old, line.source)
    context = {
        "title": _("Correct: %s") % old.field.label,
        "record": record,
        "back": record.url,
        "seen": seen,
        "line": line,
    }
    return entry_screen(request, form, save, context, "claims/fact_form")


@admin_view(Ability.PROPOSE)
def understand(request: DeskRequest) -> HttpResponse:
    """How a date or an age will be read, for the form to say while it is typed."""
    kind, text = request.GET.get("type", ""), request.GET.get("text", "").strip()
    try:
        if kind == Moment.TYPE:
            date = read_when(text)
            words = _("Understood as %s") % date.words() if date else _("Kept as words, with no date.")
        elif kind in VALUE_TYPES and VALUE_TYPES[kind].IS_PARSED:
            words = _("Understood as %s") % read_value(Field(kind, _("This"), kind), {"": text}).words()
        else:
            raise Http404
    except BadValue as refusal:
        return JsonResponse({"understood": False, "words": str(refusal)})
    return JsonResponse({"understood": True, "words": words})
