"""A search of one of the name indexes, and the order of what it finds."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Q, QuerySet, When

from archive.matching.parts import split_compounds, written_words
from archive.matching.search.finder import find, find_briefly

from .statements import WordIndex
from .tables import MOST_SEARCH_WORDS

MOST_SIMILAR = 40
_MOST_BEGINNINGS = 10
# Up to this many matches are read and put in order here. More are left to the database, a page at a time.
_MOST_READ = 100


@dataclass(frozen=True, slots=True)
class Searched:
    """The matches are `closest` and then `others`, if there are more. The similar names come after both."""

    closest: list[str]
    others: QuerySet[Any] | None
    similar: list[str]
    # Chooses all the matches, and nobody else.
    matching: Q
    closeness: float  # Of the closest name, from 0 to 1.


def _in_order(index: WordIndex, people: set[str]) -> list[str]:
    index.load(people)
    return sorted(people & index.read.keys(), key=lambda each: (index.read[each][0], each))


def _begun(index: WordIndex, words: list[str], besides: list[str]) -> list[str]:
    """The first few who have words that begin with these."""
    if (few := index.having(words, _MOST_READ, whole=False)) is not None:
        return _in_order(index, few.difference(besides))[:_MOST_BEGINNINGS]
    many = index.circle.people.filter(index.model.having(words)).exclude(pk__in=besides)
    return list(many.order_by("sort_key", "pk").values_list("pk", flat=True)[:_MOST_BEGINNINGS])


def search_words(index: WordIndex, query: str, *, briefly: bool = False) -> Searched:
    written = written_words(query)
    words = list(dict.fromkeys(written))[:MOST_SEARCH_WORDS]
    hits = (find_briefly if briefly else find)(index, query)
    hits.sort(key=lambda each: (-round(each.score, 2), index.read[each.person][0], each.person))
    exact = [each.person for each in hits if each.exact]
    similar = [each.person for each in hits if not each.exact]
    closeness = hits[0].score if hits else 0
    if len(written) == 1:
        # One word says too little to rank people by, unless it is their whole name.
        closest, by_beginnings = [each.person for each in hits if each.score == 1], True
    else:
        # Beginnings of several words match widely, and must not bury a near spelling of the whole name.
        may_be_begun = not exact and bool(words) and not index.begins_very_many(max(words, key=len))
        closest, by_beginnings = exact, may_be_begun and all(each.score < 0.7 for each in hits)
        if may_be_begun and not by_beginnings:
            similar[MOST_SIMILAR - _MOST_BEGINNINGS :] = _begun(index, words, similar)
    if not by_beginnings:
        # Whoever has "Abdulkarim" is indexed under its parts too, so the parts find both ways of writing it.
        words = list(dict.fromkeys(split_compounds(written)))[:MOST_SEARCH_WORDS]

    if (few := index.having(words, _MOST_READ, whole=not by_beginnings)) is not None:
        whole = index.having(words, _MOST_READ, whole=True) if few and by_beginnings else few
        ahead, few = {*(whole or ()), *exact}, few.union(exact)
        rest = sorted(_in_order(index, few.difference(closest)), key=lambda each: each not in ahead)
        similar = [id_ for id_ in similar if id_ not in few][:MOST_SIMILAR]
        return Searched(closest + rest, None, similar, Q(pk__in=few), closeness)
    first = index.model.having(words, whole=True) | Q(pk__in=exact)
    matching = index.model.having(words) | Q(pk__in=exact) if by_beginnings else first
    matches = index.circle.people.filter(matching)
    taken = set(matches.filter(pk__in=similar).values_list("pk", flat=True))
    others = matches.exclude(pk__in=closest).order_by(Case(When(first, then=0), default=1), "sort_key", "pk")
    return Searched(closest, others, [id_ for id_ in similar if id_ not in taken][:MOST_SIMILAR], matching, closeness)
