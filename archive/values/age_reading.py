"""Read an age as people write it: "33", "9 months", "about 25", "30s", "5 to 10", "child"."""

import re
from typing import cast

from django.utils.translation import gettext as _

from .ages import BANDS, Age, Unit
from .errors import BadValue
from .wording import tidy

_BAND_WORDS = {band: band for band in BANDS} | {"baby": "infant", "minor": "child", "older person": "elderly"}
_AGE = re.compile(
    r"(?:aged? )?(?P<about>about |around |approx\.? |ca?\. ?|~ ?)?(?P<low>\d{1,6})(?P<fraction>[.,]\d{1,20})?"
    r"(?: ?(?:to|or|[-–]) ?(?P<high>\d{1,6}))? ?(?P<unit>years?|yrs?|y|months?|mos?|weeks?|wks?|days?)?(?: old)?"
)


def read_age(text: str) -> Age:
    text = tidy(text)
    plain = text.lower()
    if band := _BAND_WORDS.get(re.sub("^an? ", "", plain)):
        return Age(band=band)
    if plain in ("less than a year", "under 1", "<1"):
        return Age(0)
    if match := re.fullmatch(r"([1-9]0)'?s", plain):
        return Age(int(match[1]), int(match[1]) + 9)
    if not (match := _AGE.fullmatch(plain)) or (match["fraction"] and match["high"]):
        raise BadValue(_("“%s” could not be read as an age. Write it like 33, 9 months, about 25 or child.") % text)
    low, unit = int(match["low"]), cast(Unit, (match["unit"] or "y")[0])
    fraction = float("0." + match["fraction"][1:]) if match["fraction"] else 0
    if fraction and low == 0 and unit == "y":
        # A fraction of a year was worked out from something we cannot see, so it is only ever "about".
        if months := round(fraction * 12):
            return Age(months, unit="m", approximate=True)
        return Age(round(fraction * 365), unit="d", approximate=True)
    return Age(low, int(match["high"]) if match["high"] else None, unit, bool(match["about"])).checked()
