"""How like a row of a new edition is to what an earlier edition said of someone. No database."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from rapidfuzz import fuzz

from archive.values.types.ages import Age
from archive.values.types.base import Absent, Value
from archive.values.types.cohorts import Cohort
from archive.values.types.dates import Date
from archive.values.types.names import Name
from archive.values.words.text import fold

# An age worked out on another day differs by a year. A wider gap may be a namesake's.
_AGE_GAP = 1
# A difference in one of these speaks for two people. Work or a home can simply be put right.
_VITAL = frozenset({"age", "sex", "born", "died", "disappeared"})
_NOT_FACTS = frozenset({"name", "ref", "note"})
_ALIKE = 80  # Per cent.

Words = tuple[str, ...]
Fact = tuple[str, Hashable]


class Names(IntEnum):
    OTHER = 0
    UNKNOWN = 1  # One has no name, or the two are in different scripts.
    ALIKE = 2  # A slip, or a relative.
    FULLER = 3
    SAME = 4


@dataclass(frozen=True, slots=True)
class Sketch:
    """What a list says of one person, in the form in which it is compared."""

    names: tuple[Words, ...]
    facts: dict[str, tuple[Value, ...]]
    notes: tuple[str, ...]
    accented: tuple[str, ...] = ()  # Those of the names that are not ASCII, as they are written.

    @classmethod
    def of(cls, said: Iterable[tuple[str, Value]]) -> "Sketch":
        names, facts, notes = list[Name](), dict[str, tuple[Value, ...]](), list[str]()
        for key, value in said:
            if isinstance(value, Name):
                names.append(value)
            elif key == "note":
                notes.append(value.words())
            elif key not in _NOT_FACTS and not isinstance(value, Absent | Cohort):
                facts[key] = (*facts.get(key, ()), value)
        # Sisters share a name at birth, and anyone may share a nickname.
        lead = min((name.rank(names) for name in names), default=None)
        leading = [name.text for name in names if name.rank(names) == lead]
        folded = tuple(filter(None, dict.fromkeys(tuple(fold(text).split()) for text in leading)))
        accented = tuple(text for text in leading if not text.isascii())
        return cls(folded, facts, () if names or facts else tuple(notes), accented)

    def every_fact(self) -> Iterator[Fact]:
        return ((key, value.identity()) for key, values in self.facts.items() for value in values)

    def name_keys(self) -> set[str]:
        # Lists differ in the order of one name's words, and in where they put its spaces.
        return {key for words in self.names for key in _keys_of(words)}

    def facts_and_names(self) -> set[Fact]:
        return {*self.every_fact(), *(("name", key) for key in self.name_keys())}

    def loose_keys(self) -> Iterator[Hashable]:
        """One of these is shared with whoever this may be under another name, or under none."""
        for words in self.names:
            yield "".join(sorted(words))
            yield from ("".join(sorted(words[:at] + words[at + 1 :])) for at in range(len(words)) if len(words) > 1)
        if not self.names:
            yield "no name", None
        yield from self.every_fact()
        if self.facts:
            yield frozenset(self.every_fact())

    def is_quoted_in(self, other: "Sketch") -> bool:
        """A row that could not be read at all was kept as a note of its cells."""
        cells = {word for note in other.notes for word in fold(note).split()}
        return any(len(words) > 1 and cells.issuperset(words) for words in self.names)


def _keys_of(words: Words) -> tuple[str, ...]:
    # In a long name, the order is a line of descent: Ali Hasan Ahmad Salem may be Hasan Ali Ahmad Salem's cousin.
    return ("".join(words), "".join(sorted(words))) if len(words) < 3 else ("".join(words),)


@dataclass(frozen=True, slots=True)
class Likeness:
    names: Names
    equal: frozenset[Fact]
    differing: int  # Fields that both give, and not alike.
    against: int  # Those of them that speak for two people.
    same_birthday: bool
    other_birth: bool  # The dates of birth differ by more than a slip in one of their parts.

    @property
    def fit(self) -> tuple[int, ...]:
        """The greater fits better."""
        return self.names, -self.against, len(self.equal) - self.differing

    @property
    def may_be_one(self) -> bool:
        return self.against <= self.same_birthday


def compare(new: Sketch, old: Sketch) -> Likeness:
    equal, differing, against = set[Fact](), 0, set[str]()
    for key in new.facts.keys() & old.facts.keys():
        pairs = [(now, before) for now in new.facts[key] for before in old.facts[key]]
        if same := {(key, now.identity()) for now, before in pairs if now.identity() == before.identity()}:
            equal |= same
        elif not any(_agree(*pair) for pair in pairs):
            differing += 1
            against |= {key} & _VITAL
    birthday = any(is_a_day(each) and ("born", each.identity()) in equal for each in new.facts.get("born", ()))
    names = max((_compare_names(now, before) for now in new.names for before in old.names), default=Names.UNKNOWN)
    if names is Names.UNKNOWN and any(_script(now) == _script(before) for now in new.names for before in old.names):
        names = Names.OTHER
    if names > Names.ALIKE and any(_differ_in_accents(now, before) for now in new.accented for before in old.accented):
        names = Names.ALIKE
    # An age follows from a birth, so to put both right is one change.
    changes = len(against) - ({"age", "born"} <= against)
    other_birth = "born" in against and not _is_a_slip(new.facts["born"][0], old.facts["born"][0])
    return Likeness(names, frozenset(equal), differing, changes, birthday, other_birth)


def _differ_in_accents(now: str, before: str) -> bool:
    """Hùng and Hưng are two names. Hung may be either, with its accents left off."""
    first, second = (
        {fold(word): set(re.findall("[\u0300-\u036f]", unicodedata.normalize("NFD", word))) for word in text.split()}
        for text in (now, before)
    )
    return any(first[word] - second[word] and second[word] - first[word] for word in first.keys() & second.keys())


def _is_a_slip(now: Value, before: Value) -> bool:
    first, second = (each.store().text.split("-") for each in (now, before))
    return sorted(first) == sorted(second) or sum(a != b for a, b in zip(first, second, strict=False)) <= 1


def is_a_day(value: Value) -> bool:
    """A list often gives 1 January for a year."""
    return isinstance(value, Date) and value.earliest == value.latest and (value.earliest or 101) % 10_000 != 101


def _agree(now: Value, before: Value) -> bool:
    if isinstance(now, Age) and isinstance(before, Age) and None not in (now.whole_years, before.whole_years):
        return abs((now.whole_years or 0) - (before.whole_years or 0)) <= _AGE_GAP
    return type(now) is type(before) and now.agrees_with(before)


def _script(words: Words) -> bool:
    return words[0].isascii()


def _compare_names(now: Words, before: Words) -> Names:
    if not set(_keys_of(now)).isdisjoint(_keys_of(before)):
        return Names.SAME
    if _script(now) != _script(before):
        return Names.UNKNOWN
    if set(now) <= set(before) or set(before) <= set(now):
        # A son's name can be his father's with one more word in front.
        return Names.FULLER if now[0] == before[0] and len(now) != len(before) else Names.ALIKE
    return Names.ALIKE if fuzz.token_sort_ratio(" ".join(now), " ".join(before)) >= _ALIKE else Names.OTHER
