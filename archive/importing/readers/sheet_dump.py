"""A program that reads a workbook from its input and writes its sheets as JSON. It imports nothing of ours.

It runs apart because a damaged file can make the reader ask for more memory than there is, which ends the process.
"""

import datetime
import io
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import msgspec
import xlrd
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

MEMORY = 4 << 30
# The formats that a workbook names only by a number. Those from 27 on differ by country, and each is given here with
# only the parts that it shows in all of them.
BUILT_IN_FORMATS = {
    **dict.fromkeys((14, 15, 22, 30, 31), "d mmm yyyy"),
    **dict.fromkeys((17, 27, 36, 50, 52, 55, 57), "mmm yyyy"),
    **dict.fromkeys((16, 28, 29, 51, 53, 54, 56, 58), "d mmm"),
}
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Sheet(msgspec.Struct):
    name: str
    height: int = 0
    width: int = 0
    rows: list[list[str | float]] = []  # Left out once the workbook has too many cells.
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = []
    from_1904: bool = False  # Only told here of an xls.


def _cell(cell: object) -> str | float:
    if isinstance(cell, float) and cell - cell == 0:
        return cell
    return str(cell.date() if isinstance(cell, datetime.datetime) else cell).strip()


def _dump(name: str, sheet: CalamineSheet, room: int) -> Sheet:
    if sheet.end is None:
        return Sheet(name)
    found = Sheet(name, sheet.end[0] + 1, sheet.end[1] + 1)
    if found.height * found.width <= room:
        found.rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
        found.merged = list(sheet.merged_cell_ranges or ())
    return found


def _dump_xls(sheet: xlrd.sheet.Sheet, room: int) -> Sheet:
    found = Sheet(sheet.name, sheet.nrows, sheet.ncols, from_1904=bool(sheet.book.datemode))
    # Cells that are only formatted are no part of the list.
    filled = [at for at in range(sheet.nrows) if any(each != "" for each in sheet.row_values(at))]
    found.height = filled[-1] + 1 if filled else 0
    found.width = max(
        (at + 1 for row in filled for at, each in enumerate(sheet.row_values(row)) if each != ""), default=0
    )
    if found.height * found.width <= room:
        rows = ([_xls_cell(sheet.book, cell) for cell in sheet.row(at)[: found.width]] for at in range(found.height))
        found.rows = [row + [""] * (found.width - len(row)) for row in rows]
        found.merged = [((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in sheet.merged_cells]
    return found


def _xls_cell(book: xlrd.Book, cell: xlrd.sheet.Cell) -> str | float:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#VALUE!")).replace("#N/A", "")
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value))
    if cell.ctype == xlrd.XL_CELL_DATE:
        key = book.xf_list[cell.xf_index].format_key
        if parts_shown(code := book.format_map[key].format_str or BUILT_IN_FORMATS.get(key, "")):
            with suppress(OverflowError, ValueError):
                # Only LibreOffice writes a date before 1900, and it counts no 29 February in that year.
                days = cell.value // 1 - (cell.value < 1 and not book.datemode)
                return as_shown(xlrd.xldate_as_datetime(days, book.datemode).date(), code)
    return _cell(cell.value)


@lru_cache(maxsize=256)
def parts_shown(number_format: str) -> str:
    """Which of the day, the month and the year a format shows, as "dmy", "my" and so on."""
    if re.search(r"\[\$-(?:F800|x-sysdate)\]", number_format, re.IGNORECASE):
        return "dmy"
    letters = re.sub(r'"[^"]*"|\[[^]]*\]|[\\_*].|general|e[+-]|am/pm|a/p', "", number_format.lower().partition(";")[0])
    # Beside hours or seconds, "m" is minutes. Three or four "d" are the day of the week.
    letters = re.sub(r"h+\W*m+|m+\W*s+|d{3,}", "", letters)
    if re.search(r"[0#?]", re.sub(r"s\.0+", "", letters)) or ("[h" in number_format.lower()):
        return ""
    return "".join(part for part, signs in (("d", "d"), ("m", "m"), ("y", "[yeb]")) if re.search(signs, letters))


def as_shown(day: datetime.date, number_format: str) -> str:
    """A spreadsheet fills in what was not typed, such as the day or this year, and its format then hides it."""
    parts = parts_shown(number_format)
    if "y" in parts:
        return day.isoformat()[: {"dmy": 10, "my": 7}.get(parts, 4)]
    shown = [str(day.day)] * ("d" in parts) + [_MONTHS[day.month - 1]] * ("m" in parts)
    return f"{' '.join(shown)} (no year)"


def _sheets(data: bytes, room: int) -> Iterator[Sheet]:
    """An xls has its own reader, because Calamine gives its error cells as empty and hides its formats."""
    if data.startswith(b"PK"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for each in book.sheets_metadata:
            if each.typ == SheetTypeEnum.WorkSheet:
                yield (sheet := _dump(each.name, book.get_sheet_by_name(each.name), room))
                room -= sheet.height * sheet.width
        return
    old = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), formatting_info=True, ragged_rows=True)
    for old_sheet in old.sheets():
        yield (sheet := _dump_xls(old_sheet, room))
        room -= sheet.height * sheet.width


def main(most_cells: int, longest_cell: int) -> None:
    data = sys.stdin.buffer.read()
    # An xls is not packed, so its size bounds what reading it can rightly take.
    memory = MEMORY if data.startswith(b"PK") else min(MEMORY, (200 << 20) + 60 * len(data))
    with suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        if not data.startswith(b"PK"):
            resource.setrlimit(resource.RLIMIT_CPU, (seconds := 3 + len(data) // 400_000, seconds))
    sheets = list(_sheets(data, most_cells))
    for sheet in sheets:
        for at, row in enumerate(sheet.rows):
            if any(isinstance(cell, str) and len(cell) > longest_cell for cell in row):
                # The list will be refused, for which it is enough to show where.
                sheet.rows = [*([] for _row in range(at)), ["x" * (longest_cell + 1)]]
                break
    sys.stdout.buffer.write(msgspec.json.encode(sheets))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
