"""Tell what lists write where they have no value: nothing at all, "not known" or "withheld"."""

import re
from functools import cache, lru_cache

from archive.values.types.base import NOT_KNOWN, WITHHELD, Absent

from .lexicon import spellings, words
from .phrases import bare, phrases_in, words_in

# Exactly as programs write them, because Na, Nan and Null are also names.
_BLANKS = frozenset({"NA", "N/A", "n/a", "N/a", "n.a.", "N.A.", "#N/A", "#NV", "#N/D", "#Н/Д", "NULL", "null", "NaN"})
_BLANKS |= {"nan", "NaT", "None", "none", "\\N", "<NA>"}
_ERROR = re.compile(r"#(?:[¡¿]?[^\W\d][\w/]+[!?]|#+)|Err:\d{3}")


def is_blank(text: str) -> bool:
    """Empty, or a mere filler such as "---" or "N/A"."""
    return text in _BLANKS or not text.strip(" -–—―－_.*/\u200b\ufeff")


def is_ditto(text: str) -> bool:
    marks = ('"', "''", "”", "〃", '-"-', "-//-", "-II-", "-||-")
    return text in marks or (len(text) < 16 and bare(text) in words("absent", "ditto"))


def is_error(text: str) -> bool:
    """What a spreadsheet leaves where a formula failed."""
    return bool(_ERROR.fullmatch(text))


@cache
def _lookalikes() -> re.Pattern[str]:
    names = spellings("name", "lookalike")
    # In capitals, only its accents tell a name from the phrase.
    return re.compile("|".join(map(re.escape, [*names, *(name.upper() for name in names if not name.isascii())])))


def holds_a_lookalike(text: str) -> bool:
    """Võ Danh is a name, and "vô danh" means that there is none."""
    return bool(_lookalikes().search(text))


@lru_cache(maxsize=8192)
def absence(text: str) -> Absent | None:
    """The statement that the whole text makes, if it says only that something is not known or is withheld."""
    if len(text) > 60:
        return None
    if not (said := bare(text)):
        return NOT_KNOWN if "?" in text or "؟" in text or "？" in text else None
    known = words("absent", "unknown", "not_given", "withheld", "subject")
    if said not in known:
        found = words_in(text, known)
        if words_of_absence().isdisjoint(found):
            return None
        # What is said to be unknown is left out, as in "date unknown" and "sin datos lugar".
        said = " ".join(each for each, _known in phrases_in(found, known) if each not in words("absent", "subject"))
    if said in words("absent", "unknown", "not_given", "withheld") and not holds_a_lookalike(text):
        return WITHHELD if said in words("absent", "withheld") else NOT_KNOWN
    return None


@cache
def words_of_absence() -> frozenset[str]:
    """A text that has none of these says nothing of the kind, which is quick to see."""
    return frozenset(max(each.split(), key=len) for each in words("absent", "unknown", "not_given", "withheld"))
