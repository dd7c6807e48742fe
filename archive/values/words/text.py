"""Tidy the text that people give us, and derive the forms in which it is compared."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii
from django.utils.translation import gettext as _

from archive.values.errors import BadValue

WITHHELD_NAME = "[name withheld]"
# For a text that cannot be left out, such as a title.
WITHHELD_TEXT = "[not shown]"

LINE_LIMIT = 500
PARAGRAPH_LIMIT = 5000
WORD_LIMIT = 40

# Controls and lone surrogates cannot be stored in both databases. Direction overrides can make text read as other text.
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_INVISIBLE = re.compile("[\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}")
_APOSTROPHES = dict.fromkeys(map(ord, "'’‘ʼʻʾʿ`´"))
_PLAIN = bytes(ord(each.lower() if each.isascii() and each.isalnum() else " ") for each in map(chr, range(256)))


def tidy(text: str, limit: int = LINE_LIMIT) -> str:
    """The text on one line, composed (NFC), with single spaces."""
    # Nothing that either pattern finds is printable, and this is far quicker to ask.
    if not text.isprintable():
        if _UNSTORABLE.search(text):
            raise BadValue(_("This text holds a control character, which cannot be stored. Type it again without it."))
        text = _INVISIBLE.sub("", text)
    return _within(" ".join(unicodedata.normalize("NFC", text).split()), limit)


def tidy_lines(text: str, limit: int = PARAGRAPH_LIMIT) -> str:
    """Like `tidy`, but line breaks stay, and one blank line stands between paragraphs."""
    lines = "\n".join(tidy(each, len(text) + limit) for each in text.replace("\u2029", "\n\n").splitlines())
    return _within(re.sub("\n{3,}", "\n\n", lines.strip()), limit)


def _within(text: str, limit: int) -> str:
    if len(text) > limit:
        raise BadValue(
            _("This text has %(length)d characters, and the limit is %(limit)d.")
            % {"length": len(text), "limit": limit}
        )
    return text


def required(text: str, limit: int = LINE_LIMIT) -> str:
    """Like `tidy`, for text that must not be empty."""
    if not (text := tidy(text, limit)):
        raise BadValue(_("This cannot be empty."))
    return text


def language_tag(text: str) -> str:
    """A language code such as "es" or "zh-Hant", or "" where the language was not stated."""
    if (text := text.strip()) and not _LANGUAGE.fullmatch(text):
        raise BadValue(_("“%s” is not a language code. Use one such as en, es or zh-Hant.") % text[:40])
    return text


def fold(text: str) -> str:
    """The text without case, accents or punctuation, in its own script. For comparing only: never display it."""
    if not text.isascii():
        text = text.translate(_APOSTROPHES)
    if text.isascii():
        return " ".join(text.encode().translate(_PLAIN, b"'`").decode().split())
    kept = "".join(map(_folded_character, unicodedata.normalize("NFKD", text.casefold())))
    return " ".join(unicodedata.normalize("NFC", kept).replace("\u0640", "").split())


@lru_cache(maxsize=8192)
def _folded_character(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "LN":
        # Letters such as ł and ø have no decomposition, yet people type them as l and o.
        return anyascii(character).lower() if "\x80" <= character <= "\u02af" else character
    if category[0] == "M":
        # From Devanagari on, marks are vowels and tones that belong to the spelling.
        return character if "\u0900" <= character < "\u1ab0" or character in "\u3099\u309a" else ""
    return "" if category == "Cf" else " "


def words_of(text: str) -> list[str]:
    """The distinct folded words of a text, in order."""
    return list(dict.fromkeys(word[:WORD_LIMIT] for word in fold(text).split()))
