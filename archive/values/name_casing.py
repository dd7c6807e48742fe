"""Give a name that a list wrote in capitals its ordinary case. The wording as found is kept beside it."""

import re

from .name_words import ARTICLES, PARTICLES

_WORD = re.compile(r"[^\W\d_]+")
_SMALL_IN_CAPITALS = re.compile(r"\b(?:Mc|Mac)|ß")


def is_capitals(text: str) -> bool:
    return (_SMALL_IN_CAPITALS.sub("", text) if "c" in text or "ß" in text else text).isupper()


def is_turkish(text: str) -> bool:
    """Ş does not show it, since Romanian is often written with that letter."""
    return bool(re.search("[İĞığ]", text))


def with_dotless_i(name: str, written: str) -> str:
    """In a Turkish list YILDIZ is Yıldız, though nothing in the cell itself shows it."""
    words = {recased(word): recased(word, turkish=True) for word in _WORD.findall(written)}
    return _WORD.sub(lambda match: words.get(match[0], match[0]), name)


def recased(text: str, *, begins_name: bool = True, turkish: bool = False) -> str:
    # Greek capitals carry no accents, so their lower case would be misspelt.
    if not is_capitals(text) or re.search("[Α-Ω]", text):
        return text
    turkish = turkish or is_turkish(text)
    previous = ""

    def word(match: re.Match[str]) -> str:
        nonlocal previous
        found = match[0]
        lower = (found.replace("I", "ı") if turkish else found).replace("İ", "i").lower()
        before, after, previous = previous, text[match.end() :], lower
        inside = (match.start() or not begins_name) and after.startswith(" ")
        if inside and (lower in PARTICLES or (lower in ARTICLES and before == "de")):
            return lower
        if lower in ("ii", "iii", "iv") and match.start():
            return found
        if lower.startswith("mc") and len(found) > 3:
            return "Mc" + found[2] + lower[3:]
        if found.startswith("Mac"):
            return found[:4] + lower[4:]
        return found[0] + lower[1:]

    return _WORD.sub(word, text)
