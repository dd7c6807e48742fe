"""Ages: a number with a unit, a range, or a band such as "child"."""

import re
from dataclasses import dataclass
from typing import Literal, Self, cast

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from archive.values.errors import BadValue

from .base import Bounds, Detail, Stored, Value, overlap

Unit = Literal["y", "m", "w", "d"]
OLDEST = 125

_DAYS = {"y": 365.25, "m": 365.25 / 12, "w": 7, "d": 1}
# The whole years that each band can cover. They serve comparison only, and are never shown.
BANDS = {"infant": (0, 2), "child": (0, 17), "teenager": (13, 19), "adult": (18, OLDEST), "elderly": (60, OLDEST)}
_STORED = re.compile(r"(\d+)(?:/(\d+))?([mwd])?(~)?")


@dataclass(frozen=True, slots=True)
class Age(Value):
    """Stored as "33", "9m", "3w", "2d", "30/39", "25~" or a band's name."""

    low: int = 0
    high: int | None = None  # Only for a range.
    unit: Unit = "y"
    approximate: bool = False
    band: str = ""
    TYPE = "age"
    HINT = gettext_lazy("33, 9 months, about 25, child…")
    IS_PARSED = IS_CODED = True

    @classmethod
    def read(cls, text: str) -> Self:
        from archive.values.dates.age_parser import read_age  # It imports this module.

        return cast(Self, read_age(text))

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        if not (match := _STORED.fullmatch(text)):
            return cls(band=text)
        return cls(int(match[1]), int(match[2]) if match[2] else None, cast(Unit, match[3] or "y"), bool(match[4]))

    def store(self) -> Stored:
        number = str(self.low) if self.high is None else f"{self.low}/{self.high}"
        return Stored(self.band or number + self.unit.strip("y") + "~" * self.approximate)

    def checked(self) -> Self:
        if self.band and self.band not in BANDS:
            raise BadValue(_("“%s” is not an age.") % self.band)
        if self.high is not None and self.high <= self.low:
            raise BadValue(_("A range of ages goes from the younger to the older."))
        if self.low < 0 or (self.high or self.low) > OLDEST * _DAYS["y"] / _DAYS[self.unit]:
            raise BadValue(_("%s is not a possible age.") % (self.high or self.low))
        return self

    @property
    def whole_years(self) -> int | None:
        """The age as a plain number, where that says all that the source did."""
        plain = self.unit == "y" and self.high is None and not self.approximate and not self.band
        return self.low if plain else None

    def number(self) -> int | None:
        return self.whole_years

    def cell(self) -> str:
        """In words, because a spreadsheet takes 6/7 for a day in summer."""
        return self.words()

    def bounds(self) -> Bounds:
        """In days."""
        return self._days(0)

    def _days(self, slack: int) -> tuple[int, int]:
        low, high = BANDS[self.band] if self.band else (self.low, self.high or self.low)
        return int((low - slack) * _DAYS[self.unit]), int((high + 1 + slack) * _DAYS[self.unit]) - 1

    def _reach(self) -> tuple[int, int]:
        """The bounds, where "about" reaches a tenth further each way."""
        return self._days(max(1, self.low // 10) if self.approximate else 0)

    def agrees_with(self, other: Self) -> bool:
        return overlap(self._reach(), other._reach())

    def vagueness(self) -> float:
        low, high = self._reach()
        return high - low

    def words(self) -> str:
        if self.band:
            return {
                "infant": _("an infant"),
                "child": _("a child"),
                "teenager": _("a teenager"),
                "adult": _("an adult"),
                "elderly": _("an older person"),
            }[self.band]
        last = self.high or self.low
        text = str(self.low) if self.high is None else _("%(first)s to %(last)s") % {"first": self.low, "last": last}
        if self.unit == "y" and self.high == OLDEST:
            text = _("%d or older") % self.low
        elif self.unit == "m":
            text = ngettext("%s month", "%s months", last) % text
        elif self.unit == "w":
            text = ngettext("%s week", "%s weeks", last) % text
        elif self.unit == "d":
            text = ngettext("%s day", "%s days", last) % text
        elif last == 0:
            return _("less than a year")
        return _("about %s") % text if self.approximate else text

    def phrase(self) -> str:
        """The age as it stands beside a name: "aged 33", "a child"."""
        return self.words() if self.band else _("aged %s") % self.words()
