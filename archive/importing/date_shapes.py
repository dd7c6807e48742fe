"""Shapes that a column of dates can have: whole lives, a language's own months, and a spreadsheet's damage."""

import re
from collections.abc import Callable

from archive.values.date_words import local_months
from archive.values.phrases import bare

_BEFORE_A_YEAR = re.compile(r"[^\W\d_]{3,}(?=\.?[ /-]?\d{2,4}(?!\d))")
_IN_FIGURES = re.compile(r"(\d\d?)[./-](\d\d?)[./-]\d{4}")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_POLISH = re.compile(r"\d{4} ?r\b|śmierci|urodzenia|zgonu")


def month_renamer(header: str, texts: list[str]) -> Callable[[str], str]:
    """Puts into English the months that only the column's language makes certain."""
    words = {word for text in texts for word in _BEFORE_A_YEAR.findall(text)}
    if not words:
        return lambda text: text
    if any(map(_POLISH.search, [header, *texts])):
        words.add("stycznia")  # A list of one November has no other month to show its language.
    months = {word: _MONTHS[number - 1] for word, number in local_months(words).items()}
    return lambda text: _BEFORE_A_YEAR.sub(lambda word: months.get(bare(word[0]), word[0]), text) if months else text


def ends_of_life(text: str) -> tuple[str, str] | None:
    """The birth and the death in a cell such as "1901-1944" or "* 3.4.1901 † 5.6.1944"."""
    for gap in (r"\s*[†✝]\s*", r"\s+[-–—]\s+|\s*[–—]\s*", r"(?<=\d{4})\s*-\s*|(?<=\?)-|^-"):
        ends = re.split(gap, text.strip("() "))
        if len(ends) == 2 and all(re.search(r"\d{4}", end) or not re.search(r"\d", end) for end in ends):
            return ends[0].strip(" ,-–—"), ends[1]
    return None


def were_swapped(texts: list[str]) -> bool:
    """A spreadsheet set to the other order converts, wrongly, the days up to the 12th, and leaves the rest as text."""
    converted = [int(text[8:]) for text in texts if re.fullmatch(r"\d{4}-\d\d-\d\d", text)]
    left = [max(int(found[1]), int(found[2])) for text in texts if (found := _IN_FIGURES.fullmatch(text))]
    return len(converted) >= 3 and len(left) >= 3 and 1 < max(converted) <= 12 < min(left)
