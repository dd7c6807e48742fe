"""The first step of a search: the words of an index that may be spellings of those asked for."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, chain
from operator import itemgetter
from typing import NamedTuple, Protocol

from rapidfuzz import process
from rapidfuzz.distance import Indel

from archive.matching.chorus import code_of, likenesses, sketched
from archive.matching.customs import CUSTOMARY_SPELLINGS, PARTICLES, other_forms
from archive.matching.names import FIRST, LAST, weight
from archive.matching.parts import Parts, Span, likeness_or_initial
from archive.matching.phonetics import (
    keys_in_syllables,
    keys_one_step_from,
    possible_keys,
    run_together,
    slip_likeness,
    spoken,
)
from archive.matching.scripts import ARABIC, CYRILLIC, GREEK, HEBREW, LATIN
from archive.matching.word_splits import fewest_words, halves_of, pieces_of, syllables_of

from .vocabulary import Entry, Heard, Near, Vocabulary, Words

# How many words are followed up for each one asked for.
_FOLLOWED = 60
_FOR_A_READING, _FOR_A_SYLLABLE = 8, 200
_LEAST_JOINED, _CLOSE_SYLLABLE = 0.78, 0.8
_SYLLABLE = re.compile("[^aeiou]{0,2}[aeiouwy]+(ng?|[hklmpt])?")

_LETTERS = {
    LATIN: "abcdefghijklmnopqrstuvwxyz",
    CYRILLIC: "абвгдежзиіклмнопрстуфхцчшщъыьэюяє",
    GREEK: "αβγδεζηθικλμνξοπρστυφχψω",
    ARABIC: "ابتثجحخدذرزسشصضطظعغفقكلمنهويپچژگ",
    HEBREW: "אבגדהוזחטיכלמנסעפצקרשת",
}
_CUSTOMARY = defaultdict[str, set[str]](set)
for _word, _spellings in CUSTOMARY_SPELLINGS.items():
    for _spelling in _spellings:
        _CUSTOMARY[_word].add(_spelling)
        _CUSTOMARY[_spelling].add(_word)


class Holding(NamedTuple):
    """People who have the same of the words that bear on a search."""

    words: dict[str, int]  # Each with where it stands in their names.
    size: int  # How many main words the shortest of those names has.
    people: str  # Their ids, with spaces between.


class Sounds(Protocol):
    vocabulary: Vocabulary

    def words(self, keys: Collection[str], spellings: Collection[str]) -> tuple[Mapping[str, Words], Words]:
        """The words under those of the keys that have any, and those that have one of the spellings."""


class Index(Sounds, Protocol):
    def holdings(self, seeds: Sequence[str], others: Collection[str], most: int, longest: int = 99) -> list[Holding]:
        """Of at most so many who have a seed: those of the first seeds, and of each those with the shortest names.

        Someone may be in several.
        """

    def meetings(self, seeds: Sequence[str], others: Collection[str], bits: Sequence[int], least: int) -> list[Holding]:
        """Of those who have a seed and one of the others.

        They must also have a word's bit in the `least` of these sets of bits, or in as many as their name has room for.
        """

    def companions(self, seeds: Collection[str]) -> Words:
        """The other words of those who have one of these rare ones."""

    def load(self, people: Collection[str]) -> None:
        """Fetch these people's names."""

    def names(self, person: str) -> Sequence[str]: ...


class Reach(NamedTuple):
    """How far a look goes from each word that was asked for."""

    words: int  # How many words that sound roughly alike are taken.
    keys: int  # How many readings of the word are tried.
    keys_when_joined: int
    step_from: int  # A sound key of this length may have one consonant wrong.
    holders: int  # How many people who have such words are read, unless the closest have more.
    least: float = 0.66  # How alike a word must be.
    broad: bool = True  # Whether middle words are sought as widely as the ends, and every word with an article.
    in_syllables: bool = False  # Whether to try what Chinese would make of the word.


class Lead:
    """The index's words that may be one span of the search."""

    def __init__(self, span: Span, places: list[tuple[int, int]], near: Near) -> None:
        # The places in the search that it answers, and at which end of the name each stands.
        self.span, self.places, self.near = span, places, near
        self.is_joined, self.holders = len(places) > 1, sum(near.people.values())


def slips(word: str) -> set[str]:
    """Every spelling with one letter wrong, added, missing or swapped."""
    if not 3 <= len(word) <= 20:
        return set()
    letters = _LETTERS.get(spoken(word).script, "")
    found = []
    for place in range(len(word) + 1):
        start, rest, after = word[:place], word[place:], word[place + 1 :]
        found += [start + after, start + after[:1] + rest[:1] + after[1:]]
        if letters:
            # Much the quickest way to put each letter between two texts.
            for end in (rest, after):
                found += (start + f"{end} {start}".join(letters) + end).split()
    return set(found)


def _keys(word: str, reach: Reach) -> Collection[str]:
    """The likeliest first."""
    key = spoken(word).key
    steps = keys_one_step_from(key) if len(key) >= reach.step_from else ()
    article = ["L" + key] if reach.broad else []
    chinese = keys_in_syllables(word) if reach.in_syllables else ()
    return dict.fromkeys((*possible_keys(word)[: reach.keys], *article, *sorted(chinese), *sorted(steps)))


def _sought(wanted: Parts, span: Span, reach: Reach) -> tuple[Collection[str], set[str]]:
    word = span.text
    if span.end - span.start == 1:
        if not reach.broad and wanted.main[0] < span.start < wanted.main[-1]:
            return possible_keys(word)[:2], {word, *other_forms(word)}
        spellings = slips(word)
        spellings.update((word, "al" + word, "el" + word), other_forms(word), _CUSTOMARY.get(word, ()))
        if span.start == wanted.main[0] and word < "\u0530":
            spellings.add(word[0])  # An initial.
        return _keys(word, reach), spellings
    if reach.keys_when_joined:
        return possible_keys(word)[: reach.keys_when_joined], {word.replace(" ", "")}
    words = wanted.words[span.start : span.end]
    # A particle is often written onto the next word, and the syllables of a Korean or Chinese name onto each other.
    often = words[0] in PARTICLES or (len(words) == 2 and all(map(_SYLLABLE.fullmatch, words)))
    return [run_together(words)] if often else [], {word.replace(" ", "")}


def heard_among(word: str, among: Collection[Entry], least: float) -> list[Heard]:
    heard = zip(likenesses(word, [code for _, _, code in among]), among, strict=True)
    return [(alike, *each) for alike, each in heard if alike >= least]


def _closest(word: str, among: Iterable[Words], most: int) -> list[Entry]:
    """A guess, far quicker than hearing them. The commonest words are taken too, for they are likeliest meant."""
    among = [each for each in among if each.size]
    starts = list(accumulate((each.size for each in among), initial=0))
    if starts[-1] <= most + 2:
        return [entry for each in among for entry in each.entries()]
    sketches = b"\0".join([each.sketches for each in among]).split(b"\0")
    best = process.extract(sketched(code_of(word)), sketches, scorer=Indel.normalized_similarity, limit=most)
    places = ((place, bisect_right(starts, place) - 1) for place in {0, 1, *map(itemgetter(2), best)})
    return [among[which].at(place - starts[which]) for place, which in places]


def _sounding_like(
    word: str, keys: Collection[str], by_key: Mapping[str, Words], reach: Reach, *, single: bool
) -> list[Heard]:
    if not (keys := [key for key in keys if by_key[key].size]):
        return []
    # A word's own key is the likeliest, and must not be crowded out by the others.
    own = spoken(word).key
    close = set(_closest(word, (by_key[key] for key in keys if key != own), reach.words))
    for key in keys:
        # Nor must any one reading, whose sounds the guess does not know.
        if key == own or (reach.broad and single and key in possible_keys(word)):
            close.update(_closest(word, [by_key[key]], reach.words if key == own else _FOR_A_READING))
    return heard_among(word, close, reach.least if single else _LEAST_JOINED)


def _cuts(word: str, spelled: Mapping[str, Heard], by_key: Mapping[str, Words]) -> list[list[list[Heard]]]:
    ways: list[Sequence[str]] = [each for each in halves_of(word) if each[0] in spelled and each[1] in spelled]
    if (known := pieces_of(word) & spelled.keys()) and len(pieces := fewest_words(word, known)) > 2:
        ways.append(pieces)
    cuts = [[[spelled[each]] for each in way] for way in ways if all(each in spelled for each in way)]
    heard = []
    for each in syllables_of(word):
        near = _closest(each, (by_key[key] for key in possible_keys(each)), _FOR_A_SYLLABLE)
        heard.append(heard_among(each, near, _CLOSE_SYLLABLE))
    return [*cuts, heard] if heard and all(heard) else cuts


def _sought_apart(word: str) -> tuple[Collection[str], set[str]]:
    keys = [key for syllable in syllables_of(word) for key in possible_keys(syllable)]
    particles = (word[at : at + 2] for at in range(len(word) - 1))
    return keys, pieces_of(word).union(*halves_of(word), PARTICLES.intersection(particles))


def _learn(index: Sounds, wanted: Parts, spans: Sequence[Span], reach: Reach) -> dict[Span, Near]:
    """In one reading of the index."""
    sought = {span: _sought(wanted, span, reach) for span in spans}
    every = [*sought.values(), *(_sought_apart(span.text) for span in spans if span.end - span.start == 1)]
    every_key, every_spelling = zip(*every, strict=True)
    by_key, words = index.vocabulary.read(index.words, set(chain(*every_key)), list(chain(*every_spelling)))
    found, spelled = {}, {each[1]: (1.0, *each) for each in words.entries()}
    for span, (keys, spellings) in sought.items():
        single = span.end - span.start == 1
        near = _sounding_like(span.text, keys, by_key, reach, single=single)
        for each in spellings & spelled.keys():
            if alike := slip_likeness(span.text, each) or likeness_or_initial(span.text, each):
                near.append((alike, *spelled[each][1:]))
        found[span] = Near.of(near, _cuts(span.text, spelled, by_key) if single else [], _FOLLOWED)
    return found


def leads_for(index: Sounds, wanted: Parts, reach: Reach) -> list[Lead]:
    """One for each main word but initials, and one for each run of words that leads anywhere."""
    spans = [each for each in wanted.singles if each.start in wanted.main and weight(each.text) != 0.4]
    # All that `_sought` goes by.
    asked = {
        span: (wanted.words[span.start : span.end], span.text, _end(wanted, span.start), reach)
        for span in (*spans, *wanted.joined)
    }
    near = {span: known for span, question in asked.items() if (known := index.vocabulary.near(question))}
    if unknown := [span for span in asked if span not in near]:
        for span, learned in _learn(index, wanted, unknown, reach).items():
            index.vocabulary.keep(asked[span], learned)
            near[span] = learned
    places = [(place, _end(wanted, place)) for place in range(len(wanted.words))]
    return [
        Lead(span, places[span.start : span.end], near[span])
        for span in asked
        if near[span].people or span.end - span.start == 1
    ]


def _end(wanted: Parts, place: int) -> int:
    return FIRST * (place == wanted.main[0]) | LAST * (place == wanted.main[-1])
