"""A person's record, and the decisions that take them through the gate or out of view."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.admin.claims.sheet import sheet
from archive.admin.duplicates.pairs import on_a_record
from archive.admin.shared.inputs import paragraph, reason, tick
from archive.admin.shared.records import Record, act
from archive.admin.sources.suggestions import suggestions_context
from archive.admin.views import DeskRequest, admin_view, screen
from archive.curation.families import letters
from archive.curation.people import publication, safeguards
from archive.curation.people.gate import Gate
from archive.models import Ability, Basis, Hold, State, Victim
from archive.values.errors import Refused

from .relative_labels import proposed_ties


def basis_input(**options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=_("Why is it right to name them in public?"), choices=Basis.choices, widget=forms.RadioSelect, **options
    )


def wait_input() -> forms.BooleanField:
    return tick(
        _("The waiting period has passed"),
        _("Only for someone with no date to count from, where you know that it happened long enough ago."),
    )


def _one(person_id: str) -> tuple[Record, Any]:
    return (record := Record.person(person_id)), Victim.objects.filter(id=record.id)


@admin_view(Ability.PROPOSE)
def person(request: DeskRequest, person_id: str) -> HttpResponse:
    if (record := Record.person(person_id)).id != person_id:
        return HttpResponseRedirect(record.url)
    context = sheet(record, request.user) | on_a_record(person_id, request.user)
    victim = Victim.objects.get(id=person_id)
    data = record.data
    refused = data.refused
    victim.state = victim.label.state  # That of the whole merged group.
    victim.letters_closed = Victim.objects.filter(id__in=record.ids, letters_closed=True).exists()
    checks = Gate([data], timezone.now().date()).checklist(data)
    context |= {
        "victim": victim,
        "checks": checks,
        "proposed_ties": proposed_ties(data),
        "holds": Hold.objects.filter(victim__in=record.ids, lifted_at=None).select_related("placed_by"),
        "is_public": not record.marks.no_page,
        "refused": sorted(each.label for each in refused),
        "letters": letters.visible_to(request.user).filter(victim__in=record.ids).order_by("-id")[:5],
        **suggestions_context(request.user, person_id),
        "bases": Basis.choices,
        "undated": any(check.undated and not check.passed for check in checks),
    }
    return screen(request, "people/person", context)


@admin_view(Ability.REVIEW)
def publish(request: DeskRequest, person_id: str) -> HttpResponse:
    record, them = _one(person_id)

    def do(data: dict[str, Any]) -> str:
        if them.get().state != State.DRAFT:
            raise Refused(_("This person is not a draft any more. Go back to see how they stand."))
        publication.record_basis(request.user, them, Basis(data["basis"]), data["note"])
        if held := publication.publish(request.user, them, accept_proposed=True, wait_passed=data["wait_passed"]).held:
            messages.warning(request, " ".join([_("Not published yet."), *held[0].reasons]))
            return _("The basis has been recorded.")
        return _("Published.")

    return act(
        request,
        record,
        do,
        {"title": _("Publish this person?"), "button": _("Publish")},
        basis=basis_input(initial=them.get().basis),
        wait_passed=wait_input(),
        note=paragraph(_("How do you know?"), _("Private."), rows=2),
    )


@admin_view(Ability.REVIEW)
def withdraw(request: DeskRequest, person_id: str) -> HttpResponse:
    record, them = _one(person_id)

    def do(data: dict[str, Any]) -> str:
        publication.withdraw(request.user, them, data["reason"])
        return _("Withdrawn.")

    explanation = _(
        "Their page, and their name in every list, search and download, go at once. All that is known of them is "
        "kept, and they can be published again. Copies that others have already made cannot be recalled."
    )
    context = {
        "title": _("Withdraw this person?"),
        "explanation": explanation,
        "button": _("Withdraw"),
        "drastic": True,
    }
    return act(request, record, do, context | {"whatever_changed": True}, reason=reason())


@admin_view(Ability.REVIEW)
def reinstate(request: DeskRequest, person_id: str) -> HttpResponse:
    record, them = _one(person_id)

    def do(data: dict[str, Any]) -> str:
        publication.reinstate(request.user, person_id, data["reason"], Basis(data["basis"]))
        return _("Published again.")

    last = record.history().filter(action="withdrawn").order_by("id").last()
    explanation = _("They were withdrawn for this reason: %s") % last.reason if last else ""
    context = {"title": _("Publish this person again?"), "explanation": explanation, "button": _("Publish again")}
    return act(
        request, record, do, context, basis=basis_input(initial=them.get().basis), reason=reason(_("What has changed?"))
    )


@admin_view(Ability.REVIEW)
def hold(request: DeskRequest, person_id: str) -> HttpResponse:
    record, them = _one(person_id)

    def do(data: dict[str, Any]) -> str:
        safeguards.place_hold(request.user, them, data["reason"])
        return _("They are out of public view until the hold is lifted.")

    explanation = _("For an objection, or a doubt to look into. They stay out of public view until it is lifted.")
    context = {"title": _("Place a hold?"), "explanation": explanation, "button": _("Place the hold")}
    return act(request, record, do, context | {"whatever_changed": True}, reason=reason())


@admin_view(Ability.REVIEW)
def lift_hold(request: DeskRequest, hold_id: int) -> HttpResponse:
    standing = get_object_or_404(Hold, id=hold_id)

    def do(data: dict[str, Any]) -> str:
        safeguards.lift_holds(request.user, Hold.objects.filter(id=hold_id), data["reason"])
        return _("The hold has been lifted.")

    explanation = _("If they were published, their page comes back. The hold was placed for this reason: %s")
    context = {
        "title": _("Lift this hold?"),
        "explanation": explanation % standing.reason,
        "button": _("Lift the hold"),
    }
    return act(request, Record.person(standing.victim_id), do, context, reason=reason(_("How was it settled?")))


@admin_view(Ability.REVIEW)
def consent(request: DeskRequest, person_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        safeguards.record_consent(request.user, person_id, data["given"] == "yes", data["how"])
        return _("Recorded.")

    answers = [("yes", _("They agree to be named")), ("no", _("They do not, or no longer"))]
    return act(
        request,
        Record.person(person_id),
        do,
        {"title": _("Record a living person’s consent")},
        given=forms.ChoiceField(label=_("What did they say?"), choices=answers, widget=forms.RadioSelect),
        how=reason(_("How and when did they tell you?")),
    )


@admin_view(Ability.REVIEW)
def lookalike(request: DeskRequest, person_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        safeguards.clear_lookalike(request.user, person_id, data["how"])
        return _("Recorded.")

    explanation = _(
        "This name, or this number in a list, is that of someone who must not be shown. If this is the same person, "
        "withdraw them or have them erased instead."
    )
    context = {"title": _("Is this someone else?"), "explanation": explanation, "button": _("This is someone else")}
    return act(request, Record.person(person_id), do, context, how=reason(_("How do you know?")))
