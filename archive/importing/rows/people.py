"""Turn each row's values into people, applying the rules that concern a row as a whole."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from collections.abc import Mapping as Lookup
from dataclasses import dataclass, field, replace
from functools import lru_cache

from django.utils.translation import gettext as _
from django.utils.translation import override

from archive.curation.imports.batches import Problem
from archive.importing.columns.base import ColumnReader, ReadInPart, Said, joined_lines
from archive.importing.columns.lunar_marks import LunarMarks
from archive.importing.columns.names import NameColumns, Named
from archive.importing.columns.own_export import Remarks
from archive.importing.columns.places import Cell, PlaceColumns
from archive.importing.mapping.place_keys import PlaceKey
from archive.values.errors import BadValue
from archive.values.fields import DEATH_FIELDS, REMAINS_FIELDS, Field
from archive.values.types.ages import Age
from archive.values.types.base import NOT_KNOWN, Value
from archive.values.types.choices import DIED, Outcome
from archive.values.types.cohorts import COHORTS
from archive.values.types.counts import Headcount
from archive.values.types.dates import Date
from archive.values.types.names import Name
from archive.values.types.texts import Paragraph
from archive.values.words.lexicon import words
from archive.values.words.phrases import bare
from archive.values.words.text import PARAGRAPH_LIMIT

from .left_out import why_left_out
from .tables import Table, storable

_ONLY_FOR = dict.fromkeys(DEATH_FIELDS, ("died",)) | dict.fromkeys(
    ("disappeared", "disappeared.place"), ("missing", "disappeared")
)
# What a row says of the one person whom it names is not true of the others whom it counts.
_SHARED = (
    "outcome",
    "event",
    "detained",
    "held",
    "scene",
    "disappeared",
    "died",
    "found",
    "cause",
    "ref",
    "note",
    *COHORTS,
)
_CELLS_REMEMBERED = 30_000  # Of each column: enough for every day of eighty years.
_LONGEST_VALUE = 1000
_ENDS = ("died", "disappeared", "detained", "found")
_AGE_SLACK = 5  # Years.


@dataclass(slots=True)
class Person:
    """One record that a row makes."""

    said: list[Said]
    tags: Sequence[str] = ()
    urls: Sequence[str] = ()

    def values(self, key: str) -> list[Value]:
        return [each.value for each in self.said if each.field == key]

    @property
    def names(self) -> list[Name]:
        names = [each for each in self.values("name") if isinstance(each, Name)]
        return sorted(names, key=lambda name: name.rank(names))

    @property
    def ref(self) -> str:
        return next((each.value.words() for each in self.said if each.field == "ref"), "")

    @property
    def headcount(self) -> int:
        return next((each.people for each in self.values("count") if isinstance(each, Headcount)), 1)

    def digest(self) -> str:
        """Equal for rows that say the same, however they spell it and whatever their ref."""
        stored = [(each.field, each.value.store()) for each in self.said if each.field != "ref"]
        # Digests are kept, and compared with a later edition's, so this form must not change.
        said = sorted([f"{key}=Stored(text={text!r}, detail={detail!r})" for key, (text, detail) in stored])
        return hashlib.blake2b("\n".join([*said, *sorted(self.tags), *self.urls]).encode(), digest_size=16).hexdigest()


@dataclass(slots=True)
class Row:
    number: int
    people: list[Person] = field(default_factory=list)  # Empty if the row was left out.
    locator: str = ""
    problems: list[Problem] = field(default_factory=list)

    def complain(self, column: str, value: str, message: str) -> None:
        self.problems.append(problem_in(self.number, column, value, message))


def problem_in(row: int, column: str, value: str, message: str) -> Problem:
    return Problem(row, column, storable(value[:_LONGEST_VALUE]), storable(message[:600]))


def _cached(reader: ColumnReader) -> Callable[[str], tuple[Said, ...] | BadValue]:
    @lru_cache(0 if reader.feed.key == "ref" else _CELLS_REMEMBERED)
    def read(text: str) -> tuple[Said, ...] | BadValue:
        try:
            return reader.read(text)
        except BadValue as error:
            return error.with_traceback(None)

    return read


class RowReader:
    def __init__(self, table: Table, fields: Lookup[str, Field], cells: list[ColumnReader], names: NameColumns) -> None:
        self.table, self.fields, self.names = table, fields, names
        self._cells = [(reader.feed, _cached(reader)) for reader in cells]
        self._outcome = next((reader.feed for reader in cells if reader.feed.key == "outcome"), None)
        self._feeds = {reader.feed.key: reader.feed for reader in cells}
        self._name_column = next((feed.column.number for feed in names.feeds if feed.key == "name" and feed.column), 0)
        self._places = PlaceColumns([reader.feed for reader in cells], dict(fields))
        self._remarks = Remarks(table)
        self._lunar = LunarMarks(table, [*(reader.feed for reader in cells), *names.feeds])
        self.dates_left_out = 0
        self.cells_filled = Counter[str]()
        self.cells_unread = Counter[str]()

    def read(self, index: int) -> Row:
        row, cells = Row(self.table.numbers[index]), self.table.rows[index]
        if reason := why_left_out(self.table, index, self._name_column):
            row.complain("", self._quoted(cells), reason)
            return row
        said, from_cells = self._read_cells(index, row)
        if self.names.is_blank(index) and not from_cells and not row.problems:
            row.complain("", self._quoted(cells), _("Nothing in this row could be read, so it was left out."))
            return row
        count = next((each.value.people for each in said.pop("count", []) if isinstance(each.value, Headcount)), None)
        count_unread = count is None and any(self._is_count(each.column) for each in row.problems)
        named = self.names.read(index, count or 1, lambda feed, text, error: row.complain(feed.name, text, str(error)))
        if extra := [cell for cell in cells[len(self.table.columns) :] if cell]:
            if row.problems:
                return self._shifted(index)
            row.complain(
                "",
                _without_long_numbers(extra),
                _("The row has more cells than the header. Check that none has shifted."),
            )
        if named[0].names and named[0].description.people > 1:
            message = _("This names a family or a group, and no one person, so they were recorded as unnamed.")
            row.complain(self.names.feeds[0].name, named[0].wording, message)
            named = [replace(named[0], names=[], absent=NOT_KNOWN)]
        elif named[0].stands_for and named[0].absent:
            count_unread |= named[0].stands_for == "family" and count is None
            row.complain(self.names.feeds[0].name, named[0].wording, _why_unnamed(named[0], count))
        if count_unread and named[0].absent:
            # As one unnamed person, the row would be miscounted. Without a name, the gate holds it.
            named = [Named()]
        row.locator = self._locator(row.number, said.pop("locator", []))
        tags, urls = (list(dict.fromkeys(each.value.words() for each in said.pop(key, []))) for key in ("tags", "url"))
        for feed, text, remarks in (remark for each in named for remark in each.unread):
            message = _("The name was read, and what stands beside it was not: “%s”.") % "”, “".join(remarks)
            row.complain(feed.name, text, message)
        if mark := self._lunar.in_row(cells):
            self._leave_dates_out(index, row, said, mark)
        self._check_dates(index, row, said)
        self._check_age(index, row, said)
        notes = [note_of(each) for each in row.problems]
        facts = self._by_outcome(index, row, said) + notes
        row.people = [Person(each, tags, urls) for each in self._people(named, count, facts)]
        return row

    def _quoted(self, cells: list[str]) -> str:
        """Every contributor sees the problems, and not the file, so the columns that are not read stay out of them."""
        read = sorted({feed.column.number for feed in (*self._feeds.values(), *self.names.feeds) if feed.column})
        alone = sum(map(bool, cells)) == 1
        return _without_long_numbers(list(filter(None, cells if alone else (cells[number - 1] for number in read))))

    def _is_count(self, column: str) -> bool:
        return "count" in self._feeds and self._feeds["count"].name == column

    def _read_cells(self, index: int, row: Row) -> tuple[dict[str, list[Said]], bool]:
        """The values by field, and whether any came from the row's own cells."""
        said: dict[str, list[Said]] = {}
        placed: list[tuple[PlaceKey, Cell]] = []
        from_cells = False
        for feed, read in self._cells:
            found = read(text := feed.texts[index])
            if isinstance(found, BadValue):
                row.complain(feed.name, text, str(found))
                self.cells_unread[feed.key] += not isinstance(found, ReadInPart)
            for each in found if isinstance(found, tuple) else found.said if isinstance(found, ReadInPart) else ():
                if place := self._places.key_of(feed, each):
                    placed.append((place, (feed, text, each)))
                else:
                    said.setdefault(each.field, []).append(each)
                from_cells = from_cells or bool(feed.column and text and each.field not in ("ref", "locator"))
            self.cells_filled[feed.key] += bool(found)
        for each in self._places.joined(placed, row.complain) if placed else ():
            said.setdefault(each.field, []).append(each)
        for key, values in list(said.items()):
            if len(values) > 1 and key in self.fields and not self.fields[key].many:
                try:
                    said[key] = [joined_lines(values)]
                except BadValue as error:
                    row.complain(key, ", ".join(each.value.words() for each in said.pop(key)), str(error))
        for key in self._remarks.fields("inferred", index):
            if key in said:
                said[key] = [each._replace(inferred=True) for each in said[key]]
        return said, from_cells

    def _shifted(self, index: int) -> Row:
        """Nothing in such a row can be trusted, so it becomes a draft with a note and no name, which the gate holds."""
        row = Row(self.table.numbers[index])
        message = _("The row has more cells than the header, and they seem to have shifted, so none was read.")
        row.complain("", _without_long_numbers(self.table.rows[index]), message)
        row.locator, row.people = self._locator(row.number, []), [Person([note_of(row.problems[0])])]
        return row

    def _locator(self, number: int, said: list[Said]) -> str:
        # Not translated: it is stored, and read in every language.
        text = (
            f"row {number}, sheet {self.table.grid.sheet[:50]}" if self.table.grid.one_of_several else f"row {number}"
        )
        places = [each.value.words() for each in said]
        feed = self._feeds.get("locator")
        if len(places) == 1 and feed and places[0][0].isdigit() and bare(feed.name) in words("header_hint", "page"):
            places = [f"page {places[0]}"]
        return f"{text} ({'; '.join(places)[:220]})" if places else text

    def _leave_dates_out(self, index: int, row: Row, said: dict[str, list[Said]], mark: str) -> None:
        message = _("Another cell of the row says “%s”, so this date may be lunar. Give the Gregorian date.") % mark
        for key in ("born", *_ENDS):
            if key in said and isinstance(date := said[key][0].value, Date) and date.start and date.start.month:
                row.complain(self._feeds[key].name, self._feeds[key].texts[index], message)
                self.cells_unread[key] += 1
                del said[key]

    def _check_dates(self, index: int, row: Row, said: dict[str, list[Said]]) -> None:
        """Nobody can tell which of two impossible dates is the wrong one, so neither is recorded."""
        born = said["born"][0].value if "born" in said else None
        if not isinstance(born, Date) or born.earliest is None:
            return
        for key in _ENDS:
            end = said[key][0].value if key in said else None
            if isinstance(end, Date) and end.latest is not None and end.latest < born.earliest:
                message = _("“%(field)s” (%(end)s) is before the birth (%(born)s), so neither date was recorded.") % {
                    "field": self.fields[key].label,
                    "end": end.words(),
                    "born": born.words(),
                }
                row.complain(self._feeds[key].name, self._feeds[key].texts[index], message)
                del said[key]
                said.pop("born", None)

    def _check_age(self, index: int, row: Row, said: dict[str, list[Said]]) -> None:
        """The list says both, so both are recorded, for a reviewer to decide on."""
        age, born = (said[key][0].value if key in said else None for key in ("age", "born"))
        if not (isinstance(age, Age) and age.whole_years is not None and isinstance(born, Date) and born.year):
            return
        ends = [said[key][0].value for key in _ENDS if key in said]
        years = [end.year for end in ends if isinstance(end, Date)]
        if years and all(year and abs(year - born.year - age.whole_years) > _AGE_SLACK for year in years):
            message = _("The age does not fit the dates in this row. All were recorded as the list gives them.")
            row.complain(self._feeds["age"].name, self._feeds["age"].texts[index], message)

    def _by_outcome(self, index: int, row: Row, said: dict[str, list[Said]]) -> list[Said]:
        """A date of death is recorded only for those who died, and of disappearance for those who are missing."""
        if self._outcome is None and "died" in said and isinstance(said["died"][0].value, Date):
            said["outcome"] = [Said("outcome", DIED, inferred=True)]
        outcome = said["outcome"][0].value if "outcome" in said else None
        if self._outcome and not outcome and not any(each.column == self._outcome.name for each in row.problems):
            message = _("The list does not say what happened to this person, so they will be held.")
            row.complain(self._outcome.name, self._outcome.texts[index], message)
        # That someone's remains were identified does not erase their disappearance.
        identified = outcome == DIED and not REMAINS_FIELDS.isdisjoint(said) and self._has_own_column("disappeared")
        for key in [key for key in _ONLY_FOR if key in said and not identified]:
            if isinstance(outcome, Outcome) and outcome.key not in _ONLY_FOR[key]:
                value = said.pop(key)[0].value
                # One column can go to both fields, and then nothing is lost.
                elsewhere = any(said[other][0].value == value for other in _ONLY_FOR if other in said)
                self.dates_left_out += isinstance(value, Date) and not elsewhere
            elif self._outcome and not outcome:
                with override("en"):  # A later edition is compared with it.
                    lost = f"{self.fields[key].label}: {said.pop(key)[0].value.words()}"
                kept = f"Not recorded, because what happened is not known. {lost}"
                said.setdefault("note", []).append(Said("note", Paragraph(kept)))
        return [each for values in said.values() for each in values]

    def _has_own_column(self, key: str) -> bool:
        columns = [feed.column for feed in self._feeds.values()]
        return key in self._feeds and columns.count(self._feeds[key].column) == 1

    def _people(self, named: list[Named], count: int | None, facts: list[Said]) -> list[list[Said]]:
        total = count or (named[0].description.people if named[0].absent else 1)
        if len(named) == 1 and not named[0].names:
            return [self._person(named[0], facts, total)]
        named = [each for each in named if not each.absent]
        alone = len(named) == 1 and total <= 1
        shared = [] if alone else [each for each in facts if each.field.partition(".")[0] in _SHARED]
        people = [self._person(each, facts if len(named) == 1 else shared, 1) for each in named]
        if total > len(named):
            people.append(self._person(Named(absent=NOT_KNOWN), shared, total - len(named)))
        return people

    def _person(self, named: Named, facts: list[Said], count: int) -> list[Said]:
        said = [Said("name", named.absent, named.wording)] if named.absent else list(named.names)
        if count > 1:
            return [*said, Said("count", Headcount(count)), *facts]
        if not (named.description.sex or named.description.age):
            return [*said, *facts]
        stated = {each.field for each in facts if each.value != NOT_KNOWN}
        described = {"sex": named.description.sex, "age": named.description.age}
        beside = [Said(key, value, named.wording) for key, value in described.items() if value and key not in stated]
        return [*said, *(each for each in facts if all(each.field != other.field for other in beside)), *beside]


_LONG_NUMBER = re.compile(r"\d{6,}|\d{1,3}(?:[. ]\d{3}){2,}|\d{3}-\d\d-\d{4}")


def _why_unnamed(named: Named, count: int | None) -> str:
    if named.stands_for == "relative":
        return _("This names only a relative, so the person was recorded as unnamed.")
    if count is None:
        return _("This names a family, and not how many they were, so the row will be held.")
    return _("This names a family or a group, and no one person, so they were recorded as unnamed.")


def _without_long_numbers(cells: list[str]) -> str:
    """Cells that may come from any column. Such numbers could be from identity documents."""
    return " | ".join(_LONG_NUMBER.sub("…", cell) for cell in cells)


def note_of(problem: Problem) -> Said:
    """Keeps the wording with the person, where only moderators see it."""
    where = f"{problem.column}: " if problem.column else ""
    return Said("note", Paragraph(f"{where}“{problem.value}”. {problem.message}"[:PARAGRAPH_LIMIT]).checked())
