"""What searches have learned of an index's words, so that the next need not ask the database again."""

from collections.abc import Callable, Collection, Hashable, Iterable
from typing import NamedTuple

# A word of the index, its sound key, its `sketch`, and how many people have it.
Entry = tuple[str, str, str, int]
# The same without its key, and with the number first and negative, so that in order the commonest come first.
Ranked = tuple[int, str, str]
# Gives the words that have one of these sound keys or spellings. One may come twice.
Lookup = Callable[[Collection[str], Collection[str]], Iterable[Entry]]

# About 200 bytes each.
MOST_WORDS = 100_000


class Near(NamedTuple):
    """The index's words that may be one word that was asked for, and how many people have each. Never changed."""

    words: dict[str, int]
    # The ways in which the index's words spell it apart. Each piece has its spellings, and how many have them.
    cuts: list[list[dict[str, int]]]


class Vocabulary:
    """It holds only for as long as the index does not change. Threads may share it."""

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._by_key: dict[str, list[Ranked]] = {}
        self._near: dict[Hashable, Near] = {}
        self._size = 0

    def _grow(self, words: int) -> None:
        self._size += words
        if self._size > MOST_WORDS:
            self._forget()

    def near(self, question: Hashable) -> Near | None:
        return self._near.get(question)

    def keep(self, question: Hashable, near: Near) -> None:
        self._near[question] = near
        # Its words are mostly held already, under their keys.
        self._grow(3 + len(near.words) // 4 + sum(len(piece) for cut in near.cuts for piece in cut))

    def read(
        self, lookup: Lookup, keys: Collection[str], spellings: Collection[str]
    ) -> tuple[dict[str, list[Ranked]], dict[str, int]]:
        """The words under each key, in order, and how many people have each spelling that anyone has."""
        known = self._by_key
        by_key = {key: known[key] for key in keys if key in known}
        fresh = {key: set[Ranked]() for key in keys if key not in by_key}
        counts = {}
        for word, key, sketch, people in lookup(fresh, spellings):
            counts[word] = people
            if key in fresh:
                fresh[key].add((-people, word, sketch))
        # In order, so that ties fall alike in every database.
        learned = {key: sorted(words) for key, words in fresh.items()}
        known.update(learned)
        self._grow(len(learned) + sum(map(len, learned.values())))
        return by_key | learned, counts
