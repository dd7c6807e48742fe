"""A spot in a source, and the words by which a citation names it: "file 2, page 3, region 10,20,30,15", "00:01:05"."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from django.utils.translation import gettext as _

from .errors import BadValue

_CLOCK = r"(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d)(?:[.,](\d{1,3}))?"
_REGION = re.compile(r"(?:, )?region (\d\d?),(\d\d?),(\d{1,3}),(\d{1,3})")
_NUMBERED = {
    "file": r"file",
    # Moderators type locators too, in their own languages.
    "page": r"pages?|pp?\.?|p[aá]g(?:ina|\.)?|seite|стр\.?|ص\.?",
    "paragraph": r"paragraph|para\.?|párrafo",
}


class Region(NamedTuple):
    """In hundredths of the page's width and height."""

    left: int
    top: int
    width: int
    height: int


def clock(milliseconds: int) -> str:
    seconds = milliseconds // 1000
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _milliseconds(found: re.Match[str]) -> int:
    hours, minutes, seconds, fraction = found.groups("0")
    return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction.ljust(3, "0"))


def read_clock(text: str) -> int:
    """In milliseconds."""
    if not (found := re.fullmatch(_CLOCK, text.strip())):
        raise BadValue(
            _("“%s” is not a time. Write minutes and seconds, like 1:05, or 1:02:30 with hours.") % text[:20]
        )
    return _milliseconds(found)


def without_region(locator: str) -> str:
    return _REGION.sub("", locator) if "region" in locator else locator


@dataclass(frozen=True, slots=True)
class Spot:
    file: int = 0  # The first file goes unnamed, so most locators have none.
    page: int = 0
    paragraph: int = 0
    time: int | None = None  # In milliseconds.
    region: Region | None = None
    picture: bool = False

    @classmethod
    def read(cls, locator: str) -> Self:
        """As much as can be made of it, which may be nothing."""
        numbers = {
            name: int(found[1])
            for name, words in _NUMBERED.items()
            if (found := re.search(rf"(?<!\w)(?:{words}) ?(\d{{1,7}})", locator, re.I))
        }
        time = None
        if found := re.search(rf"(?<![\d:]){_CLOCK}", locator):
            time = _milliseconds(found)
        elif found := re.search(r"\bmin(?:ut[eo]|\.)? ?(\d{1,3})", locator, re.I):
            time = int(found[1]) * 60_000
        found = _REGION.search(locator)
        region = Region(*map(int, found.groups())) if found else None
        return cls(**numbers, time=time, region=region, picture="picture" in locator)

    def words(self) -> str:
        """Not translated, since `read` must know them again."""
        parts = (
            f"file {self.file}" if self.file else "",
            "picture" if self.picture else f"page {self.page}" if self.page else "",
            f"paragraph {self.paragraph}" if self.paragraph else "",
            "" if self.time is None else clock(self.time),
            f"region {','.join(map(str, self.region))}" if self.region else "",
        )
        return ", ".join(filter(None, parts))
