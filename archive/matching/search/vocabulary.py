"""What searches have learned of an index's words, so that the next need not ask the database again."""

from array import array
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

# A word of the index, its sound key, its `sketch`, and how many people have it.
Entry = tuple[str, str, str, int]
# The same without its key, and with the number first and negative, so that in order the commonest come first.
Ranked = tuple[int, str, str]
# Gives the words that have one of these sound keys or spellings. One may come twice.
Lookup = Callable[[Collection[str], Collection[str]], Iterable[Entry]]

# Under their keys, at about 35 bytes each, which is room for the words of a million people's names.
MOST_WORDS = 500_000
# As answers, at about 100 bytes each.
MOST_NEAR = 100_000
# What an entry weighs, in words, however few it has.
_BESIDES = 8


class Near(NamedTuple):
    """The index's words that may be one word that was asked for, and how many people have each. Never changed."""

    words: dict[str, int]
    # The ways in which the index's words spell it apart. Each piece has its spellings, and how many have them.
    cuts: list[list[dict[str, int]]]


class _Packed(NamedTuple):
    """The columns of some `Ranked` words, in a sixth of the room."""

    people: "array[int]"
    words: str
    sketches: str

    @classmethod
    def of(cls, ranked: list[Ranked]) -> "_Packed":
        people, words, sketches = zip(*ranked, strict=True) if ranked else ((), (), ())
        return cls(array("i", people), "\n".join(words), "\n".join(sketches))

    def ranked(self) -> list[Ranked]:
        # An empty text splits into one piece.
        return list(zip(self.people, self.words.split("\n"), self.sketches.split("\n"), strict=False))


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
        self._by_key = _Bounded[str, _Packed](MOST_WORDS)
        self._near = _Bounded[Hashable, Near](MOST_NEAR)

    def near(self, question: Hashable) -> Near | None:
        return self._near.held.get(question)

    def keep(self, question: Hashable, near: Near) -> None:
        pieces = sum(2 + len(piece) for cut in near.cuts for piece in cut)
        self._near.put(question, near, _BESIDES + len(near.words) + pieces)

    def read(
        self, lookup: Lookup, keys: Collection[str], spellings: Collection[str]
    ) -> tuple[dict[str, list[Ranked]], dict[str, int]]:
        """The words under each key, in order, and how many people have each spelling that anyone has."""
        known = self._by_key.held
        by_key = {key: known[key].ranked() for key in keys if key in known}
        fresh = {key: set[Ranked]() for key in keys if key not in by_key}
        counts = {}
        for word, key, sketch, people in lookup(fresh, spellings):
            counts[word] = people
            if key in fresh:
                fresh[key].add((-people, word, sketch))
        for key, words in fresh.items():
            # In order, so that ties fall alike in every database.
            by_key[key] = sorted(words)
            self._by_key.put(key, _Packed.of(by_key[key]), _BESIDES + len(words))
        return by_key, counts
