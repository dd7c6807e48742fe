"""The first step of a search: the words of an index that may be spellings of those asked for."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple, Protocol

from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from .customs import CUSTOMARY_SPELLINGS, PARTICLES, other_forms
from .cutting import fewest_words, halves_of, pieces_of, syllables_of
from .names import FIRST, LAST, weight
from .parts import Parts, Span
from .scripts import ARABIC, CYRILLIC, GREEK, HEBREW, LATIN
from .sounds import (
    keys_in_syllables,
    keys_one_step_from,
    possible_keys,
    run_together,
    sketch,
    sound_key,
    spoken,
    word_likeness,
)

# A word of the index, its sound key, its `sketch`, and how many people have it.
Entry = tuple[str, str, str, int]
_SKETCH, _PEOPLE = itemgetter(2), itemgetter(3)
_COMMON, _FOR_A_READING = 50, 5
_CLOSE_SYLLABLE = 0.8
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


class Index(Protocol):
    def words(self, keys: Collection[str], spellings: Collection[str]) -> Iterable[Entry]:
        """The words that have one of these sound keys or spellings. One may come twice."""

    def holders(self, seeds: Collection[str], words: Collection[str]) -> Iterable[tuple[str, str, int]]:
        """For each person who has one of the seeds, a row for each of the words that they have, with its place."""

    def meetings(self, seeds: Collection[str], words: Collection[str]) -> Iterable[tuple[str, str, int, str, int]]:
        """A row for each seed and each of the words that one person has both of, with their places."""

    def middles(self, people: Collection[str]) -> Mapping[str, int]:
        """How many words each has that neither begin nor end a name. Those who have none are left out."""

    def load(self, people: Collection[str]) -> None:
        """Fetch these people's names."""

    def names(self, person: str) -> Sequence[str]: ...


class Reach(NamedTuple):
    """How far a look goes from each word that was asked for."""

    words: int  # How many words that sound roughly alike are taken.
    keys: int  # How many readings of the word are tried.
    keys_when_joined: int
    step_from: int  # A sound key of this length may have one consonant wrong.
    broad: bool = True  # Whether middle words are sought as widely as the ends, and every word with an article.
    in_syllables: bool = False  # Whether to try what Chinese would make of the word.


@dataclass(slots=True)
class Lead:
    """The index's words that may be one span of the search, and how many people have each."""

    span: Span
    words: dict[str, int]
    # The places in the search that it answers, what each is worth, and at which end of the name it stands.
    places: list[tuple[int, float, int]]
    # The ways in which the index's words spell it apart. Each piece has its spellings, and how many have them.
    cuts: list[list[dict[str, int]]]

    @property
    def is_joined(self) -> bool:
        return len(self.places) > 1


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


@lru_cache(maxsize=4096)
def _keys(word: str, reach: Reach) -> frozenset[str]:
    key = spoken(word).key
    steps = keys_one_step_from(key) if len(key) >= reach.step_from else ()
    article = ["L" + key] if reach.broad else []
    chinese = keys_in_syllables(word) if reach.in_syllables else ()
    return frozenset((*possible_keys(word)[: reach.keys], *chinese, *article, *steps))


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


def _closest(word: str, entries: list[Entry], most: int) -> list[Entry]:
    """A guess, far quicker than `word_likeness`. The commonest words are taken too, for they are likeliest meant."""
    if len(entries) <= most:
        return entries
    entries.sort()  # So that ties fall alike in every database.
    entries.sort(key=_PEOPLE, reverse=True)
    best = process.extract(sketch(word), list(map(_SKETCH, entries)), scorer=Indel.normalized_similarity, limit=most)
    return [entries[place] for _, _, place in best] + [each for each in entries[:2] if each[3] >= _COMMON]


def _cuts(word: str, found: Mapping[str, Entry], by_key: Mapping[str, list[Entry]]) -> list[list[dict[str, int]]]:
    ways: list[Sequence[str]] = [each for each in halves_of(word) if each[0] in found and each[1] in found]
    if len(pieces := fewest_words(word, pieces_of(word).intersection(found))) > 2:
        ways.append(pieces)
    cuts = [[{each: found[each][3]} for each in way] for way in ways if all(each in found for each in way)]
    heard = []
    for syllable in syllables_of(word):
        near = [each for key in possible_keys(syllable) for each in by_key.get(key, ()) if len(each[0]) <= 6]
        heard.append({each[0]: each[3] for each in near if word_likeness(syllable, each[0]) >= _CLOSE_SYLLABLE})
    return [*cuts, heard] if heard and all(heard) else cuts


def _sought_apart(word: str) -> tuple[Collection[str], set[str]]:
    keys = [key for syllable in syllables_of(word) for key in possible_keys(syllable)]
    particles = (word[at : at + 2] for at in range(len(word) - 1))
    return keys, pieces_of(word).union(*halves_of(word), PARTICLES.intersection(particles))


def words_near(word: str, words: Sequence[str]) -> set[str]:
    """Those of a few words, held in memory, that may be spellings of this one or parts of it."""
    keys = set(possible_keys(word))
    near = {each for each, _, _ in process.extract(word, words, scorer=OSA.distance, score_cutoff=2, limit=None)}
    return near.union(each for each in words if sound_key(each) in keys or (len(each) > 3 and each in word))


def leads_for(index: Index, wanted: Parts, reach: Reach) -> list[Lead]:
    """One for each main word but initials, and for each run of words, whether or not it leads anywhere."""
    spans = [each for each in wanted.singles if each.start in wanted.main and weight(each.text) != 0.4]
    sought = {span: _sought(wanted, span, reach) for span in (*spans, *wanted.joined)}
    every = [*sought.values(), *(_sought_apart(span.text) for span in spans)]
    every_key, every_spelling = zip(*every, strict=True) if every else ((), ())
    found = {each[0]: each for each in index.words(set(chain(*every_key)), list(chain(*every_spelling)))}
    by_key = defaultdict(list)
    for entry in found.values():
        by_key[entry[1]].append(entry)
    leads = []
    for span, (keys, spellings) in sought.items():
        # A word's own key is the likeliest, and must not be crowded out by the others.
        own = spoken(span.text).key if keys else ""
        close = _closest(span.text, [each for key in keys if key != own for each in by_key.get(key, ())], reach.words)
        close += _closest(span.text, by_key.get(own, []), reach.words) if keys else []
        if reach.broad and span.end - span.start == 1:
            # Nor must any one reading, whose sounds the guess does not know.
            for key in possible_keys(span.text)[1:]:
                close += _closest(span.text, by_key.get(key, []), _FOR_A_READING)
        words = {each[0]: each[3] for each in close} | {each: found[each][3] for each in spellings.intersection(found)}
        places = [
            (place, weight(wanted.words[place]), FIRST * (place == wanted.main[0]) | LAST * (place == wanted.main[-1]))
            for place in range(span.start, span.end)
        ]
        leads.append(Lead(span, words, places, _cuts(span.text, found, by_key) if span in spans else []))
    return leads
