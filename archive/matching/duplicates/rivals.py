"""Lower the score of a pair where someone else fits as well."""

import math
from collections import defaultdict
from collections.abc import Mapping

from .profiles import Profile
from .scores import LEAST_SCORE, Verdict, names_contradict

# By the two people's places in some list, the lower first.
Pairs = dict[tuple[int, int], Verdict]


def share_among_rivals(pairs: Pairs, people: Mapping[int, Profile]) -> Pairs:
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
