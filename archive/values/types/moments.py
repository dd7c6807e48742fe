"""An entry in an event's timeline."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from django.utils.translation import gettext as _

from archive.values.dates.parser import AmbiguousDate, read_date
from archive.values.errors import BadValue
from archive.values.words.text import language_tag, required, tidy

from .base import LANGUAGE, Detail, Input, Stored, Value, stored
from .dates import Period

_LATE_DAY, _MONTH = r"\b(?P<day>29|3\d)(?:st|nd|rd|th)?\b", r"(?P<month>[^\W\d]{3,})"
_LATE_DAYS = (re.compile(rf"{_LATE_DAY}\.? (?:of |de )?{_MONTH}"), re.compile(rf"{_MONTH}\.? (?:the )?{_LATE_DAY}"))


@dataclass(frozen=True, slots=True)
class Moment(Value):
    """Where the source has no date, `when` keeps what it has: "Friday evening"."""

    text: str
    date: Period | None = None
    when: str = ""
    language: str = ""
    TYPE = "moment"
    IS_LONG = IS_ORDERED = True
    CAN_BE_ABSENT = False

    @classmethod
    def read(cls, text: str) -> Self:
        return cls(text).checked()

    @classmethod
    def inputs(cls, field_key: str) -> Sequence[Input]:
        return [
            Input("", _("What was done"), _("A vigil, a service, a memorial.")),
            Input("when", _("When"), _("A date, or the source’s own words: “Friday evening”."), read_as=cls.TYPE),
            LANGUAGE,
        ]

    @classmethod
    def from_inputs(cls, parts: Mapping[str, Any]) -> Self:
        date = read_when(parts["when"]) if parts["when"] else None
        return cls(parts[""], date, "" if date else parts["when"], parts["language"])

    def to_inputs(self) -> dict[str, Any]:
        return {"": self.text, "when": self.date.to_inputs()[""] if self.date else self.when, "language": self.language}

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        date = Period.parse(detail["date"]) if "date" in detail else None
        return cls(text, date, detail.get("when", ""), detail.get("language", ""))

    def store(self) -> Stored:
        return stored(self.text, date=self.date.edtf if self.date else "", when=self.when, language=self.language)

    def checked(self) -> Self:
        return replace(self, text=required(self.text), when=tidy(self.when), language=language_tag(self.language))

    def identity(self) -> Hashable:
        return self.text.casefold(), self.date, self.when.casefold()

    def when_words(self) -> str:
        return self.date.words() if self.date else self.when

    def words(self) -> str:
        return f"{when}: {self.text}" if (when := self.when_words()) else self.text


def read_when(text: str) -> Period | None:
    """A timeline entry's date, or None where its words are all the date there is."""
    try:
        return Period.parse(read_date(text).edtf)
    except BadValue as refusal:
        figures_alone = any(map(str.isdigit, text)) and not any(map(str.isalpha, text))
        # "November 12" is no more than a day, but "3 November 94" is a whole date that cannot be read for sure.
        if figures_alone or (isinstance(refusal, AmbiguousDate) and len(re.findall(r"\d+", text)) > 1):
            raise
    if _names_an_impossible_day(text):
        raise BadValue(_("“%s” is not a possible date.") % text)
    return None


def _names_an_impossible_day(text: str) -> bool:
    """Such as "31 November", with or without a year or other words."""
    year = next(iter(re.findall(r"\b\d{4}\b", text)), "2000")
    pairs = [found for pattern in _LATE_DAYS for found in pattern.finditer(text)]
    return any(
        _is_date(f"1 {each['month']} {year}") > _is_date(f"{each['day']} {each['month']} {year}") for each in pairs
    )


def _is_date(text: str) -> bool:
    try:
        read_date(text)
    except BadValue:
        return False
    return True
