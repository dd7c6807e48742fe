"""A program that reads a workbook from its input and writes its sheets as JSON. It imports nothing of ours.

It runs apart because a damaged file can make the reader ask for more memory than there is, which ends the process.
"""

import datetime
import io
import sys
from contextlib import suppress

import msgspec
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

MEMORY = 4 << 30


class Sheet(msgspec.Struct):
    name: str
    height: int = 0
    width: int = 0
    rows: list[list[str | float]] = []  # Left out once the workbook has too many cells.
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = []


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


def main(most_cells: int) -> None:
    with suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = []
    for each in book.sheets_metadata:
        if each.typ == SheetTypeEnum.WorkSheet:
            sheets.append(sheet := _dump(each.name, book.get_sheet_by_name(each.name), most_cells))
            most_cells -= sheet.height * sheet.width
    sys.stdout.buffer.write(msgspec.json.encode(sheets))


if __name__ == "__main__":
    main(int(sys.argv[1]))
