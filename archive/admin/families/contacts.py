"""A person's relatives, their private links and their wishes. Every screen here needs the confidential permission."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.admin.accounts.resubmissions import if_sent_before, note_sent
from archive.admin.shared.inputs import form_of, line, paragraph
from archive.admin.shared.records import Record
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.families import contacts
from archive.curation.families import wishes as family_wishes
from archive.curation.transactions import require, writing
from archive.models import Ability, FamilyContact, Letter, Standing, Wish, WishState
from archive.models.duplicates import group_of
from archive.values.addresses import is_local
from archive.values.types.names import NAME_LIMIT
from archive.values.wishes import YES_OR_NO, Matter
from archive.values.words.numbers import whole_number


def _contact(request: DeskRequest, contact_id: int) -> FamilyContact:
    require(request.user, Ability.SEE_CONFIDENTIAL)
    return get_object_or_404(FamilyContact, id=contact_id)


def _ask(
    request: DeskRequest, contact: FamilyContact, do: Any, context: dict[str, Any], **inputs: forms.Field
) -> HttpResponse:
    """Ask about one relative, then go back to the person's family."""
    back = address("family", contact.victim_id)
    about = {"record": Record.person(contact.victim_id), "contact": contact, "back": back, **context}
    form = bound(request, form_of(**inputs))
    return form_screen(request, form, lambda form: done(request, do(form.cleaned_data), back), about, "families/ask")


def _details(name: str = "", relation: str = "", reach: str = "") -> dict[str, forms.Field]:
    return {
        "name": line(_("Their name"), limit=300, required=True, initial=name),
        "relation": line(_("How are they related?"), _("“Her sister”."), limit=300, required=True, initial=relation),
        "reach": line(_("How to reach them"), initial=reach),
    }


def _how_confirmed(*, required: bool) -> forms.CharField:
    return paragraph(
        _("How did you confirm that they are family?"),
        _("“I rang the number that the funeral director gave us.” A letter that says so is not enough."),
        required=required,
        rows=2,
    )


@admin_view(Ability.PROPOSE)
def family(request: DeskRequest, person_id: str) -> HttpResponse:
    require(request.user, Ability.SEE_CONFIDENTIAL)
    record = Record.person(person_id)
    contacts = FamilyContact.objects.filter(victim__in=group_of(person_id)).select_related("decided_by").order_by("id")
    wishes = list(
        Wish.objects.filter(contact__victim__in=group_of(person_id)).exclude(state=WishState.REPLACED).order_by("id")
    )
    context = {
        "title": _("Family contacts and their wishes"),
        "record": record,
        "now": timezone.now(),
        "contacts": [
            (contact, [(each.label, each) for each in wishes if each.contact_id == contact.pk]) for contact in contacts
        ],
    }
    return screen(request, "families/family", context)


@admin_view(Ability.PROPOSE)
def add(request: DeskRequest, person_id: str) -> HttpResponse:
    require(request.user, Ability.SEE_CONFIDENTIAL)
    reviewer, back, number = (
        request.user.may(Ability.REVIEW),
        address("family", person_id),
        request.GET.get("letter", ""),
    )

    def save(form: forms.Form) -> HttpResponse:
        data = form.cleaned_data
        with writing(request.user, Ability.PROPOSE):
            contact = contacts.add_contact(request.user, person_id, data["name"], data["relation"], data["reach"])
            if data.get("how"):
                contacts.confirm_contact(request.user, contact.pk, data["how"])
        return done(
            request, _("Saved.") if data.get("how") else _("Saved. Their wishes bind once they are confirmed."), back
        )

    wanted = reviewer and whole_number(number)
    letter = Letter.objects.filter(victim__in=group_of(person_id), id=wanted).first() if wanted else None
    inputs = _details(letter.sender, reach=letter.reach) if letter else _details()
    form = bound(request, form_of(**inputs, **({"how": _how_confirmed(required=False)} if reviewer else {})))
    return form_screen(
        request, form, save, {"title": _("Add a family contact"), "record": Record.person(person_id), "back": back}
    )


@admin_view(Ability.REVIEW)
def change(request: DeskRequest, contact_id: int) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        contacts.change_contact(request.user, contact_id, **data)
        return _("Saved.")

    contact = _contact(request, contact_id)
    return _ask(
        request,
        contact,
        do,
        {"title": _("Change their details")},
        **_details(contact.name, contact.relation, contact.reach),
    )


@admin_view(Ability.REVIEW)
def confirm(request: DeskRequest, contact_id: int) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        contacts.confirm_contact(request.user, contact_id, data["how"])
        return _("Confirmed. Their wishes now bind, and you can give them a private link.")

    context = {"title": _("Confirm this family contact"), "button": _("Confirm")}
    return _ask(request, _contact(request, contact_id), do, context, how=_how_confirmed(required=True))


@admin_view(Ability.REVIEW)
def reject(request: DeskRequest, contact_id: int) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        contacts.reject_contact(request.user, contact_id, data["why"])
        return _("Their wishes have been undone, and their link no longer works.")

    explanation = _(
        "Their link stops working, and whatever came from them is retracted. What they asked to have hidden comes "
        "back at once, unless another relative has asked the same."
    )
    context = {
        "title": _("Are they not who they said?"),
        "explanation": explanation,
        "button": _("Reject them"),
        "drastic": True,
    }
    return _ask(
        request, _contact(request, contact_id), do, context, why=paragraph(_("How do you know?"), required=True, rows=2)
    )


@admin_view(Ability.REVIEW, post_only=True)
def link(request: DeskRequest, contact_id: int) -> HttpResponse:
    contact = _contact(request, contact_id)
    if again := if_sent_before(request, address("family", contact.victim_id)):
        return again
    token = contacts.make_link(request.user, contact_id)
    note_sent(request)
    context = {
        "title": _("Their private link"),
        "record": Record.person(contact.victim_id),
        "contact": contact,
        "address": settings.MEMORIAL_URL + reverse("family", args=[token]),
        "local": is_local(settings.MEMORIAL_URL),
        "days": contacts.LINK_DAYS,
    }
    return screen(request, "families/link", context)


@admin_view(Ability.REVIEW, post_only=True)
def renew(request: DeskRequest, contact_id: int) -> HttpResponse:
    back = address("family", _contact(request, contact_id).victim_id)
    contacts.renew_link(request.user, contact_id)
    return done(request, _("The link that they already have is renewed."), back)


@admin_view(Ability.PROPOSE, post_only=True)
def revoke(request: DeskRequest, contact_id: int) -> HttpResponse:
    back = address("family", _contact(request, contact_id).victim_id)
    contacts.revoke_link(request.user, contact_id)
    return done(request, _("The link no longer works."), back)


@admin_view(Ability.PROPOSE)
def wishes(request: DeskRequest, contact_id: int) -> HttpResponse:
    """For what a relative says by telephone or in person."""
    contact = _contact(request, contact_id)

    def do(data: dict[str, Any]) -> str:
        answers = {each: data[each] == "yes" for each in YES_OR_NO if data[each]}
        waiting = family_wishes.state_wishes(request.user, contact_id, answers, data[Matter.NAME])
        if contact.standing != Standing.CONFIRMED:
            return _("Recorded. They bind once this relative is confirmed. Until then, you can place a hold.")
        return _("Recorded. What would show more waits for a reviewer.") if waiting else _("Recorded, and in force.")

    choices = [("", _("No change")), ("yes", _("Yes")), ("no", _("No"))]
    inputs: dict[str, forms.Field] = {
        each.value: forms.ChoiceField(label=each.label, choices=choices, required=False) for each in YES_OR_NO
    }
    inputs[Matter.NAME.value] = line(Matter.NAME.label, _("Leave it empty for no change."), limit=NAME_LIMIT)
    context = {
        "title": _("Record their wishes"),
        "explanation": _("Do they want each of these? A “no” takes effect at once."),
    }
    return _ask(request, contact, do, context, **inputs)
