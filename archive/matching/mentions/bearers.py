"""Someone who has a name that a text may hold: a person in the archive, or a protected name."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum

from .shapes import Shape, shape_of


class NameState(StrEnum):
    SHOWN = "shown"  # Their page shows it.
    UNLISTED = "unlisted"  # No page shows it, and nothing keeps it back: an earlier spelling, say.
    PRIVATE = "private"  # They have a page, and this name is kept off it.
    DRAFT = "draft"
    TAKEN_DOWN = "taken-down"
    PROTECTED = "protected"


HIDDEN = frozenset({NameState.PRIVATE, NameState.DRAFT, NameState.TAKEN_DOWN, NameState.PROTECTED})


@dataclass(frozen=True, slots=True)
class Bearer:
    id: str  # A person's, or as `protected_id` gives it.
    spelling: str
    state: str
    # The ids of their sources, events and relatives, and the `passage_key` of each quotation that is cited for them.
    ties: frozenset[str] = frozenset()
    entered: int = 0  # When, in microseconds. Only for a name that is not shown.
    vouched: bool = True  # A reviewer entered the name, or has accepted it.
    discreet: bool = False  # Their family does not wish it told how or where it happened.

    @property
    def hidden(self) -> bool:
        return self.state in HIDDEN

    @property
    def protected(self) -> bool:
        return is_protected_id(self.id)

    @property
    def shape(self) -> Shape:
        return shape_of(self.spelling)


def protected_id(number: int) -> str:
    """A person's id begins with a letter."""
    return str(number)


def is_protected_id(id_: str) -> bool:
    return id_.isdigit()


def passage_key(source: str, quotation: str) -> str:
    return hashlib.sha256(f"{source} {quotation}".encode()).hexdigest()[:12]
