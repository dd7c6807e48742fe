"""Search by whatever is remembered: a name, a place, a date, an age, an event. The site and the desk share it.

The words are read in each way that the archive's own words allow, and each reading that fits anyone has a section.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from django.db.models import Q, QuerySet

from archive.matching.parts import split_compounds, written_words
from archive.matching.search.leads import slips
from archive.matching.search.questions import Clue, Question, Token, questions_in
from archive.matching.search.readings import Known, Reading, Titles, as_a_name, readings_of, terms_sought
from archive.matching.search.terms import SMALL_WORDS

from .clues import Term, drawn_from, in_any
from .search import MOST_SIMILAR, Searched, search_words
from .statements import WordIndex
from .tables import MOST_SEARCH_WORDS

# Up to this many are read and put in order here. More are left to the database, a page at a time.
_MOST_READ = 100
# More people than this who fit only some of the words would be noise.
_MOST_IN_PART = 20
# A name this close is a spelling of what was asked for, so no word need be left out.
_CLOSE = 0.8
_READINGS_HEARD_OUT = 2
_MOST_LEFT_OUT = 6
_SHORTEST_MISSPELT = 5

Closeness = Literal["match", "similar", "partial"]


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


@dataclass(slots=True)
class Section:
    """Its people are `first` and then `others`, if there are more."""

    reading: Reading
    closeness: Closeness
    first: list[str]
    others: QuerySet[Any] | None = None
    _count: int | None = None

    def count(self) -> int:
        if self._count is None:
            self._count = len(self.first) + (0 if self.others is None else self.others.count())
        return self._count

    def between(self, start: int, stop: int) -> list[str]:
        ids, known = self.first[start:stop], len(self.first)
        if self.others is not None and stop > known and start < self.count():
            ids += self.others.values_list("pk", flat=True)[max(0, start - known) : stop - known]
        return ids


@dataclass(slots=True)
class Answer:
    sections: list[Section] = field(default_factory=list)  # The matches come first. Nobody is in two.
    # Chooses all the matches, and nobody else.
    matching: Q = field(default_factory=lambda: Q(pk__in=[]))

    def page(self, size: int, offset: int = 0) -> Iterator[tuple[Section, list[str]]]:
        for section in self.sections:
            if offset + size > 0 and (ids := section.between(max(0, offset), offset + size)):
                yield section, ids
            offset -= section.count()


class _Search:
    def __init__(self, corpus: Corpus, questions: list[Question]) -> None:
        self.corpus, self.questions, self.answer = corpus, questions, Answer()
        self.known = self._known(questions)
        self.similar: list[Section] = []
        self.closest = 0.0

    def _known(self, questions: Sequence[Question]) -> Known:
        words = [word for each in questions for token in each.tokens for word in token.words]
        return Known(self.corpus.terms.known(terms_sought(questions)), *self.corpus.titles(words))

    def _ways(self, clue: Clue, *, of_each: bool) -> list[list[QuerySet[Any]]]:
        return [self.corpus.terms.rows_for(clue), [self.corpus.tied(clue, of_each=of_each)] if clue.ids else []]

    def _tests(self, reading: Reading) -> Q:
        tests = Q(*(in_any(self._ways(each, of_each=True)) for each in reading.clues))
        if reading.name:
            return tests
        # A place or an age has fewer people than a year, and a year fewer than an event.
        rarest = min(reading.clues, key=lambda each: ("place", "age", "date", "event").index(each.kind))
        return drawn_from(self._ways(rarest, of_each=False)) & tests

    def _people(self, reading: Reading) -> QuerySet[Any]:
        """Those who fit its clues, and are not among the matches yet."""
        people = self.corpus.people.filter(self._tests(reading))
        return people.exclude(self.answer.matching) if self.answer.sections else people

    def _index(self, reading: Reading) -> WordIndex:
        return self.corpus.index(self._people(reading) if reading.clues or self.answer.sections else None)

    def _with_the_name(self, reading: Reading, most: int) -> set[str] | None:
        """None if there are more."""
        words = list(dict.fromkeys(split_compounds(written_words(reading.name))))[:MOST_SEARCH_WORDS]
        return self._index(reading).having(words, most, whole=True)

    def has_the_name(self, reading: Reading) -> bool:
        return self._with_the_name(reading, 0) is None

    def _unnamed(self, reading: Reading) -> tuple[list[str], QuerySet[Any] | None]:
        people = self._people(reading)
        if len(few := list(people.order_by().values_list("sort_key", "pk")[: _MOST_READ + 1])) <= _MOST_READ:
            return [id_ for _key, id_ in sorted(few)], None
        return [], people.order_by("sort_key", "pk")

    def _named(self, reading: Reading) -> Searched:
        found = search_words(self._index(reading), reading.name)
        self.closest = max(self.closest, found.closeness)
        return found

    def take(self, reading: Reading) -> None:
        """Add those who fit it, and those whose names nearly do."""
        chosen = self._tests(reading)
        if reading.name:
            found = self._named(reading)
            first, others, chosen = found.closest, found.others, chosen & found.matching
            self.similar.append(Section(reading, "similar", found.similar))
        else:
            first, others = self._unnamed(reading)
        if first or (others is not None and others.exists()):
            self.answer.sections.append(Section(reading, "match", first, others))
            self.answer.matching |= Q(pk__in=first) if others is None else chosen

    def take_all(self) -> None:
        plain = as_a_name(self.questions[0])
        others = [each for each in readings_of(self.questions, self.known) if each != plain]
        # The beginnings of names must not come before the whole name of a place.
        if is_whole := not others or not plain.name or self.has_the_name(plain):
            self.take(plain)
        unmatched = []
        for reading in others:
            if not reading.name or self.has_the_name(reading):
                self.take(reading)
            elif reading.clues:
                unmatched.append(reading)
        matched = bool(self.answer.sections)
        for reading in () if matched else unmatched[:_READINGS_HEARD_OUT]:
            self.take(reading)
        if not is_whole:
            self.take(plain)
            if matched:
                # It may after all be a misspelt name that happens to spell a place.
                self.similar.insert(0, self.similar.pop())

    def add_similar(self) -> None:
        """Each once, and nobody who is a match."""
        ids = list(dict.fromkeys(id_ for each in self.similar for id_ in each.first))
        matches = self.answer.sections
        taken = {id_ for each in matches for id_ in each.first}
        if ids and len(matches) > 1 and any(each.others is not None for each in matches):
            taken.update(self.corpus.people.filter(self.answer.matching, pk__in=ids).values_list("pk", flat=True))
        left = set([id_ for id_ in ids if id_ not in taken][:MOST_SIMILAR])
        for section in self.similar:
            if kept := [id_ for id_ in section.first if id_ in left]:
                self.answer.sections.append(Section(section.reading, "similar", kept))
                left.difference_update(kept)

    def _few(self, reading: Reading) -> list[str]:
        """Those who fit it exactly, unless they are too many to be of help."""
        people = self._people(reading)
        if reading.name:
            if not (ids := self._with_the_name(reading, _MOST_IN_PART)):
                return []
            people = self.corpus.people.filter(pk__in=ids)
        rows = sorted(people.order_by().values_list("sort_key", "pk")[: _MOST_IN_PART + 1])
        return [id_ for _key, id_ in rows] if len(rows) <= _MOST_IN_PART else []

    def _respelled(self) -> Iterator[Reading]:
        """With a word read as a place that is one slip from it."""
        question = self.questions[0]
        near = {
            at: {f"p{each}" for each in slips(token.words[0]) if each not in SMALL_WORDS}
            for at, token in enumerate(question.tokens[:_MOST_LEFT_OUT])
            if len(token.words) == 1 and len(token.words[0]) >= _SHORTEST_MISSPELT
            if not self.known.has(token.words[0])
        }
        known = self.corpus.terms.known(set().union(*near.values()))
        for at, term in [(at, term) for at, terms in near.items() for term in sorted(terms & known)][:3]:
            token = Token(term[1:].title(), (term[1:],), question.tokens[at].after_a_break)
            mended = [question._replace(tokens=(*question.tokens[:at], token, *question.tokens[at + 1 :]))]
            yield from [each for each in readings_of(mended, self._known(mended)) if token.text not in each.name][:2]

    def _loosened(self) -> Iterator[Reading]:
        """With a date or an age a little out, with one thing left out, and then each word alone."""
        question = self.questions[0]
        tokens, clues = question
        shorter = [Question(tokens, tuple(each.widened() for each in clues)), Question(tokens)] if clues else []
        if 1 < len(tokens) <= _MOST_LEFT_OUT or (tokens and clues):
            shorter += [Question((*tokens[:at], *tokens[at + 1 :]), clues) for at in range(len(tokens))]
        for each in shorter[: 2 + _MOST_LEFT_OUT]:
            yield from readings_of([each], self.known)[:2]
        if len(tokens) + len(clues) > 2:
            yield from (Reading(each.text) for each in tokens[:MOST_SEARCH_WORDS] if len(each.text) > 2)

    def add_partial(self) -> None:
        """For when nobody fits all the words. One that is wrong must not hide a name that few people have."""
        question, sections = self.questions[0], self.answer.sections
        found = [
            (each, ids) for each in dict.fromkeys(self._loosened()) if self._tells(each) and (ids := self._few(each))
        ]
        plain = as_a_name(Question(question.tokens))
        if question.clues and plain.name and not any(each.name == plain.name for each, _ids in found):
            named = self._named(plain)
            if named.closeness >= _CLOSE and named.similar and not named.closest and named.others is None:
                found.insert(0, (plain, named.similar[:_MOST_IN_PART]))
        respelled = [] if sections else list(dict.fromkeys(self._respelled()))
        for reading in respelled:
            if not reading.name:
                first, others = self._unnamed(reading)
                if first or others is not None:
                    sections.append(Section(reading, "partial", first, others))
                    if others is not None:
                        return
            elif ids := self._few(reading):
                found.insert(0, (reading, ids))
        listed = {id_ for each in sections for id_ in each.first}
        for reading, ids in found:
            # One that has all the people of a closer one adds only those who fit less.
            if any(each.closeness == "partial" and set(each.first) <= set(ids) for each in sections):
                continue
            if len(listed) < 2 * MOST_SIMILAR and (fresh := [id_ for id_ in ids if id_ not in listed]):
                sections.append(Section(reading, "partial", fresh))
                listed.update(fresh)

    def _tells(self, reading: Reading) -> bool:
        """Whoever shares only a year or an initial with the search has nothing to do with it."""
        words = [word for word in written_words(reading.name) if word not in SMALL_WORDS]
        named = any(len(word) > 1 or not word.isascii() for word in words)
        return named or any(each.kind in ("place", "event") for each in reading.clues) or not self.questions[0].tokens


def answer_to(corpus: Corpus, query: str) -> Answer:
    if not (questions := questions_in(query))[-1].tokens:
        return Answer()
    search = _Search(corpus, questions)
    search.take_all()
    matched = bool(search.answer.sections)
    search.add_similar()
    if not matched and search.closest < _CLOSE:
        search.add_partial()
    return search.answer
