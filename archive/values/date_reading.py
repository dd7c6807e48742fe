"""Read a date as people write it, in several languages: "14 March 1977", "hacia 1977", "14-15/03/1977", or EDTF."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from . import edtf
from .base import Absent
from .calendars import is_calendar_name, other_calendar, shows_other_calendar
from .date_grammar import DateOrder, Habits, Meaning, meanings
from .date_words import REMARKS, Token, token_of, tokens_of
from .dates import Date
from .errors import BadValue
from .phrases import bare, plain
from .placeholder_reading import absence, is_blank
from .wording import tidy

__all__ = ["AmbiguousDate", "DateCell", "DateOrder", "Habits", "read_date", "read_date_and_place"]

_MOST_TOKENS = 40
_GAP = re.compile(r"\s{2,}|[\t\n]")
_BREAK = re.compile(r"\s*[,;|]\s*|\s+[-–—/]\s+|\s*\(|\s+")
_PREPOSITION = re.compile(r"(?:in|at|en|à|em|in der|в|we?|في) ")
_NEAR = re.compile(r"(?:near|off|bei|près d[eu]|cerca de|perto de|под|близ|pod|koło) (?=\w)")


class AmbiguousDate(BadValue):
    """The text can mean two dates."""


class NotADate(BadValue):
    """The text does not have the shape of a date."""


@dataclass(frozen=True, slots=True)
class DateCell:
    date: Date | Absent | None
    place: str = ""
    labels: frozenset[str] = frozenset()  # The fields that words such as "born" in the text point to.
    short_years: tuple[int, ...] = ()
    could_be_day: bool = False  # As in `Parts`.


def read_date(text: str, order: DateOrder | None = None) -> Date:
    """The date that the text states. Where it could mean two things, it is refused and not guessed."""
    date = _read(tidy(text), Habits(order)).date
    assert isinstance(date, Date)
    return date


def read_date_and_place(text: str, habits: Habits) -> DateCell:
    """A list's cell: a date, or word that there is none, and perhaps a place after it."""
    whole = tidy(text)
    # A wide gap comes first, or "1976   MAR DEL PLATA" would be in March.
    if (gap := _GAP.search(text)) and _is_place(rest := text[gap.end() :], set_apart=True):
        with suppress(NotADate):
            return replace(_read_or_absent(tidy(text[: gap.start()]), habits), place=rest)
    try:
        return _read_or_absent(whole, habits)
    except NotADate:
        for date, place in _splits(whole):
            with suppress(NotADate):
                return replace(_read_or_absent(date, habits), place=place)
        raise


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to part a date from a place, the longest date first."""
    for gap in reversed(list(_BREAK.finditer(text[:120]))):
        date, place = text[: gap.start()], text[gap.end() :]
        place = place.removesuffix(")") if gap[0].endswith("(") else place
        preposition = _PREPOSITION.match(place)
        place = place[preposition.end() :] if preposition else place
        ends_well = gap[0].strip() or re.search(r"(?:\d|[?)]|\d ?(?:г\.?|года|r\.?|م))$", date) or absence(date)
        # In a script without capitals, only a mark or a preposition shows that a place follows.
        marked = gap[0].strip() or preposition or place[:1].isupper() or _NEAR.match(place)
        if ends_well and ((marked and _is_place(place, set_apart=False)) or (absence(place) and gap[0] == " ")):
            yield date, place


def _is_place(text: str, *, set_apart: bool) -> bool:
    """Whether the words can be nothing but a place. Anything that might qualify the date is not one."""
    text = text[near.end() :] if (near := _NEAR.match(text)) else text
    if not (words := re.findall(r"[^\W\d_ºª]+", text)) or re.search(r"\d{4}|\d[./-]\d", text):
        return False
    if absence(text):
        return set_apart
    if is_calendar_name(text) or re.fullmatch(r"[QH][1-4]", text):
        return False
    if not set_apart and (not text[0].isalpha() or text[0].islower()):
        return False
    tokens = [token_of(word) for word in words]
    if all(tokens) and not (set_apart and re.match(r"\d+º? DE ", text, re.IGNORECASE)):
        return False
    doubts = [token for word, token in zip(words, tokens, strict=True) if token and len(word) > 5]
    if any(bare(word) in REMARKS for word in words) or any(each.kind in ("about", "possibly") for each in doubts):
        return False
    if any(
        token and token.kind == "label" and len(word) > 3 and word.islower()
        for word, token in zip(words, tokens, strict=True)
    ):
        return False
    first = tokens[0] or Token("")
    if first.kind == "month":
        return set_apart or len(words[0]) <= 3
    return first.kind in ("", "filler", "weekday", "season") or (set_apart and len(words[0]) == 1 and text[0].isupper())


def _read_or_absent(text: str, habits: Habits) -> DateCell:
    if is_blank(text):
        return DateCell(None)
    if absent := absence("?" if re.fullmatch(r"[0?xX]+([./-][0?xX]+){2}", text) else text):
        return DateCell(absent)
    return _read(text, habits)


def _read(text: str, habits: Habits) -> DateCell:
    if re.fullmatch(r"\d{4}-2[1-4]", text) and 0 < int(text[5:]) - int(text[2:4]) < 10:
        raise AmbiguousDate(_("“%s” could be a season or a span of years. Write it out in words.") % text)
    try:
        return DateCell(Date.parse(text))
    except edtf.NotEdtf:
        pass
    except BadValue:
        # "1977-78" and "1977-03-00" are not EDTF, and can still be read.
        if not re.fullmatch(r"\d{4}-\d\d(-00)?", text):
            raise
    compact = re.fullmatch(r"((?:1[6-9]|20)\d\d)(0\d|1[0-2])(\d\d)", plain(text))
    tokens = tokens_of("-".join(compact.groups()) if compact else text)
    if not tokens or len(tokens) > _MOST_TOKENS or not (found := list(meanings(tokens, habits))):
        if shows_other_calendar(text):
            raise NotADate(str(other_calendar(text)))
        raise NotADate(
            _("“%s” could not be read as a date. Write it like 14 March 1977, March 1977 or about 1977.") % text
        )
    date, meaning = _only_meaning(text, found, habits)
    weekdays = [int(each.text) for each in tokens if each.kind == "weekday"]
    exact = meaning.first if meaning.first == meaning.last and date.year and date.year > 0 else None
    if weekdays and exact and not exact.falls_on(weekdays[0], habits.full_years):
        raise BadValue(_("In “%s” the day of the week does not fit the date.") % text)
    return DateCell(
        date,
        labels=frozenset(each.text for each in tokens if each.kind == "label"),
        short_years=tuple(end.short_year for end in meaning.ends() if end.short_year is not None),
        could_be_day=any(end.could_be_day for end in meaning.ends()),
    )


def _only_meaning(text: str, found: list[Meaning], habits: Habits) -> tuple[Date, Meaning]:
    possible: dict[Date, Meaning] = {}
    for meaning in found:
        for end in meaning.ends():
            if end.could_be_day and 0 < int(end.year) <= 31 and not habits.month_and_year:
                raise AmbiguousDate(_("In “%s” the number could be a day or a year. Write the year in full.") % text)
            if end.short_year is not None and end.short_year not in habits.full_years:
                raise AmbiguousDate(_("In “%s” the century is in doubt. Write the year in full.") % text)
        with suppress(BadValue):
            possible[Date.parse(meaning.edtf(habits.full_years))] = meaning
    if len(possible) > 1:
        raise AmbiguousDate(_("In “%s” the day and the month could be either way round. Name the month.") % text)
    if not possible:
        raise BadValue(_("“%s” is not a possible date.") % text)
    return possible.popitem()
