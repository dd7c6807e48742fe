"""Quick tests that spare nearly all pairs of names the full weighing, the cheapest first."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

from rapidfuzz.distance import OSA, Indel

from archive.matching.customs import are_forms_of_one_name
from archive.matching.parts import likeness_or_initial, main_words
from archive.matching.phonetics import sketch, sound_key
from archive.matching.scripts import Script

from .evidence import compare_births, from_facts, years_of
from .profiles import Profile
from .scores import LEAST_SCORE, Commonness, given_first

_BITS: dict[Script, int] = {}
_MASK_SIZE = 120
# For what `could_be_likely` does not see: words that are run together, and a word's being rarer at its end of a name.
_BENEFIT_OF_DOUBT = 5


@dataclass(slots=True)
class Listing:
    """One name of one person."""

    person: int
    words: tuple[str, ...]  # The given name first, and no particles.
    keys: tuple[str, ...]
    mask: int  # A bit for each key. Some keys share one.
    born: str
    age: int  # Or -1.
    script: int  # One bit for each script.
    scripts: int  # Those of all this person's names.
    by_age: str  # Its place among names that are otherwise alike.


def _bit(script: Script) -> int:
    return _BITS.setdefault(script, 1 << len(_BITS))


def listings_of(number: int, person: Profile) -> Iterator[Listing]:
    age, born = years_of(person.age[0])[0] if person.age else -1, person.born[0] if person.born else ""
    every = [(given_first(words, script), _bit(script)) for words, script in map(main_words, person.names) if words]
    scripts = sum({script for words, script in every if len(words) > 1})
    for words, script in every:
        keys = tuple([sys.intern(sound_key(word)) for word in words])
        mask = sum({1 << crc32(key.encode()) % _MASK_SIZE for key in keys})
        by_age = f"{age:03}{born}{''.join(keys[1:])}"
        yield Listing(number, tuple(map(sys.intern, words)), keys, mask, born, age, script, scripts, by_age)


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


def _in_full(one: Listing, other: Listing) -> bool:
    return one.script == other.script and len(one.born) == len(other.born) == len("YYYY-MM-DD")


def worth_weighing(one: Listing, other: Listing) -> bool:
    """Whether the given names are close, and the shorter name's words are nearly all in the longer."""
    if one.script != other.script and one.script & other.scripts and other.script & one.scripts:
        return False  # Both people have a name in both scripts, and those meet their like.
    if len(one.words) > len(other.words):
        one, other = other, one
    same_birth, first, second = len(one.born) > 7 and one.born == other.born, one.words[0], other.words[0]
    unheard = (one.mask & ~other.mask).bit_count()
    if not same_birth and one.age >= 0 and other.age >= 0 and abs(one.age - other.age) > 2:
        # Only the whole name could outweigh that.
        if unheard > 1:
            return False
        if first != second:
            return len(one.keys) > 2 and one.keys == other.keys and _are_close(first, second)
        return len(one.words) > 1 and len(set(one.words).difference(other.words)) <= (len(one.words) > 3)
    if "".join(one.words) == "".join(other.words):
        return True
    allowed = same_birth + (len(one.words) > 2) + (len(one.words) > 4)
    # Different dates of birth leave no room for two words that do not even sound alike.
    if unheard > (1 if not same_birth and _in_full(one, other) else allowed + 1):
        return False
    if not (same_birth or _are_close(first, second) or (first in other.words and second in one.words)):
        return False
    # With the dates of birth against them too, two whose names differ could not reach the least score.
    if allowed and one.born and other.born and compare_births(one.born, other.born) == "differs":
        allowed = 0
    for word in one.words[not same_birth :]:
        if word not in other.words and not any(_are_close(word, each) for each in other.words):
            if not allowed:
                return False
            allowed -= 1
    return True


def could_be_likely(one: Listing, other: Listing, first: Profile, second: Profile, common: Commonness) -> bool:
    """Whether the words that the two share are rare enough, with their facts, to set them apart from strangers."""
    if "".join(one.words) == "".join(other.words):
        return True
    bits, left, unpaired = 0.0, list(other.words), 0
    for word in sorted(one.words, key=left.__contains__, reverse=True):
        partner = word if word in left else next((each for each in left if _are_close(word, each)), None)
        if partner is None:
            unpaired += 1
        else:
            left.remove(partner)
            bits += common.bits(max(common.count(word), common.count(partner)))
    bits += _BENEFIT_OF_DOUBT - 4 * min(unpaired, len(left)) - common.stranger_bits()
    return bits + sum(each.against_stranger for each in from_facts(first, second)) >= math.log2(LEAST_SCORE)
