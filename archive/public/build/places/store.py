"""Store what is derived from places: their labels, and their public records."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from archive.db.bulk import id_list, insert
from archive.models import Claim, PlaceLabel, PlaceLink, PublicCitation, PublicPlace
from archive.public.build.record_data import PlaceData, load_surroundings
from archive.public.documents import PlaceDocument
from archive.values.facts import ClaimState
from archive.values.types.base import Value
from archive.values.types.coordinates import Coordinates
from archive.values.types.names import SORT_KEY_LIMIT
from archive.values.types.places import PlaceName, Within
from archive.values.types.wordings import name_key
from archive.values.words.text import fold

from .links import holders_worded
from .place_data import may_be_shown
from .records import build_place

if TYPE_CHECKING:
    from archive.public.build.store import Rebuild

_LABEL_COLUMNS = (
    *("place", "lineage", "stands_alone", "title", "search_text", "name_key", "within", "spot", "waiting"),
)
_PUBLIC_COLUMNS = (
    *("id", "sort_key", "revision", "name", "search_text", "parent_id", "around"),
    *("lat", "lon", "in_downloads", "document"),
)


def store_places(rebuild: "Rebuild", loaded: Sequence[PlaceData]) -> None:
    _store_labels(rebuild, loaded)
    for place in (each for each in loaded if each.in_a_loop):
        # The one that closes a loop may have had no larger place before, so that its parts would not hear of it.
        if PlaceLabel.objects.filter(place=place.parent, lineage__contains=" ").exists():
            rebuild.holders.add(("place", place.parent))
    ids = [id_ for each in loaded for id_ in (each.id, *each.merged)]
    around = load_surroundings(loaded)
    made = {each.id: built for each in loaded if (built := build_place(each, around))}
    changed = rebuild.replace(PublicPlace, "place", ids, loaded, made)
    insert(PublicPlace, _PUBLIC_COLUMNS, [_public_row(each, rebuild.revision) for each in changed])
    insert(PublicCitation, ("place", "source_id"), [(each.id, id_) for each in changed for id_ in each.source_ids()])


def _public_row(place: PlaceDocument, revision: int) -> tuple[Any, ...]:
    names = " | ".join(fold(each.text) for each in place.names())
    return (
        *(place.id, fold(place.title)[:SORT_KEY_LIMIT], revision, place.title, names),
        *(place.parent, " ".join(place.around), *(place.spot or (None, None)), place.in_downloads, place.encode()),
    )


def _label(place: PlaceData) -> tuple[Any, ...]:
    """The values of `_LABEL_COLUMNS`, but for the first. What is reviewed comes before what waits."""
    ranked = sorted(place.statements, key=lambda each: each.state == ClaimState.PROPOSED)
    values: list[Value] = [each.value for each in ranked]
    names = [each for each in values if isinstance(each, PlaceName)]
    names = names or [each.value for each in place.set_aside if isinstance(each.value, PlaceName)]
    title = min(names, key=lambda name: (name.listed, name.is_former)).text if names else ""
    lineage = " ".join((place.id, *place.around)) if may_be_shown(place) else ""
    entered = (each for each in place.statements if not getattr(each.value, "listed", each.citation.inferred))
    return (
        *(lineage, place.stands_alone and bool(lineage), title),
        *(" | ".join(dict.fromkeys(fold(each.text) for each in names)), name_key(title)),
        next((each.place_id for each in values if isinstance(each, Within) and each.place_id != place.id), ""),
        next((str(each.spot) for each in values if isinstance(each, Coordinates)), ""),
        any(each.state == ClaimState.PROPOSED for each in entered),
    )


def _store_labels(rebuild: "Rebuild", loaded: Sequence[PlaceData]) -> None:
    rows = {id_: (id_, *_label(each)) for each in loaded for id_ in (each.id, *each.merged)}
    stored = PlaceLabel.objects.filter(place__in=id_list(rows)).values_list(*_LABEL_COLUMNS)
    before = {row[0]: row for row in stored}
    if not (changed := [id_ for id_, row in rows.items() if before.get(id_) != row]):
        return
    PlaceLabel.objects.filter(place__in=id_list(changed)).delete()
    insert(PlaceLabel, _LABEL_COLUMNS, [rows[id_] for id_ in changed])
    was = {id_: before.get(id_, (id_, "", False)) for id_ in changed}
    for id_ in changed:
        if was[id_][1:3] != rows[id_][1:3] and (was[id_][2] or rows[id_][2]):
            rebuild.holders |= {("place", each) for each in f"{was[id_][1]} {rows[id_][1]}".split()}
    if moved := [id_ for id_ in changed if was[id_][1] != rows[id_][1]]:
        rebuild.holders |= {("place", id_) for id_ in parts_of(moved) - rows.keys()}
        rebuild.holders |= holders_worded(PlaceLink.objects.filter(place__in=moved).values("key"))


def parts_of(ids: Sequence[str]) -> set[str]:
    """The places that any claim puts directly within these."""
    return set(map(str, Claim.objects.filter(field="within", value__in=ids).values_list("place", flat=True)))
