"""A tie of family between two people in the archive."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.values.errors import BadValue

from .base import Detail, Stored, Value, stored

# What the relative is to the person. No word depends on their sex, which a source may not give.
RELATIONS = {
    "parent": gettext_lazy("Parent"),
    "child": gettext_lazy("Child"),
    "sibling": gettext_lazy("Brother or sister"),
    "spouse": gettext_lazy("Spouse or partner"),
    "grandparent": gettext_lazy("Grandparent"),
    "grandchild": gettext_lazy("Grandchild"),
    "other": gettext_lazy("Relative"),
}
_INVERSE = {"parent": "child", "child": "parent", "grandparent": "grandchild", "grandchild": "grandparent"}

# What someone may be to a person, from what a third is to the person and what they are to that third. None is
# certain: families have half-brothers and stepmothers.
_FOLLOWS = {
    ("parent", "child"): "sibling",
    ("sibling", "sibling"): "sibling",
    ("sibling", "parent"): "parent",
    ("child", "sibling"): "child",
    ("parent", "parent"): "grandparent",
    ("child", "child"): "grandchild",
}


@dataclass(frozen=True, slots=True)
class Relative(Value):
    """Holds the other person's id alone. Whoever shows it looks the name up."""

    person_id: str
    kind: str = "other"
    TYPE = "relative"
    IS_CODED = IS_LONG = True
    CAN_BE_ABSENT = False
    REFERS_TO = "person"

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(text, detail["kind"])

    def store(self) -> Stored:
        return stored(self.person_id, kind=self.kind)

    def checked(self) -> Self:
        if self.kind not in RELATIONS:
            raise BadValue(_("“%s” is not a kind of relative.") % self.kind)
        return self

    def topic(self) -> Hashable:
        return self.person_id

    def identity(self) -> Hashable:
        return self.person_id, self.kind

    def agrees_with(self, other: Self) -> bool:
        return self.kind == other.kind or "other" in (self.kind, other.kind)

    def vagueness(self) -> float:
        return self.kind == "other"

    def words(self) -> str:
        return str(RELATIONS[self.kind])

    def cell(self) -> str:
        return f"{self.kind}: {self.person_id}"

    def seen_by_them(self, person_id: str) -> "Relative":
        """What the person is to this relative."""
        return Relative(person_id, _INVERSE.get(self.kind, self.kind))

    def then(self, onward: "Relative") -> "Relative | None":
        """The tie that may follow, given one of this relative's own."""
        return Relative(onward.person_id, kind) if (kind := _FOLLOWS.get((self.kind, onward.kind))) else None
