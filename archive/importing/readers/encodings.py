"""Turn a text file's bytes into text. An encoding that had to be guessed is always reported."""

import codecs
import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from archive.importing import limits
from archive.preservation.encodings import encoding_of
from archive.values.errors import Refused

_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1b]")
_WORD_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,20}[^\x00-\x7f][^\s,;|\"]{0,20}")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
PIECE = 256 * 1024  # Bytes that are decoded at a time.


class WrongEncoding(Refused):
    """The file may well be a list, in some other encoding."""


class Text:
    """A file's text, which is never held whole. Iterate over it, as often as need be, for pieces of whole lines.

    Only a line that is longer than a row may be comes in several pieces.
    """

    def __init__(self, data: bytes, encoding: str) -> None:
        self._data, self.encoding = data, encoding
        # What is copied from a chat or a web page may be fenced. The lines stay, so that rows keep their numbers.
        self._fenced = next(self._pieces()).startswith("```")

    def __iter__(self) -> Iterator[str]:
        return (re.sub(r"(?m)^```\w*", "", piece) if self._fenced else piece for piece in self._pieces())

    def start(self, length: int) -> str:
        """At least so many characters after any blank ones, if it has them."""
        found = ""
        for piece in self:
            if len((found := found + piece).lstrip()) >= length or len(found) > 2 * limits.ROW_LENGTH:
                break
        return found

    def _pieces(self) -> Iterator[str]:
        rest, begun = "", False
        for text in _decoded(self._data, self.encoding):
            text = text if begun else text.lstrip("\ufeff")
            begun |= bool(text)
            # A carriage return at the very end may be half of a line's ending.
            if end := text.rfind("\n") + 1 or text.rstrip("\r").rfind("\r") + 1:
                yield rest + text[:end]
                rest = ""
            rest += text[end:]
            if len(rest) > limits.ROW_LENGTH:
                yield rest
                rest = ""
        yield rest.rstrip("\x00\x1a")


def _decoded(data: bytes, encoding: str) -> Iterator[str]:
    if len(data) <= PIECE:
        return iter([data.decode(encoding)])
    data[:4].decode(encoding, "ignore")  # Refuses a codec that is not for text.
    if codecs.lookup(encoding).name in ("utf-16", "utf-32") and not data.startswith(_WIDE_MARKS):
        encoding = f"{codecs.lookup(encoding).name}-le"  # As `decode` assumes, and the decoder of pieces will not.
    return codecs.iterdecode((data[at : at + PIECE] for at in range(0, len(data), PIECE)), encoding)


def _line_of_fault(data: bytes, encoding: str) -> int:
    try:
        data.decode(encoding)
    except UnicodeError as error:
        return data.count(b"\n", 0, getattr(error, "start", 0)) + 1
    return 1


def decode(data: bytes, named: str = "") -> tuple[Text, str]:
    """The text, and a notice if its encoding was guessed."""
    encoding = named or encoding_of(data)
    if not named and not data.startswith(_WIDE_MARKS) and encoding != "iso-2022-jp":
        _refuse_controls(data[:4096].decode("latin-1"))
    try:
        for _piece in _decoded(data, encoding):
            pass
    except LookupError:
        raise WrongEncoding(_("“%s” is not an encoding. Try utf-8, windows-1252 or windows-1251.") % encoding) from None
    except UnicodeError:
        raise WrongEncoding(
            _("Line %(line)d is not valid %(encoding)s text. Name the encoding (--encoding), or save it as UTF-8.")
            % {"line": _line_of_fault(data, encoding), "encoding": encoding}
        ) from None
    text = Text(data, encoding)
    _refuse_controls(text.start(4096)[:4096])
    if named or encoding.startswith("utf-"):
        return text, ""
    words = next(filter(None, (_WORD_BEYOND_ASCII.findall(piece) for piece in text if not piece.isascii())), [])
    notice = _(
        "The file is not in UTF-8 and was read as %(encoding)s, which gives %(words)s. "
        "If those letters are wrong, name its encoding (--encoding)."
    )
    return text, notice % {"encoding": encoding, "words": ", ".join(f"“{w}”" for w in list(dict.fromkeys(words))[:3])}


def _refuse_controls(start: str) -> None:
    if start.count("\x00") > len(start) / 8:
        raise WrongEncoding(
            _("The file is not a table, or is in UTF-16 with no mark to say so. Name its encoding (--encoding).")
        )
    if len(_CONTROLS.findall(start)) > max(2, len(start) // 100):
        raise Refused(_("The file is not a table. Save the list as CSV, xlsx, xls, ods or JSON."))
