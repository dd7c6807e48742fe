"""Search the public events by title."""

from dataclasses import dataclass

from archive.matching.names import fit
from archive.matching.parts import parts_of, written_words
from archive.matching.search.few_words import FewWords
from archive.models import PublicEvent
from archive.public.documents import EventDocument
from archive.values.words.text import words_of

from .cache import until_a_change
from .events import find_events
from .lookups import events_by_id
from .site import Site

# Titles are compared one by one, so near spellings are looked for only in an archive with no more events than this.
MOST_EVENTS_COMPARED = 2000
_LEAST_FIT = 0.6


@dataclass(frozen=True, slots=True)
class _Titles:
    each: list[tuple[str, str, frozenset[str]]]  # Folded, with its event's id and its words.
    words: FewWords
    together: str  # With a space before every word.

    def like(self, query: str) -> list[str]:
        """The ids of the titles that are like the query, the closest first."""
        wanted = parts_of(query)
        near = [some for place in wanted.main if (some := self.words.near(wanted.words[place]))]
        # Comparing a whole title is dear, and one that lacks most of the words could not fit.
        least = len(wanted.main) / 2
        hopeful = (each for each in self.each if sum(not some.isdisjoint(each[2]) for some in near) >= least)
        fits = [(fit(wanted, parts_of(title)), id_) for title, id_, _ in hopeful] if len(near) >= least else []
        close = (id_ for each, id_ in sorted(fits, reverse=True) if each.likely and each.score >= _LEAST_FIT)
        return list(dict.fromkeys(close))


@until_a_change(1)
def _titles(most: int) -> _Titles:
    rows = PublicEvent.objects.values_list("search_text", "id")[:most]
    each = [(title, id_, frozenset(written_words(title))) for titles, id_ in rows for title in titles.split(" | ")]
    words = FewWords(word for _, _, some in each for word in some)
    return _Titles(each, words, "".join(f" {title}" for title, _, _ in each))


def search_events(query: str, site: Site, size: int) -> list[EventDocument]:
    """Events whose titles have words that begin as the query's do or, if none has, words like them."""
    if not (words := words_of(query)):
        return []
    titles = _titles(MOST_EVENTS_COMPARED + 1, site)
    if len(titles.each) > MOST_EVENTS_COMPARED:
        return find_events(query, size)
    if f" {words[0]}" in titles.together and (found := find_events(query, size)):
        return found
    ids = titles.like(query)[:size]
    documents = events_by_id(ids)
    return [documents[id_] for id_ in ids if id_ in documents]
