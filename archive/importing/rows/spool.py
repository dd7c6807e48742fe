"""Keep the rows that have been read in a temporary file, until their turn comes to be written."""

from collections.abc import Callable
from functools import lru_cache, partial

import msgspec

from archive.curation.imports.batches import Problem
from archive.importing.columns.base import Said
from archive.values.spool import Shelf
from archive.values.types.base import Absent
from archive.values.types.registry import VALUE_TYPES

from .people import Person, Row

_KINDS = (Absent, *VALUE_TYPES.values())
_NUMBERS = {kind: number for number, kind in enumerate(_KINDS)}
_SAID_REMEMBERED = 8192

_encode, _decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder().decode


def row_shelf() -> Shelf[Row]:
    """What many rows say alike is made once when they are read back, and so is checked once when they are written."""
    return Shelf(_pack, partial(_unpack, lru_cache(_SAID_REMEMBERED)(_unpack_said)))


def _pack(rows: list[Row]) -> list[bytes]:
    shared = {id(each): each for row in rows for person in row.people for each in person.said}
    packed = {
        key: _encode((field, _NUMBERS[type(value)], value.store(), wording, inferred))
        for key, (field, value, wording, inferred) in shared.items()
    }
    return [
        _encode(
            (
                row.number,
                [([packed[id(each)] for each in person.said], person.tags, person.urls) for person in row.people],
                row.locator,
                [(each.column, each.value, each.message) for each in row.problems],
            )
        )
        for row in rows
    ]


def _unpack_said(packed: bytes) -> Said:
    field, kind, (text, detail), wording, inferred = _decode(packed)
    return Said(field, _KINDS[kind].restore(text, detail), wording, inferred)


def _unpack(said_of: Callable[[bytes], Said], packed: bytes) -> Row:
    number, people, locator, problems = _decode(packed)
    return Row(
        number,
        [Person(list(map(said_of, said)), tags, urls) for said, tags, urls in people],
        locator,
        [Problem(number, *each) for each in problems],
    )
