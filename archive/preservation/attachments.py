"""Recognise what a member of the public attaches to a letter, by its first bytes. Nothing here decodes it."""

import codecs
import io
import re
from typing import IO

from django.utils.translation import gettext as _

from archive.values.errors import BadValue

MEGABYTE_LIMIT = 20

PICTURES = {
    "jpg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG",
    "webp": rb"RIFF....WEBP",
    "heic": rb"....ftyp(heic|heix|mif1)",
}
_DOCUMENTS = {
    "pdf": rb"%PDF-",
    "odt": rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis\.opendocument\.text",
    "docx": rb"PK\x03\x04.*word/",
}


def limits() -> str:
    return _("A photograph (JPEG, PNG, WebP, HEIC) or a document (PDF, docx, odt, plain text), up to %d MB.") % (
        MEGABYTE_LIMIT
    )


def kind_of(file: IO[bytes]) -> str:
    """The extension that its contents call for, or BadValue."""
    if file.seek(0, io.SEEK_END) > MEGABYTE_LIMIT * 1024 * 1024:
        raise BadValue(_("This file is too large.") + f" {limits()}")
    file.seek(0)
    start = file.read(64 * 1024)
    for extension, signature in (PICTURES | _DOCUMENTS).items():
        if re.match(signature, start, re.S):
            return extension
    if start and (b"\x00" not in start or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))):
        return "txt"
    raise BadValue(_("We cannot take this kind of file.") + f" {limits()}")
