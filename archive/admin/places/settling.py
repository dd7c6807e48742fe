"""Settle places by groups, ten groups to a screen."""

from dataclasses import dataclass

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.admin.shared.inputs import form_of
from archive.admin.shared.pickers import place_labels
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.places import settling
from archive.curation.places.settling import Stage
from archive.curation.transactions import writing
from archive.matching.places import Site, is_surely_same
from archive.models import Ability, Place, PlaceLabel
from archive.values.errors import Refused
from archive.values.words.numbers import whole_number

GROUPS_AT_ONCE = 10


@dataclass(frozen=True, slots=True)
class Member:
    id: str
    title: str
    label: str
    facts: int
    apart: str
    answer: str


def distance_words(metres: float | None) -> str:
    if metres is None:
        return ""
    return _("the same spot") if metres < 50 else _("%s km away") % f"{metres / 1000:.{int(metres < 10_000)}f}"


def _members(request: DeskRequest, groups: list[list[Site]]) -> list[list[Member]]:
    ids = [each.id for group in groups for each in group]
    labels, titles = place_labels(ids), dict(PlaceLabel.objects.filter(place__in=ids).values_list("place", "title"))

    def member(head: Site, each: Site) -> Member:
        answer = request.POST.get(f"{head.id}-{each.id}") or ("same" if is_surely_same(head, each) else "other")
        apart = distance_words(head.metres_to(each)) if each is not head else ""
        return Member(
            each.id,
            titles[each.id],
            labels[each.id].removeprefix(titles[each.id]).strip(" ·"),
            each.facts,
            apart,
            answer,
        )

    return [[member(group[0], each) for each in group] for group in groups]


def _save(request: DeskRequest, stage: Stage) -> None:
    """The groups are those that the form showed, whatever a colleague has settled meanwhile."""
    with writing(request.user, Ability.REVIEW):
        for head, *others in filter(None, map(str.split, request.POST.getlist("group"))):
            if Place.objects.filter(id__in=[head, *others]).count() <= len(others):
                raise Refused(_("One of these places is no longer here. Open the screen again."))
            answers = {id_: request.POST.get(f"{head}-{id_}", "other") for id_ in others}
            if (kept := request.POST.get(f"{head}-keep", head)) in answers:
                if answers.pop(kept) != "same":
                    raise Refused(_("The name to keep must be that of a place which you have marked as the same."))
                answers[head], head = "same", kept
            same, parts, rest = ([id_ for id_ in answers if answers[id_] == each] for each in ("same", "part", "other"))
            settling.settle(request.user, stage, head, same=same, parts=parts, others=rest)


@admin_view(Ability.REVIEW)
def settle(request: DeskRequest) -> HttpResponse:
    stage = Stage.PARTS if request.GET.get("stage") == "parts" else Stage.SAME

    def save(_form: forms.Form) -> HttpResponse:
        _save(request, stage)
        return done(request, _("Saved."), request.get_full_path())

    groups, skipped = settling.groups_to_settle(stage), whole_number(request.GET.get("skip", ""), digits=6) or 0
    context = {
        "title": _("Which are the same place?") if stage is Stage.SAME else _("Which lie within another?"),
        "back": address("places"),
        "of_parts": stage is Stage.PARTS,
        "left": len(groups),
        "groups": _members(request, groups[skipped:][:GROUPS_AT_ONCE]),
        "skip": skipped + GROUPS_AT_ONCE if len(groups) > skipped + GROUPS_AT_ONCE else 0,
    }
    return form_screen(request, bound(request, form_of()), save, context, "places/settle")
