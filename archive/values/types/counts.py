"""What a source says of a group: how many they were, and how old. Different scopes never conflict."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from django.utils.translation import gettext as _

from archive.values.errors import BadValue
from archive.values.words.numbers import number_words
from archive.values.words.text import fold, tidy

from .ages import Age
from .base import Bounds, Detail, Input, Stored, Value, overlap, stored
from .dates import Date

LARGEST_COUNT = 1_000_000_000

_NUMBER = r"(\d{1,3}(?:[,. ]\d{3}){1,3}|\d{1,10})"
# In each language of the desk.
_AT_LEAST, _TO, _OR_MORE = "at least|al menos|ما لا يقل عن", "to|a|إلى|[-–]", "or more|o más|على الأقل"
_COUNT = re.compile(rf"((?:{_AT_LEAST}) )?{_NUMBER}(?: ?(?:{_TO}) ?{_NUMBER}|( ?\+| (?:{_OR_MORE})))?")


def _scope(text: str) -> str:
    if not fold(text := tidy(text)):
        raise BadValue(_("Say who is counted, for example “people who died in the hall”."))
    return text


def read_count(text: str) -> tuple[int, int | None]:
    """The lowest and highest of "26", "1,200 to 1,500" or "at least 40"."""
    if not (match := _COUNT.fullmatch(tidy(text).lower())):
        raise BadValue(_("“%s” could not be read as a count. Write it like 26, 26 to 28 or at least 26.") % text)
    low, high = (int(re.sub("[,. ]", "", number)) for number in (match[2], match[3] or match[2]))
    return low, None if (match[1] or match[4]) and not match[3] else high


@dataclass(frozen=True, slots=True)
class Headcount(Value):
    """How many unnamed people one record stands for."""

    people: int
    TYPE = "count"
    IS_CODED = True
    CAN_BE_ABSENT = False

    @classmethod
    def read(cls, text: str) -> Self:
        if not (match := re.fullmatch(r"(\d{1,9})(?:[.,]00?)?|\d{1,3}(?:[.,' ]\d{3}){1,2}", tidy(text))):
            raise BadValue(_("“%s” could not be read as a number of people. Write one whole number.") % text)
        return cls(int(match[1] or re.sub(r"\D", "", text))).checked()

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(int(text))

    def store(self) -> Stored:
        return Stored(str(self.people))

    def checked(self) -> Self:
        if not 1 <= self.people <= LARGEST_COUNT:
            raise BadValue(_("A number of people is between 1 and 1,000,000,000."))
        return self

    def bounds(self) -> Bounds:
        return self.people, self.people

    def words(self) -> str:
        return number_words(self.people)


@dataclass(frozen=True, slots=True)
class Toll(Value):
    """Stored as "26", "26/28" or "26/..", with who is counted and as of when."""

    lowest: int
    highest: int | None  # None is "at least".
    scope: str
    as_of: Date | None = None
    TYPE = "toll"
    IS_CODED = True
    CAN_BE_ABSENT = False

    @classmethod
    def inputs(cls, field_key: str) -> Sequence[Input]:
        return [
            Input(hint=_("26, 26 to 28, or at least 26.")),
            Input("scope", _("Who is counted"), _("It follows the number on the page: “people who died in the hall”.")),
            Input("as_of", _("As of"), _("If the figure has a date."), read_as=Date.TYPE),
        ]

    @classmethod
    def from_inputs(cls, parts: Mapping[str, Any]) -> Self:
        return cls(*read_count(parts[""]), parts["scope"], Date.read(parts["as_of"]) if parts["as_of"] else None)

    def to_inputs(self) -> dict[str, Any]:
        return {"": self.figure(), "scope": self.scope, "as_of": self.as_of.to_inputs()[""] if self.as_of else ""}

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        low, _slash, high = text.partition("/")
        as_of = Date.parse(detail["as_of"]) if "as_of" in detail else None
        return cls(int(low), None if high == ".." else int(high or low), detail["scope"], as_of)

    def store(self) -> Stored:
        text = str(self.lowest) if self.highest == self.lowest else f"{self.lowest}/{self.highest or '..'}"
        return stored(text, scope=self.scope, as_of=self.as_of.edtf if self.as_of else "")

    def checked(self) -> Self:
        if not 0 <= self.lowest <= (self.lowest if self.highest is None else self.highest) <= LARGEST_COUNT:
            raise BadValue(_("A count goes from its lowest figure to its highest, between 0 and 1,000,000,000."))
        return replace(self, scope=_scope(self.scope))

    @property
    def scope_key(self) -> str:
        return fold(self.scope)

    def topic(self) -> Hashable:
        return self.scope_key, self.as_of

    def identity(self) -> Hashable:
        return self.topic(), self.bounds()

    def bounds(self) -> Bounds:
        return self.lowest, self.highest

    def agrees_with(self, other: Self) -> bool:
        return overlap(self.bounds(), other.bounds())

    def vagueness(self) -> float:
        return (LARGEST_COUNT if self.highest is None else self.highest) - self.lowest

    def figure(self) -> str:
        """The number alone: "26", "26 to 28", "at least 26"."""
        if self.highest is None:
            return _("at least %s") % number_words(self.lowest)
        if self.highest == self.lowest:
            return number_words(self.lowest)
        return _("%(first)s to %(last)s") % {"first": number_words(self.lowest), "last": number_words(self.highest)}

    def words(self) -> str:
        text = f"{self.figure()} {self.scope}"
        return _("%(count)s, as of %(date)s") % {"count": text, "date": self.as_of.words()} if self.as_of else text


@dataclass(frozen=True, slots=True)
class GroupAge(Value):
    """The ages of a group, such as "the children"."""

    age: Age
    scope: str
    TYPE = "group-age"
    IS_CODED = True
    CAN_BE_ABSENT = False

    @classmethod
    def inputs(cls, field_key: str) -> Sequence[Input]:
        return [
            Input(hint=_("6 to 7, for example."), read_as=Age.TYPE),
            Input("scope", _("Whose ages"), _("For example “The children”.")),
        ]

    @classmethod
    def from_inputs(cls, parts: Mapping[str, Any]) -> Self:
        return cls(Age.read(parts[""]), parts["scope"])

    def to_inputs(self) -> dict[str, Any]:
        return {"": self.age.words(), "scope": self.scope}

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(Age.restore(text, {}), detail["scope"])

    def store(self) -> Stored:
        return stored(self.age.store().text, scope=self.scope)

    def checked(self) -> Self:
        return replace(self, age=self.age.checked(), scope=_scope(self.scope))

    def topic(self) -> Hashable:
        return fold(self.scope)

    def identity(self) -> Hashable:
        return self.topic(), self.age

    def bounds(self) -> Bounds:
        return self.age.bounds()

    def agrees_with(self, other: Self) -> bool:
        """A range says how young the youngest was and how old the oldest, so two different ranges conflict."""
        if self.age.high is not None and other.age.high is not None:
            return self.age.bounds() == other.age.bounds()
        return self.age.agrees_with(other.age)

    def vagueness(self) -> float:
        return self.age.vagueness()

    def words(self) -> str:
        return f"{self.scope}: {self.age.phrase()}"
