"""Keep someone who was erased from being stored again when a list still has them."""

import csv
import io
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice

import msgspec

from archive.curation.duplicates.lookalikes import TELLING, ListedAs, Remembered, fact_marks, name_marks, remembered
from archive.curation.transactions import BATCH_SIZE
from archive.importing.editions.earlier import Place
from archive.importing.editions.likeness import is_a_day
from archive.importing.mapping.request import Mapping
from archive.models import Tombstone
from archive.values.names.habits import BRACKETS
from archive.values.types.ages import Age
from archive.values.types.base import Value

from .people import Person, Row
from .tables import Table, same_text


def rows_of_the_erased(rows: Iterable[tuple[Place, Person, str, bool]], listed_as: ListedAs) -> set[Place]:
    """Each row comes with its digest, and whether this very row was imported before.

    A name is never enough. A namesake goes in as a draft, which the gate holds until a reviewer has checked.
    """
    fitting: dict[str, list[tuple[int, Place]]] = defaultdict(list)
    sure, left = set[Place](), iter(rows if Tombstone.objects.exists() else ())
    while some := list(islice(left, BATCH_SIZE)):
        leads = [{*name_marks(_names_of(row[1])), *listed_as.row_marks(row[2])} for row in some]
        for (place, person, digest, again), stones in zip(some, remembered(leads), strict=True):
            for stone in stones:
                if _has_their_birthday(person, stone):
                    sure.add(place)
                elif grounds := _grounds(person, digest, again, stone, listed_as):
                    fitting[stone.id].append((grounds, place))
    # One person had one row. Of rows that fit them equally well, any but the first is a namesake's.
    return sure | {min(each, key=lambda fit: (-fit[0], fit[1]))[1] for each in fitting.values()}


def _facts(person: Person, stone: Remembered) -> tuple[set[str], set[str]]:
    """The fields in which the row says what was known of them, and those in which it says something else."""
    same, other = set[str](), set[str]()
    for key in TELLING:
        for value in person.values(key):
            given, exact = fact_marks(key, value) or ("", "")
            if given and stone.has(exact):
                same.add(key)
            elif given and stone.has(given) and not any(map(stone.has, _a_year_apart(value))):
                other.add(key)
    return same, other


def _a_year_apart(value: Value) -> list[str]:
    """The marks of the ages that the same person may have been given on another day."""
    years = value.whole_years if isinstance(value, Age) else None
    ages = [] if years is None else [Age.restore(str(each), {}) for each in (years - 1, years + 1) if each >= 0]
    return [marks[1] for age in ages if (marks := fact_marks("age", age))]


def _names_of(person: Person) -> list[str]:
    """A name that could not be read, such as "Mara Oster (?)", is still quoted in a note."""
    if person.values("name"):
        return [each.text for each in person.names]
    quoted = (re.search("“([^”]+)”", note.words()) for note in person.values("note"))
    return [BRACKETS.sub("", each[1]) for each in quoted if each]


def _is_named(person: Person, stone: Remembered) -> bool:
    return any(map(stone.has, name_marks(_names_of(person))))


def _has_their_birthday(person: Person, stone: Remembered) -> bool:
    same, other = _facts(person, stone)
    return _is_named(person, stone) and "born" in same and any(map(is_a_day, person.values("born"))) and len(other) < 2


def _grounds(person: Person, digest: str, again: bool, stone: Remembered, listed_as: ListedAs) -> int:
    """How surely this is the row that they had in this list. 0 if it may be someone else's."""
    numbered = bool(person.ref) and stone.has(listed_as.ref_mark(person.ref))
    if any(map(stone.has, listed_as.row_marks(digest))):
        return 4 + numbered if person.names or numbered or again or not person.ref else 0
    same, other = _facts(person, stone)
    if not _is_named(person, stone):
        return 0
    if numbered and len(other) <= 1 and other.isdisjoint({"born", "age"}):
        return 3
    if other:
        return 0
    return 2 if again else int(bool(same & {"born", "age"}) and any(map(stone.has, listed_as.marks())))


def without_the_erased(row: Row) -> Row:
    """For a row that has one of them in it. Its problems, and the wording of its other names, may hold their name."""
    people = [
        replace(
            person,
            said=[each._replace(wording="") for each in person.said if each.field != "note"] or person.said,
        )
        for person in row.people
    ]
    return replace(row, people=people, problems=[])


def copy_without(table: Table, numbers: Collection[int]) -> bytes:
    """The sheet as CSV, with these rows left blank, so that the others keep the numbers by which they are cited."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerows(filter(None, [table.grid.keys]))
    writer.writerows([] if number in numbers else row for number, row in enumerate(table.grid.rows, start=1))
    return output.getvalue().encode("utf-8-sig", "replace")


def notices_without(notices: Iterable[str], table: Table, numbers: Collection[int]) -> list[str]:
    """A notice may quote some of the list's words as an example."""
    cells = "\n".join(cell for number in numbers for cell in _cells_of(table, number))
    headers = {column.name for column in table.columns}

    def quotation(found: re.Match[str]) -> str:
        return "“…”" if found[1] in cells and found[1] not in headers else found[0]

    return [re.sub("“([^“”]+)”", quotation, notice) for notice in notices]


def mapping_without(mapping: Mapping, table: Table, numbers: Collection[int]) -> Mapping:
    """With no meaning for a cell that only these rows have."""
    if not (numbers and mapping.value):
        return mapping
    theirs = {same_text(cell) for number in numbers for cell in _cells_of(table, number)}
    for number, row in zip(table.numbers, table.rows, strict=True):
        theirs.difference_update(() if number in numbers else map(same_text, row))
    value = {
        column: {text: meaning for text, meaning in meanings.items() if same_text(text) not in theirs}
        for column, meanings in mapping.value.items()
    }
    return msgspec.structs.replace(mapping, value={column: each for column, each in value.items() if each})


def _cells_of(table: Table, number: int) -> list[str]:
    return table.rows[bisect_left(table.numbers, number)]
