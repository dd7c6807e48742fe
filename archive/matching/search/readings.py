"""The ways in which a search can be read: which of its words are a name, a place or an event."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from .questions import Clue, Question, Token
from .terms import ARTICLES, KINDS_OF_PLACE, LINKS, SMALL_WORDS, pair_term, phrase_terms, place_words

MOST_READINGS = 8
_MOST_RUNS = 4
_MOST_WEIGHED = 200
_MOST_TITLES = 500

Kind = Literal["name", "place", "event"]


class Reading(NamedTuple):
    name: str = ""
    clues: tuple[Clue, ...] = ()


class Titles:
    """The names of events, or of places, by their words."""

    def __init__(self, rows: Iterable[tuple[str, str]]) -> None:
        """Each row is an id and its names, folded, with a bar between."""
        self._by_word = defaultdict[str, list[tuple[str, str]]](list)
        for id_, names in rows:
            for words in map(place_words, names.split("|")):
                entry = id_, f" {' '.join(words)} "
                for word in set(words):
                    self._by_word[word].append(entry)

    def __contains__(self, word: str) -> bool:
        return word in self._by_word

    def having(self, phrases: Sequence[str]) -> tuple[str, ...]:
        """The ids of those that have all of these in one name. If they are very many, those with the shortest."""
        rarest = min((self._by_word.get(word, ()) for each in phrases for word in each.split()), key=len)
        found = sorted((len(name), id_) for id_, name in rarest if all(f" {each} " in name for each in phrases))
        return tuple(dict.fromkeys(id_ for _length, id_ in found[:_MOST_TITLES]))


class Known(NamedTuple):
    """What the archive has of the words of a search."""

    terms: Container[str]
    places: Titles
    events: Titles

    def has(self, word: str) -> bool:
        return f"p{word}" in self.terms or word in self.places or word in self.events


def terms_sought(questions: Iterable[Question]) -> set[str]:
    return {term for each in questions for term in phrase_terms([w for token in each.tokens for w in token.words])}


def _text(tokens: Sequence[Token]) -> str:
    return "".join(f"{', ' if each.after_a_break else ' '}{each.text}" for each in tokens).lstrip(", ")


def _phrases(tokens: Sequence[Token], known: Known) -> list[list[str]]:
    """The words, cut wherever no wording has two of them together."""
    phrases: list[list[str]] = []
    for token in tokens:
        for at, word in enumerate(token.words):
            if phrases and (at or not token.after_a_break) and pair_term(phrases[-1][-1], word) in known.terms:
                phrases[-1].append(word)
            else:
                phrases.append([word])
    return phrases


def place_clue(tokens: Sequence[Token], known: Known) -> Clue | None:
    """None if no wording and no place has these words."""
    words = [word for each in tokens for word in each.words]
    terms: list[str] = []
    for phrase in _phrases(tokens, known):
        if not SMALL_WORDS.issuperset(phrase) or len(phrase) == len(words):
            terms += [pair_term(*each) for each in pairwise(phrase)] or [f"p{phrase[0]}"]
    worded = tuple(terms) if all(each in known.terms for each in terms) else ()
    ids = known.places.having([" ".join(words)])
    return Clue("place", _text(tokens), worded, ids) if worded or ids else None


class _Run(NamedTuple):
    kind: Kind
    start: int
    end: int


class _Reader:
    def __init__(self, question: Question, known: Known) -> None:
        self.question, self.tokens, self.known = question, question.tokens, known
        self.clue = cache(self._clue)

    def _is(self, at: int, words: frozenset[str]) -> bool:
        return words.issuperset(self.tokens[at].words)

    def _joined(self, at: int) -> bool:
        """Whether some wording has this token straight after the one before."""
        if not 0 < at < len(self.tokens) or self.tokens[at].after_a_break:
            return False
        return pair_term(self.tokens[at - 1].words[-1], self.tokens[at].words[0]) in self.known.terms

    def _clue(self, run: _Run) -> Clue | None:
        tokens = self.tokens[run.start : run.end]
        main = [word for each in tokens for word in each.words if word not in SMALL_WORDS]
        if not any(not word.isdecimal() and (len(word) > 1 or not word.isascii()) for word in main):
            # Such as the road D-495, or the village of Born. Beside other words, they would more often be chance.
            text = _text(tokens)
            alone = len(tokens) == len(self.tokens) and len(text) > 3 and any(map(str.isalpha, text))
            return place_clue(tokens, self.known) if alone and run.kind == "place" else None
        if self._is(run.end - 1, SMALL_WORDS) or self._is(run.start, LINKS):
            return None
        if run.kind == "event":
            ids = self.known.events.having(main)
            return Clue("event", _text(tokens), (), ids) if ids else None
        if KINDS_OF_PLACE.issuperset(main) and len(tokens) < len(self.tokens):
            return None
        return place_clue(tokens, self.known)

    def _may_skip(self, at: int) -> bool:
        return self._is(at, LINKS) or (self._is(at, ARTICLES) and not self._joined(at + 1))

    def _ways(self, start: int, runs: int, *, named: bool) -> Iterator[tuple[_Run, ...]]:
        """Each way to read the tokens from here on as exactly so many runs. A name is one run."""
        count = len(self.tokens)
        if start == count and not runs:
            yield ()
        if start < count and self._may_skip(start):
            yield from self._ways(start + 1, runs, named=named)
        for end in range(count, start, -1) if runs else ():
            kinds: list[Kind] = [] if named or self._is(end - 1, SMALL_WORDS) else ["name"]
            for kind in (*kinds, *self._kinds_of(start, end)):
                rest = self._ways(end, runs - 1, named=named or kind == "name")
                yield from ((_Run(kind, start, end), *each) for each in rest)

    def _kinds_of(self, start: int, end: int) -> list[Kind]:
        kinds: tuple[Kind, ...] = ("place", "event")
        return [kind for kind in kinds if self.clue(_Run(kind, start, end))]

    def _cost(self, way: Sequence[_Run]) -> tuple[int, ...]:
        """In "Juan San Antonio", a place that keeps its words together is likelier than the name Juan Antonio."""
        cuts = sum(self._joined(one.end) for one, other in pairwise(way) if "place" in (one.kind, other.kind))
        places = [self.tokens[each.start : each.end] for each in way if each.kind == "place"]
        loose = sum(len(_phrases(each, self.known)) - 1 for each in places)
        loose -= sum(token.after_a_break for each in places for token in each[1:])
        name = next((range(each.start, each.end) for each in way if each.kind == "name"), range(0))
        small = sum(self._is(at, SMALL_WORDS) for at in name)
        return len(way) + loose + cuts, not name, small, -len(name)

    def _reading(self, way: Sequence[_Run]) -> Reading:
        name = next((" ".join(t.text for t in self.tokens[e.start : e.end]) for e in way if e.kind == "name"), "")
        clues = (clue for each in way if each.kind != "name" and (clue := self.clue(each)))
        return Reading(name, (*clues, *self.question.clues))

    def readings(self) -> list[tuple[tuple[int, ...], Reading]]:
        most = _MOST_RUNS if len(self.tokens) <= 10 else 2
        every = (way for runs in range(most + 1) for way in self._ways(0, runs, named=False))
        return [(self._cost(way), self._reading(way)) for way in islice(every, _MOST_WEIGHED)]


def as_a_name(question: Question) -> Reading:
    return Reading(" ".join(each.text for each in question.tokens), question.clues)


def readings_of(questions: Collection[Question], known: Known) -> list[Reading]:
    """The likeliest first."""
    weighed = []
    for place, question in enumerate(questions):
        if any(known.has(word) for each in question.tokens for word in each.words):
            found = _Reader(question, known).readings()
        else:
            found = [((len(question.tokens) > 0, 0, 0, 0), as_a_name(question))]
        weighed += [((cost[0] + len(question.clues), place, *cost[1:]), each) for cost, each in found]
    ranked = (each for _cost, each in sorted(weighed, key=lambda each: each[0]) if each.name or each.clues)
    return list(dict.fromkeys(ranked))[:MOST_READINGS]
