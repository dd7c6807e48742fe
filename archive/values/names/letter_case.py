"""Give a name that a list wrote in capitals its ordinary case. The wording as found is kept beside it."""

import re
import unicodedata
from functools import cache
from typing import Literal

from archive.values.words.lexicon import languages, words
from archive.values.words.phrases import UNSPACED

Part = Literal["", "given", "family"]  # Empty for a whole name.

_WORD = re.compile(r"[^\W\d_]+")
# The "Mc" of McKAY and the "Di" of DiMARCO.
_PREFIX = re.compile(r"\b(?:Fitz|[A-Z][a-z]{1,2})(?=[A-ZÀ-Þ]{2})")
_NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-XZ]{2,3}")
# These have no vowel, and are no initials.
_SHORTENED = ("jr", "sr", "st", "md", "wm", "ng", "mr", "mrs", "ms", "dr")


def is_capitals(text: str) -> bool:
    """A small word such as "St." or "de" does not count against it."""
    if text.isupper():
        return True
    if text.istitle() or text == text.lower():
        return False
    rest = [word for word in _WORD.findall(_PREFIX.sub("", text).replace("ß", "")) if not _is_small(word)]
    return "".join(rest).isupper() and max(map(len, rest)) > 2


def _is_small(word: str) -> bool:
    if word.isupper():
        return False
    return (word.islower() and len(word) < 4) or word.lower() in words("name", "small", "particle", "article")


def is_turkish(text: str) -> bool:
    """Ş does not show it, since Romanian is often written with that letter."""
    return bool(re.search("[İĞığ]", text))


@cache
def _family_first_letters() -> frozenset[str]:
    return frozenset("".join(each.get("letters", "") for each in languages().values() if each.get("family_first")))


def is_family_first(name: str) -> bool:
    """Whether it has letters that only a language which says the surname first has."""
    return not name.isascii() and not _family_first_letters().isdisjoint(unicodedata.normalize("NFC", name).lower())


def with_dotless_i(name: str, written: str) -> str:
    """In a Turkish list YILDIZ is Yıldız, though nothing in the cell itself shows it."""
    found = {recased(word): recased(word, turkish=True) for word in _WORD.findall(written)}
    return _WORD.sub(lambda match: found.get(match[0], match[0]), name)


def recased(text: str, *, begins_name: bool = True, part: Part = "", turkish: bool = False) -> str:
    # Greek capitals carry no accents, so their lower case would be misspelt.
    if not is_capitals(text) or re.search("[Α-Ω]", text) or UNSPACED.match(text):
        return text
    turkish, parts = turkish or is_turkish(text), _WORD.findall(text)
    has_particles = not is_family_first(text)  # The Du and the Y of a Vietnamese name are none.
    places = iter(range(len(parts)))

    def word(match: re.Match[str]) -> str:
        found, at = match[0], next(places)
        lower = (found.replace("I", "ı") if turkish else found).replace("İ", "i").lower()
        if prefix := _PREFIX.match(found):
            return found[: prefix.end() + 1] + lower[prefix.end() + 1 :]
        if not found.replace("ß", "").isupper():
            return found
        inside = (at or not begins_name) and text[match.end() :].startswith(" ")
        if inside and has_particles and _is_particle(parts, at, part):
            return lower
        is_first = part == "given" or (not part and not at and len(parts) > 1)
        if (lower in ("ii", "iii", "iv") and at) or (
            is_first and _NO_VOWEL.fullmatch(found) and lower not in _SHORTENED
        ):
            return found
        if at and at == len(parts) - 1 and len(parts) > 2 and _NO_VOWEL.fullmatch(found) and lower not in _SHORTENED:
            return found  # VC
        if lower.startswith("mc") and len(found) > 3:
            return "Mc" + found[2] + lower[3:]
        return found[0] + lower[1:]

    return _WORD.sub(word, text)


def _is_particle(parts: list[str], at: int, part: Part) -> bool:
    word, before = parts[at].lower(), parts[at - 1].lower() if at else ""
    if word in words("name", "article"):
        return before in ("de", "van")
    if word not in words("name", "particle"):
        return False
    if len(word) == 1:
        # The "y" that joins two surnames has one on each side. Anywhere else a letter is an initial.
        return part != "given" and at > (not part) and len(before) > 1 and len("".join(parts[at + 1 : at + 2])) > 1
    # By itself, Van keeps its capital in many countries, and is a Vietnamese name.
    return word != "van" or "".join(parts[at + 1 : at + 2]).lower() in words("name", "particle", "article")
