"""Quick tests that spare nearly all pairs of names the full weighing, the cheapest first."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from zlib import crc32

import msgspec
from rapidfuzz.distance import OSA, Indel

from archive.matching.customs import are_forms_of_one_name
from archive.matching.names import FIRST, LAST
from archive.matching.parts import likeness_or_initial, main_words
from archive.matching.phonetics import sketch, sound_key
from archive.matching.scripts import Script, script_of

from .evidence import compare_births, from_facts, years_of
from .profiles import Profile
from .scores import CONTRADICTION, LEAST_SCORE, MIDDLE_NAME, Commonness, given_bits, given_first, trust_in

_BITS: dict[Script, int] = {}
_MASK_SIZE = 60
_DAY = len("YYYY-MM-DD")
# A pair whose `estimate` is below this is not weighed. It has the benefit of the doubt.
LEAST_BITS = math.log2(LEAST_SCORE) - 1


class Listing(msgspec.Struct, array_like=True, gc=False):
    """One name of one person."""

    person: int
    words: tuple[str, ...]  # The given name first, and no particles.
    second: str  # The word that was written second, of three or more.
    mask: int  # A bit for each word's sound key. Some keys share one.
    born: str
    age: int  # Or -1.
    script: int  # One bit for each script.
    scripts: int  # Those of all this person's names.


class KeyedListing(Listing, array_like=True, gc=False):
    """With what it is sorted by. Once packed, it is quicker to read as a plain `Listing`."""

    keys: tuple[str, ...]
    lost: str  # Only if it is one day.
    by_facts: str  # Its place among names that are otherwise alike.


@lru_cache(maxsize=20_000)
def _mark(key: str) -> int:
    return 1 << crc32(key.encode()) % _MASK_SIZE


def listings_of(number: int, person: Profile, known_keys: Mapping[str, str] | None = None) -> list[KeyedListing]:
    """`known_keys` spares working out the sound keys of some words."""
    known = known_keys or {}
    age, born = years_of(person.age[0])[0] if person.age else -1, person.born[0] if person.born else ""
    lost = person.lost[0] if person.lost and len(person.lost[0]) == _DAY else ""
    # Where nothing else tells namesakes apart, those from one place are side by side.
    where = "".join((person.homes or person.places)[:1])[:6].casefold().replace("\0", "")
    listings, scripts = [], 0
    for main, script in map(main_words, person.names):
        if main:
            words, bit = tuple(given_first(main, script)), _BITS.setdefault(script, 1 << len(_BITS))
            keys = tuple([known.get(word) or sound_key(word) for word in words])
            by_facts = f"{age:03}{born}{''.join(keys[1:])} {where}"
            second = main[1] if len(main) > 2 else ""
            listings.append(
                KeyedListing(number, words, second, sum(set(map(_mark, keys))), born, age, bit, 0, keys, lost, by_facts)
            )
            scripts |= bit * (len(words) > 1)
    for each in listings:
        each.scripts = scripts
    return listings


@lru_cache(maxsize=100_000)
def _are_close(first: str, second: str) -> bool:
    if first.startswith(second) or second.startswith(first) or are_forms_of_one_name(first, second):
        return True
    if (
        first.isascii() == second.isascii()
        and Indel.normalized_similarity(sketch(first), sketch(second)) < 0.5
        and OSA.distance(first, second) > 2
    ):
        return False
    return likeness_or_initial(first, second) >= 0.7


def _born_far_apart(one: Listing, other: Listing) -> bool:
    """With that against them too, two whose names differ could not reach the least score."""
    return bool(one.born and other.born) and compare_births(one.born, other.born) == "differs"


def _differ_little(one: Listing, other: Listing, *, same_birth: bool) -> bool:
    """For names of one length and script. Only relatives differ in two words, or in the given or the second."""
    words, others, unpaired = one.words, other.words, ""
    if not (same_birth or words[0] in others or _are_close(words[0], others[0])):
        return False
    left = [each for each in others if each not in words]
    for word in words:
        if word in others:
            continue
        for each in left:
            if _are_close(word, each):
                left.remove(each)
                break
        else:
            if unpaired:
                return False
            unpaired = word
    if left and (unpaired, left[0]) in ((words[0], others[0]), (one.second, other.second)):
        return False
    return not unpaired or same_birth or (len(words) > 2 and not _born_far_apart(one, other))


def worth_weighing(one: Listing, other: Listing) -> bool:
    """Whether the given names are close, and the shorter name's words are nearly all in the longer."""
    if one.script != other.script and one.script & other.scripts and other.script & one.scripts:
        return False  # Both people have a name in both scripts, and those meet their like.
    if len(one.words) > len(other.words):
        one, other = other, one
    words, others = one.words, other.words
    same_birth, unheard = one.born == other.born and len(one.born) > 7, (one.mask & ~other.mask).bit_count()
    if not same_birth and one.age >= 0 and other.age >= 0 and abs(one.age - other.age) > 2:
        # Only the whole name could outweigh that.
        if unheard > 1:
            return False
        if words[0] != others[0]:
            return len(words) > 2 and one.mask == other.mask and _are_close(words[0], others[0])
        if len(words) < 2 or len(set(words).difference(others)) > (len(words) > 3):
            return False
        return len(words) < len(others) or _differ_little(one, other, same_birth=False)
    if "".join(words) == "".join(others):
        return True
    allowed = same_birth + (len(words) > 2) + (len(words) > 4)
    # Different dates of birth leave no room for two words that do not even sound alike.
    in_full = one.script == other.script and len(one.born) == len(other.born) == _DAY
    if unheard > (1 if in_full and not same_birth else allowed + 1):
        return False
    if one.script == other.script and len(words) == len(others):
        return _differ_little(one, other, same_birth=same_birth)
    if not (same_birth or _are_close(words[0], others[0]) or (words[0] in others and others[0] in words)):
        return False
    for word in words[not same_birth :]:
        if word not in others and not any(_are_close(word, each) for each in others):
            if not allowed or _born_far_apart(one, other):
                return False
            allowed -= 1
    return True


def _name_bits(one: tuple[str, ...], other: tuple[str, ...], common: Commonness) -> float:
    if len(one) != len(other) and "".join(one) == "".join(other):
        return sum(common.bits(common.count(word)) for word in max(one, other, key=len))
    bits, left, unpaired = 0.0, list(other), 0
    for word in sorted(one, key=left.__contains__, reverse=True):
        partner = word if word in left else next((each for each in left if _are_close(word, each)), None)
        if partner is None:
            unpaired += 1
        else:
            left.remove(partner)
            end = FIRST if word == one[0] and partner == other[0] else LAST * (word == one[-1] and partner == other[-1])
            rarity = common.bits(max(common.count(word, end), common.count(partner, end)))
            bits += rarity if end else MIDDLE_NAME * rarity
    # Where one name has more words left over, they may be another's run together.
    return bits - (CONTRADICTION if unpaired == len(left) else 1) * min(unpaired, len(left))


def _given_bits(one: Listing, other: Listing, common: Commonness) -> float:
    first, second = one.words[0], other.words[0]
    if one.script != other.script or len(one.words) != len(other.words) or first in other.words or second in one.words:
        return given_bits(1)
    return given_bits(trust_in(first, second, likeness_or_initial(first, second), script_of(first), common))


def estimate(
    names: Sequence[Listing], others: Sequence[Listing], first: Profile, second: Profile, common: Commonness
) -> float:
    """About the most bits that weighing two people could give, for a fifth of the work."""
    pairs = [
        (one, other)
        for one in names
        for other in others
        if one.script == other.script and len(one.words) > 1 and len(other.words) > 1
    ]
    best, stranger, relative = -math.inf, -common.stranger_bits(), 0.0
    for each in from_facts(first, second):
        stranger, relative = stranger + each.against_stranger, relative + each.against_relative
    for one, other in pairs or product(names, others):
        if (most := relative + _given_bits(one, other, common)) >= LEAST_BITS:
            best = max(best, min(most, stranger + _name_bits(one.words, other.words, common)))
    return best
