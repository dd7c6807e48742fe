"""Tell which encoding a list or a page is in."""

import codecs
import re

from chardetng_py import detect

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# The detector gives the web's names. On the web they stand for these wider encodings, which have rarer names' letters.
_IN_PYTHON = {"shift_jis": "cp932", "euc-kr": "cp949", "gbk": "gb18030", "big5": "cp950"}
_BEYOND_ASCII = re.compile(rb"[\x1b\x80-\xff]")
_BETWEEN_LETTERS = re.compile(rb"[\n\r\t ,]")  # No encoding that is detected has these inside a character.
_DECLARED = re.compile(rb"""<meta[^>]+charset=["']?([\w-]+)""", re.IGNORECASE)
# The detector reads a few megabytes a second, and learns nothing from ASCII.
_BEFORE, _SAMPLE = 200, 200_000


def encoding_of(data: bytes) -> str:
    """The one that the file states, by a byte-order mark or a page's <meta>, or else the one that is detected."""
    if marked := next((encoding for mark, encoding in _MARKS if data.startswith(mark)), ""):
        return marked
    start = first.start() if (first := _BEYOND_ASCII.search(data)) else 0
    pause = _BETWEEN_LETTERS.search(data, start + _SAMPLE, start + 2 * _SAMPLE)
    end = pause.end() if pause else start + 2 * _SAMPLE
    name = detect(data[max(start - _BEFORE, 0) : end], allow_utf8=True).lower()
    # A page that was saved again as UTF-8 often keeps its old declaration, and the other way round.
    if name != "utf-8" and (declared := _declared(data)) not in ("", "utf-8"):
        name = declared
    return _IN_PYTHON.get(name, name)


def _declared(data: bytes) -> str:
    name = found[1].decode().lower() if (found := _DECLARED.search(data[:4096])) else ""
    try:
        is_for_pages = b"<".decode(name) == "<"
    except (LookupError, ValueError):
        return ""
    same = {"iso8859-1": "windows-1252", "ascii": "", "gb2312": "gbk", "utf-8": "utf-8"}
    return same.get(codecs.lookup(name).name, name) if is_for_pages else ""
