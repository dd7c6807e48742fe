"""Put back what an xlsx or ods workbook shows and its reader loses: errors, partial dates and dates before 1900."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from xml.etree import ElementTree

from archive.importing import limits
from archive.values.words.placeholders import is_blank, is_error

from .grid import DAY_ZERO, DAY_ZERO_1904, Grid
from .sheet_dump import BUILT_IN_FORMATS, as_shown, parts_shown

Shown = tuple[str, int, int, str]  # The sheet, row and column, and the text.

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"

_CELL = re.compile(
    rb"<(?:\w+:)?c ([^>]*[^/])>\s*(?:<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[\w:]+>))?\s*<(?:\w+:)?v>([^<]{1,40})<"
)
_ATTRIBUTE = re.compile(rb'\b([rst])="([^"]*)"')
_ADDRESS = re.compile(rb"([A-Z]{1,3})(\d{1,7})")
# An error, a negative number, or one below 100. Other cells matter only where some format hides part of a date.
_MISREAD = re.compile(rb"v>(?:[#-]|\d\d?[.<])")
# Excel counts a 29 February 1900, which never was. Its numbers agree with the calendar from this one on.
_FIRST_TRUE_DAY = 61
_WIDEST_SHEET = 16_384  # With the cells that are empty.


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - 64
    return number


def restore_shown(data: bytes, grids: list[Grid]) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        by_name = {grid.sheet: grid for grid in grids}
        if re.search(rb'\bdate1904="(?:1|true)"', _part(package, "xl/workbook.xml")):
            for grid in grids:
                grid.day_zero = DAY_ZERO_1904
        cells = _in_ods(package) if "content.xml" in package.namelist() else _in_xlsx(package, grids)
        for sheet, row, column, text in cells:
            rows = by_name[sheet].rows if sheet in by_name else []
            if row < len(rows) and column < limits.COLUMNS:
                # A last column that holds only errors was left out.
                rows[row] += [""] * (column + 1 - len(rows[row]))
                rows[row][column] = text


def _part(package: zipfile.ZipFile, name: str) -> bytes:
    return package.read(name) if name in package.namelist() else b""


def _in_xlsx(package: zipfile.ZipFile, grids: list[Grid]) -> Iterator[Shown]:
    formats, day_zero = _date_formats(package), grids[0].day_zero if grids else DAY_ZERO
    partial = {style for style, code in formats.items() if parts_shown(code) != "dmy"}
    has_false_day = day_zero == DAY_ZERO and b"LibreOffice" not in _part(package, "docProps/app.xml")
    for sheet, part in _parts_by_sheet(package).items():
        for cell in _CELL.finditer(package.read(part)):
            if not partial and not _MISREAD.search(cell[0] + b"<"):
                continue
            attributes, value = dict(_ATTRIBUTE.findall(cell[1])), cell[2].decode(errors="replace")
            kind, style, text = attributes.get(b"t", b"n"), attributes.get(b"s", b"0"), ""
            # "#N/A" is left empty: programs write it for a value that they do not have.
            if kind == b"e" and value != "#N/A":
                text = value
            elif kind in (b"n", b"d") and style in formats:
                with suppress(ValueError, OverflowError):
                    day = value[:10] if kind == b"d" else _day_numbered(float(value), day_zero, has_false_day)
                    text = as_shown(datetime.date.fromisoformat(day), formats[style])
            if text and (address := _ADDRESS.fullmatch(attributes.get(b"r", b""))):
                yield sheet, int(address[2]) - 1, column_number(address[1]) - 1, text


def _day_numbered(number: float, day_zero: datetime.date, has_false_day: bool) -> str:
    days = int(number // 1)
    return (day_zero + datetime.timedelta(days + (has_false_day and 0 < days < _FIRST_TRUE_DAY - 1))).isoformat()


def _date_formats(package: zipfile.ZipFile) -> dict[bytes, str]:
    """By the number of the style."""
    if not (xml := _part(package, "xl/styles.xml")):
        return {}
    styles = ElementTree.fromstring(xml)
    codes = {str(number): code for number, code in BUILT_IN_FORMATS.items()} | {
        each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(each.get("numFmtId", ""), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % at: code for at, code in enumerate(used) if parts_shown(code)}


def _in_ods(package: zipfile.ZipFile) -> Iterator[Shown]:
    sheet, row, column = "", 0, 0
    in_row: list[tuple[int, str]] = []
    with package.open("content.xml") as content:
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            if element.tag == f"{_TABLE}table" and event == "start":
                sheet, row = element.get(f"{_TABLE}name", ""), 0
            elif event == "end" and element.tag in (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
                times = int(element.get(f"{_TABLE}number-columns-repeated", 1))
                if (text := _ods_cell(element)) is not None:
                    in_row += [(at, text) for at in range(column, min(column + times, limits.COLUMNS))]
                column += times
                if column > _WIDEST_SHEET:
                    limits.check_shape(1, column)
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                times = int(element.get(f"{_TABLE}number-rows-repeated", 1))
                if in_row:
                    limits.check_shape(row + times, len(in_row))
                    yield from ((sheet, at, *cell) for at in range(row, row + times) for cell in in_row)
                row, column, in_row = row + times, 0, []
                element.clear()


def _ods_cell(cell: ElementTree.Element) -> str | None:
    """What the cell shows, where the reader gives something else. A comment on it is no part of that."""
    shown = "\n".join(map(_ods_text, cell.iterfind(f"{_TEXT}p"))).strip()
    if is_error(shown) and not is_blank(shown):
        return shown
    if day := cell.get(f"{_OFFICE}date-value", "")[:10]:
        with suppress(ValueError):
            return _ods_date(datetime.date.fromisoformat(day), shown)
    is_text = cell.get(f"{_OFFICE}value-type", "string") == "string"
    return shown if is_text and cell.find(f"{_OFFICE}annotation") is not None else None


def _ods_text(element: ElementTree.Element) -> str:
    spaces = " " * min(int(element.get(f"{_TEXT}c", 1)), 100)
    own = {f"{_TEXT}s": spaces, f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}.get(element.tag, element.text or "")
    return own + "".join(_ods_text(child) + (child.tail or "") for child in element)


def _ods_date(day: datetime.date, shown: str) -> str:
    """The parts that the format shows are told from the numbers in the text."""
    text = re.sub(r"\d+:\d\d(?::\d\d)?(?: ?[AP]M)?", "", shown)
    numbers = [int(each) for each in re.findall(r"\d+", text)]
    named = bool(re.search(r"[^\W\d_]{3}", text))
    if not shown or len(numbers) >= 3 or any(number > 9999 for number in numbers):
        return day.isoformat()
    if day.year in numbers:
        numbers.remove(day.year)
    elif day.year % 100 not in numbers:
        return as_shown(day, "d mmm" if day.day in numbers else "mmm")
    elif named and numbers == [day.day]:
        return shown  # "Mar-14" could show the day or the year.
    else:
        numbers.remove(day.year % 100)
    if named and day.day in numbers:
        return day.isoformat()
    return as_shown(day, "mmm yyyy" if named or numbers else "yyyy")


def _parts_by_sheet(package: zipfile.ZipFile) -> dict[str, str]:
    names = set(package.namelist())
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= names:
        return {}
    links = ElementTree.fromstring(package.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/") for link in links}
    return {
        sheet.get("name", ""): targets[link]
        for sheet in ElementTree.fromstring(package.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        for attribute, link in sheet.attrib.items()
        if attribute.endswith("}id") and targets.get(link) in names
    }
