"""What the user asks of an import. With the file, this is all that is needed to do it again, or to resume it."""

from collections.abc import Iterable
from typing import Literal

import msgspec
from django.utils.translation import gettext as _

from archive.values.dates.calendars import Calendar
from archive.values.dates.parser import DateOrder
from archive.values.errors import Refused

EVERY_COLUMN = "*"
NEW_PERSON = "new"

NameOrder = Literal["given-first", "family-first"]


class Mapping(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a list of some shape is read. It is also the form of a mapping file.

    A column is named by its header or its number from 1.
    """

    map: dict[str, str | list[str]] = {}  # Column: field. Empty means that the columns are to be recognised.
    value: dict[str, dict[str, str]] = {}  # Column: a cell's text: its meaning.
    set: dict[str, str] = {}  # Field: the value of every row.
    sheet: str = ""
    header_row: int | None = None  # 0 where there is none.
    encoding: str = ""
    name_order: NameOrder | None = None
    date_order: DateOrder | dict[str, DateOrder] = {}
    years_from: int | dict[str, int] = {}  # The first of the hundred years in which two-digit years fall.
    calendar: Calendar | dict[str, Calendar] = {}

    @staticmethod
    def columns(pairs: Iterable[tuple[str, str]]) -> dict[str, str | list[str]]:
        """The `map` of these pairs of column and field."""
        keys: dict[str, list[str]] = {}
        for column, key in pairs:
            keys.setdefault(column, []).append(key)
        return {column: each[0] if len(each) == 1 else each for column, each in keys.items()}

    def pairs(self) -> list[tuple[str, str]]:
        return [
            (column, key) for column, keys in self.map.items() for key in ([keys] if isinstance(keys, str) else keys)
        ]

    def date_orders(self) -> dict[str, DateOrder]:
        return self.date_order if isinstance(self.date_order, dict) else {EVERY_COLUMN: self.date_order}

    def first_years(self) -> dict[str, int]:
        return self.years_from if isinstance(self.years_from, dict) else {EVERY_COLUMN: self.years_from}

    def calendars(self) -> dict[str, Calendar]:
        return self.calendar if isinstance(self.calendar, dict) else {EVERY_COLUMN: self.calendar}

    def as_file(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"

    @classmethod
    def from_file(cls, data: bytes) -> "Mapping":
        try:
            return msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"), type=cls)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise Refused(_("The mapping file cannot be read (%s).") % error) from None


class Request(msgspec.Struct, frozen=True, omit_defaults=True):
    source: str
    event: str = ""
    mapping: Mapping = Mapping()
    # For a new edition. Row: the id of the person whom it is about, or NEW_PERSON. Commas part a row's several people.
    matches: dict[int, str] = {}
    accept_matches: bool = False  # Confirms every likely match that `matches` does not decide.
    rest_are_new: bool = False  # Whoever is still in doubt is added as a new person.

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def decode(cls, text: str) -> "Request":
        return msgspec.json.decode(text, type=cls)


def answers_in(matches: dict[int, str]) -> dict[tuple[int, int], str]:
    """A request's matches, by row and part."""
    every = (((row, part), id_.strip()) for row, ids in matches.items() for part, id_ in enumerate(ids.split(",")))
    return {place: id_ for place, id_ in every if id_}


def matches_of(answers: dict[tuple[int, int], str]) -> dict[int, str]:
    parts: dict[int, dict[int, str]] = {}
    for (row, part), id_ in answers.items():
        if id_:
            parts.setdefault(row, {})[part] = id_
    return {row: ",".join(ids.get(part, "") for part in range(max(ids) + 1)) for row, ids in parts.items()}
