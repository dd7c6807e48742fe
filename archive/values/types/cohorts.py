"""People who were together: in one incident, or in one household."""

from dataclasses import dataclass
from typing import Self

from .base import Detail, Stored, Value


@dataclass(frozen=True, slots=True)
class Cohort(Value):
    """Holds an id alone. A cohort is no more than the people whose claims have its id, so it has no table.

    While a list is read, it holds the list's own label in place of the id.
    """

    cohort_id: str
    IS_CODED = IS_LONG = True
    CAN_BE_ABSENT = False
    REFERS_TO = "cohort"

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(text)

    def store(self) -> Stored:
        return Stored(self.cohort_id)

    def words(self) -> str:
        return self.cohort_id


class Incident(Cohort):
    """Those who were taken or killed together. An event with the same id gives it a title and an account."""

    __slots__ = ()
    TYPE = "incident"


class Household(Cohort):
    __slots__ = ()
    TYPE = "household"


# By the name of the type, which is also the key of its field.
COHORTS: dict[str, type[Cohort]] = {each.TYPE: each for each in (Incident, Household)}
