"""Ask the indexes who fits one reading of a search."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

from django.db.models import Q, QuerySet

from archive.matching.parts import split_compounds, written_words
from archive.matching.search.questions import Clue, Question
from archive.matching.search.readings import Known, Reading, Titles, terms_sought

from .clues import Term, drawn_from, in_any
from .search import Searched, search_words
from .statements import WordIndex
from .tables import MOST_SEARCH_WORDS

# Up to this many are read and put in order here. More are left to the database, a page at a time.
_MOST_READ = 100
# A place or an age has fewer people than a year, and a year fewer than an event.
_RAREST_FIRST = ("place", "age", "date", "event")


class Corpus(Protocol):
    """The people among whom a search is made, and their indexes."""

    people: QuerySet[Any]
    terms: type[Term]

    def index(self, narrowed: QuerySet[Any] | None) -> WordIndex:
        """Of some of the people or, with None, of them all."""

    def titles(self, words: Sequence[str]) -> tuple[Titles, Titles]:
        """The places and the events, or at least those that have one of these words."""

    def tied(self, clue: Clue, *, of_each: bool) -> QuerySet[Any]:
        """Rows whose `person` is in one of the clue's events or places. `of_each` is for asking of one at a time."""


def _words_of(name: str) -> list[str]:
    return list(dict.fromkeys(split_compounds(written_words(name))))[:MOST_SEARCH_WORDS]


def _rarest(reading: Reading) -> Clue:
    return min(reading.clues, key=lambda each: _RAREST_FIRST.index(each.kind))


class Inquiry:
    """It serves one search. Composing a query takes longer than running it, so each part is composed once."""

    def __init__(self, corpus: Corpus, questions: Sequence[Question]) -> None:
        self.corpus, self._questions = corpus, questions
        self.known = self.known_of(questions)
        self._left_out: Q | None = None
        self._tests: dict[Clue, Q] = {}
        self._indexes: dict[tuple[Clue, ...], WordIndex] = {}

    def known_of(self, questions: Sequence[Question]) -> Known:
        words = [word for each in questions for token in each.tokens for word in token.words]
        return Known(self.corpus.terms.known(terms_sought(questions)), *self.corpus.titles(words))

    @cached_property
    def name_words(self) -> set[str]:
        """Those of the search's words that are in anybody's name."""
        texts = {token.text for each in self._questions for token in each.tokens}
        words = {word for text in texts for word in (*written_words(text), *_words_of(text))}
        return self.corpus.index(None).words((), words)[1].spellings()

    def leave_out(self, found: Q) -> None:
        """From every later answer."""
        self._left_out, self._indexes = found, {}

    def _ways(self, clue: Clue, *, of_each: bool) -> list[list[QuerySet[Any]]]:
        return [self.corpus.terms.rows_for(clue), [self.corpus.tied(clue, of_each=of_each)] if clue.ids else []]

    def tests(self, reading: Reading) -> Q:
        """For its clues. Without a name to start from, the database starts from the rarest of them."""
        for clue in set(reading.clues) - self._tests.keys():
            self._tests[clue] = in_any(self._ways(clue, of_each=True))
        if reading.name:
            return Q(*(self._tests[each] for each in reading.clues))
        rarest = _rarest(reading)
        tested = (each for each in reading.clues if each != rarest or len(each.terms) > 1)
        return Q(drawn_from(self._ways(rarest, of_each=False)), *(self._tests[each] for each in tested))

    def _people(self, reading: Reading) -> QuerySet[Any]:
        people = self.corpus.people.filter(self.tests(reading))
        return people if self._left_out is None else people.exclude(self._left_out)

    def _index(self, reading: Reading) -> WordIndex:
        if reading.clues not in self._indexes:
            everyone = not reading.clues and self._left_out is None
            self._indexes[reading.clues] = index = self.corpus.index(None if everyone else self._people(reading))
            if reading.clues and (ways := [way[0] for way in self._ways(_rarest(reading), of_each=True) if way]):
                index.circle = index.circle.sifted_by(ways)
        return self._indexes[reading.clues]

    def _with_the_name(self, reading: Reading, most: int) -> set[str] | None:
        """None if there are more."""
        words = _words_of(reading.name)
        return self._index(reading).having(words, most, whole=True) if self.name_words.issuperset(words) else set()

    def has_the_name(self, reading: Reading) -> bool:
        return self._with_the_name(reading, 0) is None

    def by_name(self, reading: Reading, *, briefly: bool = False) -> Searched:
        return search_words(self._index(reading), reading.name, briefly=briefly)

    def by_clues(self, reading: Reading) -> tuple[list[str], QuerySet[Any] | None]:
        """Their ids in order or, if they are many, a query for them."""
        ids = _in_order(people := self._people(reading), _MOST_READ)
        return ([], people.order_by("sort_key", "pk")) if ids is None else (ids, None)

    def few(self, reading: Reading, most: int) -> list[str]:
        """Those who fit it exactly, or nobody if they are more than `most`."""
        if not reading.name:
            return _in_order(self._people(reading), most) or []
        ids = self._with_the_name(reading, most)
        return _in_order(self.corpus.people.filter(pk__in=ids), most) or [] if ids else []


def _in_order(people: QuerySet[Any], most: int) -> list[str] | None:
    rows = sorted(people.order_by().values_list("sort_key", "pk")[: most + 1])
    return [id_ for _key, id_ in rows] if len(rows) <= most else None
