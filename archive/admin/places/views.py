"""The list of places, a place's record, and the decisions that concern one place."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.claims.entry import entry_screen, saved_words
from archive.admin.claims.forms import FactsForm, input_name
from archive.admin.claims.sheet import sheet
from archive.admin.people.lists import PAGE_SIZE
from archive.admin.shared.inputs import reason
from archive.admin.shared.pagination import numbered
from archive.admin.shared.pickers import PlacePicker, place_labels, titled
from archive.admin.shared.records import Record, act
from archive.admin.sources.forms import DeskForm
from archive.admin.views import DeskRequest, address, admin_view, bound, done, screen
from archive.curation.claims.reviews import review_own
from archive.curation.places import records
from archive.curation.places.links import links_visible_to
from archive.curation.places.settling import facts_at
from archive.curation.transactions import writing
from archive.models import Ability, Claim, LinkState, Place, PlaceLabel
from archive.public.build.record_data import PlaceData
from archive.values.fields import BUILT_IN
from archive.values.subjects import About

from .wordings import to_decide, wording_lines


class PlaceForm(FactsForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        slots = {key: BUILT_IN.get(About.PLACE, key) for key in ("name", "kind", "within", "coordinates", "account")}
        super().__init__(*arguments, slots=slots, **options)
        self.fields[input_name("name")].required = True

    def value_inputs(self) -> list[Any]:
        return self.inputs(self.slots)


class MergeForm(DeskForm):
    into = PlacePicker(label=gettext_lazy("The place to keep"))
    reason = reason(required=False)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["into"].required = True


@admin_view(Ability.PROPOSE)
def places(request: DeskRequest) -> HttpResponse:
    found = PlaceLabel.objects.filter(titled(request.GET.get("q", "")), place__merged_into=None).select_related("place")
    if within := request.GET.get("within"):
        found = found.filter(within=within[:10])
    if request.GET.get("show") == "waiting":
        found = found.filter(waiting=True)
    shown, pager = numbered(request, found.order_by("search_text", "place_id"), PAGE_SIZE)
    ids = [each.pk for each in shown]
    labels, facts = place_labels(ids), facts_at(ids)
    context = {
        "title": _("Places"),
        "places": [(each, labels[each.pk], facts[each.pk]) for each in shown],
        "keep": request.GET,
        **to_decide(request.user),
        **pager,
    }
    return screen(request, "places/places", context)


@admin_view(Ability.PROPOSE)
def add(request: DeskRequest) -> HttpResponse:
    def save(form: PlaceForm) -> HttpResponse:
        with writing(request.user, Ability.PROPOSE):
            place_id, claims = records.add_place(request.user, form.claims(form.citation()))
            result = review_own(request.user, claims)
        return done(request, saved_words(result), address("place", place_id))

    form = bound(request, PlaceForm, user=request.user, initial={"source": request.session.get("source")})
    return entry_screen(request, form, save, {"title": _("Add a place"), "back": address("places")}, "claims/fact_form")


def _record(place_id: str) -> Record:
    return Record.of(About.PLACE, place_id)


@admin_view(Ability.PROPOSE)
def place(request: DeskRequest, place_id: str) -> HttpResponse:
    record = _record(place_id)
    context, data = sheet(record, request.user), record.loaded
    assert isinstance(data, PlaceData)
    links = links_visible_to(request.user).filter(place__in=record.ids).exclude(state=LinkState.REFUSED)
    parts = PlaceLabel.objects.filter(within=record.id, place__merged_into=None).order_by("search_text")
    names = Claim.objects.filter(place__in=data.merged, field="name").order_by("-id").values_list("place", "value")
    coordinates = [each for each in data.statements if each.field.key == "coordinates"]
    context |= {
        "place": data,
        "wordings": wording_lines(list(links.select_related("source").order_by("name_key", "key")[: 4 * PAGE_SIZE])),
        "parts": parts[:PAGE_SIZE],
        "more_parts": parts[PAGE_SIZE:].exists(),
        "merged": dict.fromkeys(data.merged, "") | dict(names),
        "has_coordinates": bool(coordinates),
        "is_exact": any(each.id == data.exact_claim for each in coordinates),
    }
    return screen(request, "places/place", context)


@admin_view(Ability.REVIEW)
def publish(request: DeskRequest, place_id: str) -> HttpResponse:
    def do(_data: dict[str, Any]) -> str:
        records.publish_place(request.user, place_id)
        return _("Published.")

    explanation = _("What is waiting is accepted. The place then has a page, even when nobody public is linked to it.")
    context = {"title": _("Publish this place?"), "explanation": explanation, "button": _("Publish")}
    return act(request, _record(place_id), do, context)


@admin_view(Ability.REVIEW)
def withdraw(request: DeskRequest, place_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        records.withdraw_place(request.user, place_id, data["reason"])
        return _("Withdrawn.")

    explanation = _(
        "Its page and its dot on the maps go at once. Its people’s pages still give their sources’ own words for it. "
        "To take those down too, keep each fact private."
    )
    context = {"title": _("Withdraw this place?"), "explanation": explanation, "button": _("Withdraw")}
    return act(request, _record(place_id), do, context | {"drastic": True, "whatever_changed": True}, reason=reason())


@admin_view(Ability.REVIEW)
def exact(request: DeskRequest, place_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        records.show_exact_spot(request.user, place_id, data["reason"])
        return _("Saved.")

    explanation = _(
        "An exact spot can lead a stranger to a family’s door or a child’s grave. Show it only for a place that is "
        "open to all, such as a monument. Copies that others make cannot be recalled."
    )
    context = {
        "title": _("Make the exact spot public?"),
        "explanation": explanation,
        "button": _("Show the exact spot"),
    }
    return act(request, _record(place_id), do, context, reason=reason())


@admin_view(Ability.REVIEW)
def rounded(request: DeskRequest, place_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        records.round_spot(request.user, place_id, data["reason"])
        return _("Saved.")

    context = {"title": _("Give the spot only to about a kilometre?"), "whatever_changed": True}
    return act(request, _record(place_id), do, context, reason=reason(required=False))


@admin_view(Ability.REVIEW)
def merge(request: DeskRequest, place_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        records.merge_places(request.user, place_id, data["into"].id, data["reason"])
        return _("Merged. You can undo it here, under “Merged into this place”.")

    explanation = _("Nothing is lost. The place that you keep gives the name, and says where it lies.")
    context = {"title": _("Merge this into another place"), "explanation": explanation, "button": _("Merge")}
    return act(request, _record(place_id), do, context, bound(request, MergeForm, user=request.user))


@admin_view(Ability.REVIEW)
def unmerge(request: DeskRequest, place_id: str) -> HttpResponse:
    get_object_or_404(Place, id=place_id)

    def do(data: dict[str, Any]) -> str:
        records.unmerge_place(request.user, place_id, data["reason"])
        return _("They are two places again.")

    context = {"title": _("Undo this merge?"), "button": _("Undo the merge")}
    return act(request, _record(place_id), do, context, reason=reason(required=False))
