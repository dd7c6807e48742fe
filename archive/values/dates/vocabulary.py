"""The words of dates, each with what it means. Months and weekdays come from CLDR, and the rest from the lexicon."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from archive.values.words import cldr_words
from archive.values.words.lexicon import agreed, languages, locales_of, meanings
from archive.values.words.phrases import UNSPACED, bare

from .calendars import month_numbers

_SEASONS = {"spring": "21", "summer": "22", "autumn": "23", "winter": "24"}
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_FIELDS = ("born", "died", "disappeared", "detained", "found")


class Token(NamedTuple):
    kind: str
    text: str = ""  # A number's digits, a mark, or which month, weekday, season, label or calendar it is.
    calendar: str = ""  # Of a month that is not a Gregorian one.


Vocabulary = dict[str, Token]


def _tokens(kind: str, names: Iterable[tuple[str, int]]) -> Vocabulary:
    """ "Listopad" is November in Polish and October in Croatian, so it is read only in one of those languages."""
    return agreed((bare(name), Token(kind, str(number))) for name, number in names)


@cache
def own_locales() -> dict[str, str]:
    """Those of the languages that have a file, each with its file's code."""
    return {locale: code for code in languages() for locale in locales_of(code)}


@cache
def common_vocabulary() -> Vocabulary:
    """What is read in any column. Where a word has two meanings, the later one here wins."""
    every = [cldr_words.of_language(locale) for locale in own_locales()]
    # Most languages' short forms are too often another language's words.
    short = [cldr_words.of_language(each) for each, code in own_locales().items() if "short_dates" in languages()[code]]
    unspaced_days = [day for each in every for day in each.short_days if UNSPACED.match(day[0])]
    headers = meanings("header")
    return (
        {name: Token("label", key.split()[0]) for name, key in headers.items() if key.split()[0] in _FIELDS}
        | {name: Token("filler") for name, key in headers.items() if key == "date"}
        | calendar_vocabulary("hijri")
        | calendar_vocabulary("persian")
        | calendar_vocabulary("hebrew")
        | {name: Token("calendar", key) for name, key in meanings("calendar").items()}
        | _tokens("weekday", [day for each in every for day in each.days])
        | _tokens("weekday", [day for each in short for day in each.days + each.short_days])
        | {name: Token("weekday", str(int(number) - 1)) for name, number in meanings("weekday").items()}
        | {name: Token(kind) for name, kind in meanings("date").items()}
        | _tokens("weekday", unspaced_days)
        | {name: Token("label", field) for name, field in meanings("date_label").items()}
        | {name: Token("season", _SEASONS[season]) for name, season in meanings("season").items()}
        | {name: Token("month", str(number)) for number, name in enumerate(_ROMAN, start=1)}
        | _tokens("month", [month for each in every for month in each.months])
        | _tokens("month", [month for each in short for month in each.months + each.short_months])
        | {name: Token("month", number) for name, number in meanings("month").items()}
    )


@cache
def calendar_vocabulary(calendar: str) -> Vocabulary:
    return {name: Token("month", str(number), calendar) for name, number in month_numbers(calendar).items()}


@cache
def local_vocabulary(locale: str) -> Vocabulary:
    """All that CLDR has for the dates of one language."""
    words = cldr_words.of_language(locale) if locale in own_locales() else cldr_words.of_every_language()[locale]
    return (
        {word: Token("filler") for filler in words.fillers for word in bare(filler).split()}
        | _tokens("weekday", words.days + words.short_days)
        | _tokens("month", words.months + words.short_months)
    )
