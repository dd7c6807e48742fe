"""How likely two records are to be of one person, and why."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from archive.matching.customs import are_forms_of_one_name
from archive.matching.names import FIRST, LAST
from archive.matching.parts import INITIAL, Pairing, Parts, Span, pair_words, parts_of
from archive.matching.phonetics import sound_likeness
from archive.matching.scripts import HAN, HANGUL, Script, Writing

from .evidence import REASONS, Evidence, from_facts
from .profiles import Profile

# Pairs less likely than this are not worth a moderator's time.
LEAST_SCORE = 0.2
SURE = 0.99
# A small archive says little of how rare a name is, so it is counted as if it had this many more people.
_UNSEEN = 400
_LEAST_PAIRING = 0.66
# Middle names run in families and in regions, and say only this share of what their rarity suggests.
MIDDLE_NAME = 0.85
# The bits that it costs for each name to have a word that is like none of the other's.
CONTRADICTION = 7
_FATHER_OF = frozenset({"abu", "abo", "abou", "ابو"})
_PATRONYMIC = re.compile("(ич|вна|ична|vich|vych|vna)$")


@dataclass(frozen=True, slots=True)
class Commonness:
    """How many people there are, and how many have each word in a name."""

    people: int
    # By word, and by FIRST, LAST, or 0 for anywhere in the name.
    counts: Counter[tuple[str, int]] = field(default_factory=Counter)

    def add(self, word: str, place: int, people: int = 1) -> None:
        for end in {0, place & FIRST, place & LAST}:
            self.counts[word, end] += people

    def count(self, words: str, end: int = 0) -> int:
        if " " not in words:
            return self.counts.get((words, end), 0)
        return min(self.counts.get((each, end), 0) for each in words.split())

    def stranger_bits(self) -> float:
        """The odds against any two people's being one."""
        return math.log2(self.people + _UNSEEN)

    def bits(self, count: int) -> float:
        return math.log2((self.people + _UNSEEN) / (max(count, 2) - 1 + self.people / 20_000))


class Verdict(NamedTuple):
    bits: float
    reasons: tuple[str, ...]  # Keys of REASONS.

    @property
    def score(self) -> float:
        return 1 / (1 + 2**-self.bits)


def in_words(reasons: tuple[str, ...] | list[str]) -> list[str]:
    return [str(REASONS[each]) for each in reasons]


def _given_comes_second(main: Sequence[str], script: Script) -> bool:
    """The given name is first, unless the script or a patronymic shows that the family name is."""
    if script in (HAN, HANGUL):
        return len(main[0]) <= 2 == len(main)
    return len(main) == 3 and bool(_PATRONYMIC.search(main[2])) and not _PATRONYMIC.search(main[1])


def given_place(name: Parts) -> int:
    return name.main[_given_comes_second([name.words[place] for place in name.main], name.script)]


def given_first(main: Sequence[str], script: Script) -> Sequence[str]:
    return (main[1], main[0], *main[2:]) if _given_comes_second(main, script) else main


def trust_in(first: str, second: str, alike: float, script: Script, common: Commonness) -> float:
    """The likeness of two words of one script, lowered where they are more likely two names than two spellings."""
    if alike == 1:
        return alike
    if alike == INITIAL or are_forms_of_one_name(first, second):
        return max(alike, 0.84)
    if script in (HAN, HANGUL):
        # A homophone is another name, unless it is the same character in its other form, which we cannot tell.
        return min(alike, 0.83 if script is HAN and alike > 0.95 else _LEAST_PAIRING)
    feminine = first.rstrip("h").endswith("a") != second.rstrip("h").endswith("a")
    if script.writing is Writing.ALPHABET and not feminine and sound_likeness(first, second) >= 0.86:
        return alike
    # A slip of the pen is rare beside the word that was meant. Two words that are both in use are two names.
    fewer, more = sorted((common.count(first), common.count(second)))
    if fewer >= 4 and fewer * 40 >= more:
        return min(alike, 0.75)
    # In a small archive that test is blind, and one letter is often all that tells twins apart.
    return min(alike, 0.88 if max(len(first), len(second)) > 5 or more >= 20 else 0.79)


def given_bits(trust: float) -> float:
    """What the given names say against the two being brothers or sisters."""
    return 9 if trust == 1 else max(-6, min(7, 65 * (trust - 0.82)))


def _worth(pairing: Pairing, trust: float, end: int, common: Commonness) -> float:
    """The bits that two words give by agreeing. Rare words give more, but a loose likeness never gives many."""
    if pairing.likeness == INITIAL:
        return 2.5
    rarity = common.bits(max(common.count(each.text, end) for each in (pairing.first, pairing.second)))
    return rarity if trust == 1 else min(rarity - 14 * (0.97 - trust), 45 * (trust - 0.6))


def _holds(span: Span, place: int) -> bool:
    return span.start <= place < span.end


def _from_names(one: Parts, other: Parts, common: Commonness) -> Iterator[Evidence]:
    pairings = [
        each
        for each in pair_words(one, other)
        if each.likeness >= _LEAST_PAIRING and any(_holds(each.first, place) for place in one.main)
    ]
    trust = {each: each.likeness for each in pairings}
    if one.script is other.script:
        trust = {each: trust_in(each.first.text, each.second.text, each.likeness, one.script, common) for each in trust}

    def pairing_of(first: int, second: int) -> Pairing | None:
        return next((each for each in pairings if _holds(each.first, first) and _holds(each.second, second)), None)

    ends = {pairing_of(one.main[-1], other.main[-1]): LAST, pairing_of(one.main[0], other.main[0]): FIRST}
    shared = sum(
        _worth(each, trust[each], ends.get(each, 0), common) * (1 if each in ends else MIDDLE_NAME) for each in pairings
    )
    same = all(each.likeness == 1 for each in pairings)
    how = "name-script" if one.script is not other.script else "name-same" if same else "name-spelled"
    yield Evidence(how, shared, 0 if same else -0.3)
    if not -2 < (beyond := shared - common.stranger_bits()) < 5:
        yield Evidence("name-rare" if beyond > 0 else "name-common", 0)

    given = pairing_of(given_place(one), given_place(other))
    starts = [each.second.start for each in pairings]
    turns = sum(before > after for before, after in pairwise(starts))
    rotated = turns == 1 and starts[-1] < starts[0]
    if turns and not (rotated and given):
        yield Evidence("name-order", -1.5 if rotated else -4, 0 if rotated else -3)
    spare = (
        [place for place in one.main if not any(_holds(each.first, place) for each in pairings)],
        [place for place in other.main if not any(_holds(each.second, place) for each in pairings)],
    )
    lost_given = [given_place(name) in places for name, places in zip((one, other), spare, strict=True)]
    if given:
        bits = given_bits(trust[given])
        yield Evidence("given-near" if bits < 2.5 else "", 0, bits)
    elif any(lost_given) and all(spare):
        yield Evidence("given-differs", -6, -8)
    elif any(lost_given):
        # It is how a father's name stands in his child's.
        yield Evidence("name-shorter", -3, -2.5)
    else:
        yield Evidence("", 0, 5 if rotated else -1)
    if unlike := sum(alike <= 0.75 for each, alike in trust.items() if each is not given):
        yield Evidence("name-part-differs", -2 * unlike, -4 * unlike)
    yield from _from_spare_words(one, other, spare)


def _from_spare_words(one: Parts, other: Parts, spare: tuple[list[int], list[int]]) -> Iterator[Evidence]:
    """Words besides the given names that found no partner: they are left out of one name, or contradict each other."""
    rest = [set(places) - {given_place(name)} for name, places in zip((one, other), spare, strict=True)]
    fewer, more = sorted(map(len, rest))
    if fewer:
        # Next to the given name stands a second one, which tells brothers apart, or the father's, which tells cousins.
        beside = all(
            len(name.main) > 2 and name.main[1] in places for name, places in zip((one, other), rest, strict=True)
        )
        yield Evidence("name-part-differs", -CONTRADICTION * fewer, -8 * fewer - 7.5 * beside)
    if more > fewer:
        family = not fewer and (one.main[-1] in rest[0] or other.main[-1] in rest[1])
        yield Evidence("name-shorter", -2.5 if family else -0.5)
    if _FATHER_OF.isdisjoint(one.words) != _FATHER_OF.isdisjoint(other.words):
        yield Evidence("name-shorter", -2)


def weigh(first: Profile, second: Profile, common: Commonness) -> Verdict:
    """People with no name never match."""
    facts = list(from_facts(first, second))
    pairs = [
        (one, other)
        for one in map(parts_of, first.names)
        for other in map(parts_of, second.names)
        if one.words and other.words
    ]
    # Where both have a name in one script, a comparison across scripts could only blur what that one shows.
    within = [
        (one, other) for one, other in pairs if one.script is other.script and min(len(one.main), len(other.main)) > 1
    ]
    best = Verdict(-99, ())
    for one, other in within or pairs:
        evidence = [
            *(_from_names(one, other, common) if one.words < other.words else _from_names(other, one, common)),
            *facts,
        ]
        stranger = sum(each.against_stranger for each in evidence) - common.stranger_bits()
        relative = sum(each.against_relative for each in evidence)
        bits = -math.log2(2**-stranger + 2**-relative)
        if bits > best.bits:
            best = Verdict(bits, _reasons(evidence))
    return best


def names_contradict(first: Profile, second: Profile) -> bool:
    """Whether each has a word that is like none of the other's, under all of their names."""

    def differ(one: Parts, other: Parts) -> bool:
        if min(len(one.main), len(other.main)) < 2:
            return False  # One word may be the given name or the family's.
        close = [each for each in pair_words(one, other) if each.likeness >= _LEAST_PAIRING]
        sides = ((one, [each.first for each in close]), (other, [each.second for each in close]))
        return all(any(not any(_holds(span, place) for span in spans) for place in name.main) for name, spans in sides)

    return all(differ(parts_of(one), parts_of(other)) for one in first.names for other in second.names)


def _reasons(evidence: list[Evidence]) -> tuple[str, ...]:
    reasons = dict.fromkeys(each.reason for each in evidence if each.reason)
    if reasons.keys() & {"name-shorter", "name-part-differs", "given-differs", "given-near", "name-order"}:
        # "The names are the same" would be true only of the words that were paired.
        return tuple({"name-same": "name-shared", "name-spelled": "name-shared"}.get(each, each) for each in reasons)
    return tuple(reasons)
