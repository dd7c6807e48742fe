"""Search the public people by name: those who have the words asked for, and then those with a similar name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from archive.models import PublicWord
from archive.models.word_index import Circle, WordIndex
from archive.models.word_search import search_words
from archive.values.matching.vocabulary import Vocabulary

from ..briefs import Brief, decode_brief
from .people import People
from .remembering import until_a_change
from .site import Site


@dataclass(frozen=True, slots=True)
class Found:
    """One page of a search. `count` is of all its pages, similar names included."""

    count: int
    matches: list[Brief]
    similar: list[Brief]

    @property
    def ids(self) -> list[str]:
        return [each.id for each in (*self.matches, *self.similar)]


def _names(brief: str) -> Sequence[str]:
    return decode_brief(brief).names


@lru_cache(maxsize=64)
def _circle(people: People) -> Circle:
    return Circle.of(people.records(), "brief")


@until_a_change(1)
def _vocabulary(_of: None) -> Vocabulary:
    return Vocabulary()


def search(people: People, query: str, site: Site, size: int, offset: int = 0) -> Found:
    index = WordIndex(PublicWord, _circle(people), _names, _vocabulary(None, site))
    count, matches, similar = search_words(index, query).page(size, offset)
    index.load([*matches, *similar])

    def read(ids: Sequence[str]) -> list[Brief]:
        # Someone may have been withdrawn since they were found.
        return [decode_brief(index.read[id_][1]) for id_ in ids if id_ in index.read]

    return Found(count, read(matches), read(similar))
