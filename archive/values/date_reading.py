"""Read a date as people write it: "14 March 1977", "about 1977", "before May 1980", "14/03/1977", or EDTF."""

import re
from typing import Literal

from django.utils.translation import gettext as _

from . import edtf
from .dates import Date
from .errors import BadValue
from .wording import tidy

DateOrder = Literal["dmy", "mdy"]

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number for number, name in enumerate(_MONTH_NAMES.split(), start=1) for spelling in (name, name[:3])
} | {"sept": 9}
_SEASONS = {"spring": 21, "summer": 22, "autumn": 23, "fall": 23, "winter": 24}

_ABOUT = re.compile(r"(?:about|around|circa|approximately|approx\.?|ca?\.|~) ?(.+)")
_POSSIBLY = re.compile(r"(?:possibly|probably|perhaps) (.+)|(.+?) ?\?")
_RANGE = re.compile(r"between (.+) and (.+)|(?:from )?(.+?) (?:to|until|[-–—]) (.+)|(\d{4})[-–—](\d{4})")
_UP_TO = re.compile(r"(?:before|by|until|on or before) (.+)|(.+) or earlier")
_FROM = re.compile(r"(?:after|since|from|on or after) (.+)|(.+) or later")
_NUMERIC = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})")
_YEAR_FIRST = re.compile(r"(\d{4})([./-])(\d{1,2})\2(\d{1,2})(?: \d\d:\d\d(?::\d\d)?)?")
_WORDED = (
    re.compile(r"(?:(?P<day>\d{1,2})(?:st|nd|rd|th)?[ -](?:of )?)?(?P<month>[a-z]+)\.?,?[ -](?:of )?(?P<year>\d{4})"),
    re.compile(r"(?P<month>[a-z]+)\.? (?P<day>\d{1,2})(?:st|nd|rd|th)?,? (?P<year>\d{4})"),
)


class AmbiguousDate(BadValue):
    """The day and the month could be either way round."""


def read_date(text: str, order: DateOrder | None = None) -> Date:
    """The date that the text states. Where it could mean two things, it is refused and not guessed."""
    text = tidy(text)
    if re.fullmatch(r"\d{4}-2[1-4]", text) and 0 < int(text[5:]) - int(text[2:4]) < 10:
        raise BadValue(_("“%s” could be a season or a span of years. Write it out in words.") % text)
    try:
        return Date.parse(text)
    except edtf.NotEdtf:
        pass
    try:
        return Date.parse(_as_edtf(text.lower(), order))
    except edtf.NotEdtf:
        raise BadValue(
            _("“%s” could not be read as a date. Write it like 14 March 1977, March 1977 or about 1977.") % text
        ) from None
    except AmbiguousDate:
        raise
    except BadValue:
        raise BadValue(_("“%s” is not a possible date.") % text) from None


def _parts(match: re.Match[str]) -> list[str]:
    return [part for part in match.groups() if part]


def _as_edtf(text: str, order: DateOrder | None) -> str:
    if match := _RANGE.fullmatch(text):
        return "/".join(_qualified(part, order) for part in _parts(match))
    # "Before 1980" becomes "1980 or earlier": wider than what was said, and so never false.
    if match := _UP_TO.fullmatch(text):
        return "../" + _qualified(_parts(match)[0], order)
    if match := _FROM.fullmatch(text):
        return _qualified(_parts(match)[0], order) + "/.."
    return _qualified(text, order)


def _qualified(text: str, order: DateOrder | None) -> str:
    if possibly := _POSSIBLY.fullmatch(text):
        text = _parts(possibly)[0]
    if about := _ABOUT.fullmatch(text):
        text = about[1]
    return _plain(text, order) + ("%" if possibly and about else "?" if possibly else "~" if about else "")


def _plain(text: str, order: DateOrder | None) -> str:
    if re.fullmatch(r"\d{4}(-(0\d|1[0-2]))?", text):
        return text
    if match := re.fullmatch(r"(?:the )?(\d\d[1-9])0'?s", text):
        return match[1] + "X"
    if match := re.fullmatch(r"(\d{1,2})[./-](\d{4})", text):
        if int(match[1]) > 12:
            raise BadValue(text)
        return f"{match[2]}-{int(match[1]):02}"
    if match := _YEAR_FIRST.fullmatch(text):
        return f"{match[1]}-{int(match[3]):02}-{int(match[4]):02}"
    if match := _NUMERIC.fullmatch(text):
        day, month = _day_and_month(int(match[1]), int(match[3]), order, text)
        return f"{match[4]}-{month:02}-{day:02}"
    for pattern in _WORDED:
        if (match := pattern.fullmatch(text)) and (number := (_MONTHS | _SEASONS).get(match["month"])):
            return f"{match['year']}-{number:02}" + (f"-{int(match['day']):02}" if match["day"] else "")
    raise edtf.NotEdtf(text)


def _day_and_month(first: int, second: int, order: DateOrder | None, text: str) -> tuple[int, int]:
    if order is None and first != second and 0 < first <= 12 and 0 < second <= 12:
        raise AmbiguousDate(_("In “%s” the day and the month could be either way round. Name the month.") % text)
    return (second, first) if order == "mdy" or (order is None and second > 12) else (first, second)
