"""Gather places that may be one, and places whose names say that they may lie within another. A reviewer decides."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from rapidfuzz import fuzz

from archive.values.types.coordinates import Spot

MOST_IN_A_GROUP = 30
# In metres: the same spot, and as far as a place of the same name, or a part, is looked for.
_SAME_SPOT, _NEAR, _SAME_DISTRICT = 100, 5000, 30_000
# A word that more places than this share tells nothing of which are one.
_COMMON = 300


@dataclass(eq=False)
class Site:
    id: str
    names: Sequence[str]  # Folded.
    spot: Spot | None
    within: str
    facts: int  # How many facts are linked to it.
    settled: bool

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for name in self.names for word in name.split())

    @cached_property
    def stems(self) -> frozenset[str]:
        """A slip of spelling leaves one end of a word as it was."""
        return frozenset(stem for word in self.words for stem in (word[:4], f"-{word[-4:]}"))

    def metres_to(self, other: "Site") -> float | None:
        return self.spot.metres_to(other.spot) if self.spot and other.spot else None


def _likeness(one: Site, other: Site, measure: Callable[[str, str], float]) -> float:
    """Names with different numbers are different houses."""
    pairs = ((a, b) for a in one.names for b in other.names if re.findall(r"\d+", a) == re.findall(r"\d+", b))
    return max((measure(*pair) for pair in pairs), default=0)


def is_surely_same(one: Site, other: Site) -> bool:
    """Sure enough to be ticked for the reviewer: a slip of spelling, at one spot."""
    apart = one.metres_to(other)
    return apart is not None and apart <= _SAME_SPOT and _likeness(one, other, fuzz.token_sort_ratio) >= 93


def _may_be_same(one: Site, other: Site) -> bool:
    apart = one.metres_to(other)
    if one.within == other.id or other.within == one.id or (apart or 0) > _SAME_DISTRICT:
        return False
    if _is_named_in(one, other) or _is_named_in(other, one):
        return False  # They are asked about with the parts, where “the same” is an answer too.
    if _likeness(one, other, fuzz.token_sort_ratio) >= (80 if apart is not None and apart <= _NEAR else 88):
        # Two Church Streets in two towns are plainly two.
        return not (one.within and other.within and one.within != other.within and apart is None)
    return apart is not None and apart <= _SAME_SPOT and _likeness(one, other, fuzz.token_set_ratio) >= 75


def _may_be_part(whole: Site, part: Site) -> bool:
    if part.within or whole.within == part.id or (whole.metres_to(part) or 0) > _SAME_DISTRICT:
        return False
    return _is_named_in(whole, part)


def _is_named_in(whole: Site, part: Site) -> bool:
    return set(whole.names).isdisjoint(part.names) and any(
        f" {name} " in f" {other} " for name in whole.names for other in part.names
    )


def _by_key(sites: Sequence[Site], keys: Callable[[Site], frozenset[str]]) -> dict[str, list[Site]]:
    having = defaultdict(list)
    for site in sites:
        for key in keys(site):
            having[key].append(site)
    return having


def _groups(
    sites: Sequence[Site], keys: Callable[[Site], frozenset[str]], belongs: Callable[[Site, Site], bool], among: int
) -> Iterator[list[Site]]:
    """Each begins with its head. Those who share one of the head's `among` rarest keys are compared with it."""
    having = _by_key(sites, keys)
    taken: set[Site] = set()
    for head in sites:
        shared = sorted((key for key in keys(head) if len(having[key]) > 1), key=lambda key: (len(having[key]), key))
        near = dict.fromkeys(each for key in shared[:among] for each in having[key][:_COMMON])
        if head in taken:
            continue
        others = [
            e
            for e in near
            if e is not head and e not in taken and not (e.settled and head.settled) and belongs(head, e)
        ]
        if others := others[: MOST_IN_A_GROUP - 1]:
            taken.update([head, *others] if among > 1 else others)
            yield [head, *others]


def possibly_same(sites: Sequence[Site]) -> Iterator[list[Site]]:
    """The place with most facts heads its group."""
    return _groups(sorted(sites, key=lambda each: (-each.facts, each.id)), lambda each: each.stems, _may_be_same, 4)


def possibly_parts(sites: Sequence[Site]) -> Iterator[list[Site]]:
    """The longer name claims a part first: “Old Mill” before “Mill”."""
    ordered = sorted(sites, key=lambda each: (-min(map(len, each.names), default=0), each.id))
    having = _by_key(sites, lambda each: each.words)

    @cache
    def is_a_name(whole: Site) -> bool:
        """“Police station” is in the names of places all over the country, and contains none of them."""
        sharing = min((having[word] for word in whole.words), key=len, default=[])[:_COMMON]
        apart = [
            metres for each in sharing if _is_named_in(whole, each) and (metres := whole.metres_to(each)) is not None
        ]
        return 2 * sum(each > _SAME_DISTRICT for each in apart) <= len(apart)

    groups = _groups(
        ordered, lambda each: each.words, lambda whole, part: _may_be_part(whole, part) and is_a_name(whole), 1
    )
    return iter(sorted(groups, key=lambda group: -sum(each.facts for each in group)))
