"""Hear hundreds of words at once beside one, at a thirtieth of the cost of `phonetics.faint_likeness` for each.

An index keeps each word as a *code*: a character for its script, and one for each sound of its likeliest reading.
The edit distance is that of `phonetics`, worked out for all the words together. Each has 16 bits, its lane, in one long
integer, so that one addition in Python serves them all.
"""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from zlib import crc32

from .phonetics import SAME_SOUND, SKETCHED, class_of, drops, spoken, swaps
from .scripts import SCRIPTS, Writing

_PLAIN = {sound for script in SCRIPTS for sound in script.every_sound}
# The second of two like consonants is in doubt. It keeps only its first reading here, so that all fit in a byte.
_SOUNDS = sorted({*_PLAIN, *(each[0] + "?" for each in _PLAIN if class_of(each) and each[0] not in "DGTZ")})
_MARKS = {script: chr(code) for code, script in enumerate(SCRIPTS, ord("!"))}
_WRITINGS = {mark: script.writing for script, mark in _MARKS.items()}
_FIRST_CODE = ord("!") + len(SCRIPTS)
_LONGEST = 20  # In sounds. The end of a longer word is not heard.


def _table(values: Sequence[int]) -> bytes:
    """For `bytes.translate`, from a value for each sound. Anything else gives 0."""
    return (bytes(_FIRST_CODE) + bytes(values)).ljust(256, b"\0")


def _sketch_of(sound: str) -> str:
    return "" if sound[-1] == "." or (sound[-1] == "?" and class_of(sound)) else sound[0].translate(SKETCHED)


_SKETCHES = _table([ord(_sketch_of(each) or "\0") for each in _SOUNDS])
_UNSKETCHED = bytes(code for code in range(ord("!"), 256) if not _SKETCHES[code])


_CLASSES = _table([0 if each[-1] in ".?" else ord(class_of(each) or "\0") for each in _SOUNDS])
_CLASSLESS = bytes(code for code in range(256) if not _CLASSES[code])


@cache
def _code_of(sound: str) -> str:
    nearest = next(each for each in (sound, sound[0] + sound[-1], sound[:-1]) if each in _SOUNDS)
    return chr(_FIRST_CODE + _SOUNDS.index(nearest))


def code_of(word: str) -> str:
    heard = spoken(word)
    sounds = heard.readings[0][:_LONGEST] if heard.speakable else ()
    return _MARKS[heard.script] + "".join(map(_code_of, sounds))


def bit_of(code: str) -> int:
    """One of 63, by the word's consonants, so that most of its spellings have the same."""
    return 1 << crc32(code.encode("latin-1").translate(_CLASSES, _CLASSLESS)) % 63


@lru_cache(maxsize=30_000)
def _bit_for(word: str) -> int:
    return bit_of(code_of(word))


def bits_for(words: Iterable[str]) -> int:
    return sum(set(map(_bit_for, words)))


def sketched(codes: str) -> bytes:
    """The likeliest sounds, as a script that leaves out short vowels has them. A space between codes becomes NUL."""
    return codes.encode("latin-1").translate(_SKETCHES, _UNSKETCHED)


@cache
def _weights(own: Writing, other: Writing) -> bytes:
    return _table([round(100 * drops(own, other)[each]) for each in _SOUNDS])


@cache
def _gains(sound: str, own: Writing, other: Writing) -> bytes:
    """What is saved by pairing this sound with each other, and not dropping both. In hundredths."""
    dropped, others = drops(own, other)[sound], drops(other, own)
    return _table([max(0, round(100 * (dropped + others[each] - swaps(sound)[each]))) for each in _SOUNDS])


def _heard_alike(sounds: Sequence[str], own: Writing, codes: Sequence[str], other: Writing) -> list[float]:
    count, longest = len(codes), max(map(len, codes))
    padded = "".join([each.ljust(longest) for each in codes])
    columns = [padded[place::longest].encode("utf-16-le") for place in range(1, longest)]
    # The top bit of each lane survives a subtraction only where the result is not negative.
    tops, read = int.from_bytes(b"\0\x80" * count, "little"), int.from_bytes
    row, left = [0] * len(columns), 0
    for sound in sounds:
        gains, corner, left = _gains(sound, own, other), 0, 0
        for place, column in enumerate(columns):
            paired, corner = corner + read(column.translate(gains), "little"), row[place]
            for rival in (paired, corner):
                ahead = (rival | tops) - left
                where = ahead & tops
                left += ahead & (where - (where >> 15))
            row[place] = left
    own_weight = round(100 * sum(map(drops(own, other).__getitem__, sounds)))
    weights = sum(read(column.translate(_weights(other, own)), "little") for column in columns)
    lanes = (array("H", each.to_bytes(2 * count, sys.byteorder)) for each in (weights, left))
    found = [
        1 - (own_weight + weight - gain) / (40 + (own_weight + weight) / 2) for weight, gain in zip(*lanes, strict=True)
    ]
    return found if sys.byteorder == "little" else found[::-1]


def likenesses(word: str, codes: Sequence[str]) -> list[float]:
    """What `faint_likeness` gives for the word and each of these, or near it: their other readings are not known."""
    heard, found = spoken(word), [0.0] * len(codes)
    by_writing, own = defaultdict[Writing, list[int]](list), _MARKS[heard.script]
    for place, code in enumerate(codes if heard.speakable else ()):
        if len(code) > 1:
            by_writing[_WRITINGS[code[0]]].append(place)
    for writing, places in by_writing.items():
        some = [codes[place] for place in places]
        for number, sounds in enumerate(heard.readings):
            doubt = 0.02 * bool(number)
            every = _heard_alike(sounds[:_LONGEST], heard.script.writing, some, writing)
            for place, code, alike in zip(places, some, every, strict=True):
                if (alike := SAME_SOUND * (1.2 * alike - 0.2 if code[0] == own else alike) - doubt) > found[place]:
                    found[place] = alike
    return found
