"""Convert dates of other calendars, and notice those that cannot be converted, so that none passes for Gregorian."""

import datetime
import re
from functools import cache
from typing import Literal

from django.utils.translation import gettext as _

from archive.values.errors import BadValue
from archive.values.words.lexicon import languages, listed, meanings
from archive.values.words.number_words import hebrew_numeral
from archive.values.words.phrases import bare, pattern_of, phrases_in, plain, words_in

Calendar = Literal["gregorian", "julian", "hijri", "persian", "hebrew"]
OTHER = "other"  # One that cannot be converted.
ERA = "era"  # Gregorian months and days, in a year that is counted from some later or earlier start.

# The Hebrew months are numbered from Nisan. A leap year has two in place of Adar.
_ADAR, _SECOND_ADAR, _FIRST_ADAR = 12, 13, 14
# The years that a list of people can mean. Beyond them, the date is in some other calendar than was said.
_YEARS = {"julian": range(1, 2200), "hijri": range(1, 1600), "persian": range(1, 1600), "hebrew": range(3762, 6000)}
_UMM_AL_QURA = range(1343, 1501)
_HIJRI_EPOCH = datetime.date(622, 7, 19)
_BY_INITIAL = re.compile(r"(\w)\.? ?(\d\d?[./年] ?\d\d?[./月] ?\d\d?日?)")  # S20.8.6
_HEBREW_YEAR = re.compile(r"""(?<!\w)(?!תשרי)(?:ה'?)?(ת"?[קרש]"?[י-צ]?"?[א-ץ]?"?[א-ט]?)(?!\w)""")


def other_calendar(text: str) -> BadValue:
    return BadValue(_("“%s” is in a calendar that cannot be converted. Give the Gregorian date.") % text)


def calendar_named(text: str) -> str:
    """The calendar that a header, or the words after a date, name."""
    names = meanings("calendar")
    found = {names[phrase] for phrase, known in phrases_in(words_in(text, names), names) if known}
    # In a script without spaces, the name may be joined to words that are not known here.
    found |= {name for phrase, name in names.items() if phrase[0] > "\u0e00" and len(phrase) > 1 and phrase in text}
    # The Persian calendar is also called the solar Hijri one.
    found -= {"hijri"} if "persian" in found else set()
    return OTHER if len(found) > 1 else found.pop() if found else meanings("calendar_sign").get(bare(text), "")


def calendar_of_header(header: str) -> str:
    if _eras().search(plain(header) + " 1"):
        return OTHER
    last = bare(re.split(r"[(\[（_ ]", header.strip(" )]）"))[-1])
    # These signs are also everyday words.
    by_sign = meanings("calendar_sign").get(last, "") if last not in ("am", "h", "be") else ""
    return calendar_named(header) or by_sign


@cache
def month_numbers(calendar: str) -> dict[str, int]:
    return {
        bare(name): number
        for language in languages().values()
        for number, names in enumerate(listed(language.get("calendar_months", {}).get(calendar, "")), start=1)
        for name in names.split("/")
    }


@cache
def _era_years() -> dict[str, dict[str, int]]:
    return {bare(name): era for language in languages().values() for name, era in language.get("era", {}).items()}


@cache
def _eras() -> re.Pattern[str]:
    return re.compile(rf"({pattern_of(list(_era_years()))})[. )]*(\d{{1,4}})(?!\d)")


def with_eras_counted(text: str) -> tuple[str, str]:
    """A plain text with "昭和20" as 1945, and ERA if it had such a year. OTHER if the year was not Gregorian then."""
    found = set()

    def year(match: re.Match[str]) -> str:
        era = _era_years()[bare(match[1])]
        number = era["year_one"] + int(match[2]) - 1
        found.add(ERA if era["first"] <= number <= era.get("last", number) else OTHER)
        return f" {number}"

    if (short := _BY_INITIAL.fullmatch(text)) and (name := meanings("era_initial").get(short[1])):
        text = name + short[2]
    # The year may be given both ways: 1945(昭和20)年.
    text = re.sub(r"(\d{4}) ?年? ?\( ?\1年?\) ?年?", r"\1年", _eras().sub(year, text))
    return text, OTHER if OTHER in found else ERA if found else ""


@cache
def _hebrew_day() -> re.Pattern[str]:
    months = pattern_of(list(month_numbers("hebrew")))
    return re.compile(rf"""(?<![\w"])([טיכ]"?[א-ט]|[א-ל])'?(?= {months})""")


def with_hebrew_in_digits(text: str) -> str:
    """A Hebrew date gives its day and its year in letters, and leaves the thousands out."""
    if not re.search("[א-ת]", text):
        return text
    text = _HEBREW_YEAR.sub(lambda year: str(5000 + hebrew_numeral(year[1])) if len(year[1]) > 2 else year[0], text)
    return _hebrew_day().sub(lambda day: str(hebrew_numeral(day[1])), text)


def gregorian_days(calendar: str, year: int, month: int, day: int) -> tuple[datetime.date, datetime.date]:
    """The first and the last day of a date, whose day, or day and month, may be 0. ValueError if there is none."""
    if year not in _YEARS[calendar]:
        raise ValueError(year)
    first_month = 7 if calendar == "hebrew" else 1
    if not month:
        first, following = (_month(calendar, each, first_month)[0] for each in (year, year + 1))
        return first, following - datetime.timedelta(days=1)
    first, length = _month(calendar, year, month)
    # A Hijri month ends when the moon is seen, so any of them may have had a 30th where the list was written.
    if day > (30 if calendar == "hijri" else length):
        raise ValueError(day)
    return first + datetime.timedelta(days=(day or 1) - 1), first + datetime.timedelta(days=(day or length) - 1)


def _month(calendar: str, year: int, month: int) -> tuple[datetime.date, int]:
    """Its first day, and how many days it has."""
    if calendar == "hebrew":
        return _hebrew_month(year, month)
    if month > 12:
        raise ValueError(month)
    first, following = _first_day(calendar, year, month), _first_day(calendar, year + month // 12, month % 12 + 1)
    return first, (following - first).days


def _first_day(calendar: str, year: int, month: int) -> datetime.date:
    if calendar == "julian":
        from jdcal import jcal2jd, jd2gcal

        return datetime.date(*jd2gcal(*jcal2jd(year, month, 1))[:3])
    if calendar == "persian":
        from persiantools.jdatetime import JalaliDate

        first: datetime.date = JalaliDate(year, month, 1).to_gregorian()  # type: ignore[no-untyped-call]
        return first
    if year in _UMM_AL_QURA:
        from hijridate import Hijri

        return datetime.date(*Hijri(year, month, 1).to_gregorian().datetuple())
    # The Umm al-Qura tables begin in 1924. Before them there is only the arithmetic calendar.
    return _HIJRI_EPOCH + datetime.timedelta(days=(year - 1) * 354 + (3 + 11 * year) // 30 + (59 * month - 58) // 2)


def _hebrew_month(year: int, month: int) -> tuple[datetime.date, int]:
    from pyluach import dates, hebrewcal

    is_leap = hebrewcal.Year(year).leap
    if month == _ADAR and is_leap:
        raise BadValue(_("The year %d had two months of Adar. Write Adar I or Adar II.") % year)
    if month in (_FIRST_ADAR, _SECOND_ADAR) and not is_leap:
        raise ValueError(month)
    month = _ADAR if month == _FIRST_ADAR else month
    return dates.HebrewDate(year, month, 1).to_pydate(), len(hebrewcal.Month(year, month))
