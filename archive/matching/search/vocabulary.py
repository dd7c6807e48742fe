"""What searches have learned of an index's words, so that the next need not ask the database again."""

from array import array
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from archive.matching.chorus import bit_of

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

# Under their keys, at about 35 bytes each, which is room for the words of a million people's names.
MOST_WORDS = 600_000
# As answers, at about 130 bytes each.
MOST_NEAR = 100_000
# What an entry weighs, in words, however few it has.
_BESIDES = 8


class Words(NamedTuple):
    """Some of an index's words, the commonest first. Texts take a sixth of the room of lists, and are soon split."""

    words: str
    codes: str  # See `chorus`.
    people: "array[int]"  # How many have each.

    @classmethod
    def of(cls, text: str | None) -> "Words":
        """From each word, its code and its number in turn, with spaces between."""
        fields = text.split(" ") if text else []
        return cls(" ".join(fields[::3]), " ".join(fields[1::3]), array("i", map(int, fields[2::3])))

    @classmethod
    def joined(cls, some: Iterable["Words"]) -> "Words":
        some, people = [each for each in some if each.people], array("i")
        for each in some:
            people += each.people
        return cls(" ".join([each.words for each in some]), " ".join([each.codes for each in some]), people)

    def each(self) -> Iterator[tuple[int, str, str]]:
        # An empty text splits into one piece.
        return zip(self.people, self.words.split(" "), self.codes.split(" "), strict=False)

    def at(self, places: Collection[int]) -> "Words":
        words, codes = self.words.split(" "), self.codes.split(" ")
        people = array("i", [self.people[at] for at in places])
        return Words(" ".join([words[at] for at in places]), " ".join([codes[at] for at in places]), people)


# Gives the words under those of some sound keys that have any, and those that have one of some spellings.
Lookup = Callable[[Collection[str], Collection[str]], tuple[Mapping[str, Words], Words]]
# A word's likeness to one that was asked for, how many people have it, the word, and its code.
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
        for likeness, count, word, code in sorted(heard, reverse=True):
            if word not in alike and len(alike) < most:
                alike[word], people[word] = likeness, count
                bits |= bit_of(code)
        for _, _, _, code in (each for cut in cuts for piece in cut for each in piece):
            bits |= bit_of(code)
        return cls(alike, people, [[{each[2]: each[1] for each in piece} for piece in cut] for cut in cuts], bits)

    def as_close_as(self, least: float) -> list[tuple[str, float, int]]:
        return [(word, alike, self.people[word]) for word, alike in self.alike.items() if alike >= least]

    def besides(self, heard: Collection[Heard]) -> "Near":
        alike, people = {each[2]: each[0] for each in heard}, {each[2]: each[1] for each in heard}
        return self._replace(alike=alike | self.alike, people=people | self.people)


class _Bounded(Generic[K, T]):
    """It starts afresh when it is full."""

    def __init__(self, most: int) -> None:
        self.held: dict[K, T] = {}
        self._most = self._room = most

    def put(self, key: K, value: T, size: int) -> None:
        if size > self._room:
            self.held, self._room = {}, self._most
        if size <= self._room:
            self.held[key] = value
            self._room -= size


class Vocabulary:
    """It holds only for as long as the index does not change. Threads may share it."""

    def __init__(self) -> None:
        self._by_key = _Bounded[str, Words](MOST_WORDS)
        self._near = _Bounded[Hashable, Near](MOST_NEAR)

    def near(self, question: Hashable) -> Near | None:
        return self._near.held.get(question)

    def keep(self, question: Hashable, near: Near) -> None:
        pieces = sum(2 + len(piece) for cut in near.cuts for piece in cut)
        self._near.put(question, near, _BESIDES + len(near.people) + pieces)

    def read(self, lookup: Lookup, keys: Collection[str], spellings: Collection[str]) -> tuple[dict[str, Words], Words]:
        """The words under each key, and those of the spellings that anyone has."""
        known = self._by_key.held
        by_key = {key: known[key] for key in keys if key in known}
        fresh, spelled = lookup(unknown := [key for key in keys if key not in by_key], spellings)
        for key in unknown:
            by_key[key] = words = fresh.get(key, _NO_WORDS)
            self._by_key.put(key, words, _BESIDES + len(words.people) if words.people else 3)
        return by_key, spelled
