"""Tell what a file is by its contents, and whether it is whole. Only a child process imports this."""

import codecs
import os
import zipfile
from pathlib import Path

from django.utils.translation import gettext as _

from archive.preservation.captures import texts
from archive.preservation.captures.copies import Copy, decode_copy
from archive.preservation.captures.page_details import offers_of_pdf
from archive.preservation.captures.warcs import is_warc
from archive.values.errors import BadValue

from .uploads import Recognised, damaged

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def recognise(where: bytes, name: str) -> Recognised:
    """Each decoder is slow to load, so only the one that is needed is."""
    path = Path(os.fsdecode(where))
    with path.open("rb") as file:
        start = file.read(64 * 1024)
    if texts.is_pdf(start):
        text = texts.pdf_text(path)
        return Recognised("pages", text.count("\f"), copy=Copy(text, offers_of_pdf(path)), is_pdf=True)
    if start.startswith((_OLD_OFFICE, b"{\\rtf")):
        raise BadValue(_("This is an older kind of document, or has a password. Save it as docx or PDF."))
    if start.startswith(b"PK\x03\x04"):
        return Recognised("document", copy=Copy(_word_text(path)))
    if is_warc(start) or b"\x00" not in start or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        if path.stat().st_size > texts.LARGEST_FILE:
            raise BadValue(_("A text or a web page can be up to %d MB. Add it in parts.") % (texts.LARGEST_FILE >> 20))
        return Recognised(copy=decode_copy(path.read_bytes(), name))
    from .pages import count_pictures

    if count := count_pictures(path):
        return Recognised("picture" if count == 1 else "pages", count)
    from .recordings import examine

    return examine(path)


def _word_text(path: Path) -> str:
    """A line for each paragraph, and for each row of a table. Tracked changes are read as if they were accepted."""
    import docx

    try:
        with zipfile.ZipFile(path) as package:
            if not any(each.startswith("word/") for each in package.namelist()):
                raise BadValue(_("This is a zip file, and not a Word document. Unpack it, or save it as docx or PDF."))
        body = docx.Document(str(path)).element.body
    except BadValue:
        raise
    except Exception:  # A damaged package can fail in many ways, and they all mean the same to the user.
        raise damaged() from None
    # A text box is written twice, the second time for older programs.
    seen = "not(ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])"
    lines: dict[object, list[str]] = {}
    for node in body.xpath(f"(.//w:p | .//w:r/w:t | .//w:r/w:tab | .//w:r/w:br | .//w:r/w:noBreakHyphen)[{seen}]"):
        tag, space = node.tag.rpartition("}")[2], node.tag.rpartition("}")[0]
        row, paragraph = (next(node.iterancestors(f"{space}}}{each}"), None) for each in ("tr", "p"))
        line = row if row is not None else node if tag == "p" else paragraph
        lines.setdefault(line, []).append((node.text or "") if tag == "t" else "-" if tag == "noBreakHyphen" else " ")
    return texts.lines_in("\n".join("".join(each) for each in lines.values()))
