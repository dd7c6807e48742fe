"""Notice dates of other calendars, so that they are never taken for Gregorian ones. The word lists are model-made."""

import re

from django.utils.translation import gettext as _

from .errors import BadValue
from .phrases import bare, phrases

# These are also initials and words, so they count only where they stand alone after a date, or end a header.
_SIGNS = phrases("""
    AH, A.H., H, SH, S.H., HS, AP, EC, E.C., BE, B.E., BS, B.S., VS, AM, A.M., OS, O.S., ROC, هـ, ه.ش, ه.ق, ش, ق,
    ст. ст., ст. стиль, с.с., Julian, Hebrew, Jewish, Islamic, Persian, Iranian, Ethiopian, Buddhist, Coptic,
    Nepali, lunar
""")
_NAMES = phrases("""
    Hijri, Hijra, Hegira, hégire, Hicri, Rumi, Shamsi, Jalali, Minguo, Bikram, Sambat, old style, Julian calendar,
    Ethiopian calendar, Hebrew calendar, julianisch, alten Stils, calendrier julien, calendario juliano,
    старому стилю, старый стиль, старого стиля, хиджры, هجري, هجرية, الهجري, شمسی, خورشیدی, พ.ศ., ዓ.ም
""")
_MONTHS = phrases("""
    Muharram, Safar, Rabi, Jumada, Rajab, Shaban, Ramadan, Shawwal, Dhu, محرم, صفر, جمادى, رجب, شعبان, رمضان, شوال,
    القعدة, الحجة, ربيع الأول, ربيع الآخر, ربيع الثاني, Farvardin, Ordibehesht, Khordad, Tir, Mordad, Shahrivar, Mehr,
    Aban, Azar, Dey, Bahman, Esfand, فروردین, اردیبهشت, خرداد, تیر, مرداد, شهریور, مهر, آبان, آذر, دی, بهمن, اسفند,
    Tishrei, Cheshvan, Kislev, Tevet, Shevat, Adar, Iyar, Sivan, Tammuz, Av, Elul, vendémiaire, brumaire, frimaire,
    nivôse, pluviôse, ventôse, germinal, floréal, prairial, messidor, thermidor, fructidor, 明治, 大正, 昭和, 平成,
    令和, 民國, 民国
""")


def other_calendar(text: str) -> BadValue:
    return BadValue(_("“%s” is in another calendar than the Gregorian. Give the Gregorian date.") % text)


def _holds(text: str, wanted: frozenset[str]) -> bool:
    words = f" {bare(text)} "
    return any(f" {phrase} " in words for phrase in wanted)


def is_calendar_name(text: str) -> bool:
    """Whether the words after a date name a calendar, or one of its months, and so are no place."""
    return bare(text) in _SIGNS or bare(text) in _MONTHS or _holds(text, _NAMES)


def shows_other_calendar(text: str) -> bool:
    """For a text that could not be read as a date."""
    after = re.split(r"\d", text)[-1]
    return after != text and (bare(after) in _SIGNS or _holds(text, _NAMES | _MONTHS))


def header_names_calendar(header: str) -> bool:
    last = bare(re.split(r"[(\[_ ]", header.strip(" )]"))[-1])
    return _holds(header, _NAMES) or (last in _SIGNS and last not in ("am", "h", "be"))
