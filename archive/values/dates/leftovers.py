"""Judge the words that follow a date in its cell: a place, a remark, or something that puts the date in doubt."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from archive.values.words.lexicon import spellings, words
from archive.values.words.phrases import WORD, holds, phrases_in, words_in
from archive.values.words.placeholders import absence

from .calendars import calendar_named
from .tokens import token_of
from .vocabulary import Token, common_vocabulary

_BREAK = re.compile(r"\s*[,;|，、،]\s*|\s+[-–—/]\s+|\s*[(（]|\s+|(?<=\d[日일])(?=\w)")
# Words that go on with a date, unless they begin a name such as Entre Ríos.
_CARRY_ON = ("or", "to", "and", "until", "about", "possibly", "before", "after", "between", "part", "month")


@cache
def _leading(key: str) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(sorted(map(re.escape, spellings('after_date', key)), key=len, reverse=True))}) ")


def splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to part a date from what follows it, the longest date first."""
    for gap in reversed(list(_BREAK.finditer(text[:120]))):
        date, rest = text[: gap.start()], text[gap.end() :]
        if gap[0].endswith(("(", "（")):
            rest = re.sub("[)）]", "", rest, count=1)
        unit = re.search(r"\d ?(\w+)\.?$", date)
        ends_well = re.search(r"[\d?)）日일]\.?$", date) or (unit and token_of(unit[1]) == Token("year"))
        if rest and (gap[0].strip() or ends_well or absence(date)):
            yield date, rest


def _tokens_in(text: str) -> list[tuple[str, Token]]:
    known = common_vocabulary()
    return [(each, known.get(each, Token(""))) for each, _known in phrases_in(words_in(text, known), known)]


@lru_cache(maxsize=4096)
def puts_in_doubt(text: str, *, set_apart: bool = False) -> bool:
    """Whether the words may qualify the date beside them, so that it cannot be read without them."""
    if not (written := WORD.findall(text)) or re.search(r"\d{4}|\d[./-]\d|^[QH][1-4]$", text):
        return True
    if absence(text):
        return False
    if calendar_named(text) or holds(text, words("after_date", "doubt")):
        return True
    if text[0].isdecimal():
        return not set_apart or (not re.match(r"\d+º? DE ", text, re.IGNORECASE) and all(map(token_of, written)))
    tokens = _tokens_in(text[near.end() :] if (near := _leading("near").match(text)) else text)
    if any(
        token.kind in ("about", "possibly", "or-earlier", "or-later") and (len(phrase) > 5 or phrase[0] > "\u0590")
        for phrase, token in tokens
    ):
        return True
    if holds(text, words("after_date", "remark")) or labels_in(text):
        return False
    kinds = [token.kind for _phrase, token in tokens]
    is_a_name = text[0].isupper() and not all(kinds) and not (kinds[0] == "or" and kinds[-1] in ("before", "after"))
    if is_a_name and (set_apart or (not kinds[-1] and written[-1][0].isupper())):
        return False
    return kinds == ["weekday"] or any(kind in _CARRY_ON for kind in kinds[:1])


@lru_cache(maxsize=4096)
def labels_in(text: str) -> frozenset[str]:
    """The fields that words such as "missing" point to. With a capital, among others, they may be part of a name."""
    written = WORD.findall(text)
    tokens = (token_of(word) for word in written if len(word) > 3 and (word.islower() or len(written) == 1))
    return frozenset(token.text for token in tokens if token and token.kind == "label")


@lru_cache(maxsize=4096)
def place_in(text: str) -> str:
    """The place that the words would name, in a column of dates and places. Empty if they are a remark."""
    if preposition := _leading("in").match(text):
        text = text[preposition.end() :]
    if text.islower() and not (absence(text) or _leading("near").match(text)):
        return ""
    return "" if holds(text, words("after_date", "remark")) or labels_in(text) else text
