"""Find the language of a column's dates, where the words that are read in any column are not enough."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import groupby

from archive.importing.mapping.headers import languages_of
from archive.values.dates.parser import DateCell, Habits, NotADate, read_date_and_place
from archive.values.dates.vocabulary import local_vocabulary, own_locales
from archive.values.errors import BadValue
from archive.values.types.dates import Date
from archive.values.words import cldr_words
from archive.values.words.lexicon import languages_with
from archive.values.words.phrases import UNSPACED, WORD, bare

_SAMPLE = 60
# Every language of CLDR is tried only where more than a stray cell is unread, because that takes a second or two.
_WORTH_A_SEARCH = 0.1


class DateLanguages:
    def __init__(self, header: str, texts: Sequence[str], habits: Habits) -> None:
        self._ranks: list[list[str]] = []  # Locales, the likeliest first, with those that are as likely together.
        worded = [text for text in texts if WORD.search(text) and re.search(r"\d", text)]
        sample = worded[:: len(worded) // (5 * _SAMPLE) + 1]
        unread = [text for text in sample if _lacks_a_month(_attempt(text, habits))][:_SAMPLE]
        if not unread:
            return
        fits = _fits(own_locales(), unread, habits)
        left = set(unread).difference(*fits.values())
        if len(left) >= _WORTH_A_SEARCH * len(sample) * len(texts) / len(worded):
            fits |= _fits(cldr_words.of_every_language().keys() - own_locales().keys(), unread, habits)
        said = {word for text in sample for word in bare(text).split() if not word.isdecimal()}
        # A list of one November has no other month to show its language, but its header may, or its word for "year".
        hinted = languages_of(header).union(*(languages_with("date").get(word, ()) for word in said))

        def merit(locale: str) -> tuple[int, int, bool, bool]:
            known = len(said.intersection(local_vocabulary(locale)))
            return len(fits[locale]), known, own_locales().get(locale) in hinted, locale in own_locales()

        self._ranks = [list(same) for _merit, same in groupby(sorted(fits, key=merit, reverse=True), key=merit)]
        # One slip of the pen can be a month somewhere, so a short word counts only in the column's main language.
        self._short_words = len(fits[self._ranks[0][0]]) > len(sample) / 4 if fits else False

    def read(self, text: str, habits: Habits) -> DateCell:
        try:
            cell = read_date_and_place(text, habits)
        except NotADate:
            if found := self._in_its_language(text, habits):
                return found
            raise
        return (self._ranks and cell.rest and self._in_its_language(text, habits)) or cell

    def _in_its_language(self, text: str, habits: Habits) -> DateCell | None:
        for at, locales in enumerate(self._ranks):
            cells = [cell for each in locales if (cell := _in_language(text, each, habits))]
            if cells and ((self._short_words and not at) or _has_long_word(text)):
                return cells[0] if len({cell.date for cell in cells}) == 1 else None
        return None


def _attempt(text: str, habits: Habits) -> DateCell | None:
    """None for what is no date. A date that is only in doubt has a month."""
    try:
        return read_date_and_place(text, habits)
    except NotADate:
        return None
    except BadValue:
        return DateCell(None)


def _lacks_a_month(cell: DateCell | None) -> bool:
    return cell is None or bool(cell.rest and isinstance(cell.date, Date) and len(cell.date.edtf) < 6)


def _has_long_word(text: str) -> bool:
    return not text.isascii() or max(map(len, WORD.findall(text)), default=0) > 4


def _in_language(text: str, locale: str, habits: Habits) -> DateCell | None:
    with suppress(BadValue):
        cell = read_date_and_place(text, replace(habits, language=locale))
        point = cell.date.start or cell.date.end if isinstance(cell.date, Date) else None
        # With no day beside it, a short word after a year is more likely a remark than a month: "1944 KIA".
        if point and (point.day or (point.month and (_has_long_word(text) or not text[0].isdecimal()))):
            return cell
    return None


def _fits(locales: Iterable[str], texts: Sequence[str], habits: Habits) -> dict[str, set[str]]:
    """The texts that each locale can read, for those that can read any."""
    found = {}
    for locale in locales:
        likely = (text for text in texts if _months(locale).search(bare(text)))
        if read := {text for text in likely if _in_language(text, locale, habits)}:
            found[locale] = read
    return found


@cache
def _months(locale: str) -> re.Pattern[str]:
    """Finds the longest word of any of its months' names in a bare text."""
    names = (name for name, token in local_vocabulary(locale).items() if token.kind == "month")
    words = {max((word for word in name.split() if not word.isdecimal()), key=len, default=name) for name in names}
    return re.compile(
        "|".join(word if UNSPACED.match(word) else f"(?<![^ ]){word}(?![^ ])" for word in words) or "(?!)"
    )
