"""Search the public people by name: those who have the words asked for, and then those with a similar name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from archive.models import PublicEvent, PublicWord
from archive.models.word_index import Circle, WordIndex
from archive.models.word_search import search_words
from archive.models.words import fetch
from archive.values.matching.leads import words_near
from archive.values.matching.names import fit
from archive.values.matching.parts import parts_of, written_words
from archive.values.matching.vocabulary import Vocabulary
from archive.values.wording import words_of

from ..briefs import Brief, decode_brief
from ..documents import EventDocument
from .events import find_events
from .lookups import events_by_id
from .people import People
from .remembering import until_a_change
from .site import Site

# Titles are compared one by one, so near spellings are looked for only in an archive with no more events than this.
MOST_EVENTS_COMPARED = 2000
_LEAST_TITLE_FIT = 0.6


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


def _like_titles(query: str, titles: Sequence[tuple[str, str]]) -> list[str]:
    """The ids of the titles that are like the query, the closest first."""
    wanted, words = parts_of(query), {title: written_words(title) for title, _ in titles}
    every = list({word for some in words.values() for word in some})
    near = [words_near(wanted.words[place], every) for place in wanted.main]
    # Comparing a whole title is dear, and one that lacks most of the words could not fit.
    hopeful = (each for each in titles if 2 * sum(not some.isdisjoint(words[each[0]]) for some in near) >= len(near))
    fits = sorted(((fit(wanted, parts_of(title)), id_) for title, id_ in hopeful), reverse=True)
    return [id_ for each, id_ in fits if each.likely and each.score >= _LEAST_TITLE_FIT]


def search_events(query: str, size: int) -> list[EventDocument]:
    """Events whose titles have words that begin as the query's do or, if none has, words like them."""
    if not (words := words_of(query)):
        return []
    titles = fetch(f"SELECT search_text, id FROM {PublicEvent._meta.db_table} LIMIT {MOST_EVENTS_COMPARED + 1}")
    if len(titles) > MOST_EVENTS_COMPARED:
        return find_events(query, size)
    if any(f" {words[0]}" in f" {title}" for title, _ in titles) and (found := find_events(query, size)):
        return found
    ids = _like_titles(query, titles)[:size]
    documents = events_by_id(ids)
    return [documents[id_] for id_ in ids if id_ in documents]
