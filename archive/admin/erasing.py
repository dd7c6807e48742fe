"""Erasing a person: what it will touch, then what it could not reach."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.curation import erasing
from archive.models import Ability, PersonLabel, Source

from .counting import may_read_all
from .forms.inputs import form_of, reason
from .listing import PAGE_SIZE, listed
from .records import Record
from .views import DeskRequest, bound, form_screen, page, screen


def _told(request: DeskRequest, result: erasing.Erasure) -> dict[str, Any]:
    ids = {*result.own_sources, *(each.source_id for each in result.kept_files)}
    sources = Source.all_visible_to(request.user).in_bulk(ids)
    return {
        "result": result,
        "own_sources": [sources.get(id_) for id_ in result.own_sources],
        "kept_files": [(each, sources.get(each.source_id)) for each in result.kept_files],
        "namesakes": listed(PersonLabel.objects.filter(victim__in=result.namesakes[:PAGE_SIZE]), PAGE_SIZE),
    }


@page("people/<str:person_id>/erase/", "person_erase", Ability.ADMINISTER)
def erase(request: DeskRequest, person_id: str) -> HttpResponse:
    record = Record.person(person_id)

    def save(form: forms.Form) -> HttpResponse:
        result = erasing.erase(request.user, person_id, form.cleaned_data["reason"])
        return screen(request, "families/erased", {"title": _("Erased"), **_told(request, result)})

    sure = forms.BooleanField(label=_("I understand that this cannot be undone"))
    form = bound(request, form_of(reason=reason(), sure=sure))
    context = {"title": _("Erase this person for good?"), "record": record, "back": record.url, "drastic": True}
    if not form.is_valid():
        searched = may_read_all(request, PersonLabel.objects.all())
        context |= _told(request, erasing.look_ahead(request.user, person_id, searching=searched))
        context["unsearched"] = not searched
    return form_screen(request, form, save, context | {"button": _("Erase for good")}, "families/erase")
