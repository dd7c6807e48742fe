"""Search the public people by name: those who have the words asked for, and then those with a similar name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from archive.matching.search.vocabulary import Vocabulary
from archive.models import PublicWord
from archive.models.name_index.search import search_words
from archive.models.name_index.statements import Circle, WordIndex
from archive.public.summaries import PersonSummary, decode_summary

from .cache import until_a_change
from .people import People
from .site import Site


@dataclass(frozen=True, slots=True)
class Found:
    """One page of a search. `count` is of all its pages, similar names included."""

    count: int
    matches: list[PersonSummary]
    similar: list[PersonSummary]

    @property
    def ids(self) -> list[str]:
        return [each.id for each in (*self.matches, *self.similar)]


def _names(summary: str) -> Sequence[str]:
    return decode_summary(summary).names


@lru_cache(maxsize=64)
def _circle(people: People) -> Circle:
    return Circle.of(people.records(), "summary")


@until_a_change(1)
def _vocabulary(_of: None) -> Vocabulary:
    return Vocabulary()


def search(people: People, query: str, site: Site, size: int, offset: int = 0) -> Found:
    index = WordIndex(PublicWord, _circle(people), _names, _vocabulary(None, site))
    count, matches, similar = search_words(index, query).page(size, offset)
    index.load([*matches, *similar])

    def read(ids: Sequence[str]) -> list[PersonSummary]:
        # Someone may have been withdrawn since they were found.
        return [decode_summary(index.read[id_][1]) for id_ in ids if id_ in index.read]

    return Found(count, read(matches), read(similar))
