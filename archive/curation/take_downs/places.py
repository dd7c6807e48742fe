"""The take-downs that concern a place: its withdrawal, its exact spot, and whom a link or a merge puts there."""

from collections.abc import Sequence

from archive.curation.places.links import unlink_wordings
from archive.curation.places.records import round_spot, unmerge_place, withdraw_place
from archive.curation.transactions import Write
from archive.models import Action, LinkState, Place, PlaceLink, State

from .kinds import Down, Kind, Pairs, allowing, flagged, for_each, reason


def _withdrawn(ids: Sequence[str]) -> Pairs:
    return flagged(Place.objects.filter(id__in=ids, state=State.WITHDRAWN).values_list("id", flat=True))


def _withdraw(write: Write, down: Down) -> int:
    ids = Place.objects.filter(id__in=down).exclude(state=State.WITHDRAWN).values_list("id", flat=True)
    return for_each(ids, lambda id_: withdraw_place(write.user, id_, reason()))


def _set(ids: Sequence[str], column: str) -> list[tuple[str, object]]:
    return list(Place.objects.filter(id__in=ids).exclude(**{column: None}).values_list("id", column))


def _not_allowed(down: Down, rows: Sequence[tuple[str, object]]) -> list[str]:
    return [id_ for id_, value in rows if str(value) not in down[id_]]


def _round(write: Write, down: Down) -> int:
    ids = _not_allowed(down, _set(list(down), "exact_claim"))
    return for_each(ids, lambda id_: round_spot(write.user, id_, reason()))


def _part(write: Write, down: Down) -> int:
    ids = _not_allowed(down, _set(list(down), "merged_into"))
    return for_each(ids, lambda id_: unmerge_place(write.user, id_, reason()))


def _linked(keys: Sequence[str]) -> list[tuple[str, object]]:
    return list(PlaceLink.objects.filter(key__in=keys, state=LinkState.ACCEPTED).values_list("key", "place"))


def _unlink(write: Write, down: Down) -> int:
    return for_each(_not_allowed(down, _linked(list(down))), lambda key: unlink_wordings(write.user, [key], reason()))


OF_PLACES = (
    Kind("withdrawn", "place", _withdrawn, _withdraw, [Action.WITHDRAWN]),
    Kind(
        "spot-rounded",
        "place",
        lambda ids: allowing(ids, _set(ids, "exact_claim")),
        _round,
        [Action.SPOT_ROUNDED],
        [Action.SPOT_SHOWN],
    ),
    Kind("place-parted", "place", lambda ids: allowing(ids, _set(ids, "merged_into")), _part, [Action.UNMERGED]),
    Kind(
        "wording-unlinked",
        "wording",
        lambda keys: allowing(keys, _linked(keys)),
        _unlink,
        [Action.WORDING_UNLINKED],
        [Action.WORDING_LINKED],
        record=lambda entry: entry.detail["wordings"][0],
    ),
)
