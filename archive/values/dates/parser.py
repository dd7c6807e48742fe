"""Read a date as people write it, in any language: "14 March 1977", "hacia 1977", "14-15/03/1977", or EDTF."""

import datetime
import re
from contextlib import suppress
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from archive.values.errors import BadValue
from archive.values.types.base import Absent
from archive.values.types.dates import CALENDARS, Date
from archive.values.words.phrases import WORD, plain
from archive.values.words.placeholders import absence, is_blank
from archive.values.words.text import tidy

from . import edtf
from .calendars import ERA, OTHER, calendar_named, gregorian_days, other_calendar
from .grammar import DateOrder, Habits, Meaning, Parts, meanings
from .leftovers import labels_in, place_in, puts_in_doubt, splits
from .tokens import token_of, tokens_of
from .vocabulary import Token

__all__ = ["AmbiguousDate", "DateCell", "DateOrder", "Habits", "read_date", "read_date_and_place"]

_MOST_TOKENS = 40
_GAP = re.compile(r"\s{2,}|[\t\n]")
# One day in two calendars: "27 Nisan 5703 (2 May 1943)", and "9 (22) January 1905", whose first half is Julian.
_TWICE = re.compile(r"(.+?)(?: \(| / | = )(.*\d{4}[^()]*)\)?")
_BOTH_STYLES = re.compile(r"(\d\d?)( \D+?)? ?\((\d\d?)( \D+)?\)( \D+)?( \d{4}\D*)")


class AmbiguousDate(BadValue):
    """The text can mean two dates."""


class NotADate(BadValue):
    """The text does not have the shape of a date."""


@dataclass(frozen=True, slots=True)
class DateCell:
    date: Date | Absent | None
    rest: str = ""  # Whatever follows the date.
    place: str = ""  # What `rest` names, if the cell is meant to hold a place.
    labels: frozenset[str] = frozenset()  # The fields that words such as "born" in the text point to.
    short_years: tuple[int, ...] = ()
    could_be_day: bool = False  # As in `Parts`.
    timed: bool = False  # It gives a time of day.


def read_date(text: str, order: DateOrder | None = None) -> Date:
    """The date that the text states. Where it could mean two things, it is refused and not guessed."""
    date = _read(tidy(text), Habits(order)).date
    assert isinstance(date, Date)
    return date


def read_date_and_place(text: str, habits: Habits) -> DateCell:
    """A list's cell: a date, or word that there is none, and perhaps more after it."""
    whole = tidy(text)
    # A wide gap comes first, or "1976   MAR DEL PLATA" would be in March.
    gap = _GAP.search(text)
    if gap and (rest := text[gap.end() :].strip()) and not puts_in_doubt(rest, set_apart=True):
        with suppress(NotADate):
            return _followed(_read_or_absent(tidy(text[: gap.start()]), habits), rest)
    try:
        return _read_or_absent(whole, habits)
    except NotADate:
        for date, rest in splits(whole):
            try:
                cell = _read_or_absent(date, habits)
            except NotADate:
                continue
            if calendar_named(rest) == OTHER:
                raise other_calendar(whole) from None
            # After a year alone, another number is likely to be the day of a month whose name we do not know.
            if re.search(r"\d", rest) and (len(date) < 8 or puts_in_doubt(rest)):
                break
            if puts_in_doubt(rest):
                words = _("“%(text)s” was not read, because “%(rest)s” may change what the date means.")
                raise NotADate(words % {"text": whole, "rest": rest}) from None
            return _followed(cell, rest)
        raise


def _followed(cell: DateCell, rest: str) -> DateCell:
    return replace(cell, rest=rest, place=place_in(rest), labels=cell.labels | labels_in(rest))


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
        if habits.calendar in ("", "gregorian"):
            return DateCell(Date.parse(text))
    except edtf.NotEdtf:
        pass
    except BadValue:
        # "1977-78" and "1977-03-00" are not EDTF, and can still be read.
        if not re.fullmatch(r"\d{4}-\d\d(-00)?", text):
            raise
    compact = re.fullmatch(r"((?:1[2-9]|20)\d\d)(0\d|1[0-2])(\d\d)", plain(text))
    tokens = tokens_of("-".join(compact.groups()) if compact else text, habits.language, habits.calendar)
    if not tokens or len(tokens) > _MOST_TOKENS or not (found := list(meanings(tokens, habits))):
        if cell := _in_two_calendars(text, habits):
            return cell
        if re.search(r"\d", text) and (calendar_named(text) == OTHER or Token("calendar", OTHER) in (tokens or ())):
            raise other_calendar(text)
        raise NotADate(
            _("“%s” could not be read as a date. Write it like 14 March 1977, March 1977 or about 1977.") % text
        )
    calendar = _calendar_of(text, tokens, habits)
    date, meaning = _only_meaning(text, found, habits, calendar)
    weekdays = [int(each.text) for each in tokens if each.kind == "weekday"]
    if weekdays and meaning.first == meaning.last and date.start and date.start.year > 0:
        is_a_day = date.start.day and date.start == date.end
        if not is_a_day or datetime.date(*edtf.split_number(date.start.earliest)).weekday() != weekdays[0]:
            raise BadValue(_("In “%s” the day of the week does not fit the date.") % text)
    return DateCell(
        replace(date, calendar=calendar if calendar != ERA else "", written=_without_labels(text))
        if calendar
        else date,
        labels=frozenset(each.text for each in tokens if each.kind == "label"),
        short_years=tuple(end.short_year for end in meaning.ends() if end.short_year is not None),
        could_be_day=any(end.could_be_day for end in meaning.ends()),
        timed=Token("time") in tokens and not re.search(r"[ T]0?0:00(:00)?(\.0+)?Z?$", text),
    )


def _without_labels(text: str) -> str:
    """The wording is shown to readers, and a word such as "murdered" tells more than the date."""
    kept = WORD.sub(
        lambda word: "" if (token := token_of(word[0])) and token.kind == "label" and len(word[0]) > 1 else word[0],
        text,
    )
    return " ".join(kept.split()).strip(" ,:") if kept != text else text


def _calendar_of(text: str, tokens: list[Token], habits: Habits) -> str:
    """Empty for the Gregorian. What the cell says comes before what is said of its column."""
    months = {each.calendar for each in tokens if each.kind in ("month", "season")}
    named = {each.text for each in tokens if each.kind == "calendar"} | (months - {""})
    named -= {"hijri"} if "persian" in named else set()
    calendar = next(iter(named), habits.calendar)
    if calendar == OTHER:
        raise other_calendar(text)
    has_own_months = calendar in ("hijri", "persian", "hebrew")
    if len(named) > 1 or (named and has_own_months and "" in months):
        raise NotADate(_("“%s” mixes two calendars. Give the date in one.") % text)
    if calendar == "hebrew" and not months and sum(each.kind == "number" for each in tokens) > 1:
        raise BadValue(_("In “%s” the month could be counted from Tishrei or from Nisan. Name the month.") % text)
    return "" if calendar == "gregorian" or (has_own_months and "" in months) else calendar


def _in_two_calendars(text: str, habits: Habits) -> DateCell | None:
    """Only if both halves are the same day."""
    ways = []
    if both := _BOTH_STYLES.fullmatch(text):
        old, new = (f"{both[day]}{both[day + 1] or both[5] or ''}{both[6]}" for day in (1, 3))
        ways = [(old, "julian", new)]
    elif twice := _TWICE.fullmatch(text):
        ways = [(twice[1], habits.calendar, twice[2]), (twice[2], habits.calendar, twice[1])]
    for other, calendar, gregorian in ways:
        with suppress(BadValue):
            cell, second = _read(other, replace(habits, calendar=calendar)), read_date(gregorian, habits.order)
            if isinstance(cell.date, Date) and cell.date.written and cell.date.identity() == second.identity():
                return replace(cell, date=replace(cell.date, written=_without_labels(text)))
    return None


def _only_meaning(text: str, found: list[Meaning], habits: Habits, calendar: str) -> tuple[Date, Meaning]:
    possible: dict[Date, Meaning] = {}
    for meaning in found:
        for end in meaning.ends():
            if end.could_be_day and 0 < int(end.year) <= 31 and not habits.month_and_year:
                raise AmbiguousDate(_("In “%s” the number could be a day or a year. Write the year in full.") % text)
            if end.short_year is not None and end.short_year not in habits.full_years:
                raise AmbiguousDate(_("In “%s” the century is in doubt. Write the year in full.") % text)
        if (converted := _converted(meaning, calendar, habits) if calendar in CALENDARS else meaning) is not None:
            with suppress(BadValue):
                possible[Date.parse(converted.edtf(habits.full_years))] = meaning
    if len(possible) > 1:
        raise AmbiguousDate(_("In “%s” the day and the month could be either way round. Name the month.") % text)
    if not possible and calendar in CALENDARS:
        words = _("“%(text)s” is not a possible date in the %(calendar)s.")
        raise BadValue(words % {"text": text, "calendar": CALENDARS[calendar]})
    if not possible:
        raise BadValue(_("“%s” is not a possible date.") % text)
    return possible.popitem()


def _converted(meaning: Meaning, calendar: str, habits: Habits) -> Meaning | None:
    """A month or a year of another calendar becomes the span of days that it covers. None if it is impossible."""

    def day_of(parts: Parts | None, end: int) -> Parts | None:
        if parts is None:
            return None
        year = int(parts.year) if parts.short_year is None else habits.full_years[parts.short_year]
        years = (year, year + 9) if parts.decade else (year, year)
        day = gregorian_days(calendar, years[end], parts.month, parts.day)[end]
        return Parts(f"{day.year:04}", day.month, day.day, about=parts.about, possibly=parts.possibly)

    try:
        return replace(meaning, first=day_of(meaning.first, 0), last=day_of(meaning.last, 1))
    except BadValue:
        raise
    except (ValueError, OverflowError):
        return None
