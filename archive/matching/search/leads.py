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
from rapidfuzz.distance import Indel

from archive.matching.customs import CUSTOMARY_SPELLINGS, PARTICLES, other_forms
from archive.matching.names import FIRST, LAST, weight
from archive.matching.parts import Parts, Span
from archive.matching.phonetics import (
    keys_in_syllables,
    keys_one_step_from,
    possible_keys,
    run_together,
    sketch,
    spoken,
    word_likeness,
)
from archive.matching.scripts import ARABIC, CYRILLIC, GREEK, HEBREW, LATIN
from archive.matching.word_splits import fewest_words, halves_of, pieces_of, syllables_of

from .vocabulary import Entry, Near, Ranked, Vocabulary

_SKETCH = itemgetter(2)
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


class Sounds(Protocol):
    vocabulary: Vocabulary

    def words(self, keys: Collection[str], spellings: Collection[str]) -> Iterable[Entry]:
        """The words that have one of these sound keys or spellings. One may come twice."""


class Index(Sounds, Protocol):
    def holders(self, seeds: Collection[str], words: Collection[str]) -> Iterable[tuple[str, str, int]]:
        """For each person who has one of the seeds, a row for each of the words that they have, with its place."""

    def some_holders(self, word: str, most: int) -> Iterable[tuple[str, str, int]]:
        """Rows for this word alone. Those whose names both begin and end with it come first, and then either."""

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
    cuts: list[list[dict[str, int]]]  # As in `Near`.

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


@lru_cache(maxsize=1024)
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


def _closest(word: str, entries: list[Ranked], most: int) -> list[Ranked]:
    """A guess, far quicker than `word_likeness`. The commonest words are taken too, for they are likeliest meant."""
    if len(entries) <= most:
        return entries
    best = process.extract(sketch(word), list(map(_SKETCH, entries)), scorer=Indel.normalized_similarity, limit=most)
    return [entries[place] for _, _, place in best] + [each for each in entries[:2] if -each[0] >= _COMMON]


def _sounding_like(
    word: str, keys: Collection[str], by_key: Mapping[str, list[Ranked]], reach: Reach, *, single: bool
) -> dict[str, int]:
    if not keys:
        return {}
    # A word's own key is the likeliest, and must not be crowded out by the others.
    own = spoken(word).key
    close = [
        *_closest(word, sorted(chain.from_iterable(by_key[key] for key in keys if key != own)), reach.words),
        *_closest(word, by_key.get(own, []), reach.words),
    ]
    if reach.broad and single:
        # Nor must any one reading, whose sounds the guess does not know.
        for key in possible_keys(word)[1:]:
            close += _closest(word, by_key.get(key, []), _FOR_A_READING)
    return {other: -people for people, other, _ in close}


def _cuts(word: str, counts: Mapping[str, int], by_key: Mapping[str, list[Ranked]]) -> list[list[dict[str, int]]]:
    ways: list[Sequence[str]] = [each for each in halves_of(word) if each[0] in counts and each[1] in counts]
    if len(pieces := fewest_words(word, pieces_of(word) & counts.keys())) > 2:
        ways.append(pieces)
    cuts = [[{each: counts[each]} for each in way] for way in ways if all(each in counts for each in way)]
    heard = []
    for syllable in syllables_of(word):
        near = [each for key in possible_keys(syllable) for each in by_key[key] if len(each[1]) <= 6]
        heard.append({other: -people for people, other, _ in near if word_likeness(syllable, other) >= _CLOSE_SYLLABLE})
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
    by_key, counts = index.vocabulary.read(index.words, set(chain(*every_key)), list(chain(*every_spelling)))
    found = {}
    for span, (keys, spellings) in sought.items():
        single = span.end - span.start == 1
        words = _sounding_like(span.text, keys, by_key, reach, single=single)
        words |= {each: counts[each] for each in spellings & counts.keys()}
        found[span] = Near(words, _cuts(span.text, counts, by_key) if single else [])
    return found


def leads_for(index: Sounds, wanted: Parts, reach: Reach) -> list[Lead]:
    """One for each main word but initials, and for each run of words, whether or not it leads anywhere."""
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
    places = [(place, weight(word), _end(wanted, place)) for place, word in enumerate(wanted.words)]
    return [Lead(span, near[span].words, places[span.start : span.end], near[span].cuts) for span in asked]


def _end(wanted: Parts, place: int) -> int:
    return FIRST * (place == wanted.main[0]) | LAST * (place == wanted.main[-1])
