"""Values from a fixed list: what became of a person, and their sex."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self, TypeAlias

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.values.errors import BadValue

from .base import Detail, Stored, Value

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

Label: TypeAlias = "_StrOrPromise"


@dataclass(frozen=True, slots=True)
class Choice(Value):
    key: str
    LABELS: ClassVar[Mapping[str, Label]] = {}

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(text)

    def store(self) -> Stored:
        return Stored(self.key)

    def checked(self) -> Self:
        if self.key not in self.LABELS:
            raise BadValue(
                _("“%(text)s” is not one of: %(choices)s.") % {"text": self.key, "choices": ", ".join(self.LABELS)}
            )
        return self

    def words(self) -> str:
        return str(self.LABELS[self.key])


@dataclass(frozen=True, slots=True)
class Outcome(Choice):
    LABELS: ClassVar[Mapping[str, Label]] = {
        "died": gettext_lazy("Died"),
        "missing": gettext_lazy("Missing"),
        "disappeared": gettext_lazy("Disappeared"),
        "injured": gettext_lazy("Injured"),
        "survived": gettext_lazy("Survived"),
        "found-alive": gettext_lazy("Found alive"),
        "not-established": gettext_lazy("Not established"),
    }
    LIVING: ClassVar = ("injured", "survived", "found-alive")

    @property
    def living(self) -> bool:
        return self.key in self.LIVING


DIED = Outcome("died")


@dataclass(frozen=True, slots=True)
class Sex(Choice):
    LABELS: ClassVar[Mapping[str, Label]] = {
        "female": gettext_lazy("Female"),
        "male": gettext_lazy("Male"),
        "other": gettext_lazy("Other"),
    }
