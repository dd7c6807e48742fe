"""What every kind of value can do: be stored, be said in words, and be compared with another."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

from django.utils.translation import gettext as _

from archive.values.errors import BadValue

Detail = Mapping[str, str]
Bounds = tuple[int | None, int | None]


class Stored(NamedTuple):
    """A value as the database and the API hold it: its main text, and whatever qualifies that."""

    text: str
    detail: Detail = {}


def stored(text: str, **detail: str) -> Stored:
    return Stored(text, {key: value for key, value in detail.items() if value})


def overlap(first: Bounds, second: Bounds) -> bool:
    """Whether two ranges share a point. None is an open end."""
    return all(
        low is None or high is None or low <= high for low, high in ((first[0], second[1]), (second[0], first[1]))
    )


class Value:
    """A typed value. Instances are immutable.

    mypy holds subclasses to the abstract methods. As an `ABC`, it would make every `isinstance` several times slower.
    """

    __slots__ = ()

    @classmethod
    @abstractmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        """The value that `store` wrote, taken on trust."""

    @abstractmethod
    def store(self) -> Stored: ...

    @abstractmethod
    def words(self) -> str:
        """The value for a reader, in the active language."""

    def checked(self) -> Self:
        """The value as it is fit to be kept, or BadValue. Whatever is proposed passes through here."""
        return self

    def identity(self) -> Hashable:
        """Values with the same identity are equal, and fold into one fact."""
        return self.store().text

    def topic(self) -> Hashable:
        """In a field that takes many values, only those of one topic can conflict."""
        return self.identity()

    def bounds(self) -> Bounds:
        """The least and the most that the value can mean, where it has an order."""
        return None, None

    def agrees_with(self, other: Self) -> bool:
        """Whether both can be true."""
        return self.identity() == other.identity()

    def vagueness(self) -> float:
        """Among values that agree, the least vague leads."""
        return 0


@dataclass(frozen=True, slots=True)
class Absent(Value):
    """A source's statement that something is not known, or is withheld.

    Both differ from "not yet researched", which is the lack of any claim.
    """

    reason: str
    REASONS: ClassVar = ("not-known", "withheld")

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(detail["absent"])

    def store(self) -> Stored:
        return stored("", absent=self.reason)

    def checked(self) -> Self:
        if self.reason not in self.REASONS:
            raise BadValue(_("A missing value is either not known or withheld."))
        return self

    def identity(self) -> Hashable:
        return "absent", self.reason

    def vagueness(self) -> float:
        return float("inf")

    def words(self) -> str:
        return _("withheld") if self.reason == "withheld" else _("not known")


NOT_KNOWN = Absent("not-known")
WITHHELD = Absent("withheld")
