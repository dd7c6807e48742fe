"""The names that an event's public material must never show, and whether it says who is held responsible."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.curation import protecting
from archive.models import Ability, Event, ProtectedName
from archive.public import reading
from archive.public.building.mentions import mentioning
from archive.public.building.protecting import texts_of
from archive.values.protection import Protection

from .forms.facts import names_to_protect
from .forms.inputs import form_of, reason, tick
from .records import Record, act
from .views import DeskRequest, bound, form_screen, page, screen

_PAGES_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Change:
    """What protecting a name did to one public page."""

    title: str
    url: str
    gone: bool
    texts: list[tuple[str, str]]


def _public_texts(kind: str, id_: str) -> list[str] | None:
    try:
        if kind == "source":
            return texts_of(reading.source(id_))
        return texts_of(reading.person(id_)[0] if kind == "person" else reading.event(id_)[0])
    except reading.NotPublic:
        return None


def _protect_and_compare(request: DeskRequest, event_id: str, spellings: list[str]) -> tuple[list[Change], int]:
    """Returns the first changes, and how many more pages may hold one."""
    found = [(kind, id_) for kind, ids in sorted(mentioning(Protection.of(spellings).traces()).items()) for id_ in ids]
    before = {each: _public_texts(*each) or [] for each in found[:_PAGES_SHOWN]}
    protecting.protect_names(request.user, event_id, spellings)
    changes = []
    for (kind, id_), old in before.items():
        if (new := _public_texts(kind, id_)) != old and old:
            record = Record.source(id_, request.user) if kind == "source" else Record.of(kind, id_)
            pairs = dict.fromkeys(pair for pair in zip(old, new or (), strict=False) if pair[0] != pair[1])
            changes.append(Change(record.title, record.url, new is None and kind == "person", list(pairs)))
    return changes, len(found) - len(before)


@page("events/<str:event_id>/protect/", "event_protect", Ability.PROPOSE)
def protect(request: DeskRequest, event_id: str) -> HttpResponse:
    record = Record.event(event_id)

    def save(form: forms.Form) -> HttpResponse:
        changes, more = _protect_and_compare(request, event_id, protecting.read_spellings(form.cleaned_data["names"]))
        context = {"title": _("The name is protected"), "record": record, "changes": changes, "more": more}
        return screen(request, "records/protected", context)

    explanation = _(
        "It is withheld from the pages of this event, its parts, its people and their sources. A surname alone is "
        "caught too, though someone remembered here who shares it keeps their own name. A first name alone is not "
        "caught, unless you give it a line of its own."
    )
    context = {"title": _("Protect a name"), "explanation": explanation, "button": _("Protect")}
    form = bound(request, form_of(names=names_to_protect(_("Names"), required=True)))
    return form_screen(request, form, save, context | {"record": record, "back": record.url})


@page("protected/<int:name_id>/end/", "protection_end", Ability.REVIEW)
def end(request: DeskRequest, name_id: int) -> HttpResponse:
    name = get_object_or_404(ProtectedName, id=name_id)

    def do(data: dict[str, Any]) -> str:
        protecting.end_protection(request.user, name_id, data["reason"])
        return _("The name is no longer protected.")

    explanation = _("“%s” will appear at once wherever a public quotation, story or title holds it.") % name.spelling
    context = {"title": _("Stop protecting this name?"), "explanation": explanation, "button": _("Stop protecting it")}
    return act(request, Record.event(name.event_id), do, context | {"drastic": True}, reason=reason())


@page("events/<str:event_id>/attribution/", "event_attribution", Ability.ADMINISTER)
def attribution(request: DeskRequest, event_id: str) -> HttpResponse:
    record, names = Record.event(event_id), ProtectedName.objects.filter(event=event_id, ended_at=None).order_by("id")

    def do(data: dict[str, Any]) -> str:
        named = [int(each) for each in data.get("named", ())]
        protecting.set_attribution(request.user, event_id, data["published"], named, data["reason"])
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
