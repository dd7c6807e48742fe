"""What searches have learned of an index's words, so that the next need not ask the database again."""

import threading
from array import array
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from contextlib import suppress
from itertools import accumulate, count
from operator import add
from typing import NamedTuple

from cachetools import LRUCache

from archive.matching.chorus import bit_of, sketched

# Under their keys, at about 45 bytes each, which is room for the words of a million people's names.
MOST_WORDS = 700_000
# As answers, at about 130 bytes each.
MOST_NEAR = 100_000
# What an entry weighs, in words, however few it has.
_BESIDES = 8


# How many people have a word, the word, and its code (see `chorus`).
Entry = tuple[int, str, str]


class Words(NamedTuple):
    """Some of an index's words, the commonest first. As one text they take a fifth of the room of a list."""

    text: str  # Each word, its code and its number in turn, with spaces between.
    starts: "array[int]"  # Where each word is in the text, and where another would be.
    sketches: bytes

    @classmethod
    def of(cls, text: str | None) -> "Words":
        fields = text.split(" ") if text else []
        ends = list(accumulate(map(len, fields), initial=0))[::3]
        return cls(text or "", array("i", map(add, ends, count(0, 3))), sketched(" ".join(fields[1::3])))

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def at(self, place: int) -> Entry:
        word, code, people = self.text[self.starts[place] : self.starts[place + 1] - 1].split(" ")
        return int(people), word, code

    def entries(self) -> list[Entry]:
        fields = self.text.split(" ")
        return list(zip(map(int, fields[2::3]), fields[::3], fields[1::3], strict=False))

    def spellings(self) -> set[str]:
        return {word for _, word, _ in self.entries()}


# Gives the words under those of some sound keys that have any, and those that have one of some spellings.
Lookup = Callable[[Collection[str], Collection[str]], tuple[Mapping[str, Words], Words]]
# A word's likeness to one that was asked for, and then its `Entry`.
Heard = tuple[float, int, str, str]
_NO_WORDS = Words.of("")


class Near(NamedTuple):
    """The index's words that may be one word that was asked for. Never changed."""

    alike: dict[str, float]
    people: dict[str, int]  # How many have each.
    # The ways in which the index's words spell it apart. Each piece has its spellings, and how many have them.
    cuts: list[list[dict[str, int]]]
    bits: int  # Of all these words: see `chorus.bit_of`.

    @classmethod
    def of(cls, heard: Iterable[Heard], cuts: list[list[list[Heard]]], most: int) -> "Near":
        """A word that comes twice keeps its greater likeness."""
        alike, people, bits = dict[str, float](), dict[str, int](), 0
        for likeness, holders, word, code in sorted(heard, reverse=True):
            if word not in alike and len(alike) < most:
                alike[word], people[word] = likeness, holders
                bits |= bit_of(code)
        for _, _, _, code in (each for cut in cuts for piece in cut for each in piece):
            bits |= bit_of(code)
        return cls(alike, people, [[{each[2]: each[1] for each in piece} for piece in cut] for cut in cuts], bits)

    def as_close_as(self, least: float) -> list[tuple[str, float, int]]:
        return [(word, alike, self.people[word]) for word, alike in self.alike.items() if alike >= least]

    def besides(self, heard: Collection[Heard]) -> "Near":
        alike, people = {each[2]: each[0] for each in heard}, {each[2]: each[1] for each in heard}
        return self._replace(alike=alike | self.alike, people=people | self.people)


def _weight_of(near: Near) -> int:
    return _BESIDES + len(near.people) + sum(2 + len(piece) for cut in near.cuts for piece in cut)


class Vocabulary:
    """It holds only for as long as the index does not change. Threads may share it."""

    def __init__(self) -> None:
        self._by_key: LRUCache[str, Words] = LRUCache(MOST_WORDS, lambda words: _BESIDES + words.size)
        self._near: LRUCache[Hashable, Near] = LRUCache(MOST_NEAR, _weight_of)
        self._lock = threading.Lock()

    def near(self, question: Hashable) -> Near | None:
        with self._lock:
            return self._near.get(question)

    def keep(self, question: Hashable, near: Near) -> None:
        # One that is too heavy by itself is refused.
        with self._lock, suppress(ValueError):
            self._near[question] = near

    def read(self, lookup: Lookup, keys: Collection[str], spellings: Collection[str]) -> tuple[dict[str, Words], Words]:
        """The words under each key, and those of the spellings that anyone has."""
        with self._lock:
            by_key = {key: self._by_key[key] for key in keys if key in self._by_key}
        fresh, spelled = lookup(unknown := [key for key in keys if key not in by_key], spellings)
        by_key |= {key: fresh.get(key, _NO_WORDS) for key in unknown}
        with self._lock, suppress(ValueError):
            self._by_key.update((key, by_key[key]) for key in unknown)
        return by_key, spelled
