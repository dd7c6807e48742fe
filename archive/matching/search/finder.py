"""Find the people whose names are like a given one, in an index of words.

Three steps, each dearer and narrower than the last: the words that are like those asked for, the people who have most
of them, and then those people's whole names. A glance at those who have two of the words settles most searches. Only
if it finds nobody close is the look widened.
"""

from collections.abc import Sequence
from typing import NamedTuple

from archive.matching.names import best_fit, weight
from archive.matching.parts import Parts, main_words, parts_of
from archive.matching.word_splits import fewest_words, pieces_of

from .leads import Index, Reach
from .shortlist import COMPARED, NARROW, THOROUGH, WIDE, glance, look

# A name this close ends the search after a glance, and after a wide look.
_PLAIN, _GOOD = 0.82, 0.78
# Two words are more often that close to somebody else's by chance.
_PLAIN_WHEN_SHORT = 0.88
# Unless a name is this close, the search may have been written without its spaces.
_SPACED_RIGHTLY = 0.9
# A name this far behind the best is noise beside it.
_BEHIND = 0.25
# People are compared in the order of their words' worth, until so many in a row have come to nothing.
_PATIENCE = 6


class Hit(NamedTuple):
    person: str
    score: float
    exact: bool


def _unjoined(index: Index, wanted: Parts) -> list[str]:
    """The search with a word that the index lacks cut into the fewest words that it has, where that can be done."""
    if not (pieces := {piece for word in wanted.words for piece in pieces_of(word)}):
        return list(wanted.words)
    known = {each[0] for each in index.words((), {*pieces, *wanted.words})}
    return [piece for word in wanted.words for piece in fewest_words(word, known)]


class _Search:
    def __init__(self, index: Index, query: str, behind: float) -> None:
        self.index, self.wanted, self.behind = index, parts_of(query), behind
        self.hits: dict[str, Hit] = {}
        self.best = 0.0
        self.has_letters = any(map(str.isalpha, "".join(self.wanted.words)))

    def compare(self, queues: list[list[str]], patience: int = COMPARED) -> None:
        self.index.load([person for queue in queues for person in queue])
        for queue in queues:
            failures = 0
            for person in queue:
                if person not in self.hits and (names := self._worth_comparing(person, failures < patience)):
                    hit = self.hits[person] = Hit(person, *best_fit(self.wanted, names)[:2])
                    self.best = max(self.best, hit.score)
                    failures = failures + 1 if self.best >= _PLAIN and hit.score < self.best - self.behind else 0

    def _worth_comparing(self, person: str, patient: bool) -> Sequence[str]:
        """Their names. Words alone do not tell a name that lacks a middle one from the many that have another."""
        asked = len(self.wanted.main)
        names = self.index.names(person) if patient or asked > 2 else ()
        return names if patient or any(len(main_words(name)[0]) < asked for name in names) else ()

    def glance(self, parts: Parts, reach: Reach, *, alone: bool = False) -> bool:
        """Returns whether the name has words enough for a glance."""
        if enough := len({parts.words[place] for place in parts.main if weight(parts.words[place]) != 0.4}) > 1:
            self.compare(glance(self.index, parts, reach, alone=alone), _PATIENCE)
        return enough

    def look(self, parts: Parts, reach: Reach) -> None:
        self.compare(look(self.index, parts, reach))

    def unjoined(self) -> Parts | None:
        words = _unjoined(self.index, self.wanted) if self.best < _SPACED_RIGHTLY else self.wanted.words
        return None if tuple(words) == self.wanted.words else parts_of(" ".join(words))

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
    wanted = search.wanted
    search.glance(wanted, NARROW)
    if _PLAIN <= search.best < _PLAIN_WHEN_SHORT and len(wanted.main) == 2:
        search.glance(wanted, WIDE)
    if search.best < _PLAIN:
        search.look(wanted, WIDE)
    if unjoined := search.unjoined():
        search.glance(unjoined, NARROW)
        if search.best < _PLAIN:
            search.look(unjoined, WIDE)
    if search.best < _GOOD:
        search.look(wanted, THOROUGH)
    return search.found()


def find_briefly(index: Index, query: str) -> list[Hit]:
    """Only the likeliest spellings, for words that have been found as something other than a name."""
    if not (search := _Search(index, query, _BEHIND)).has_letters:
        return []
    if not search.glance(search.wanted, NARROW):
        search.look(search.wanted, NARROW)
    return search.found()


def find_alike(index: Index, name: str) -> list[Hit]:
    """Those whose names could be this one, however close the best is. Sharing one common word is not enough."""
    if not (search := _Search(index, name, 1)).has_letters:
        return []
    if not search.glance(search.wanted, WIDE, alone=True):
        search.look(search.wanted, WIDE)
    if unjoined := search.unjoined():
        search.glance(unjoined, NARROW)
    return search.found()
