"""Read an age as people write it: "33", "9 meses", "about 25", "30s", "five to 10", "child"."""

import re
import unicodedata
from functools import cache
from typing import cast

from django.utils.translation import gettext as _

from archive.values.errors import BadValue
from archive.values.types.ages import OLDEST, Age, Unit
from archive.values.words import cldr_words
from archive.values.words.lexicon import agreed, meanings
from archive.values.words.number_words import in_digits, with_han_in_digits
from archive.values.words.phrases import bare, pattern_of, plain
from archive.values.words.text import tidy

# Each phrase is rewritten as one sign, which the patterns below are made of. Other keys, such as "6m", are signs.
_SIGNS = {"years": "y", "months": "m", "weeks": "w", "days": "d", "hours": "h", "decade": "s", "half": ".5"}
_SIGNS |= {"about": "~", "to": "-", "and": "&", "between": "[", "filler": ""}
_SIGNS |= {"under": "<", "under_after": "‹", "over": ">", "or_more": "+"}
_AGE = re.compile(
    r"(?P<limit>[<>])?(?P<low>\d{1,6})(?:[.,](?P<fraction>\d{1,20}))?(?:(?P<first_unit>[ymwd])?-(?P<high>\d{1,6}))?"
    r"(?P<plus>\+)?(?P<unit>[ymwdh])?(?P<more>\+)?"
)


@cache
def _phrases() -> re.Pattern[str]:
    return re.compile(pattern_of(list(meanings("age"))) + r"\.?")


def _sign(phrase: re.Match[str]) -> str:
    key = meanings("age")[bare(phrase[0])]
    return _SIGNS.get(key, key)


def band_named(text: str) -> Age | None:
    band = meanings("age_band").get(bare(text).removeprefix("a ").removeprefix("an "))
    return Age(band=band) if band else None


@cache
def _units_of_every_language() -> dict[str, str]:
    return agreed((bare(age), unit) for each in cldr_words.of_every_language().values() for age, unit in each.ages)


def read_age_in_any_language(text: str) -> Age:
    """A number with a unit that we have no word for is looked up in all of CLDR, which is slow the first time."""
    try:
        return read_age(text)
    except BadValue:
        found = re.fullmatch(r"(\D*)(\d{1,3})(\D*)", bare(text))
        # A letter or two could be anything.
        is_word = found and (len(found[1] + found[3]) > 3 or not text.isascii()) and not re.search(r"[-?<>~+]", text)
        if found and is_word and (unit := _units_of_every_language().get(f"{found[1]}0{found[3]}")):
            return Age(int(found[2]), unit=cast(Unit, unit)).checked()
        raise


def read_age(text: str) -> Age:
    text = tidy(text)
    if len(text) < 3 and text.isdecimal():
        return Age(int(text))
    if band := band_named(text):
        return band
    signs = _as_signs(text)
    about = bool(re.search(r"[~?]", signs))
    signs = re.sub(r"[~?]", "", signs).removesuffix(".")
    signs = f"<{signs[:-1]}" if signs.endswith("‹") else signs
    if signs.startswith("["):  # "Y" is "and" in Spanish.
        signs = re.sub(r"&|(?<=\d)y(?=\d+[ymwd]?$)", "-", signs[1:])
    # "2 years and a half", "2 years and 6 months"
    signs = re.sub(r"^(\d*)([ym])0?\.5$", lambda half: f"{half[1] or 1}.5{half[2]}", signs)
    signs = re.sub(r"(?<=[ym])&(?=\d+[md])", "", signs)
    if match := re.fullmatch(r"(\d\d?)m-(\d)y", signs):
        signs = f"{match[1]}-{int(match[2]) * 12}m"
    if match := re.fullmatch(r"-?([1-9]0)'?s", signs):
        return Age(int(match[1]), int(match[1]) + 9, approximate=about)
    if match := re.fullmatch(r"(\d{1,3})y[,y-]?(?:(\d|1[01])m[,y-]?)?(?:[12]?\dd)?", signs):
        # "2 years 6 months" is an age of 2.
        signs = f"{match[2]}m" if match[2] and not int(match[1]) else match[1]
    match = _AGE.fullmatch({"y": "1y", "m": "1m", "<y": "<1y"}.get(signs, signs) if len(text) > 2 else signs)
    if re.fullmatch(r"\d+ ?M", text):
        raise BadValue(_("In “%s” the M could be months or a sex. Write it out.") % text)
    if not match or (match["fraction"] and match["high"]) or match["first_unit"] not in (None, match["unit"]):
        raise BadValue(_("“%s” could not be read as an age. Write it like 33, 9 months, about 25 or child.") % text)
    if re.fullmatch(r"[12][.,]\d{3}", signs) and "." not in signs:
        raise BadValue(_("%s is not a possible age.") % text)
    return _age(match, about).checked()


def _as_signs(text: str) -> str:
    text = re.sub(r"(\d)? ?([¼½¾])", lambda m: f"{m[1] or 0}{str(unicodedata.numeric(m[2]))[1:]}", text)
    text = in_digits(with_han_in_digits(plain(text))).replace("+/-", "~").replace("±", "~").replace("≈", "~")
    text = re.sub(r"(?:(\d+) )?\b([13])/([24])\b", lambda m: f"{m[1] or 0}{str(int(m[2]) / int(m[3]) % 1)[1:]}", text)
    # Registers write nine months as 9/12.
    text = re.sub(r"^(\d|1[01])/12$", r"\1m", text)
    text = re.sub(r"^[.,](?=\d)", "0.", text)
    text = re.sub(r"(?<=[\d\w])-(?=year|month|week|day|old)", " ", text)
    text = re.sub(r"^(?:до|do) ", "<", text)
    text = re.sub(r"^(?:lat|лет|an?) (?=\d)", "", text)
    text = re.sub(r"(?<=\d) ?[~〜] ?(?=\d)", "-", text)
    # Two numbers side by side are not one number.
    text = re.sub(r"(?<=\d)[,.]?[\s()]+(?=\d)", "|", _phrases().sub(_sign, text))
    return re.sub(r"[\s():]", "", text)


def _age(match: re.Match[str], about: bool) -> Age:
    low, high = int(match["low"]), int(match["high"]) if match["high"] else None
    open_ended = match["limit"] == ">" or match["plus"] or match["more"]
    if match["unit"] == "h" and not open_ended:
        return Age((high or low) // 24, unit="d")
    if (match["limit"] or open_ended) and (
        high or match["fraction"] or (open_ended and match["unit"] not in (None, "y"))
    ):
        raise BadValue(_("“%s” is not an age.") % match[0])
    unit = cast(Unit, match["unit"] or "y")
    if open_ended:
        return Age(low, OLDEST, approximate=about)
    if match["limit"]:
        return Age(0, low - 1 or None, unit, about)
    fraction = float("0." + match["fraction"]) if match["fraction"] else 0
    if fraction and low == 0 and unit == "y":
        # A fraction of a year was worked out from something we cannot see, so it is only ever "about".
        if months := min(round(fraction * 12), 11):
            return Age(months, unit="m", approximate=True)
        return Age(round(fraction * 365), unit="d", approximate=True)
    return Age(low, high, unit, about)
