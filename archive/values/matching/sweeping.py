"""Find the likely pairs among many people, in time close to linear.

Names are sorted in several ways, each of which brings one kind of duplicate together, and each name meets only its next
few neighbours. A quick test then spares most of those meetings the full weighing.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Container, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from .evidence import compare_births, years_of
from .names import index_words
from .parts import likeness_or_initial, parts_of
from .profiles import Profile
from .scripts import Script
from .sounds import possible_keys, spoken
from .weighing import LEAST_SCORE, Commonness, Verdict, given_place, names_contradict, weigh

Pairs = dict[tuple[int, int], Verdict]

_NEIGHBOURS = 6
# How many names or meetings pass between two chances for the caller to do something else.
_STRIDE = 2000
_BITS: dict[Script, int] = {}


@dataclass(slots=True)
class _Name:
    person: int
    words: tuple[str, ...]  # The given name first, and no particles.
    keys: tuple[str, ...]
    born: str
    age: int  # Or -1.
    script: int  # One bit for each script.
    scripts: int  # Those of all this person's names.


# For one name: the blocks that it belongs to, and its place in the order of each.
_Sorting = Callable[[_Name], Iterable[tuple[str, str]]]


def _by_age(name: _Name) -> str:
    return f"{name.age:03}{name.born}{''.join(name.keys[1:])}"


def _outline(name: _Name) -> str:
    return " ".join(name.keys[1:] + name.words)


def _both(first: str, second: str) -> str:
    return f"{first} {second}" if first < second else f"{second} {first}"


_SORTINGS: tuple[_Sorting, ...] = (
    # The same words, in any order; and the same sounds, however they are spaced.
    lambda name: [(" ".join(sorted(name.words)), _by_age(name))],
    lambda name: [("".join(key for key, _ in groupby("".join(name.keys))), _by_age(name))],
    # The given name and one other word: middle names or a second family name may be missing.
    lambda name: [(_both(name.words[0], word), _by_age(name)) for word in {*name.words[1:3], *name.words[1:][-1:]}],
    lambda name: [(_both(name.keys[0], name.keys[-1]), _by_age(name))],
    lambda name: [(_both(name.keys[0], name.keys[-1]), _outline(name))],
    # One word may be spelled so differently that it sounds different.
    lambda name: [(" ".join(name.keys[:3]), name.keys[-1] + _by_age(name))] if len(name.keys) > 2 else [],
    lambda name: [(" ".join(name.keys[1:]), _by_age(name))] if len(name.keys) > 2 else [],
    lambda name: [(name.words[-1], " ".join(name.words))],
    lambda name: [(name.words[0], " ".join(name.words[1:]))],
    lambda name: [(name.words[0], " ".join(name.words)[::-1])],
    lambda name: [(f"{name.born} {key}", "") for key in {name.keys[0], name.keys[-1]}] if len(name.born) > 7 else [],
)


def _across_scripts(name: _Name) -> list[tuple[str, str]]:
    givens, families = (possible_keys(name.words[place])[:3] for place in (0, -1))
    blocks = {_both(given, families[0]) for given in givens} | {_both(givens[0], family) for family in families}
    return [(block, _by_age(name)) for block in blocks]


def _bit(script: Script) -> int:
    return _BITS.setdefault(script, 1 << len(_BITS))


def _names_of(number: int, person: Profile) -> Iterator[_Name]:
    age = years_of(person.age[0])[0] if person.age else -1
    every = [parts_of(name) for name in person.names]
    scripts = sum({_bit(parts.script) for parts in every if len(parts.main) > 1})
    for parts in every:
        if parts.words:
            given = given_place(parts)
            words = tuple(
                sys.intern(parts.words[place]) for place in (given, *(each for each in parts.main if each != given))
            )
            keys = tuple(sys.intern(spoken(word).key) for word in words)
            yield _Name(number, words, keys, person.born[0] if person.born else "", age, _bit(parts.script), scripts)


def _are_close(first: str, second: str) -> bool:
    return first.startswith(second) or second.startswith(first) or likeness_or_initial(first, second) >= 0.7


def _worth_weighing(one: _Name, other: _Name) -> bool:
    """Whether the given names are close, and the shorter name's words are nearly all in the longer."""
    if one.script != other.script and one.script & other.scripts and other.script & one.scripts:
        return False  # Both people have a name in both scripts, and those meet their like.
    if len(one.words) > len(other.words):
        one, other = other, one
    same_birth, first, second = len(one.born) > 7 and one.born == other.born, one.words[0], other.words[0]
    if not same_birth and one.age >= 0 and other.age >= 0 and abs(one.age - other.age) > 2:
        # Only the whole name could outweigh that.
        if first != second:
            return len(one.keys) > 2 and one.keys == other.keys and _are_close(first, second)
        return len(one.words) > 1 and len(set(one.words).difference(other.words)) <= (len(one.words) > 3)
    if "".join(one.words) == "".join(other.words):
        return True
    allowed = same_birth + (len(one.words) > 2) + (len(one.words) > 4)
    if len(set(one.keys).difference(other.keys)) > allowed + 1:
        return False
    if not (same_birth or _are_close(first, second) or (first in other.words and second in one.words)):
        return False
    for word in one.words[not same_birth :]:
        if word not in other.words and not any(_are_close(word, each) for each in other.words):
            # With the dates of birth against them too, the two could not reach the least score.
            if not allowed or (one.born and other.born and compare_births(one.born, other.born) == "differs"):
                return False
            allowed -= 1
    return True


def _meetings(names: Sequence[_Name], sorting: _Sorting) -> Iterator[tuple[_Name, _Name]]:
    # One string for each entry takes less than half the memory of a tuple of them.
    entries = sorted(
        f"{block}\0{order}\0{place:09}" for place, name in enumerate(names) for block, order in sorting(name)
    )
    for _, members in groupby(entries, lambda entry: entry.partition("\0")[0]):
        block = [names[int(entry[-9:])] for entry in members]
        # A small block is compared whole, for an age may be missing or wrong.
        reach = _NEIGHBOURS if len(block) > 3 * _NEIGHBOURS else len(block)
        for place, one in enumerate(block):
            for other in block[place + 1 : place + 1 + reach]:
                if one.person != other.person:
                    yield one, other


def sweeping(people: Sequence[Profile], wanted: Container[int] | None = None) -> Generator[None, None, Pairs]:
    """Returns the likely pairs by their places in `people`, the lower first. `wanted` asks only for some people's.

    It yields every so often, so that a worker can do other things meanwhile.
    """
    names: list[_Name] = []
    common = Commonness(len(people))
    for number, person in enumerate(people):
        names += _names_of(number, person)
        for word, place in index_words(person.every_name).items():
            common.add(word, place)
        if not number % _STRIDE:
            yield
    pairs, weighed = Pairs(), set()
    several_scripts = len({name.script for name in names}) > 1
    for sorting in (*_SORTINGS, *[_across_scripts] * several_scripts):
        for count, (one, other) in enumerate(_meetings(names, sorting)):
            if not count % _STRIDE:
                yield
            if wanted is not None and one.person not in wanted and other.person not in wanted:
                continue
            first, second = (one.person, other.person) if one.person < other.person else (other.person, one.person)
            if (both := first * len(people) + second) not in weighed and _worth_weighing(one, other):
                weighed.add(both)
                if (verdict := weigh(people[first], people[second], common)).score >= LEAST_SCORE:
                    pairs[first, second] = verdict
    return share_among_rivals(pairs, people)


def sweep(people: Sequence[Profile], wanted: Container[int] | None = None) -> Pairs:
    steps = sweeping(people, wanted)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return dict(end.value)


def share_among_rivals(pairs: Pairs, people: Sequence[Profile]) -> Pairs:
    """A person can be only one of two people in another list, unless those two are themselves the same."""
    partners: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for (first, second), verdict in pairs.items():
        partners[first][second] = partners[second][first] = 2**verdict.bits

    def rivalry(person: int, partner: int) -> float:
        lists = set(people[partner].sources)
        rivals = [
            rival
            for rival in partners[person]
            if rival != partner and partners[partner].get(rival, 0) < 1 and not lists.isdisjoint(people[rival].sources)
        ]
        if not lists.isdisjoint(people[person].sources):
            # A list that names someone twice may do so three times, so there a rival must be plainly someone else.
            rivals = [rival for rival in rivals if names_contradict(people[partner], people[rival])]
        return sum(partners[person][rival] for rival in rivals)

    shared = {}
    for (first, second), verdict in pairs.items():
        if rivals := max(rivalry(first, second), rivalry(second, first)):
            bits = verdict.bits - math.log2(1 + rivals)
            verdict = Verdict(bits, (*verdict.reasons, "rival") if 4 * rivals > 2**verdict.bits else verdict.reasons)
        if verdict.score >= LEAST_SCORE:
            shared[first, second] = verdict
    return shared
