"""Bring together the names that may be of one person, without comparing everyone with everyone.

Names are sorted in several ways, each of which brings one kind of duplicate together, and each name meets only its next
few neighbours. The sorting is done in temporary files.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, islice

import msgspec

from archive.matching.phonetics import possible_keys, sketch
from archive.values.spool import Sorter

from .prefilters import KeyedListing, Listing, worth_weighing

_NEIGHBOURS = 6
# A block of up to so many is compared whole, for an age may be missing or wrong.
_SMALL_BLOCK = 3 * _NEIGHBOURS
# How many names pass between two chances for the caller to do something else.
STRIDE = 2000

_unpack, _unpack_keyed = msgspec.msgpack.Decoder(Listing).decode, msgspec.msgpack.Decoder(KeyedListing).decode

# For one name: the blocks that it belongs to, and its place in the order of each.
Sorting = Callable[[KeyedListing], Iterable[tuple[str, str]]]


@lru_cache(maxsize=30_000)
def _drawn(word: str) -> str:
    """Between the word and its key: fewer names share it than the key, and more spellings than the word."""
    return sketch(word).replace("h", "")


def _both(first: str, second: str) -> str:
    return f"{first} {second}" if first < second else f"{second} {first}"


def _by_birth(name: KeyedListing) -> list[tuple[str, str]]:
    if len(name.born) <= len("YYYY-MM"):
        return []
    given, family, rest = name.keys[0], name.keys[-1], "".join(name.keys[1:-1])
    return [(name.born + one, f"{other} {rest}") for one, other in {given: family, family: given}.items()]


def _by_death(name: KeyedListing) -> list[tuple[str, str]]:
    return [(name.lost + _both(name.keys[0], name.keys[-1]), name.by_facts)] if name.lost else []


def across_scripts(name: KeyedListing) -> list[tuple[str, str]]:
    givens, families = possible_keys(name.words[0])[:3], possible_keys(name.words[-1])[:3]
    blocks = {_both(given, families[0]) for given in givens} | {_both(givens[0], family) for family in families}
    return [(block, name.by_facts) for block in blocks]


# Enough for the plainest duplicates: names that sound the same, and a part of a name with a day of birth.
PLAIN_SORTINGS: tuple[Sorting, ...] = (lambda name: [(" ".join(sorted(name.keys)), name.by_facts)], _by_birth)

SORTINGS: tuple[Sorting, ...] = (
    # The same words, in any order; and the same sounds, however they are spaced.
    lambda name: [(" ".join(sorted(name.words)), name.by_facts)],
    lambda name: [("".join([key for key, _ in groupby("".join(name.keys))]), name.by_facts)],
    # The given name and one other word: middle names or a second family name may be missing.
    lambda name: [(_both(name.words[0], word), name.by_facts) for word in {*name.words[1:3], *name.words[1:][-1:]}],
    lambda name: [(_both(name.keys[0], name.keys[-1]), name.by_facts)],
    lambda name: [(_both(name.keys[0], name.keys[-1]), " ".join(name.keys[1:] + name.words))],
    lambda name: [(_both(_drawn(name.words[0]), _drawn(name.words[-1])), name.by_facts)],
    # One word may be spelled so differently that it sounds different.
    lambda name: [(" ".join(name.keys[:3]), name.keys[-1] + name.by_facts)] if len(name.keys) > 2 else [],
    lambda name: [(" ".join(name.keys[1:]), name.by_facts)] if len(name.keys) > 2 else [],
    lambda name: [(name.words[-1], " ".join(name.words))],
    lambda name: [(name.words[0], " ".join(name.words[1:]))],
    lambda name: [(name.words[0], " ".join(name.words)[::-1])],
    # However many namesakes there are, those who share a date meet.
    _by_birth,
    _by_death,
)


def _neighbours(entries: Iterable[bytes]) -> Iterator[tuple[list[Listing], int, int]]:
    """Stretches of a block, each with how many of its names go to meet others, and how far they go."""
    stretch, block, is_long = list[bytes](), b"", False
    for entry in chain(entries, [b"\xff\0\0"]):  # The last is of no block, and ends the one before.
        own, _order, packed = entry.split(b"\0", 2)
        if own != block:
            if len(stretch) > 1:
                is_long = is_long or len(stretch) > _SMALL_BLOCK
                yield list(map(_unpack, stretch)), len(stretch) - 1, _NEIGHBOURS if is_long else _SMALL_BLOCK
            stretch, block, is_long = [], own, False
        elif len(stretch) == STRIDE + _NEIGHBOURS:
            yield list(map(_unpack, stretch)), STRIDE, _NEIGHBOURS
            stretch, is_long = stretch[STRIDE:], True
        stretch.append(packed)


def meetings(
    names: Iterable[bytes], sorting: Sorting, wanted: Sequence[int], few: Iterable[bytes] | None
) -> Iterator[list[tuple[int, int]]]:
    """The people whose packed names are neighbours and pass the first test, a few at a time.

    One of the two must be `wanted`. If there are `few` such names, only their blocks are sorted.
    """
    blocks = None if few is None else {block for packed in few for block, _ in sorting(_unpack_keyed(packed))}
    entries, rest = Sorter[bytes](), iter(names)
    while some := list(islice(rest, STRIDE)):
        entries.extend(
            [
                f"{block}\0{order}\0".encode() + packed
                for packed in some
                for block, order in sorting(_unpack_keyed(packed))
                if blocks is None or block in blocks
            ]
        )
        yield []
    passed, seen = list[tuple[int, int]](), 0
    for stretch, count, reach in _neighbours(entries):
        is_crowd = len(stretch) > _NEIGHBOURS
        for place, one in enumerate(stretch[:count], 1):
            others = stretch[place : place + reach]
            if is_crowd:
                # Where many share so much, two words that do not even sound alike are too many.
                # A day of birth may outweigh that, and a change of script may explain it.
                mask, born, script = one.mask, one.born or None, one.script
                others = [
                    each
                    for each in others
                    if (mask & ~each.mask).bit_count() < 2
                    or (each.mask & ~mask).bit_count() < 2
                    or each.born == born
                    or not (each.scripts & script and each.script & one.scripts)
                ]
            for other in others:
                if (wanted[one.person] or wanted[other.person]) and worth_weighing(one, other):
                    passed.append((one.person, other.person))
        if (seen := seen + count) >= STRIDE:
            yield passed
            passed, seen = [], 0
    yield passed
