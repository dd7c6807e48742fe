"""What stands before and after a name, and is no part of it: titles, marks of mourning, and letters of honour."""

import re
from functools import cache

from archive.values.words.lexicon import spellings, words
from archive.values.words.phrases import UNSPACED, bare

_INITIALS = re.compile(r"[^\W\d_](?:(?:\.[ -]?| |-)[^\W\d_]){0,4}\.?")
_LETTERS = re.compile(r"[A-Z]{2,6}\.?|(?:[A-Z][a-z]?\. ?){1,5}[A-Z]\.?")


def are_initials(text: str) -> bool:
    """Someone may be listed as "S. D." or "J W", which elsewhere mean "sin datos" and "jak wyżej"."""
    return text.isupper() and bool(_INITIALS.fullmatch(text)) and bare(text) not in words("name", "none")


def are_honours(text: str) -> bool:
    """ "VC", "D.S.O." or "MC and Bar"."""
    known = spellings("name", "honours")
    text = text.replace(".", "").strip()
    return text in known or (" " in text and all(each in known for each in re.findall(r"and Bar|\S+", text)))


def are_letters(text: str) -> bool:
    """Honours, or what has their shape. They could as well be initials."""
    return are_honours(text) or bool(_LETTERS.fullmatch(text.strip()))


def is_suffix(text: str) -> bool:
    return bare(text) in words("name", "suffix")


def are_particles(text: str) -> bool:
    return bool(said := bare(text).split()) and words("name", "particle", "article", "small").issuperset(said)


def is_one_surname(text: str) -> bool:
    """One word, but for those such as "van der" before it."""
    return all(bare(word) in words("name", "particle", "article", "small") for word in text.split()[:-1])


@cache
def _first_words() -> frozenset[str]:
    return frozenset(title.split()[0] for title in words("name", "title", "rank", "with_a_stop"))


@cache
def _last_words() -> frozenset[str]:
    return frozenset(title.split()[-1] for title in words("name", "title_after", "title_apart"))


@cache
def _before_surname() -> frozenset[str]:
    return frozenset(map(str.lower, spellings("name", "before_surname")))


@cache
def _unspaced(key: str) -> list[str]:
    return sorted(filter(UNSPACED.match, spellings("name", key)), key=len, reverse=True)


def without_title(text: str, *, part: bool) -> str:
    """A married woman's title is left where it is. `part` is for given names that have a surname beside them."""
    for title in _unspaced("title") if UNSPACED.match(text) else ():
        if text.startswith(title) and len(text) > len(title) + 2:
            return without_title(text.removeprefix(title).strip(), part=part)
    first, *rest = text.split() or [""]
    # Ông is also a surname, so it is a title only before another.
    if len(rest) > 1 and first.lower() in _before_surname() and bare(rest[0]) in words("name", "surname"):
        return " ".join(rest)
    if bare(text).partition(" ")[0] not in _first_words():
        return text
    # Arabic sets no space after the stop.
    parts, taken = re.sub(r"^(\w\.)(?=[\u0621-\u064a]{2})", r"\1 ", text).split(), 0
    while length := next((each for each in (3, 2, 1) if _is_title(parts[taken:], each, part=part)), 0):
        taken += length
    return " ".join(parts[taken:]) if taken else text


def _is_title(parts: list[str], length: int, *, part: bool) -> bool:
    written, left = " ".join(parts[:length]), len(parts) - length
    title, stop = bare(written), written.endswith(".")
    if left < (not part) or title in words("name", "wife_title") or are_initials(written):
        return False
    # "MS Rao" has initials.
    if len(written) == 2 and written.isupper() and left and not " ".join(parts[1:]).isupper():
        return False
    # In a script without capitals, one letter before a surname alone is an initial.
    if len(title) == 1 and left < 2 - part:
        return False
    if title in words("name", "title"):
        return bool(left or stop or len(title) < 4)
    if title in words("name", "rank"):
        return stop or left >= 2 - part or bool(left and UNSPACED.match(parts[length]) and len(parts[length]) == 3)
    return stop and title in words("name", "with_a_stop")


def is_title_after(text: str) -> bool:
    # Rip is also a name.
    return bare(text) in words("name", "title_after", "title_apart") and not text.istitle()


def without_title_after(text: str) -> str:
    parts, last = text.split(), bare(text).rpartition(" ")[2]
    if last not in _last_words() and not UNSPACED.match(last):
        return text
    for length in range(min(len(parts) - 1, 4), 0, -1):
        if is_title_after(" ".join(parts[-length:])):
            return without_title_after(" ".join(parts[:-length]).rstrip(" ,-"))
    # 王門李氏 is the whole name of a woman of the Li who married a Wang.
    if UNSPACED.match(text[-1:]) and not re.fullmatch(".[門门].氏", text):
        for title in _unspaced("title_after"):
            # What is left must still be a name: 王氏 is all that is known of hers.
            if text.endswith(title) and (len(text) - len(title) > 1 if len(title) > 1 else len(parts[-1]) > 3):
                return text.removesuffix(title)
    return text
