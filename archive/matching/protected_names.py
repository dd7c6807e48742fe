"""Whether a person's own name is a protected one."""

from collections.abc import Iterable
from dataclasses import dataclass

from archive.values.names.occurrences import ends_forms, in_order, whole_forms


@dataclass(frozen=True, slots=True)
class Protection:
    whole: frozenset[str]
    as_written: frozenset[str]
    without_middles: frozenset[str]

    @classmethod
    def of(cls, spellings: Iterable[str]) -> "Protection":
        names = list(spellings)
        whole, ends = (frozenset[str]().union(*map(forms, names)) for forms in (whole_forms, ends_forms))
        return cls(whole, frozenset(map(in_order, names)), ends)

    def protects(self, name: str) -> bool:
        """Whether this is one of the protected names, in full. Either may have its surname first."""
        return in_order(name) in self.whole or not self.as_written.isdisjoint(whole_forms(name))

    def resembles(self, name: str) -> bool:
        """Whether it is one of them, but that one of the two leaves out the middle names."""
        return in_order(name) in self.without_middles or not self.as_written.isdisjoint(ends_forms(name))
