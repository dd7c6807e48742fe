"""Look words up in the readers' vocabularies, whatever their case, accents or digits."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")
_SAME = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | {"،": ",", "؛": ";", "؟": "?", "٫": ".", "⁄": "/", "’": "'", "ى": "ي", "ـ": "", "ı": "i", "ł": "l", "đ": "d"}
)


def plain(text: str) -> str:
    """The text in lower case, without accents, in ASCII digits. Unlike `wording.fold`, it keeps punctuation."""
    if text.isascii():
        return text.lower()
    return "".join(map(_plain_character, text))


@lru_cache(maxsize=8192)
def _plain_character(character: str) -> str:
    return "".join(
        str(unicodedata.decimal(each)) if each.isdecimal() else each
        for each in unicodedata.normalize("NFKD", character.casefold())
        if unicodedata.category(each) not in ("Mn", "Cf")
    ).translate(_SAME)


@lru_cache(maxsize=32_768)
def bare(text: str) -> str:
    """The plain words and numbers of a text, with single spaces."""
    return " ".join(_WORD_OR_NUMBER.findall(plain(text)))


def vocabulary(meanings: Mapping[T, str]) -> dict[str, T]:
    """Turns {meaning: "a phrase, another"} into {bare phrase: meaning}."""
    return {bare(phrase): meaning for meaning, phrases in meanings.items() for phrase in phrases.split(",")}


def phrases(text: str) -> frozenset[str]:
    return frozenset(map(bare, text.split(",")))
