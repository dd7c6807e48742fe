"""Give a name that a list wrote in capitals its ordinary case. The wording as found is kept beside it."""

import re

from .name_words import ARTICLES, PARTICLES

_WORD = re.compile(r"[^\W\d_]+")


def is_capitals(text: str) -> bool:
    return re.sub(r"\b(?:Mc|Mac)|ß", "", text).isupper()


def recased(text: str, *, begins_name: bool = True) -> str:
    # Greek capitals carry no accents, so their lower case would be misspelt.
    if not is_capitals(text) or re.search("[Α-Ω]", text):
        return text
    turkish = bool(re.search("[İŞĞ]", text))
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
