"""Put back an xlsx workbook's error cells, which its reader gives as empty. "#REF!" is a lost value, not a blank."""

import io
import re
import zipfile
from xml.etree import ElementTree

from .grid import Grid

# "#N/A" is left empty: programs write it for a value that they do not have.
_ERROR_CELL = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*? t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>(#(?!N/A)[^<]{1,20})</v>'
)


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - 64
    return number


def restore_errors(data: bytes, grids: list[Grid]) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = _parts_by_sheet(package)
        for grid in grids:
            for letters, number, error in (
                _ERROR_CELL.findall(package.read(parts[grid.sheet])) if grid.sheet in parts else ()
            ):
                row, column = int(number) - 1, column_number(letters) - 1
                if row < len(grid.rows) and column < len(grid.rows[row]):
                    grid.rows[row][column] = error.decode(errors="replace")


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
