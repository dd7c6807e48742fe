"""Find the list in a grid: its header, if it has one, and the rows under it."""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, repeat, zip_longest
from operator import itemgetter
from typing import overload

from django.utils.translation import gettext as _

from archive.exporting.cells import ID, VERSION, is_a_version
from archive.importing.mapping.headers import is_subheading, key_of
from archive.importing.mapping.request import Mapping
from archive.importing.readers.grid import Grid
from archive.models import Tombstone, Victim
from archive.models.columns import is_id
from archive.values.errors import Refused
from archive.values.spool import Spool
from archive.values.words.lexicon import meanings, words
from archive.values.words.phrases import bare
from archive.values.words.placeholders import absence

_SEARCHED = 60
_JUDGED_FROM = 500
_DATA = re.compile(r"[-+]?\d[\d\s.,:/-]*")

_PUBLIC_DOWNLOAD = ["id", "url", "name", "other_names", "people"]
Numbered = tuple[int, list[str]]


def same_text(text: str) -> str:
    """The form in which what the user typed is compared with headers and cells."""
    return " ".join(unicodedata.normalize("NFC", text).split()).casefold()


def storable(text: str) -> str:
    return (
        text
        if text.isprintable()
        else re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
    )


@dataclass(frozen=True, slots=True)
class Column:
    number: int
    header: str
    name: str  # How the user names it: its header where that is enough, and otherwise its number.
    unit: str = ""  # What a row under the header says of how its cells are written.


class _Cells(Sequence[str]):
    """One column of some rows, without a copy of it."""

    def __init__(self, rows: Sequence[list[str]], at: int) -> None:
        self._rows, self._at = rows, at

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[str]:
        return map(itemgetter(self._at), self._rows)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [row[self._at] for row in self._rows[index]]
        return self._rows[index][self._at]


@dataclass(slots=True)
class Table:
    grid: Grid
    header_row: int  # 0 where there is none.
    columns: list[Column]
    numbers: Sequence[int]  # Of the rows, as the user sees them.
    rows: Sequence[list[str]]  # Each at least as long as `columns`.
    notices: list[str] = field(default_factory=list)
    units_row: int = 0  # It keeps its place among the rows, with its cells emptied.
    is_working_sheet: bool = False  # It went out from the desk, to come back to the same people.
    version_column: int = 0  # Its number in such a sheet, unless it has been deleted.

    @property
    def is_own_export(self) -> bool:
        """Whether an archive like this one gave it as a download."""
        return self.is_working_sheet or [column.header for column in self.columns[:5]] == _PUBLIC_DOWNLOAD

    def texts(self, column: Column) -> Sequence[str]:
        return _Cells(self.rows, column.number - 1)

    def find(self, name: str) -> Column | None:
        for found in (
            [each for each in self.columns if each.header == name],
            [each for each in self.columns if same_text(each.header) == same_text(name)],
        ):
            if len(found) > 1 and name:
                raise Refused(
                    _("More than one column is headed “%(name)s”. Name the one you mean by its number: %(numbers)s.")
                    % {"name": name, "numbers": ", ".join(str(each.number) for each in found)}
                )
            if found and name:
                return found[0]
        return self.columns[int(name) - 1] if _is_number(name) and 0 < int(name) <= len(self.columns) else None

    def column(self, name: str) -> Column:
        if not (found := self.find(name)):
            raise Refused(
                _("The list has no column “%(name)s”. Its columns are: %(columns)s.")
                % {"name": name, "columns": ", ".join(each.name[:40] for each in self.columns[:80])}
            )
        return found


def _is_number(name: str) -> bool:
    return name.isdecimal() and len(name) < 6


def choose_table(grids: Sequence[Grid], mapping: Mapping) -> Table:
    names = ", ".join(f"“{grid.sheet}”" for grid in grids)
    if mapping.sheet and grids[0].sheet:
        chosen = [grid for grid in grids if same_text(grid.sheet) == same_text(mapping.sheet)]
        if not (chosen := chosen or [grid for grid in grids if str(grid.position) == mapping.sheet]):
            raise Refused(
                _("The workbook has no sheet “%(name)s” with anything in it. Its sheets are: %(names)s.")
                % {"name": mapping.sheet, "names": names}
            )
        return table_in(chosen[0], mapping)
    if len(grids) == 1:
        return table_in(grids[0], mapping)
    lists = [table for grid in grids if _lists_people(table := table_in(grid, mapping), mapping)]
    # An archive's own workbook also has a sheet about itself, which begins with the archive's name.
    lists = [table for table in lists if table.is_own_export] or lists
    if len(lists) != 1:
        raise Refused(_("The workbook has several sheets. Choose one (--sheet): %s.") % names)
    if not (table := lists[0]).is_working_sheet:
        table.notices.append(_("Only the sheet “%s” looks like the list, so it alone was read.") % table.grid.sheet)
    return lists[0]


def _lists_people(table: Table, mapping: Mapping) -> bool:
    headers = {same_text(column.header) for column in table.columns}
    if table.is_working_sheet:
        return True
    if wanted := _wanted(mapping):
        return bool(table.rows) and wanted <= headers
    return bool(table.rows) and any(key_of(header) in ("name", "given_names", "family_name") for header in headers)


def _wanted(mapping: Mapping) -> set[str]:
    return {same_text(name) for name in mapping.map if not _is_number(name)}


def table_in(grid: Grid, mapping: Mapping) -> Table:
    filled: Iterator[Numbered] = (each for each in enumerate(grid.rows, start=1) if not _is_empty(each[1]))
    top = list(islice(filled, _JUDGED_FROM))
    filled = chain(top, filled)
    notices, header_row, headers = list(grid.notices), 0, grid.keys or []
    units_row, units = 0, list[str]()
    if grid.keys is None:
        header_row = _header_row(top, mapping) if mapping.header_row is None else mapping.header_row
        if not 0 <= header_row <= len(grid.rows):
            raise Refused(_("The list has no row %d to be its header.") % header_row)
        if not header_row and mapping.header_row is None:
            notices.append(_("No header was found, so every row is read as a person (see --header-row)."))
    if header_row:
        headers = grid.rows[header_row - 1]
        above = [row for row in grid.rows[: header_row - 1] if not _is_empty(row)]
        if above:
            notices.append(_("Row %d is the header. What stands above it was not read.") % header_row)
        filled = islice(filled, len(above) + any(headers), None)
        repeats = [headers, *above]
        if first := next(filled, None):
            filled = chain([first], filled)
            if _is_second_header(first[1]):
                repeats.append(first[1])
                headers = _combined(headers, first[1])
            elif _gives_units(first[1]):
                units_row, units = first
        # Printed lists repeat their heading on every page.
        starts = {_squeezed(row)[0] for row in repeats if any(row)}
        known = [_squeezed(row) for row in repeats]
        filled = (
            (number, row)
            for number, row in filled
            if next(filter(None, row)).lstrip("\ufeff").casefold() not in starts or _squeezed(row) not in known
        )
    numbers, widths = array("l"), Counter[int]()
    for number, row in filled:
        numbers.append(number)
        widths[len(row)] += 1
    # In a text file, a row longer than the rest has a stray separator, and adds no column.
    width = max(len(headers), widths.most_common(1)[0][0] if widths else 0)
    if grid.delimited and headers and widths[len(headers)] >= 0.2 * len(numbers):
        width = len(headers)
    chosen = (grid.rows[number - 1] if number != units_row else [] for number in numbers)
    rows = Spool(row + [""] * (width - len(row)) if len(row) < width else row for row in chosen)
    version_column = _version_column(headers, rows)
    if working := bool(version_column) or _has_lost_its_version(headers, rows):
        headers = list(map(same_text, headers))
    columns = _columns(headers, units, width)
    return Table(grid, header_row, columns, numbers, rows, notices, units_row, working, version_column)


def are_our_ids(cells: Sequence[str]) -> bool:
    """Whether they are those of people who are, or were, in this archive."""
    ids = [each for each in islice(filter(None, cells), _JUDGED_FROM) if is_id(each)]
    return bool(ids) and (Victim.objects.filter(id__in=ids).exists() or Tombstone.objects.filter(id__in=ids).exists())


def _has_lost_its_version(headers: Sequence[str], rows: Sequence[list[str]]) -> bool:
    """It is still known by its other headers, and by its ids."""
    found = list(map(same_text, headers))
    are_ours = "locator" in found or ("name" in headers and all(re.fullmatch(r"[a-z0-9_.]*", each) for each in headers))
    return are_ours and ID in found and found[:5] != _PUBLIC_DOWNLOAD and are_our_ids(_Cells(rows, found.index(ID)))


def _version_column(headers: Sequence[str], rows: Sequence[list[str]]) -> int:
    """Wherever it has been moved. Taken for a list, the sheet would add all its people again."""
    if not {ID, VERSION} <= set(found := list(map(same_text, headers))):
        return 0
    filled = list(islice(filter(None, _Cells(rows, at := found.index(VERSION))), _JUDGED_FROM))
    # Another organisation's list may have these headers too.
    return at + 1 if not rows or any(map(is_a_version, filled)) else 0


def _is_empty(row: list[str]) -> bool:
    """Or it is the line under a header in Markdown, or in a database's output."""
    return all(not cell or (cell[0] in "-:=" and re.fullmatch(r"[-:=+]{3,}", cell)) for cell in row)


def _squeezed(row: list[str]) -> list[str]:
    return [cell.lstrip("\ufeff").casefold() for cell in row if cell]


def _columns(headers: list[str], units: list[str], width: int) -> list[Column]:
    headers = [storable(" ".join(header.split())) for header in headers] + [""] * (width - len(headers))
    times = Counter(map(same_text, headers))
    return [
        Column(number, header, header if header and times[same_text(header)] == 1 else str(number), unit)
        for number, (header, unit) in enumerate(zip(headers, chain(units, repeat("")), strict=False), start=1)
    ]


def _is_second_header(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    return sum(map(is_subheading, cells)) >= 2 and all(is_subheading(cell) or key_of(cell) for cell in cells)


def _gives_units(row: list[str]) -> bool:
    """Under the header, a row may say "years" and "dd/mm/yyyy"."""
    known = words("cell", "kind_of_value") | meanings("header_unit").keys()
    return bool(said := bare(" ".join(row)).split()) and known.issuperset(said)


def _combined(upper: list[str], lower: list[str]) -> list[str]:
    headers, wide = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        wide = above or wide
        alone = below == above or key_of(below) in ("given_names", "family_name")
        headers.append(above if not below else below if alone else f"{wide} {below}")
    return headers


def _header_row(filled: list[Numbered], mapping: Mapping) -> int:
    if not (top := filled[:_SEARCHED]):
        return 0
    if {ID, VERSION} <= set(map(same_text, top[0][1])):
        return top[0][0]
    if wanted := _wanted(mapping):
        number, row = max(top, key=lambda each: len(wanted.intersection(map(same_text, each[1]))))
        if wanted.intersection(map(same_text, row)):
            return number
    usual = sorted(sum(map(bool, row)) for _number, row in filled)[len(filled) // 2]
    wide = [(number, row) for number, row in top if sum(map(bool, row)) >= max(min(usual, 2), usual / 2)]
    if not wide:
        return 0
    number, row = max(wide, key=lambda each: _known_headers(each[1], filled))
    if _known_headers(row, filled) > (0 if number <= wide[min(3, len(wide) - 1)][0] else 1):
        upper = next((each for each in top if each[0] == number - 1), None)
        return (
            number - 1 if upper and upper in wide and _is_second_header(row) and any(map(key_of, upper[1])) else number
        )
    number, row = wide[0]
    return number if wanted or _differs_from_rest(row, [each for at, each in filled if at > number]) else 0


def _known_headers(row: list[str], filled: list[Numbered]) -> int:
    """A cell such as "Died" can be a header or a value. As a value it stands beside numbers, or comes again."""
    known = [at for at, cell in enumerate(row) if len(cell) < 100 and key_of(cell)]
    if sum(bool(_DATA.fullmatch(cell)) for cell in row) >= len(known):
        return 0
    if len(known) == 1 and key_of(row[known[0]]) not in ("name", "given_names", "family_name"):
        again = sum(each[known[0] : known[0] + 1] == [row[known[0]]] and each != row for _number, each in filled)
        return 0 if again else 1
    return len(known)


def _differs_from_rest(row: list[str], rest: list[list[str]]) -> bool:
    if any(_DATA.fullmatch(cell) for cell in row) or not rest:
        return False
    for at, cell in enumerate(row):
        below = [each[at] for each in rest if at < len(each) and each[at]]
        with_digits = sum(any(map(str.isdigit, each)) for each in below)
        if cell and not any(map(str.isdigit, cell)) and not absence(cell) and with_digits > 0.8 * len(below):
            return True
    return all(re.fullmatch(r"[a-z0-9_.]*", cell) for cell in row) and not all("".join(each).islower() for each in rest)
