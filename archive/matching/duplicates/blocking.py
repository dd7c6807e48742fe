"""Find the likely pairs among many people, in time close to linear.

Names are sorted in several ways, each of which brings one kind of duplicate together, and each name meets only its next
few neighbours. A quick test then spares most of those meetings the full weighing.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Container, Generator, Iterable, Iterator, Sequence
from itertools import groupby

from archive.matching.names import index_words
from archive.matching.phonetics import possible_keys, sketch

from .prefilters import Listing, could_be_likely, listings_of, worth_weighing
from .profiles import Profile
from .scores import LEAST_SCORE, Commonness, Verdict, names_contradict, weigh

Pairs = dict[tuple[int, int], Verdict]

_NEIGHBOURS = 6
# How many names pass between two chances for the caller to do something else.
_STRIDE = 2000


# For one name: the blocks that it belongs to, and its place in the order of each.
_Sorting = Callable[[Listing], Iterable[tuple[str, str]]]


def _outline(name: Listing) -> str:
    return " ".join(name.keys[1:] + name.words)


def _drawn(word: str) -> str:
    """Between the word and its key: fewer names share it than the key, and more spellings than the word."""
    return sketch(word).replace("h", "")


def _both(first: str, second: str) -> str:
    return f"{first} {second}" if first < second else f"{second} {first}"


_SORTINGS: tuple[_Sorting, ...] = (
    # The same words, in any order; and the same sounds, however they are spaced.
    lambda name: [(" ".join(sorted(name.words)), name.by_age)],
    lambda name: [("".join(key for key, _ in groupby("".join(name.keys))), name.by_age)],
    # The given name and one other word: middle names or a second family name may be missing.
    lambda name: [(_both(name.words[0], word), name.by_age) for word in {*name.words[1:3], *name.words[1:][-1:]}],
    lambda name: [(_both(name.keys[0], name.keys[-1]), name.by_age)],
    lambda name: [(_both(name.keys[0], name.keys[-1]), _outline(name))],
    lambda name: [(_both(_drawn(name.words[0]), _drawn(name.words[-1])), name.by_age)],
    # One word may be spelled so differently that it sounds different.
    lambda name: [(" ".join(name.keys[:3]), name.keys[-1] + name.by_age)] if len(name.keys) > 2 else [],
    lambda name: [(" ".join(name.keys[1:]), name.by_age)] if len(name.keys) > 2 else [],
    lambda name: [(name.words[-1], " ".join(name.words))],
    lambda name: [(name.words[0], " ".join(name.words[1:]))],
    lambda name: [(name.words[0], " ".join(name.words)[::-1])],
    lambda name: [(f"{name.born} {key}", "") for key in {name.keys[0], name.keys[-1]}] if len(name.born) > 7 else [],
)


def _across_scripts(name: Listing) -> list[tuple[str, str]]:
    givens, families = (possible_keys(name.words[place])[:3] for place in (0, -1))
    blocks = {_both(given, families[0]) for given in givens} | {_both(givens[0], family) for family in families}
    return [(block, name.by_age) for block in blocks]


def _meetings(
    names: Sequence[Listing], sorting: _Sorting, wanted: Sequence[bool]
) -> Iterator[list[tuple[Listing, Listing]]]:
    """The meetings that pass the first test, for a few thousand names at a time."""
    # Where few people are wanted, so are few blocks.
    blocks = None if all(wanted) else {block for name in names if wanted[name.person] for block, _ in sorting(name)}
    # One string for each entry takes less than half the memory of a tuple of them.
    entries = sorted(
        f"{block}\0{order}\0{place:09}"
        for place, name in enumerate(names)
        for block, order in sorting(name)
        if blocks is None or block in blocks
    )
    passed, count = list[tuple[Listing, Listing]](), 0
    for _, members in groupby(entries, lambda entry: entry.partition("\0")[0]):
        block = [names[int(entry[-9:])] for entry in members]
        # A small block is compared whole, for an age may be missing or wrong.
        reach = _NEIGHBOURS if len(block) > 3 * _NEIGHBOURS else len(block)
        for place, one in enumerate(block[:-1], 1):
            person, is_wanted = one.person, wanted[one.person]
            for other in block[place : place + reach]:
                if (is_wanted or wanted[other.person]) and person != other.person and worth_weighing(one, other):
                    passed.append((one, other))
            if not (count := count + 1) % _STRIDE:
                yield passed
                passed = []
    yield passed


def sweeping(
    people: Sequence[Profile], wanted: Container[int] | None = None, among: Commonness | None = None
) -> Generator[None, None, Pairs]:
    """Returns the likely pairs by their places in `people`, the lower first. `wanted` asks only for some people's.

    `among` is for people who were picked out of more. It yields every so often, so that a worker can do other things.
    """
    names: list[Listing] = []
    common = among or Commonness(len(people))
    for number, person in enumerate(people):
        names += listings_of(number, person)
        for word, place in () if among else index_words(person.every_name).items():
            common.add(word, place)
        if not number % _STRIDE:
            yield
    pairs, weighed = Pairs(), set()
    is_wanted = [wanted is None or number in wanted for number in range(len(people))]
    several_scripts = len({name.script for name in names}) > 1
    for sorting in (*_SORTINGS, *[_across_scripts] * several_scripts):
        for passed in _meetings(names, sorting, is_wanted):
            for one, other in passed:
                first, second = sorted((one.person, other.person))
                both, profiles = first * len(people) + second, (people[first], people[second])
                if both not in weighed and could_be_likely(one, other, *profiles, common):
                    weighed.add(both)
                    if (verdict := weigh(*profiles, common)).score >= LEAST_SCORE:
                        pairs[first, second] = verdict
            yield
    return share_among_rivals(pairs, people)


def sweep(people: Sequence[Profile], wanted: Container[int] | None = None, among: Commonness | None = None) -> Pairs:
    steps = sweeping(people, wanted, among)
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
