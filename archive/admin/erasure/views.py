"""Erasing a person: what it will touch, then what it could not reach."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.admin.mentions.excerpts import Excerpt, excerpt_of_naming
from archive.admin.people.lists import PAGE_SIZE, listed
from archive.admin.shared.counts import may_read_all
from archive.admin.shared.inputs import form_of, reason, tick
from archive.admin.shared.records import Record
from archive.admin.views import DeskRequest, admin_view, bound, form_screen, screen
from archive.curation.erasure import erasures
from archive.curation.erasure.name_traces import Naming
from archive.curation.erasure.plans import Erasure, look_ahead
from archive.models import Ability, PersonLabel, Source

_MOST_LISTED = 200


def _told(request: DeskRequest, result: Erasure) -> dict[str, Any]:
    ids = {*result.own_sources, *(each.source_id for each in result.kept_files)}
    sources = Source.all_visible_to(request.user).in_bulk(ids)
    return {
        "result": result,
        "own_sources": [sources.get(id_) for id_ in result.own_sources],
        "kept_files": [(each, sources.get(each.source_id)) for each in result.kept_files],
        "namesakes": listed(PersonLabel.objects.filter(victim__in=result.namesakes[:PAGE_SIZE]), PAGE_SIZE),
    }


def _excerpts(request: DeskRequest, namings: Iterable[Naming]) -> list[tuple[str, Excerpt]]:
    first = islice({each.key: each for each in namings}.items(), _MOST_LISTED)
    return [(key, excerpt_of_naming(each, request.user)) for key, each in first]


@admin_view(Ability.ADMINISTER)
def erase(request: DeskRequest, person_id: str) -> HttpResponse:
    record = Record.person(person_id)
    listed_, ticked, spared = (set(request.POST.getlist(name)) for name in ("listed", "theirs", "spared"))

    def save(form: forms.Form) -> HttpResponse:
        others = spared | (listed_ - ticked if form.cleaned_data["others"] else set())
        result = erasures.erase(request.user, person_id, form.cleaned_data["reason"], ticked, others)
        return screen(request, "erasure/erased", {"title": _("Erased"), **_told(request, result)})

    sure = forms.BooleanField(label=_("I understand that this cannot be undone"))
    others = tick(
        _("Those that I have not ticked mean someone else"),
        _("They can then be shown again. Otherwise they wait, out of view, under “Who is meant?”."),
    )
    form = bound(request, form_of(others=others, reason=reason(), sure=sure))
    context = {"title": _("Erase this person for good?"), "record": record, "back": record.url, "drastic": True}
    if not form.is_valid():
        searched = may_read_all(request, PersonLabel.objects.all())
        result, namings = look_ahead(request.user, person_id, searching=searched)
        doubtful = _excerpts(request, (each for each in namings if not each.sure))
        context |= _told(request, result) | {
            "unsearched": not searched,
            "sure": _excerpts(request, (each for each in namings if each.sure)),
            "doubtful": doubtful,
            "unlisted": result.queued - len(doubtful),
            "ticked": ticked,
            "spared": spared,
        }
    return form_screen(request, form, save, context | {"button": _("Erase for good")}, "erasure/erase")
