"""What CLDR has, through Babel, of a language's words for dates and ages. It imports nothing of ours.

Babel keeps every language that it has loaded, and all of them take over 100 MB. So this file is also a program, which
`of_every_language` runs apart.
"""

import re
import subprocess
import sys
from functools import cache

import msgspec
from babel import Locale, localedata
from babel.dates import tokenize_pattern
from babel.units import format_unit

_UNITS = {"year": "y", "month": "m", "week": "w", "day": "d"}
# One number of each plural form that any language has.
_AMOUNTS = (1, 2, 3, 5, 11, 21, 100)


class Words(msgspec.Struct):
    months: list[tuple[str, int]]
    short_months: list[tuple[str, int]]
    days: list[tuple[str, int]]  # Monday is 0.
    short_days: list[tuple[str, int]]
    fillers: list[str]  # What stands between the parts of a date.
    ages: list[tuple[str, str]] = []  # Each with 0 in place of its number, and its unit.


def _names(names: localedata.LocaleDataDict, *widths: str) -> list[tuple[str, int]]:
    found = (
        (name, number)
        for context in ("format", "stand-alone")
        for width in widths
        for number, name in names[context][width].items()
    )
    # Where CLDR has no name, it gives a number.
    return [(name, number) for name, number in dict.fromkeys(found) if not re.fullmatch(r"M?\d+\.?", name)]


@cache
def of_language(code: str) -> Words:
    locale = Locale.parse(code)
    patterns = [
        each.pattern for each in (*locale.date_formats.values(), locale.datetime_skeletons.get("yMMMM")) if each
    ]
    fillers, affixes = list[str](), {("", ""): None}
    for pattern in patterns:
        pieces = [("chars", ""), *tokenize_pattern(pattern), ("chars", "")]
        texts = [value if isinstance(value, str) else "" for _kind, value in pieces]
        fillers += [word for text in texts for word in text.split()]
        for at, (kind, value) in enumerate(pieces):
            if kind == "field" and value[0] in "ML" and int(value[1]) > 2:
                # In Hebrew and Finnish, letters are joined to the month's name.
                affixes[re.split(r"\s", texts[at - 1])[-1], re.split(r"\s", texts[at + 1])[0]] = None
        if "G" in re.sub("'[^']*'", "", pattern):
            fillers += [locale.eras[width][1] for width in ("wide", "abbreviated")]
    months, short_months = (
        [(before + name + after, number) for name, number in _names(locale.months, width) for before, after in affixes]
        for width in ("wide", "abbreviated")
    )
    days, short_days = _names(locale.days, "wide"), _names(locale.days, "abbreviated")
    return Words(months, short_months, days, short_days, fillers)


def _with_ages(code: str) -> Words:
    ages = {
        (re.sub(r"\d+", "0", format_unit(amount, f"duration-{unit}", length, locale=code)), sign): None
        for unit, sign in _UNITS.items()
        for length in ("long", "short")
        for amount in _AMOUNTS
    }
    return msgspec.structs.replace(of_language(code), ages=[each for each in ages if "0" in each[0]])


@cache
def of_every_language() -> dict[str, Words]:
    """It takes a second or two, once."""
    written = subprocess.run([sys.executable, "-P", __file__], capture_output=True, check=True).stdout
    return msgspec.json.decode(written, type=dict[str, Words])


if __name__ == "__main__":
    # Each language in each of its scripts, and not for each country.
    codes = [code for code in localedata.locale_identifiers() if re.fullmatch(r"[a-z]+(_[A-Z][a-z]+)?", code)]
    sys.stdout.buffer.write(msgspec.json.encode({code: _with_ages(code) for code in sorted(codes)}))
