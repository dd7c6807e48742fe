"""Read xlsx, xls and ods workbooks."""

import io
import re
import subprocess
import sys
import zipfile

import msgspec
from django.utils.translation import gettext as _

from archive.importing import limits
from archive.values.errors import Refused

from . import sheet_dump
from .grid import DAY_ZERO_1904, Grid, number_text
from .shown_cells import column_number, restore_shown
from .surveys import check_tables, pieces_of

_PATIENCE = 300  # Seconds.
_CELL_COLUMN = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})\d')
_ROW_NUMBER = re.compile(rb'<(?:\w+:)?row [^>]*?\br="(\d{1,10})"')
_ROW = r"<(?:\w+:)?(?:table-)?row[\s>]"
_FILLED_CELL = r"</(?:\w+:)?(?:c|table-cell)>"
# Cells that are only formatted take no room once read.
_EMPTY = re.compile(rb"<(?:\w+:)?c [^>]*/>")
_EMPTY_ROW = re.compile(rb"<(?:\w+:)?row [^>]*(?:/>|>\s*</(?:\w+:)?row>)")


def read_workbook(data: bytes) -> list[Grid]:
    try:
        if data.startswith(b"PK"):
            _check_package(data)
        sheets = _sheets(data)
        grids = [_grid(sheet, position, len(sheets)) for position, sheet in enumerate(sheets, start=1)]
        if data.startswith(b"PK"):
            restore_shown(data, grids)
    except Refused:
        raise
    # A damaged package can fail in many ways, and they all mean the same to the user.
    except Exception:
        raise _damaged() from None
    return grids


def _damaged() -> Refused:
    return Refused(_("The file is damaged, far too large, or not a table. Save the list again as xlsx or CSV."))


def _sheets(data: bytes) -> list[sheet_dump.Sheet]:
    command = [sys.executable, "-P", sheet_dump.__file__, str(limits.CELLS), str(limits.CELL_LENGTH)]
    result = subprocess.run(command, input=data, capture_output=True, timeout=_PATIENCE, check=False)
    if result.returncode:
        if re.search(rb"(?i)password|is encrypted", result.stderr) or "EncryptedPackage".encode("utf-16-le") in data:
            raise Refused(_("The workbook is protected by a password. Save a copy without one."))
        raise _damaged()
    sheets = msgspec.json.decode(result.stdout, type=list[sheet_dump.Sheet])
    for sheet in sheets:
        limits.check_shape(sheet.height, sheet.width)
    limits.check_cells(sum(sheet.height * sheet.width for sheet in sheets))
    return sheets


def _check_package(data: bytes) -> None:
    """The reader lays a sheet out in memory in full, so its size and shape are looked at first."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = package.infolist()
        limits.check_unpacked(sum(part.file_size for part in parts))
        names = {part.filename for part in parts}
        is_ods = "mimetype" in names and b"spreadsheet" in package.read("mimetype")
        if not is_ods and not any(name.startswith("xl/") for name in names):
            raise Refused(_("The file is a document or a zip archive, not a table. Save it as xlsx, docx or CSV."))
        for part in parts:
            if part.filename.startswith(("xl/worksheets/", "xl/sharedStrings", "content.xml")):
                with package.open(part) as file:
                    check_tables(pieces_of(file), _ROW, _FILLED_CELL, held=False)
            rows = columns = 0
            # Reading to the end fails if a part is longer than it says.
            with package.open(part) as file:
                while chunk := file.read(1 << 22):
                    if part.filename.startswith("xl/worksheets/"):
                        chunk = _EMPTY_ROW.sub(b"", _EMPTY.sub(b"", chunk))
                        rows = max([rows, *map(int, _ROW_NUMBER.findall(chunk))])
                        columns = max([columns, *map(column_number, set(_CELL_COLUMN.findall(chunk)))])
                        limits.check_shape(rows, columns)


def _grid(sheet: sheet_dump.Sheet, position: int, sheets: int) -> Grid:
    rows = [[cell if isinstance(cell, str) else number_text(cell) for cell in row] for row in sheet.rows]
    for number, row in enumerate(rows, start=1):
        if max(map(len, row), default=0) > limits.CELL_LENGTH:
            raise limits.cell_too_long(number)
    grid = Grid(rows, sheet.name, sheets > 1, position)
    if sheet.from_1904:
        grid.day_zero = DAY_ZERO_1904
    # A cell merged down several rows is shown in all of them, and stored only in the first.
    for (top, left), (bottom, right) in sheet.merged:
        if right - left > 1:
            grid.across.add((top + 1, left + 1))
        for number, row in enumerate(rows[top + 1 : bottom + 1], start=top + 2):
            if left < len(row) and any(row) and not row[left]:
                row[left] = rows[top][left]
                grid.merged.add((number, left + 1))
    return grid
