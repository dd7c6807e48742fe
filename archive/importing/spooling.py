"""Keep the rows that have been read in a temporary file, until their turn comes to be written."""

from typing import Any

from archive.curation.importing import Problem
from archive.values.base import Absent
from archive.values.fields import VALUE_TYPES
from archive.values.spool import Spool

from .cells import Said
from .rows import Person, Row

_KINDS = (Absent, *VALUE_TYPES.values())
_NUMBERS = {kind: number for number, kind in enumerate(_KINDS)}


def row_spool() -> Spool[Row]:
    return Spool((), _pack, _unpack)


def _pack(rows: list[Row]) -> object:
    """What several rows say alike is kept once, and so is made once when they are read back."""
    shared = {id(each): each for row in rows for person in row.people for each in person.said}
    places = {key: place for place, key in enumerate(shared)}
    return (
        [(key, _NUMBERS[type(value)], *value.store(), *rest) for key, value, *rest in shared.values()],
        [
            (
                row.number,
                [([places[id(each)] for each in person.said], person.tags, person.urls) for person in row.people],
                row.locator,
                [(each.column, each.value, each.message) for each in row.problems],
            )
            for row in rows
        ],
    )


def _unpack(block: Any) -> list[Row]:
    said = [
        Said(key, _KINDS[kind].restore(text, detail), wording, inferred)
        for key, kind, text, detail, wording, inferred in block[0]
    ]
    return [
        Row(
            number,
            [Person([said[place] for place in places], tags, urls) for places, tags, urls in people],
            locator,
            [Problem(number, *each) for each in problems],
        )
        for number, people, locator, problems in block[1]
    ]
