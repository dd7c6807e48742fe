"""Parse EDTF levels 0 and 1 into calendar points.

Days are compared as numbers of the form YYYYMMDD, which also order years that `datetime.date` cannot hold.
"""

import calendar
import datetime
import re
from dataclasses import dataclass, field
from functools import lru_cache

from django.utils.translation import gettext as _

from archive.values.errors import BadValue

SEASONS = (21, 22, 23, 24)

_POINT = re.compile(
    r"(?P<year>-?[0-9]{4}|-?[0-9]{3}X|-?[0-9]{2}XX|Y-?[1-9][0-9]{4,11})"
    r"(?:-(?P<month>[0-9]{2}|XX)(?:-(?P<day>[0-9]{2}|XX))?)?(?P<qualifier>[?~%])?"
)
_WITH_TIME = re.compile(
    r"(-?[0-9]{4}-[0-9]{2}-[0-9]{2})T(?:(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]|24:00:00)"
    r"(?:Z|[+-](?:(?:0[0-9]|1[0-3])(?::[0-5][0-9])?|14(?::00)?))?"
)


class NotEdtf(BadValue):
    """The text does not have the shape of an EDTF date, so it may still be a date written some other way."""


def day_number(year: int, month: int, day: int) -> int:
    return year * 10_000 + month * 100 + day


def number_of(day: datetime.date) -> int:
    return day_number(day.year, day.month, day.day)


def split_number(number: int) -> tuple[int, int, int]:
    year, rest = divmod(number, 10_000)
    return year, *divmod(rest, 100)


def days_in(year: int, month: int) -> int:
    return 29 if month == 2 and calendar.isleap(year) else (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[month - 1]


@dataclass(frozen=True, slots=True)
class Point:
    """One date, as precise as its source was."""

    year: int  # For a decade or a century, its first year.
    years: int = 1  # 10 for a decade, 100 for a century.
    month: int | None = None
    day: int | None = None
    season: int | None = None
    approximate: bool = False
    uncertain: bool = False
    earliest: int = field(init=False, compare=False)
    latest: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        # EDTF's seasons name no hemisphere, so a season may be anywhere in its year, and
        # a summer or a winter may run on into the next.
        year, month = (self.year + 1, 3) if self.season in (22, 24) else (self.year + self.years - 1, self.month or 12)
        object.__setattr__(self, "earliest", day_number(self.year, self.month or 1, self.day or 1))
        object.__setattr__(self, "latest", day_number(year, month, self.day or days_in(year, month)))


@lru_cache(maxsize=65_536)
def parse(text: str) -> tuple[str, Point | None, Point | None]:
    """The text as we keep it, and its first and last points. An open or unknown end is None.

    A time of day is accepted and dropped: a date here is never a timestamp.
    """
    if timed := _WITH_TIME.fullmatch(text):
        text = timed[1]
    if "/" not in text:
        point = _point(text, text)
        return text, point, point
    halves = text.split("/")
    if len(halves) != 2 or "X" in text or "Y" in text or all(half in ("", "..") for half in halves):
        raise _not_edtf(text)
    start, end = (None if half in ("", "..") else _point(half, text) for half in halves)
    if start and end and start.earliest > end.latest:
        raise BadValue(_("“%s” ends before it begins.") % text)
    return text, start, end


def _not_edtf(text: str) -> NotEdtf:
    return NotEdtf(_("“%s” is not an EDTF date of level 0 or 1, such as 1977-03-14, 1977-03 or 1977~.") % text[:60])


def _point(text: str, whole: str) -> Point:
    if not (match := _POINT.fullmatch(text)):
        raise _not_edtf(whole)
    year, month, day, qualifier = match.groups()
    # Level 1 leaves digits unspecified only from the right, and gives long years no month.
    if (
        (month and not year.lstrip("-").isdigit())
        or (month == "XX" and day not in (None, "XX"))
        or (qualifier and "Y" in year)
        or year == "-0000"
    ):
        raise _not_edtf(whole)
    years = 10 ** year.count("X")
    first_year = int(year.lstrip("Y").replace("X", "9" if year[0] == "-" else "0"))
    month_number = int(month) if month and month != "XX" else None
    day_of_month = int(day) if day and day != "XX" else None
    season = None
    if month_number in SEASONS and not day:
        season, month_number = month_number, None
    if month_number is not None:
        if not 1 <= month_number <= 12:
            raise BadValue(_("“%s” is not a possible date: a year has 12 months.") % whole)
        last_day = days_in(first_year, month_number)
        if day_of_month is not None and not 1 <= day_of_month <= last_day:
            raise BadValue(
                _("“%(date)s” is not a possible date: that month has %(days)d days.")
                % {"date": whole, "days": last_day}
            )
    return Point(
        first_year, years, month_number, day_of_month, season, qualifier in ("~", "%"), qualifier in ("?", "%")
    )
