"""Turn a text file's bytes into text. An encoding that had to be guessed is always reported."""

import codecs
import re
import unicodedata
from collections.abc import Iterator

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from archive.values.errors import Refused

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Each with the letters beyond ASCII of the languages written in it. Of equally good readings, the first wins.
_WESTERN = ("áéíóúñü", "àâçéèêëîïôùûüœ", "äöüßé", "áàâãçéêíóôõú", "àèéìòù", "åäöé", "æøåé", "àçèéíïòóúü")
_LATIN = {
    "cp1252": _WESTERN,
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ"),
    "cp1254": ("çğıi̇öşüâî",),
    "iso8859-2": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "čćđšž"),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž", "äöõüšž"),
    "mac-roman": _WESTERN,
    "cp850": _WESTERN,
}
# The commonest letters of each alphabet, which make up well over half of any list of names.
_CYRILLIC, _ARABIC = "аеиновлрс", "المينرودبعح"
_ALPHABETS = {
    "cp1251": _CYRILLIC,
    "cp1256": _ARABIC,
    "koi8-r": _CYRILLIC,
    "cp866": _CYRILLIC,
    "cp1253": "αοιετσνηςρά",
    "cp1255": "יוהלארמנב",
    "iso8859-6": _ARABIC,
    "iso8859-5": _CYRILLIC,
}
_OTHERS = ["gb18030", "big5", "cp932", "euc_jp", "cp949", "cp874"]
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1b]")
_WORDS = re.compile(rb"[A-Za-z\x80-\xff]*[\x80-\xff][A-Za-z\x80-\xff]*")
_SAMPLE_WORDS = 3000
PIECE = 256 * 1024  # Bytes that are decoded at a time.


class Text:
    """A file's text, which is never held whole. Iterate over it, as often as need be, for pieces of whole lines."""

    def __init__(self, data: bytes, encoding: str) -> None:
        self._data, self._encoding = data, encoding
        # What is copied from a chat or a web page may be fenced. The lines stay, so that rows keep their numbers.
        self._fenced = next(self._pieces()).startswith("```")

    def __iter__(self) -> Iterator[str]:
        return (re.sub(r"(?m)^```\w*", "", piece) if self._fenced else piece for piece in self._pieces())

    def start(self, length: int) -> str:
        """At least so many characters after any blank ones, if it has them."""
        found = ""
        for piece in self:
            if len((found := found + piece).lstrip()) >= length:
                break
        return found

    def _pieces(self) -> Iterator[str]:
        rest, begun = "", False
        for text in _decoded(self._data, self._encoding):
            text = text if begun else text.lstrip("\ufeff")
            begun |= bool(text)
            # A carriage return at the very end may be half of a line's ending.
            if end := text.rfind("\n") + 1 or text.rstrip("\r").rfind("\r") + 1:
                yield rest + text[:end]
                rest = ""
            rest += text[end:]
        yield rest.rstrip("\x00\x1a")


def _decoded(data: bytes, encoding: str, errors: str = "strict") -> Iterator[str]:
    if len(data) <= PIECE:
        return iter([data.decode(encoding, errors)])
    data[:4].decode(encoding, "ignore")  # Refuses a codec that is not for text.
    if codecs.lookup(encoding).name in ("utf-16", "utf-32") and not data.startswith(tuple(dict(_MARKS))):
        encoding = f"{codecs.lookup(encoding).name}-le"  # As `decode` assumes, and the decoder of pieces will not.
    return codecs.iterdecode((data[at : at + PIECE] for at in range(0, len(data), PIECE)), encoding, errors)


def _line_of_fault(data: bytes, encoding: str) -> int:
    try:
        data.decode(encoding)
    except UnicodeError as error:
        return data.count(b"\n", 0, getattr(error, "start", 0)) + 1
    return 1


def decode(data: bytes, encoding: str = "") -> tuple[Text, str]:
    """The text, and a notice if its encoding was guessed."""
    notice = ""
    if not (encoding := encoding or _evident(data)):
        if len(_CONTROLS.findall(data[:4096].decode("latin-1"))) > 2:
            raise _not_text()
        encoding = _guess(data)
        notice = _("The file is not in UTF-8 and was read as %s. Check the letters in the names.") % encoding
    try:
        for _piece in _decoded(data, encoding):
            pass
    except LookupError:
        raise Refused(_("“%s” is not an encoding. Try utf-8, windows-1252 or windows-1251.") % encoding) from None
    except UnicodeError:
        raise Refused(
            _("Line %(line)d of the file is not valid %(encoding)s text. Save the file again as UTF-8.")
            % {"line": _line_of_fault(data, encoding), "encoding": encoding}
        ) from None
    text = Text(data, encoding)
    start = text.start(4096)[:4096]
    if len(_CONTROLS.findall(start)) > max(2, len(start) // 100):
        raise _not_text()
    return text, notice


def _not_text() -> Refused:
    return Refused(_("The file is not a table. Save the list as CSV, xlsx, xls, ods or JSON."))


def _evident(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if max(even, odd) > max(len(data[:4096]) // 50, 10 * min(even, odd), 2):
        return "utf-16-be" if even > odd else "utf-16-le"
    if data.isascii():
        return "utf-8"
    # Text that is mostly UTF-8 is damaged UTF-8. Read as anything else, every accent in it would be wrong.
    replaced = beyond = 0
    for text in _decoded(data, "utf-8", "replace"):
        replaced += text.count("\ufffd")
        beyond += len(text) - len(text.encode("ascii", "ignore"))
    bad = replaced - data.count("\ufffd".encode())
    good = beyond - bad
    return "utf-8" if good >= 2 * bad or (good >= bad and re.search(rb"[a-z]\xc3[\x80-\xbf]", data)) else ""


def _guess(data: bytes) -> str:
    """A list of names is too unlike prose for statistics alone, so the words themselves are tried in each encoding."""
    words = list(dict.fromkeys(_WORDS.findall(data[:4_000_000])))[:_SAMPLE_WORDS]
    sample = b" ".join(words)
    latin = sum(byte >= 0x80 for byte in sample) < 0.6 * sum(map(len, words))
    scores = {}
    for encoding in _LATIN if latin else _ALPHABETS:
        try:
            decoded = [word.decode(encoding) for word in words]
        except UnicodeError:
            continue
        alphabets = _LATIN[encoding] if latin else [_ALPHABETS[encoding]]
        scores[encoding] = max(_fit(decoded, letters) for letters in alphabets)
        if latin and encoding == "cp1252":
            # One list can hold the names of many western languages.
            scores[encoding] = max(scores[encoding], 0.9 * _fit(decoded, "".join(_WESTERN) + "ðýþ"))
    best = max(scores, key=scores.__getitem__, default="")
    if best and scores[best] >= (0.5 if latin else 0.55):
        return best
    if found := from_bytes(data, cp_isolation=_OTHERS).best():
        return found.encoding
    if best and scores[best] >= 0.3:
        return best
    raise Refused(_("The file's encoding could not be told. Save it as UTF-8, or name its encoding (--encoding)."))


def _fit(words: list[str], letters: str) -> float:
    """The share of the characters beyond ASCII that are among these letters, in words that are cased as words are."""
    good = total = 0
    for word in words:
        beyond = [each for each in word if not each.isascii()]
        parts = re.findall(r"[^\W\d_]+", re.sub("[ßºª]", "", word))
        sound = all(part.isupper() or part[1:] == part[1:].lower() for part in parts)
        for character in beyond:
            # Typographers' marks are at home at the edge of a word, and an apostrophe inside one.
            edge = character in "\xa0’–—" or (character in "“”‘«»„…ºª°±" and character not in word[1:-1])
            good += edge or (sound and unicodedata.category(character)[0] == "L" and character.lower() in letters)
        total += len(beyond)
    return good / max(total, 1)
