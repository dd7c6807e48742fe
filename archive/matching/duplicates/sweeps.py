"""Find the likely pairs among many people, in the same time for each and in little memory, however many they are.

Neighbours in a dozen sort orders pass a quick test. Those who do are given an estimate, and each person is weighed in
full against the best few. Between the stages all is in temporary files, which have no names and go with the sweep.
"""

import struct
from array import array
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import TypeVar

import msgspec

from archive.matching.names import index_words
from archive.matching.parts import parts_of
from archive.values.spool import Shelf, Sorter, Spool

from .blocking import PLAIN_SORTINGS, SORTINGS, STRIDE, across_scripts, meetings
from .prefilters import LEAST_BITS, Listing, estimate, listings_of
from .profiles import Profile
from .rivals import Pairs, share_among_rivals
from .scores import LEAST_SCORE, Commonness, Verdict, weigh

T = TypeVar("T")

# Each person is weighed against so many, and against anyone for whom they are among the best so many.
MOST_PARTNERS = 12
# The blocks of up to so many people are held in memory, so that no other block need be sorted.
_FEW = 20_000
_WEIGHED_IN_A_STRIDE = 200
# Two places as one number. And after a number by which they are to be sorted, as bytes.
_PLACES = 2**32
_RANKED = struct.Struct(">III")

_pack = msgspec.msgpack.Encoder().encode
# How common these words are.
Counting = Callable[[Collection[str]], Commonness]


def shelf_of(kind: type[T]) -> Shelf[T]:
    return Shelf(lambda items: list(map(_pack, items)), msgspec.msgpack.Decoder(kind).decode)


def strides(items: Iterable[T], size: int = STRIDE) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def words_of(people: Iterable[Profile]) -> set[str]:
    """Those whose commonness is needed to weigh these people."""
    return {word for each in people for name in each.names for word in parts_of(name).words}


class Sweep:
    """People are added one by one, and are known by their places in that order."""

    def __init__(self, counting: Counting, known_keys: Mapping[str, str] | None = None) -> None:
        self.people, self.wanted = shelf_of(Profile), bytearray()
        self._counting, self._known_keys = counting, known_keys
        self._listings, self._names, self._wanted_names = shelf_of(list[Listing]), Spool[bytes](), Spool[bytes]()
        self._scripts = 0

    def add(self, person: Profile, *, wanted: bool) -> None:
        """Only pairs with someone who is `wanted` are looked for."""
        listings = listings_of(len(self.wanted), person, self._known_keys)
        self.people.append(person)
        self.wanted.append(wanted)
        self._listings.append(list(listings))
        for each in listings:
            self._scripts |= each.script
            self._names.append(packed := _pack(each))
            if wanted and len(self._wanted_names) <= _FEW:
                self._wanted_names.append(packed)

    def pairs(self, *, plain: bool = False) -> Iterator[Pairs]:
        """The likely pairs. All of a person's come together. Between them come empty steps, for a worker to pause at.

        A `plain` look is for the plainest duplicates alone.
        """
        met, ranked, weighed = Sorter[int](), Sorter[bytes](), Spool[tuple[int, int, float, Sequence[str]]]()
        sortings = PLAIN_SORTINGS if plain else (*SORTINGS, *[across_scripts] * (self._scripts.bit_count() > 1))
        few = self._wanted_names if len(self._wanted_names) <= min(_FEW, len(self._names) // 2) else None
        for sorting in sortings:
            for some in meetings(self._names, sorting, self.wanted, few):
                met.extend([a * _PLACES + b if a < b else b * _PLACES + a for a, b in some if a != b])
                yield {}
        for some in strides(divmod(both, _PLACES) for both, _same in groupby(met)):
            ranked.extend(self._ranked(some))
            yield {}
        for some in strides(self._best(ranked), _WEIGHED_IN_A_STRIDE):
            people = {place: self.people[place] for pair in some for place in pair}
            common = self._counting(words_of(people.values()))
            for first, second in some:
                if (verdict := weigh(people[first], people[second], common)).score >= LEAST_SCORE:
                    weighed.append((first, second, *verdict))
            yield {}
        for group in _groups(weighed, len(self.wanted)):
            yield share_among_rivals(group, {place: self.people[place] for pair in group for place in pair})

    def _ranked(self, pairs: Sequence[tuple[int, int]]) -> Iterator[bytes]:
        """Those that could be likely, in a form that sorts the most promising first."""
        places = {place for pair in pairs for place in pair}
        names, people = {at: self._listings[at] for at in places}, {at: self.people[at] for at in places}
        common = self._counting({word for some in names.values() for each in some for word in each.words})
        for first, second in pairs:
            if (bits := estimate(names[first], names[second], people[first], people[second], common)) >= LEAST_BITS:
                yield _RANKED.pack(_PLACES // 2 - round(100 * bits), first, second)

    def _best(self, ranked: Iterable[bytes]) -> Iterator[tuple[int, int]]:
        room = bytearray(MOST_PARTNERS * wanted for wanted in self.wanted)
        for _rank, first, second in map(_RANKED.unpack, ranked):
            if room[first] or room[second]:
                room[first], room[second] = max(0, room[first] - 1), max(0, room[second] - 1)
                yield first, second


def _groups(pairs: Iterable[tuple[int, int, float, Sequence[str]]], people: int) -> Iterator[Pairs]:
    """The pairs in groups that have nobody in common. They are read twice."""
    leaders = array("I", range(people))

    def leader(place: int) -> int:
        while leaders[place] != place:
            leaders[place] = leaders[leaders[place]]
            place = leaders[place]
        return place

    for first, second, *_verdict in pairs:
        leaders[leader(first)] = leader(second)
    by_group = Sorter[bytes]()
    for first, second, *verdict in pairs:
        by_group.extend([_RANKED.pack(leader(first), first, second) + _pack(verdict)])
    read = msgspec.msgpack.Decoder(Verdict).decode
    for _leader, group in groupby(by_group, lambda entry: _RANKED.unpack_from(entry)[0]):
        yield {_RANKED.unpack_from(entry)[1:]: read(entry[_RANKED.size :]) for entry in group}


def sweep(people: Sequence[Profile], wanted: Container[int] | None = None) -> Pairs:
    """The likely pairs among people who are all at hand. `wanted` asks only for some people's."""
    common = Commonness(len(people))
    everyone = Sweep(lambda _words: common)
    for place, person in enumerate(people):
        everyone.add(person, wanted=wanted is None or place in wanted)
        for word, end in index_words(person.every_name).items():
            common.add(word, end)
    return {pair: verdict for group in everyone.pairs() for pair, verdict in group.items()}
