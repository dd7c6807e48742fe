"""Read the tables of a web page or a Word document, as a reader sees them."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext as _

from archive.importing import limits
from archive.values.errors import Refused

from .encodings import Text
from .grid import STRUCK, Grid
from .surveys import check_tables, pieces_of

if TYPE_CHECKING:
    from docx.table import Table
    from selectolax.lexbor import LexborNode

_MARKUP = re.compile(r"\s*<(?:!doctype|!--|\?xml|(?:html|head|meta|body|table|div|style|h[1-6]|p)[\s>])", re.IGNORECASE)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\[?\s*(?:\w+ )?\d+\s*\]?|\[\w\]|\*+")
_BREAK = "\u2028"  # Stands for a line's end while the page's own white space is squeezed.


class _Cell(NamedTuple):
    text: str
    down: int = 1
    across: int = 1


def looks_like_markup(text: str) -> bool:
    return bool(_MARKUP.match(text))


def is_word_document(data: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            return any(name.startswith("word/document") for name in package.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


def read_page(text: Text) -> list[Grid]:
    from selectolax.lexbor import LexborHTMLParser

    check_tables(text, r"<tr[\s>]", r"<t[dh][\s>]", held=True)
    page = LexborHTMLParser("".join(text))
    page.strip_tags(["script", "style", "template", "rt", "rp"])
    # Sortable tables hide a key in each cell. Removing the innermost first leaves no node without its parent.
    for node in reversed(page.css("td *, th *")):
        if _is_unseen(node):
            node.decompose()
    for node in page.css("td s, td del, td strike"):
        node.insert_before(STRUCK)
    for node in page.css("br, td p, td div, td li"):
        node.insert_after(_BREAK)
    # A table that holds another only lays the page out.
    tables = [table for table in page.css("table") if not any(row.css_first("table") for row in table.css("tr"))]
    if not (grids := _grids(map(_page_rows, tables))):
        raise Refused(_("The file is a web page or XML with no table in it. Save the list as CSV or xlsx."))
    return grids


def _is_unseen(node: "LexborNode") -> bool:
    hidden = "hidden" in node.attributes or _HIDDEN.search(node.attributes.get("style") or "")
    is_footnote = node.tag == "sup" and _FOOTNOTE.fullmatch(node.text().strip())
    return bool(hidden or is_footnote)


def _page_rows(table: "LexborNode") -> Iterator[list[_Cell]]:
    def span(cell: "LexborNode", name: str) -> int:
        text = (cell.attributes.get(name) or "").strip()
        return max(int(text), 1) if text.isdecimal() and len(text) < 6 else 1

    for row in table.css("tr"):
        yield [
            _Cell(_lines(cell.text().split(_BREAK)), span(cell, "rowspan"), span(cell, "colspan"))
            for cell in row.iter()
            if cell.tag in ("td", "th")
        ]


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def read_word_document(data: bytes) -> list[Grid]:
    import docx

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            # The whole of its text is parsed in memory, at many times its size.
            limits.check_unpacked(sum(part.file_size for part in package.infolist()))
            limits.check_size(sum(part.file_size for part in package.infolist() if part.filename.endswith(".xml")))
            body = b"".join(package.read(name) for name in package.namelist() if name.startswith("word/document"))
        check_tables(pieces_of(io.BytesIO(body)), r"<w:tr[\s>]", r"<w:tc[\s>/]", held=True)
        # The library repeats a cell for each column that it spans.
        for span in re.finditer(rb"""<w:grid(?:Span|Before) w:val=["'](\d{4,})""", body):
            limits.check_shape(1, int(span[1]))
        # The library leaves out inserted words, so a name would be read in part.
        if re.search(rb"<w:(?:ins|del|moveTo)[ >]", body):
            raise Refused(_("The document has tracked changes. Accept or reject them, and save it again."))
        grids = _grids(map(_word_rows, docx.Document(io.BytesIO(data)).tables))
    except Refused:
        raise
    # A damaged package can fail in many ways, and they all mean the same to the user.
    except Exception:
        raise Refused(_("The document is damaged, or not a table. Save the list again as docx or CSV.")) from None
    if not grids:
        raise Refused(_("The file is a document with no table in it. Put the list in a table, or save it as CSV."))
    return grids


def _word_rows(table: "Table") -> Iterator[list[_Cell]]:
    """The library repeats a merged cell wherever it is shown."""
    for row in table.rows:
        found, cells, at = [_Cell("")] * row.grid_cols_before, row.cells, 0
        while at < len(cells):
            runs = (run for paragraph in cells[at].paragraphs for run in paragraph.runs if run.text.strip())
            mark = STRUCK * any(run.font.strike or run.font.double_strike for run in runs)
            found.append(_Cell(mark + _lines(cells[at].text.splitlines()), across=max(cells[at].grid_span, 1)))
            at += found[-1].across
        yield found


def _grids(tables: Iterable[Iterable[list[_Cell]]]) -> list[Grid]:
    """Tables with the same headers are one list, parted by letter or by page. Others count as sheets."""
    grids: dict[tuple[str, ...], Grid] = {}
    cells = 0
    for table in tables:
        rows = list(table)
        if first := next((row for row in rows if any(cell.text for cell in row)), None):
            grid = grids.setdefault(tuple(cell.text for cell in first), Grid([]))
            limits.check_cells(cells := cells + _lay_out(rows, grid))
    for position, grid in enumerate(grids.values() if len(grids) > 1 else (), start=1):
        grid.sheet, grid.one_of_several, grid.position = f"Table {position}", True, position
    return list(grids.values())


def _lay_out(table: list[list[_Cell]], grid: Grid) -> int:
    """Adds the table's rows to the grid, and says how many cells that made."""
    rows, made = list(grid.rows), 0
    above: dict[int, _Cell] = {}  # By column, the cells that reach down into this row.
    for number, cells in enumerate(table, start=len(rows) + 1):
        row, waiting = list[str](), cells[::-1]
        while waiting or any(at >= len(row) for at in above):
            if cell := above.pop(len(row), None):
                grid.merged.add((number, len(row) + 1))
            else:
                cell = waiting.pop() if waiting else _Cell("")
            if cell.down > 1:
                above[len(row)] = cell._replace(down=cell.down - 1)
            if cell.across > 2:
                grid.across.add((number, len(row) + 1))
            row += [cell.text, *[""] * (cell.across - 1)]
            limits.check_shape(number, len(row))
            if len(cell.text) > limits.CELL_LENGTH:
                raise limits.cell_too_long(number)
        rows.append(row)
        made += len(row)
    grid.rows = rows
    return made
