"""Find the people whose names are like a given one, in an index of words.

Three steps, each dearer and narrower than the last: the words that are like those asked for, the people who have most
of them, and then those people's whole names. A glance at those who have two of the words settles most searches. Only
if it finds nobody close is the look widened.
"""

from typing import NamedTuple

from archive.matching.names import best_fit
from archive.matching.parts import Parts, parts_of
from archive.matching.word_splits import fewest_words, pieces_of

from .leads import Index, Reach
from .shortlist import NARROW, THOROUGH, WIDE, has_several_words, look

# A name this close ends the search after a glance, and after a wide look.
_PLAIN, _GOOD = 0.88, 0.78
# Unless a name is this close, the search may have been written without its spaces.
_SPACED_RIGHTLY = 0.9
# A name this far behind the best is noise beside it.
_BEHIND = 0.25
# People are compared in the order of their words' worth, until so many in a row have come to nothing.
_PATIENCE, _PATIENCE_FOR_ONE_WORD = 8, 30


class Hit(NamedTuple):
    person: str
    score: float
    exact: bool


def _unjoined(index: Index, wanted: Parts) -> list[str]:
    """The search with a word that the index lacks cut into the fewest words that it has, where that can be done."""
    if not (pieces := {piece for word in wanted.words for piece in pieces_of(word)}):
        return list(wanted.words)
    known = index.words((), {*pieces, *wanted.words})[1].spellings()
    return [piece for word in wanted.words for piece in fewest_words(word, known)]


class _Search:
    def __init__(self, index: Index, query: str, behind: float) -> None:
        self.index, self.wanted, self.behind = index, parts_of(query), behind
        self.hits: dict[str, Hit] = {}
        self.best = 0.0
        self.has_letters = any(map(str.isalpha, "".join(self.wanted.words)))

        self.several = has_several_words(self.wanted)

    def look(self, reach: Reach, parts: Parts | None = None) -> None:
        queues = look(self.index, parts or self.wanted, reach, every=self.behind == 1)
        queues = [[person for person in queue if person not in self.hits] for queue in queues]
        patience = _PATIENCE if self.several else _PATIENCE_FOR_ONE_WORD
        self.index.load([person for queue in queues for person in queue[: 2 * patience]])
        for queue in queues:
            failures = 0
            for place, person in enumerate(queue):
                if failures == patience:
                    break
                if place == 2 * patience:
                    self.index.load(queue)
                if names := self.index.names(person):
                    hit = self.hits[person] = Hit(person, *best_fit(self.wanted, names)[:2])
                    self.best = max(self.best, hit.score)
                    failures = 0 if hit.score > max(0, self.best - self.behind) else failures + 1

    def look_unjoined(self) -> None:
        if self.best < _SPACED_RIGHTLY and tuple(words := _unjoined(self.index, self.wanted)) != self.wanted.words:
            self.look(NARROW, parts_of(" ".join(words)))

    def found(self) -> list[Hit]:
        least = max(0.01, self.best - self.behind)
        return sorted(
            (each for each in self.hits.values() if each.exact or each.score >= least),
            key=lambda each: (not each.exact, -each.score, each.person),
        )


def find(index: Index, query: str) -> list[Hit]:
    """The people with a name like this one, best first."""
    if not (search := _Search(index, query, _BEHIND)).has_letters:
        return []
    search.look(NARROW if search.several else WIDE)
    search.look_unjoined()
    if search.best < _GOOD:
        search.look(THOROUGH)
    elif search.several and search.best < _PLAIN:
        search.look(WIDE)
    return search.found()


def find_briefly(index: Index, query: str) -> list[Hit]:
    """Only the likeliest spellings, for words that have been found as something other than a name."""
    if not (search := _Search(index, query, _BEHIND)).has_letters:
        return []
    search.look(NARROW)
    return search.found()


def find_alike(index: Index, name: str) -> list[Hit]:
    """Those whose names could be this one, however close the best is. Sharing one common word is not enough."""
    if not (search := _Search(index, name, 1)).has_letters:
        return []
    search.look(WIDE)
    search.look_unjoined()
    return search.found()
