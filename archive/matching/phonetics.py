"""How alike two words are, by their spelling or their sound, and the keys under which such words meet."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from itertools import accumulate, groupby
from operator import itemgetter
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import OSA, Indel

from .customs import CUSTOMARY_SPELLINGS, are_forms_of_one_name
from .scripts import ARABIC, CYRILLIC, GREEK, HAN, HANGUL, HEBREW, LATIN, Script, Writing, script_of, sounds_of

# Below this, two words have nothing to do with each other.
LEAST_LIKENESS = 0.55
NICKNAME = 0.8
SAME_SOUND = 0.97
_TWO_SLIPS = 0.76

_VOWELS = "aeiouyw"
_CLASSES = {"B": "bpfv", "K": "kgqKG", "S": "szSZCJ", "T": "tdTD", "L": "lr", "M": "m", "N": "n"}
_CLASS_OF = {sound: name for name, sounds in _CLASSES.items() for sound in sounds}
_NEAR = {
    frozenset(pair): cost
    for cost, pairs in {
        0.08: "iy uw kq",
        0.17: "ae ei ou ow",
        0.25: "ao sz sS ZJ tT dD gG CS zZ ey",
        0.35: "bp fv td kg bv vw Kh kK CJ SZ qg sT zD TD",
        0.5: "pf mn sC zJ vu",
    }.items()
    for pair in pairs.split()
}
_LONG_VOWELS = ("uo", "ie")
_MOST_KEYS, _MOST_KEYS_IN_SYLLABLES = 16, 64
SKETCHED = str.maketrans("owvyqKGZSCTD", "uuuikkgJsJtd", "ae")
_ARTICLE = re.compile(r"ال(?=..)|[ae]l(?=...)")
# Latin letters that nobody could say. Without this, they would pass for a word of a script that has no vowels.
_UNSPEAKABLE = re.compile(r"^[b-df-hj-np-qstv-xz]{3,}$|([a-z])\1\1|[bdfgjkpqvx]{3}")
_REPEATS = re.compile(r"(.)\1+")


def class_of(sound: str) -> str:
    """Empty for a vowel, and for h."""
    return _CLASS_OF.get(sound[0], "")


def _swap(first: str, second: str) -> float:
    """The cost of reading one sound as another, where 1 is a wholly different consonant."""

    def apart(one: str, other: str) -> float:
        if one == other:
            return 0
        if near := _NEAR.get(frozenset((one, other))):
            return near
        if one in _VOWELS and other in _VOWELS:
            return 0.35
        return 0.7 if _CLASS_OF.get(one, "") == _CLASS_OF.get(other) else 1.2

    def doubt(place: int, reading: str) -> float:
        return 0.03 * bool(place) if reading in _VOWELS else 0.07 * place

    return min(
        apart(one, other) + doubt(i, one) + doubt(j, other)
        for i, one in enumerate(first.rstrip(".?~^"))
        for j, other in enumerate(second.rstrip(".?~^"))
    )


class _Costs(dict[str, float]):
    """A cost for each sound, filled as they are asked for. It is much quicker to read than a cached function."""

    def __init__(self, cost_of: Callable[[str], float]) -> None:
        self._cost_of = cost_of

    def __missing__(self, sound: str) -> float:
        self[sound] = cost = self._cost_of(sound)
        return cost


@cache
def swaps(sound: str) -> _Costs:
    return _Costs(partial(_swap, sound))


@cache
def drops(own: Writing, other: Writing) -> _Costs:
    return _Costs(partial(_drop, own=own, other=other))


def _drop(sound: str, own: Writing, other: Writing) -> float:
    """The cost of the other word's lacking this sound."""
    if sound[0] not in _VOWELS:
        # Chinese ends a syllable in nothing but n or ng, and often lets an l go.
        cost = 0.55 if sound == "l" and other is Writing.SYLLABLES else 1.0
    elif own is Writing.CONSONANTS:
        # Where such a script does write a vowel, it is a long one, or a consonant.
        cost = 0.3 if sound[0] == "a" else 0.5
    elif other is Writing.CONSONANTS:
        cost = {"a": 0.04, "e": 0.04, "w": 0.5, "y": 0.3}.get(sound[0], 0.22 if sound in _LONG_VOWELS else 0.1)
    else:
        cost = 0.25 if Writing.SYLLABLES in (own, other) else 0.33
    return min(
        cost, {".": 0.02, "?": 0.13, "~": 0.55, "^": 0.15 if other is Writing.SYLLABLES else 1}.get(sound[-1], 1)
    )


class Spoken(NamedTuple):
    script: Script
    # The first is the usual one. Others are without an article, or by a customary spelling.
    readings: tuple[tuple[str, ...], ...]
    key: str
    # The likeliest reading of each sound, for a quick comparison.
    outline: str
    # The key without the differences that scripts most often blur.
    blurred: str
    sketch: str
    speakable: bool


def _single(text: str) -> str:
    """Without repeats."""
    return "".join([each for each, _ in groupby(text)]) if _REPEATS.search(text) else text


def _read(word: str, script: Script) -> tuple[str, ...]:
    """The word's sounds. Of two like consonants in a row, another spelling may well have one."""
    sounds = sounds_of(word)
    for place in range(1, len(sounds)):
        if _are_doubled(sounds[place - 1], sounds[place]):
            sounds[place] += "~" if script.writing is Writing.CONSONANTS else "?"
    return tuple(sounds)


@cache
def _are_doubled(before: str, sound: str) -> bool:
    return sound[0] in _CLASS_OF and (before + sound).isalpha() and not set(sound[:2]).isdisjoint(before[:2])


# Searches that find nobody soon fill this module's caches, so a web process must have room for them all: about 40 MB.
@lru_cache(maxsize=30_000)
def spoken(word: str) -> Spoken:
    readings = [_read(word, script := script_of(word))]
    if _ARTICLE.match(word):
        readings.insert(0 if script is ARABIC else 1, _read(word[2:], script))
    if script in (HAN, HANGUL):
        readings += [tuple(LATIN.sounds(each)) for each in CUSTOMARY_SPELLINGS.get(word, ())]
    outline = "".join([each[0] for each in readings[0] if each[-1] != "."])
    key = _single("".join([_CLASS_OF.get(each[0], "") for each in readings[0] if each[-1] not in ".?"]))
    blurred = _single(key.replace("K", "S").replace("L", ""))
    sketched = _single(outline.translate(SKETCHED))
    return Spoken(script, tuple(readings), key, outline, blurred, sketched, not _UNSPEAKABLE.search(word))


def sound_key(word: str) -> str:
    """The word's consonants, by class. Scripts that leave out vowels agree with the others on these."""
    return spoken(word).key


def sketch(word: str) -> str:
    """The likeliest sounds, as a script that leaves out short vowels would have them."""
    return spoken(word).sketch


def run_together(words: Iterable[str]) -> str:
    """The sound key of these words written as one."""
    return _single("".join([spoken(word).key for word in words]))


@cache
def _classes_of(sound: str, continental: bool, at_the_start: bool) -> tuple[str, ...]:
    """What the sound may add to a key, the likeliest first."""
    options = [_CLASS_OF.get(each, "") for each in sound.rstrip(".?~^")]
    if sound[-1] in ".?~^":
        options.insert(0 if sound[-1] in ".?" else len(options), "")
    if continental and ("K" in sound or (at_the_start and "y" in sound)):
        options.append("S")
    if continental and sound in ("bv", "sCz"):
        options.append("" if sound == "bv" else "K")
    return tuple(dict.fromkeys(options))


@lru_cache(maxsize=8000)
def possible_keys(word: str) -> tuple[str, ...]:
    """The keys that another spelling of the word may have, the likeliest first."""
    found: dict[str, int] = {}
    # German and Polish write these scripts' kh as "ch", y as "j", v as "w" and ts as "c".
    # A Latin key takes them all as in English.
    continental = spoken(word).script in (HEBREW, CYRILLIC, GREEK)
    for sounds in spoken(word).readings:
        keys = {"": 0}
        for place, sound in enumerate(sounds):
            if (options := _classes_of(sound, continental, place == 0)) == ("",):
                continue
            longer: dict[str, int] = {}
            for key, doubts in keys.items():
                for option in options:
                    each = key if key.endswith(option) else key + option
                    longer[each] = min(longer.get(each, 99), doubts + (option != options[0]))
            keys = dict(sorted(longer.items(), key=itemgetter(1))[:_MOST_KEYS]) if len(longer) > 1 else longer
        found = keys | found
    return tuple(sorted(found, key=found.__getitem__))


def keys_in_syllables(word: str) -> set[str]:
    """The keys of the word in Chinese characters, which have no v, no k or h before i, and few closing consonants."""
    sounds, keys = spoken(word).readings[0], {""}
    for sound, after in zip(sounds, (*sounds[1:], " "), strict=False):
        options = {_CLASS_OF.get(each, "") for each in sound.rstrip(".?~^")[:2]}
        if after[0] in "iy" and sound[0] in "kgqhK":
            options.add("S")
        if sound[-1] in ".?~^" or (after[0] not in _VOWELS and sound[0] in "lr") or after == " ":
            options.add("")
        if len(keys) * len(options) > _MOST_KEYS_IN_SYLLABLES:
            options = {_CLASS_OF.get(sound[0], "")}
        keys = {key if key.endswith(option) else key + option for key in keys for option in options}
    return keys


def keys_one_step_from(key: str) -> set[str]:
    cuts = [(key[:place], key[place:]) for place in range(len(key) + 1)]
    keys = {start + each + rest[skip:] for start, rest in cuts for each in ("", *_CLASSES) for skip in (0, 1)}
    return {each for each in keys if not _REPEATS.search(each)}


def _heard_alike(first: tuple[str, ...], own: Writing, second: tuple[str, ...], other: Writing) -> float:
    """One less the weighted edit distance, as a share of how much there is to hear."""
    own_drops, other_drops = drops(own, other), list(map(drops(other, own).__getitem__, second))
    row = [0.0, *accumulate(other_drops)]
    weight, steps = row[-1], list(zip(range(1, len(row)), second, other_drops, strict=True))
    for sound in first:
        costs, drop = swaps(sound), own_drops[sound]
        weight += drop
        corner = row[0]
        left = row[0] = corner + drop
        for place, each, dropped in steps:
            left += dropped
            if (cost := corner + costs[each]) < left:
                left = cost
            corner = row[place]
            if (cost := corner + drop) < left:
                left = cost
            row[place] = left
    return 1 - row[-1] / (0.4 + weight / 2)


def is_a_slip(first: str, second: str) -> bool:
    """Whether one letter is wrong, missing, or swapped with its neighbour, in a word long enough to survive that."""
    return max(len(first), len(second)) >= 4 and OSA.distance(first, second, score_cutoff=1) == 1


def slip_likeness(first: str, second: str) -> float:
    return min(0.9, 0.76 + 0.02 * max(len(first), len(second))) if is_a_slip(first, second) else 0


def _survives_two_slips(first: str, second: str) -> bool:
    """A long word survives a second slip, if it keeps nearly all its letters. Without vowels, no word is that long."""
    return (
        min(len(first), len(second)) >= 6
        and Indel.distance(sorted(first), sorted(second)) <= 2
        and spoken(first).script.writing is Writing.ALPHABET
        and " " not in first + second
    )


def _worth_hearing(first: Spoken, second: Spoken) -> bool:
    if first.script is second.script:
        return (
            Indel.distance(first.key, second.key) <= 2
            and Indel.normalized_similarity(first.outline, second.outline) >= 0.4
        )
    if Writing.SYLLABLES in (first.script.writing, second.script.writing):
        return Indel.distance(first.blurred, second.blurred) <= 2
    return Indel.distance(first.key, second.key) <= 2 or first.blurred == second.blurred


def _may_be_read_alike(first: str, second: str) -> bool:
    """A Latin word's key is only its likeliest reading, and a word of another script may have one of the rest."""
    if first.isascii() == second.isascii():
        return False
    latin, other = (first, second) if first.isascii() else (second, first)
    return spoken(other).key in possible_keys(latin)


def sound_likeness(first: str, second: str) -> float:
    """How alike two words sound, from 0 to a little under 1."""
    if _worth_hearing(spoken(first), spoken(second)) or _may_be_read_alike(first, second):
        return faint_likeness(first, second)
    return 0


def _pinyin(word: str) -> str:
    return anyascii(word).lower().replace(" ", "")


def faint_likeness(first: str, second: str) -> float:
    """The same, even for words that have few consonants in common. It is dearer."""
    one, other = spoken(first), spoken(second)
    if not (one.speakable and other.speakable):
        return 0
    if (one.script, other.script) in ((HAN, LATIN), (LATIN, HAN)) and _pinyin(first) == _pinyin(second):
        return SAME_SOUND
    best = 0.0
    for i, sounds in enumerate(one.readings):
        for j, others in enumerate(other.readings):
            if sounds and others:
                heard = _heard_alike(sounds, one.script.writing, others, other.script.writing)
                if one.script is other.script:
                    heard -= 0.2 * (1 - heard)  # No change of script excuses the difference.
                best = max(best, SAME_SOUND * heard - 0.02 * bool(i or j))
    return best


@lru_cache(maxsize=50_000)
def word_likeness(first: str, second: str) -> float:
    """From 0 to 1, for two folded words in any scripts. Only the same spelling gives 1."""
    if first.replace(" ", "") == second.replace(" ", ""):
        return 1.0
    best = max(sound_likeness(first, second), NICKNAME * are_forms_of_one_name(first, second))
    slips = OSA.distance(first, second, score_cutoff=2)
    if slips == 1:
        best = max(best, slip_likeness(first, second))
    elif slips == 2 and best < _TWO_SLIPS and _survives_two_slips(first, second):
        best = _TWO_SLIPS
    return best if best >= LEAST_LIKENESS else 0.0
