"""A search of one of the name indexes, and the order of what it finds. The public site and the desk share it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Q, QuerySet, When

from archive.values.matching.finding import find
from archive.values.matching.parts import written_words

from .words import Word, WordIndex

MOST_SIMILAR = 40
_MOST_BEGINNINGS = 10


@dataclass(frozen=True, slots=True)
class Searched:
    """The matches are `closest` and then `others`. The similar names come after both."""

    closest: list[str]
    others: QuerySet[Any]
    similar: list[str]
    # Chooses all the matches, and nobody else.
    matching: Q

    def page(self, size: int, offset: int = 0) -> tuple[int, list[str], list[str]]:
        """How many there are in all, and the ids of one page: its matches, and its similar names."""
        total, matches = len(self.closest) + self.others.count(), self.closest[offset:][:size]
        if len(matches) < size and len(self.closest) < total > offset:
            start = max(0, offset - len(self.closest))
            matches += self.others.values_list("pk", flat=True)[start:][: size - len(matches)]
        return total + len(self.similar), matches, self.similar[max(0, offset - total) :][: size - len(matches)]


def search_words(
    index: type[Word],
    people: QuerySet[Any],
    names_of: Callable[[QuerySet[Any]], Mapping[str, Sequence[str]]],
    query: str,
) -> Searched:
    """`people` are rows that have a `sort_key`, and `names_of` reads their names."""
    words = written_words(query)
    whole, beginning = index.having(words, whole=True), index.having(words)
    hits = find(WordIndex(index, people, names_of), query)
    keys = dict(people.filter(pk__in=[each.person for each in hits]).values_list("pk", "sort_key"))
    hits.sort(key=lambda each: (-round(each.score, 2), keys.get(each.person, ""), each.person))
    exact = [each.person for each in hits if each.exact]
    similar = [each.person for each in hits if not each.exact]
    if len(words) == 1:
        # One word says too little to rank people by, unless it is their whole name.
        closest, matching = [each.person for each in hits if each.score == 1], beginning | Q(pk__in=exact)
    else:
        closest, matching = exact, whole | Q(pk__in=exact)
        if not exact:
            # Beginnings of several words match widely, and must not bury a near spelling of the whole name.
            if any(each.score >= 0.7 for each in hits):
                begun = people.filter(beginning).exclude(pk__in=similar).order_by("sort_key", "pk")
                similar[MOST_SIMILAR - _MOST_BEGINNINGS :] = begun.values_list("pk", flat=True)[:_MOST_BEGINNINGS]
            else:
                matching = beginning
    matches = people.filter(matching)
    taken = set(matches.filter(pk__in=similar).values_list("pk", flat=True))
    others = matches.exclude(pk__in=closest).order_by(
        Case(When(whole | Q(pk__in=exact), then=0), default=1), "sort_key", "pk"
    )
    return Searched(closest, others, [id_ for id_ in similar if id_ not in taken][:MOST_SIMILAR], matching)
