"""Take a name apart into words, and pair the words of two names, whatever their order and however they are joined."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from archive.values.words.text import WORD_LIMIT

from .customs import PARTICLES, plain_name
from .phonetics import spoken, word_likeness
from .scripts import HAN, HANGUL, Script, Writing, script_of

MOST_WORDS = 12
INITIAL = 0.7
# Words run together must be more alike than others, for length alone hides a difference.
_LEAST_JOINED = 0.78
# Hearing a run of words is dear, and one whose sketch is less alike than this is not heard.
_LEAST_SKETCH = 0.55

# Arabic names are written with and without a space after "father of" and "servant of", and before "of God".
_COMPOUND = re.compile(r"(ابو|عبد)(..+)|(...+)(الله|الدين)|(abd)[aeou](lla)h?|(abd[aeou]{1,2}l|ab[ou]u?)([a-z]{3,})")
_NUMBER = re.compile(r"\d|^(ii|iii|iv|vii|viii|ix)$")
_LONG_FAMILY_NAMES = re.compile("남궁|황보|제갈|선우|독고|사공|欧阳|歐陽|司马|司馬|诸葛|諸葛|上官|司徒")


class Span(NamedTuple):
    """One word of a name, or several in a row run together."""

    text: str
    start: int
    end: int
    mask: int  # One bit for each word.
    consonants: int
    letters: str  # The text without spaces.
    sketch: str


@dataclass(frozen=True, slots=True)
class Parts:
    words: tuple[str, ...]
    # Where the words are that are not particles. In most names, the first is the given name and the last the family's.
    main: tuple[int, ...]
    singles: tuple[Span, ...]
    joined: tuple[Span, ...]
    script: Script


class Pairing(NamedTuple):
    likeness: float
    first: Span
    second: Span


@lru_cache(maxsize=10_000)
def _folded(written: str) -> tuple[str, ...]:
    return tuple(word[:WORD_LIMIT] for word in plain_name(written).split())


def written_words(text: str) -> list[str]:
    """The folded words, spaced as they were written."""
    return [word for written in text.split() for word in _folded(written)]


def split_compounds(words: list[str]) -> list[str]:
    if len(words) == 1 and 2 <= len(word := words[0]) <= 4 and (script := script_of(word)) in (HAN, HANGUL):
        # The family name is the first syllable. Four Chinese characters are most often two and two.
        cut = 2 if len(word) > 2 and (_LONG_FAMILY_NAMES.match(word) or (script is HAN and len(word) == 4)) else 1
        return [word[:cut], word[cut:]]
    pieces: list[str] = []
    for word in words:
        match = _COMPOUND.fullmatch(word)
        pieces += ["allah" if each == "lla" else each for each in match.groups() if each] if match else [word]
    return pieces


def main_places(words: Sequence[str]) -> tuple[int, ...]:
    places = [place for place, word in enumerate(words) if word not in PARTICLES and not _NUMBER.search(word)]
    return tuple(places or range(len(words)))


def main_words(text: str) -> tuple[list[str], Script]:
    """What `parts_of` would give as the main words and the script, for less."""
    words = split_compounds(written_words(text))[:MOST_WORDS]
    return [words[place] for place in main_places(words)], script_of("".join(words))


@lru_cache(maxsize=3000)
def parts_of(text: str) -> Parts:
    words = tuple(split_compounds(written_words(text))[:MOST_WORDS])
    count, script = len(words), script_of("".join(words))
    gap = "" if script in (HAN, HANGUL) else " "
    singles, joined = [], []
    for place, word in enumerate(words):
        heard = spoken(word)
        singles.append(Span(word, place, place + 1, 1 << place, len(heard.key), word, heard.sketch))
    for first in singles[:-1]:
        text, start, _, mask, consonants, letters, sketch = first
        for each in singles[start + 1 : start + 3 if start else count]:
            text, letters, sketch = text + gap + each.text, letters + each.text, sketch + each.sketch
            mask, consonants = mask | each.mask, consonants + each.consonants
            # Two words, three, or the whole name.
            if (each.end - start <= 3 or each.end == count) and len(text) <= WORD_LIMIT:
                joined.append(Span(text, start, each.end, mask, consonants, letters, sketch))
    return Parts(words, main_places(words), tuple(singles), tuple(joined), script)


def likeness_or_initial(first: str, second: str) -> float:
    if (len(first) == 1) != (len(second) == 1) and first[0] == second[0] and first < "\u0530":
        return INITIAL
    return word_likeness(first, second)


def pair_words(first: Parts, second: Parts) -> list[Pairing]:
    """Each word is in one pairing at most. They come in the order of the first name."""
    if first.words == second.words:
        return [Pairing(1.0, each, each) for each in first.singles]
    options = [
        Pairing(alike, one, other)
        for one in first.singles
        for other in second.singles
        if (alike := likeness_or_initial(one.text, other.text))
    ]
    # Running words together is worth trying only for those that have no close partner as they stand.
    settled, plain, count = [0, 0], _best_of(options, first, second), len(options)
    for each in plain:
        if each.likeness >= 0.9:
            settled[0] |= each.first.mask
            settled[1] |= each.second.mask
    in_syllables = Writing.SYLLABLES in (first.script.writing, second.script.writing)
    for side, (whole, split) in enumerate(((first, second), (second, first))):
        # Syllables that were written as one word, and that we cut, are owed no such doubt.
        least = 0.6 if split.script in (HAN, HANGUL) else _LEAST_JOINED
        for one in whole.singles:
            if one.mask & settled[side] or one.text in PARTICLES:
                continue
            for run in split.joined:
                # Most runs of words have far too many consonants to be this word.
                if run.mask & settled[1 - side] or not -2 <= run.consonants - one.consonants <= run.end - run.start:
                    continue
                if not in_syllables and Indel.normalized_similarity(one.sketch, run.sketch) < _LEAST_SKETCH:
                    continue
                if (alike := word_likeness(one.text, run.text)) >= least:
                    options.append(Pairing(alike, run, one) if side else Pairing(alike, one, run))
    if not (settled[0] and len(first.words) == len(second.words)):
        options += [
            Pairing(1.0, one, other)
            for one in first.joined
            if not one.mask & settled[0]
            for other in second.joined
            if one.letters == other.letters
        ]
    return sorted(
        plain if len(options) == count else _best_of(options, first, second), key=lambda each: each.first.start
    )


def _best_of(options: list[Pairing], first: Parts, second: Parts) -> list[Pairing]:
    lengths = len(first.words), len(second.words)

    def merit(option: Pairing) -> float:
        # Where a word comes twice, as a grandfather's name does, the nearer place has it.
        alike, one, other = option
        apart = abs((one.start + one.end) / lengths[0] - (other.start + other.end) / lengths[1])
        return alike + 0.03 * (one.end - one.start + other.end - other.start) - 0.03 * apart

    chosen, used, others_used = [], 0, 0
    for option in sorted(options, key=merit, reverse=True):
        if not (option.first.mask & used or option.second.mask & others_used):
            chosen.append(option)
            used |= option.first.mask
            others_used |= option.second.mask
    return chosen
