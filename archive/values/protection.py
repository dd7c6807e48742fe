"""Whether a person's own name is a protected one."""

from collections.abc import Iterable
from dataclasses import dataclass

from .spotting import sure_forms, whole_forms


@dataclass(frozen=True, slots=True)
class Protection:
    whole: frozenset[str]
    alike: frozenset[str]

    @classmethod
    def of(cls, spellings: Iterable[str]) -> "Protection":
        spellings = list(spellings)
        return cls(*(frozenset().union(*map(forms, spellings)) for forms in (whole_forms, sure_forms)))

    def protects(self, name: str) -> bool:
        """Whether this is one of the protected names, in full."""
        return not self.whole.isdisjoint(whole_forms(name))

    def resembles(self, name: str) -> bool:
        """Whether it is one of them but for the middle names."""
        return not self.alike.isdisjoint(sure_forms(name))
