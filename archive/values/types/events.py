"""A person's part in an event, or one event's tie to another."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.utils.translation import gettext as _

from .base import Detail, Input, Stored, Value


@dataclass(frozen=True, slots=True)
class EventLink(Value):
    """Holds an event's id alone. Whoever shows it looks the title up."""

    event_id: str
    outside_toll: bool = False  # The person is remembered with the event, but its leading toll does not count them.
    TYPE = "event"
    IS_CODED = IS_LONG = True
    CAN_BE_ABSENT = False
    REFERS_TO = "event"

    @classmethod
    def inputs(cls, field_key: str) -> Sequence[Input]:
        outside = Input(
            "outside_toll",
            _("The event’s leading count leaves this person out"),
            _("Say, a relative who died elsewhere. Naming them then does not lower the number who are not named."),
            "tick",
        )
        return [Input(widget="event"), outside] if field_key == "event" else [Input(widget="event")]

    @classmethod
    def from_inputs(cls, parts: Mapping[str, Any]) -> Self:
        return cls(parts[""].id, bool(parts.get("outside_toll")))

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(text, "outside_toll" in detail)

    def store(self) -> Stored:
        return Stored(self.event_id, {"outside_toll": "yes"} if self.outside_toll else {})

    def identity(self) -> Hashable:
        return self.event_id

    def vagueness(self) -> float:
        return not self.outside_toll

    def words(self) -> str:
        return self.event_id
