"""Pair the rows that an edition has changed with the people whom it has not yet accounted for. No database.

A pair is made only where nothing else fits as well. Whatever else may be one person is a doubt, for the user to settle.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from django.db import models
from django.utils.translation import gettext_lazy

from .earlier import Place
from .likeness import Fact, Likeness, Names, Sketch, compare

K = TypeVar("K")
Pair = tuple[Place, str]

# A word or a fact that more people than this share leads to none of them.
_CROWD = 12
_MOST_OFFERED = 6


class Why(models.TextChoices):
    SAME_NAME = "same-name", gettext_lazy("The name is the same.")
    NUMBER = "number", gettext_lazy("The number is the same, but it had another name.")
    SAME_NUMBER = "same-number", gettext_lazy("The number is the same.")
    LIKE_NAME = "like-name", gettext_lazy("The name is much the same.")
    FACTS = "facts", gettext_lazy("The row says much the same, but for the name.")


@dataclass(frozen=True, slots=True)
class Doubt:
    person_id: str
    why: Why
    likely: bool  # Nothing speaks against it, and nobody else fits.


def is_a_count(refs: Iterable[str]) -> bool:
    """Whether these refs, in the order of their rows, may only be counting the rows."""
    numbers = [int(found[-1][-9:]) for ref in refs if "\n" not in ref and (found := re.findall("[0-9]+", ref))]
    return bool(numbers) and sum(second == first + 1 for first, second in pairwise(numbers)) >= (len(numbers) - 1) / 2


def _by_key(sketches: Mapping[K, Sketch], keys: Callable[[Sketch], Iterable[Hashable]]) -> dict[Hashable, list[K]]:
    found = defaultdict(list)
    for id_, sketch in sketches.items():
        for key in set(keys(sketch)):
            found[key].append(id_)
    return found


def _alone(pairs: Collection[Pair]) -> list[Pair]:
    """Those whose row and whose person are in no other."""
    times = Counter[Hashable](side for pair in pairs for side in pair)
    return [pair for pair in pairs if times[pair[0]] == times[pair[1]] == 1]


class Pairing:
    def __init__(self, rows: dict[Place, Sketch], people: dict[str, Sketch], rare: Collection[Fact]) -> None:
        """`rare` are the facts, and the keys of names, that only one row of the whole edition gives."""
        self._rows, self._people, self._rare = rows, people, rare
        self._taken = set[Hashable]()
        named = _by_key(people, Sketch.name_keys)
        self._namesakes = {
            (place, id_): compare(row, people[id_])
            for place, row in rows.items()
            for key in sorted(row.name_keys())
            for id_ in named.get(key, ())
        }

    def take(self, place: Place, id_: str) -> None:
        self._taken.update((place, id_))

    def release(self, place: Place, id_: str) -> None:
        self._taken.difference_update((place, id_))

    def _open_namesakes(self) -> dict[Pair, Likeness]:
        return {pair: likeness for pair, likeness in self._namesakes.items() if self._taken.isdisjoint(pair)}

    def _compare(self, pair: Pair) -> Likeness:
        return compare(self._rows[pair[0]], self._people[pair[1]])

    def _tells(self, likeness: Likeness) -> bool:
        """Whether the two agree in something that a namesake would hardly share."""
        return any(
            fact[0] in ("born", "age") or (fact[0] not in ("sex", "outcome", "event") and fact in self._rare)
            for fact in likeness.equal
        )

    def _has_namesakes(self, place: Place) -> bool:
        return all(("name", key) not in self._rare for key in self._rows[place].name_keys())

    def by_what_they_say(self) -> list[Pair]:
        namesakes = self._open_namesakes()
        possible = _alone([pair for pair, likeness in namesakes.items() if likeness.may_be_one])
        unread = [id_ for id_, each in self._people.items() if each.notes and id_ not in self._taken]
        spoken_for = self._taken | {place for place, _id in namesakes}
        mended = [
            (place, id_)
            for id_ in unread[: _CROWD * 10]
            for place, row in self._rows.items()
            if place not in spoken_for and row.is_quoted_in(self._people[id_])
        ]
        sure = [pair for pair in possible if namesakes[pair].names is Names.SAME and self._tells(namesakes[pair])]
        return sure + _alone(mended)

    def by_number(self, numbered: Collection[Pair], vouched: Collection[Pair], *, counted: bool) -> list[Pair]:
        """`numbered` have the same number. For those that are `vouched`, the rows on either side have kept theirs.

        Where the numbers are `counted`, a namesake who takes someone's place in the list takes their number too.
        """
        namesakes, rivals = self._open_namesakes(), defaultdict[Hashable, list[Pair]](list)
        for pair in namesakes:
            for side in pair:
                rivals[side].append(pair)
        keeping = {side for pair in numbered if pair in namesakes for side in pair}

        def is_sure(pair: Pair) -> bool:
            likeness = self._compare(pair)
            others = {each for side in pair for each in rivals[side]} - {pair}
            if likeness.names is not Names.SAME:
                agrees = likeness.names in (Names.FULLER, Names.UNKNOWN) and not likeness.differing
                # A name in another script could be anyone's, and so could a place in a count.
                if counted and likeness.names is Names.UNKNOWN and self._rows[pair[0]].names:
                    agrees &= likeness.same_birthday or not self._people[pair[1]].names
                return agrees and self._tells(likeness) and not others
            if not others:
                allowed = 0 if likeness.other_birth or self._has_namesakes(pair[0]) else 1
                return not counted or likeness.against <= allowed
            # Namesakes whom nothing else tells apart are told by their numbers, if each has kept one.
            return not likeness.against and all(
                namesakes[each].fit < likeness.fit
                or (namesakes[each].fit == likeness.fit and pair in vouched and keeping.issuperset(each))
                for each in others
            )

        return [pair for pair in numbered if self._taken.isdisjoint(pair) and is_sure(pair)]

    def doubts(self, numbered: Collection[Pair], told_apart: Callable[[Pair], bool]) -> dict[Place, list[Doubt]]:
        """For each row that is left, whom it may be about, the likeliest first.

        `told_apart` says whether their numbers show that two people with no name are two.
        """
        namesakes = self._open_namesakes()
        found = {
            pair: (likeness, Why.SAME_NAME if likeness.names is Names.SAME else Why.LIKE_NAME)
            for pair, likeness in namesakes.items()
        }
        for pair in numbered:
            if self._taken.isdisjoint(pair) and pair not in found:
                likeness = self._compare(pair)
                found[pair] = likeness, Why.SAME_NUMBER if likeness.names is Names.UNKNOWN else Why.NUMBER
        for pair in self._loosely_alike():
            if pair not in found and (why := self._why(pair, likeness := self._compare(pair), told_apart)):
                found[pair] = likeness, why
        likely = {
            *_alone([pair for pair, each in namesakes.items() if each.names is Names.SAME and not each.against]),
            *(
                pair
                for pair in _alone(found)
                if pair in numbered and found[pair][0].names is not Names.OTHER and not found[pair][0].against
                if found[pair][0].names is not Names.ALIKE or self._tells(found[pair][0])
            ),
        }
        doubts = defaultdict(list)
        for pair in sorted(found, key=lambda pair: (found[pair][0].fit, pair in numbered), reverse=True):
            doubts[pair[0]].append(Doubt(pair[1], found[pair][1], pair in likely))
        return {place: doubts[place][:_MOST_OFFERED] for place in sorted(doubts)}

    def _loosely_alike(self) -> Iterator[Pair]:
        people = _by_key({id_: each for id_, each in self._people.items() if id_ not in self._taken}, Sketch.loose_keys)
        rows = _by_key(
            {place: each for place, each in self._rows.items() if place not in self._taken},
            lambda sketch: (key for key in sketch.loose_keys() if 0 < len(people.get(key, ())) <= _CROWD),
        )
        pairs = {
            (place, id_) for key, some in rows.items() if len(some) <= _CROWD for place in some for id_ in people[key]
        }
        return iter(sorted(pairs))

    def _why(self, pair: Pair, likeness: Likeness, told_apart: Callable[[Pair], bool]) -> Why | None:
        if likeness.names >= Names.ALIKE:
            return Why.LIKE_NAME if likeness.may_be_one else None
        if not (self._rows[pair[0]].names or self._people[pair[1]].names):
            return Why.FACTS if likeness.differing <= 1 and not told_apart(pair) else None
        if likeness.names is Names.UNKNOWN:
            return Why.FACTS if self._tells(likeness) and not likeness.differing else None
        return Why.FACTS if likeness.same_birthday and not likeness.differing else None
