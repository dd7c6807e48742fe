"""The names that an event's public material must never show, and whether it says who is held responsible."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.admin.claims.forms import names_to_protect
from archive.admin.shared.inputs import reason, tick
from archive.admin.shared.records import Record, act
from archive.admin.views import DeskRequest, admin_view
from archive.curation.mentions import protected_names
from archive.models import Ability, Event, ProtectedName


@admin_view(Ability.PROPOSE)
def protect(request: DeskRequest, event_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        protected_names.protect_names(request.user, event_id, data["names"].splitlines(), data["reason"])
        if request.user.may(Ability.REVIEW):
            return _("Protected. It is withheld from now on, also in whatever is added later.")
        return _("Saved. It is withheld from whatever is published from now on. A reviewer will see to the rest.")

    explanation = _(
        "It is withheld from the pages of this event, its parts, related events, their people and their sources, and "
        "from the texts in the settings. A surname alone is caught too. Someone remembered here who shares it keeps "
        "their own name, and where it is not plain who is meant, you are asked."
    )
    context = {"title": _("Protect a name"), "explanation": explanation, "button": _("Protect")}
    inputs = {"names": names_to_protect(_("Names"), required=True), "reason": reason(required=False)}
    return act(request, Record.event(event_id), do, context | {"whatever_changed": True}, None, **inputs)


@admin_view(Ability.REVIEW)
def agree(request: DeskRequest, name_id: int) -> HttpResponse:
    name = get_object_or_404(ProtectedName, id=name_id, ended_at=None)

    def do(data: dict[str, Any]) -> str:
        protected_names.protect_names(request.user, name.event_id, [name.spelling], data["reason"])
        return _("Protected. It is withheld from now on, also in whatever is added later.")

    explanation = _("%(who)s asks that “%(name)s” be protected. If that is wrong, stop protecting it on the event.")
    context = {
        "title": _("Protect this name?"),
        "explanation": explanation % {"who": name.added_by, "name": name.spelling},
        "button": _("Protect"),
        "whatever_changed": True,
    }
    return act(request, Record.event(name.event_id), do, context, reason=reason(required=False))


@admin_view(Ability.REVIEW)
def end(request: DeskRequest, name_id: int) -> HttpResponse:
    name = get_object_or_404(ProtectedName, id=name_id)

    def do(data: dict[str, Any]) -> str:
        protected_names.end_protection(request.user, name_id, data["reason"])
        return _("The name is no longer protected.")

    explanation = _("“%s” will appear at once wherever a public quotation, story or title holds it.") % name.spelling
    context = {"title": _("Stop protecting this name?"), "explanation": explanation, "button": _("Stop protecting it")}
    return act(request, Record.event(name.event_id), do, context | {"drastic": True}, reason=reason())


@admin_view(Ability.ADMINISTER)
def attribution(request: DeskRequest, event_id: str) -> HttpResponse:
    record, names = Record.event(event_id), ProtectedName.objects.filter(event=event_id, ended_at=None).order_by("id")

    def do(data: dict[str, Any]) -> str:
        named = [int(each) for each in data.get("named", ())]
        protected_names.set_attribution(request.user, event_id, data["published"], named, data["reason"])
        return _("Saved.")

    inputs: dict[str, forms.Field] = {"published": tick(_("Say on this event’s page who is held responsible"))}
    inputs["published"].initial = Event.objects.get(id=event_id).attributes_responsibility
    if names:
        inputs["named"] = forms.MultipleChoiceField(
            label=_("Protected names that may stand there, and nowhere else"),
            choices=[(each.id, each.spelling) for each in names],
            initial=[each.id for each in names if each.attributed],
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )
    explanation = _(
        "For an archive that exists for accountability. The page gives what is accepted under “Who is held "
        "responsible”, with its sources. An accusation can endanger people, and may be unlawful if it is wrong."
    )
    context = {"title": _("Publish who is held responsible?"), "explanation": explanation}
    return act(request, record, do, context, None, **inputs, reason=reason())
