"""Values from a fixed list: what became of a person, and their sex."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.values.errors import BadValue
from archive.values.words.text import tidy

from .base import Detail, Input, Label, Stored, Value


@dataclass(frozen=True, slots=True)
class Choice(Value):
    key: str
    LABELS: ClassVar[Mapping[str, Label]] = {}
    IS_CODED = True

    @classmethod
    def read(cls, text: str) -> Self:
        key = tidy(text).lower().replace(" ", "-")
        return cls(key if key in cls.LABELS else text).checked()

    @classmethod
    def inputs(cls, field_key: str) -> Sequence[Input]:
        return [Input(widget="choice", choices=[("", ""), *cls.LABELS.items()])]

    def to_inputs(self) -> dict[str, Any]:
        return {"": self.key}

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
    TYPE = "outcome"
    # One that nobody knows is "not established", and the gate depends on there being one.
    CAN_BE_ABSENT = False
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
    TYPE = "sex"
    LABELS: ClassVar[Mapping[str, Label]] = {
        "female": gettext_lazy("Female"),
        "male": gettext_lazy("Male"),
        "other": gettext_lazy("Other"),
    }
