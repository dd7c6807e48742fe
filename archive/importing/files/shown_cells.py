"""Put back what an xlsx or ods workbook shows and its reader loses: error cells, and dates that have no day."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from archive.values.placeholder_reading import is_blank, is_error

from .. import limits
from .grid import Grid
from .sheet_dump import as_shown

Shown = tuple[str, int, int, str, str]  # The sheet, row and column, and an error or a number format.

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"

# "#N/A" is left empty: programs write it for a value that they do not have.
_ERROR_CELL = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*? t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>(#(?!N/A)[^<]{1,20})</v>'
)


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - 64
    return number


def restore_shown(data: bytes, grids: list[Grid]) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        by_name = {grid.sheet: grid for grid in grids}
        cells = _in_ods(package) if "content.xml" in package.namelist() else _in_xlsx(package)
        for sheet, row, column, error, number_format in cells:
            rows = by_name[sheet].rows if sheet in by_name else []
            if row < len(rows):
                # A last column that holds only errors was left out.
                rows[row] += [""] * (min(column + 1, limits.COLUMNS) - len(rows[row])) if error else []
                if column < len(rows[row]):
                    rows[row][column] = error or as_shown(rows[row][column], number_format)


def _in_xlsx(package: zipfile.ZipFile) -> Iterator[Shown]:
    formats = _formats_without_a_day(package)
    styled = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*? s="(%s)"' % b"|".join(formats))
    for sheet, part in _parts_by_sheet(package).items():
        xml = package.read(part)
        for letters, number, error in _ERROR_CELL.findall(xml):
            yield sheet, int(number) - 1, column_number(letters) - 1, error.decode(errors="replace"), ""
        for letters, number, style in styled.findall(xml) if formats else ():
            yield sheet, int(number) - 1, column_number(letters) - 1, "", formats[style]


def _formats_without_a_day(package: zipfile.ZipFile) -> dict[bytes, str]:
    """By the number of the style."""
    if "xl/styles.xml" not in package.namelist():
        return {}
    styles = ElementTree.fromstring(package.read("xl/styles.xml"))
    codes = {"17": "mmm-yy"} | {
        each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(each.get("numFmtId", ""), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % at: code for at, code in enumerate(used) if as_shown("2000-01-01", code) != "2000-01-01"}


def _in_ods(package: zipfile.ZipFile) -> Iterator[Shown]:
    sheet, row, column = "", 0, 0
    in_row: list[tuple[int, str, str]] = []
    with package.open("content.xml") as content:
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            if element.tag == f"{_TABLE}table" and event == "start":
                sheet, row = element.get(f"{_TABLE}name", ""), 0
            elif event == "end" and element.tag in (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
                times = int(element.get(f"{_TABLE}number-columns-repeated", 1))
                if any(found := _ods_cell(element)):
                    in_row += [(at, *found) for at in range(column, min(column + times, limits.COLUMNS))]
                column += times
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                times = int(element.get(f"{_TABLE}number-rows-repeated", 1))
                if in_row:
                    limits.check_shape(row + times, len(in_row))
                    yield from ((sheet, at, *cell) for at in range(row, row + times) for cell in in_row)
                row, column, in_row = row + times, 0, []
                element.clear()


def _ods_cell(cell: ElementTree.Element) -> tuple[str, str]:
    """An ods keeps the text that each cell shows."""
    shown = "".join(cell.itertext()).strip()
    if is_error(shown) and not is_blank(shown):
        return shown, ""
    if f"{_OFFICE}date-value" in cell.attrib and 0 < len(pieces := re.findall(r"\d+|[^\W\d_]{3,}", shown)) < 3:
        year = cell.get(f"{_OFFICE}date-value", "")[:4]
        if year in pieces or (year[2:] in pieces and year[2:] != "01"):
            return "", "mmm yyyy" if len(pieces) == 2 else "yyyy"
    return "", ""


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
