"""Read a file's bytes into grids of text. The kind of file is told from its contents, never from its name."""

from django.utils.translation import gettext as _

from archive.importing import limits
from archive.values.errors import Refused

from .delimited import read_delimited
from .documents import is_word_document, looks_like_markup, read_page, read_word_document
from .encodings import decode
from .grid import Grid
from .json_records import looks_like_json, read_json
from .workbooks import read_workbook

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\x00", b"MM\x00*", b"RIFF")
_ARCHIVES = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ", b"BZh91AY")


def read_grids(data: bytes, encoding: str = "") -> list[Grid]:
    """One grid for each sheet that has anything in it."""
    limits.check_size(len(data), held=data.startswith(_WORKBOOKS))
    if data.startswith(_WORKBOOKS):
        grids = read_word_document(data) if is_word_document(data) else read_workbook(data)
    else:
        _refuse_other_kinds(data)
        text, notice = decode(data, encoding)
        start = text.start(4096)
        read_whole = read_page if looks_like_markup(start) else read_json if looks_like_json(start) else None
        limits.check_size(len(data), held=bool(read_whole))
        grids = read_whole(text) if read_whole else [read_delimited(text)]
        for grid in grids:
            grid.encoding = text.encoding
            grid.notices += filter(None, [notice])
    if not (grids := [grid for grid in grids if any(map(any, grid.rows))]):
        raise Refused(_("The file is empty, so there is nothing to import."))
    return grids


def _refuse_other_kinds(data: bytes) -> None:
    for starts, kind in (
        (b"%PDF", _("a PDF")),
        (b"{\\rtf", _("a text document")),
        (b"SQLite format", _("a database")),
        (_PICTURES, _("a picture or a recording")),
        (_ARCHIVES, _("a compressed archive")),
    ):
        if data.startswith(starts):
            raise _not_a_table(kind)


def _not_a_table(kind: str) -> Refused:
    return Refused(_("The file is %s, not a table. Save the list as CSV, xlsx, xls, ods or JSON.") % kind)
