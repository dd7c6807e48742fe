"""Read xlsx, xls and ods workbooks."""

import datetime
import io
import re
import zipfile

from django.utils.translation import gettext as _
from python_calamine import CalamineWorkbook, SheetTypeEnum

from archive.values.errors import Refused

from .. import limits
from .error_cells import column_number, restore_errors
from .grid import Grid, number_text

_CELL_COLUMN = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})\d')
_ROW_NUMBER = re.compile(rb'<(?:\w+:)?row [^>]*?\br="(\d{1,10})"')
# Cells that are only formatted take no room once read.
_EMPTY = re.compile(rb"<(?:\w+:)?c [^>]*/>")
_EMPTY_ROW = re.compile(rb"<(?:\w+:)?row [^>]*(?:/>|>\s*</(?:\w+:)?row>)")


def read_workbook(data: bytes) -> list[Grid]:
    try:
        if data.startswith(b"PK"):
            _check_package(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        grids = [_grid(book, name, names) for name in names]
        if data.startswith(b"PK"):
            restore_errors(data, grids)
        return grids
    except (Refused, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    # A damaged file can make the reader, which is written in Rust, panic. That is not an Exception.
    except BaseException as error:
        if "password" in str(error).lower() or "EncryptedPackage".encode("utf-16-le") in data:
            raise Refused(_("The workbook is protected by a password. Save a copy without one.")) from None
        raise Refused(_("The file is damaged, or is not a table. Save the list again as xlsx or CSV.")) from None


def _check_package(data: bytes) -> None:
    """The reader lays a sheet out in memory in full, so its size and shape are looked at first."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = package.infolist()
        limits.check_unpacked(sum(part.file_size for part in parts))
        names = {part.filename for part in parts}
        is_ods = "mimetype" in names and b"spreadsheet" in package.read("mimetype")
        if not is_ods and not any(name.startswith("xl/") for name in names):
            raise Refused(_("The file is a document or a zip archive, not a table. Save the list as xlsx or CSV."))
        for part in parts:
            rows = columns = 0
            # Reading to the end fails if a part is longer than it says.
            with package.open(part) as file:
                while chunk := file.read(1 << 22):
                    if part.filename.startswith("xl/worksheets/"):
                        chunk = _EMPTY_ROW.sub(b"", _EMPTY.sub(b"", chunk))
                        rows = max([rows, *map(int, _ROW_NUMBER.findall(chunk))])
                        columns = max([columns, *map(column_number, set(_CELL_COLUMN.findall(chunk)))])
                        limits.check_shape(rows, columns)


def _grid(book: CalamineWorkbook, name: str, names: list[str]) -> Grid:
    sheet = book.get_sheet_by_name(name)
    if sheet.end is None:
        return Grid([], name)
    limits.check_shape(sheet.end[0] + 1, sheet.end[1] + 1)
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for number, row in enumerate(rows, start=1):
        if max(map(len, row), default=0) > limits.CELL_LENGTH:
            raise limits.cell_too_long(number)
    grid = Grid(rows, name, len(names) > 1, names.index(name) + 1)
    # A cell merged down several rows is shown in all of them, and stored only in the first.
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges or ():
        for number, row in enumerate(rows[top + 1 : bottom + 1], start=top + 2):
            if left < len(row) and any(row) and not row[left]:
                row[left] = rows[top][left]
                grid.merged.add((number, left + 1))
    return grid


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        return number_text(cell)
    if isinstance(cell, datetime.datetime):
        return cell.date().isoformat()
    return str(cell)
