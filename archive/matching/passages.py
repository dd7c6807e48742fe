"""Find a name, or any words, inside long texts. A name is compared as it is in a search for people.

An index says in which blocks, of a few characters, each word begins. A text is read only where enough of the right
words stand together.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from archive.values.words.text import WITHHELD_NAME, WORD_LIMIT, fold

from .customs import PARTICLES
from .mentions.words import WORD, forms_of, is_unspaced, stem_of
from .names import best_fit, index_words
from .parts import likeness_or_initial, parts_of, written_words
from .search.leads import Sounds, leads_for
from .search.shortlist import WIDE

BLOCK = 8  # Characters.
MOST_WORDS = 30
# What it is worth to have every word that was asked for, though not together.
SCATTERED = 0.5

_NEAR = 40  # In blocks: how far scattered words may be from the longest of them.
_SCATTERED_PROMISE = 0.1
_MOST_READ = 30  # Blocks of one text.
_LEAST_WORD, _LEAST_JOINED, _LEAST_ALONE = 0.66, 0.82, 0.8
_MOST_BETWEEN = 2  # Words inside a name that were not asked for.
_WITHIN_A_NAME = re.compile(r"[ \-‐‑\"'“”‘’«»()]*")
_ENDS_A_SENTENCE = re.compile(r"[.!?;:\f]")
_IN_DOUBT = 0.9


class Match(NamedTuple):
    score: float
    start: int
    end: int


class _Token(NamedTuple):
    start: int
    end: int
    written: str
    keys: tuple[str, ...]


@lru_cache(maxsize=50_000)
def _keys(written: str) -> tuple[str, ...]:
    """The word itself first. Then its parts, and what it is without an ending or an "and" that is written onto it."""
    if not (own := ("".join(written_words(written)) or fold(written).replace(" ", ""))[:WORD_LIMIT]):
        return ()
    return tuple(dict.fromkeys((own, *index_words([written]), *(() if own.isascii() else forms_of(own)))))


def _tokens(text: str, start: int = 0, end: int | None = None) -> list[_Token]:
    found = WORD.finditer(text, start, len(text) if end is None else end)
    return [_Token(*each.span(), each[0], keys) for each in found if (keys := _keys(each[0]))]


def words_by_block(text: str) -> list[tuple[str, bool, str]]:
    """Each word, whether it may be a name's anywhere in the text, and the numbers of the blocks in which it begins."""
    written = defaultdict[str, list[int]](list)
    for found in WORD.finditer(text.replace(WITHHELD_NAME, " " * len(WITHHELD_NAME))):
        written[found[0]].append(found.start() // BLOCK)
    blocks, of_names, in_haste = defaultdict[str, set[int]](set), set[str](), text.islower()
    for word, numbers in written.items():
        for key in _keys(word):
            blocks[key].update(numbers)
        if in_haste or not word.islower():
            of_names.update(_keys(word))
    return [(word, word in of_names, " ".join(map(str, sorted(numbers)))) for word, numbers in blocks.items()]


class Query:
    def __init__(self, words: str, index: Sounds, *, as_a_name: bool = False) -> None:
        """With `as_a_name`, words that only happen to stand in one passage are no match."""
        self._as_a_name, self._wanted = as_a_name, parts_of(words)
        self._exact = [each.keys[0] for each in _tokens(words)[:MOST_WORDS]]
        self._numbers = {each for each in self._exact if each.isdigit()}
        # Each word that may be one of the name's: at which of its places, and how alike it is.
        self._near = defaultdict[str, dict[int, float]](dict)
        self._stems = {stem_of(word): word for word in self._wanted.words}
        self._fit = cache(lambda name: best_fit(self._wanted, [name]).score)
        # A script with no spaces is indexed character by character, and found only as it is written.
        if any(map(str.isalpha, "".join(self._exact))) and not any(map(is_unspaced, self._exact)):
            self._look_up(index)
        self._needed, self._promise = min(2, len(self._wanted.main)), cache(self._worth)
        # In blocks: how far a name's last word may be from its first.
        self._reach = (len(" ".join(self._exact)) + 12 * _MOST_BETWEEN) // BLOCK + 1

    def _look_up(self, index: Sounds) -> None:
        for lead in leads_for(index, self._wanted, WIDE):
            least = _LEAST_JOINED if lead.is_joined else _LEAST_WORD if len(self._wanted.main) > 1 else _LEAST_ALONE
            for word in lead.near.alike:
                if (alike := likeness_or_initial(lead.span.text, word)) >= least:
                    for place, _end in lead.places:
                        self._near[word][place] = max(alike, self._near[word].get(place, 0))
        for place in self._wanted.main:
            for word in (self._wanted.words[place], stem_of(self._wanted.words[place])):
                self._near[word][place] = 1

    def words(self) -> tuple[set[str], set[str]]:
        """Those that count however they are written, and those that count only as a name's."""
        plain = set(self._exact if self._as_a_name else (*self._exact, *self._stems, *self._wanted.words))
        return plain, self._near.keys() - plain

    def _worth(self, words: frozenset[str]) -> float:
        """How good a match these words may make, if they stand together. 0 if none."""
        if words.issuperset(self._exact):
            return 1
        best: dict[int, float] = {}
        for word in words:
            for place, alike in self._near.get(word, {}).items():
                best[place] = max(alike, best.get(place, 0))
        return sum(best.values()) / len(self._wanted.words) if best and len(best) >= self._needed else 0

    def promising(self, blocks: Mapping[str, str]) -> list[tuple[float, int]]:
        """From a text's entries in the index: the blocks that are worth reading, and how much, the best first."""
        if not (self._promise(frozenset(blocks)) and blocks.keys() >= self._numbers):
            return []
        standing = sorted((int(number), word) for word, numbers in blocks.items() for number in numbers.split())
        numbers, words = zip(*standing, strict=True)
        together, apart, perfect = dict[int, float](), dict[int, float](), 0
        longest = max(self._exact, key=len)
        for first, (block, word) in enumerate(standing):
            if worth := self._promise(frozenset(words[first : bisect_right(numbers, block + self._reach)])):
                together.setdefault(block, worth)
                if (perfect := perfect + (worth == 1)) == _MOST_READ:
                    break
            if word == longest and not self._as_a_name and len(apart) < _MOST_READ:
                around = words[bisect_left(numbers, block - _NEAR) : bisect_right(numbers, block + _NEAR)]
                apart |= {block: _SCATTERED_PROMISE} if set(around).issuperset(self._exact) else {}
        ranked = sorted((apart | together).items(), key=lambda each: (-each[1], each[0]))
        return [(worth, block) for block, worth in ranked[:_MOST_READ]]

    def match(self, text: str, block: int, *, in_haste: bool) -> Match | None:
        """The best that begins in the block. A text that was typed in haste has no capitals at all."""
        start, end = block * BLOCK, (block + 1) * BLOCK
        tokens = _tokens(text, max(0, start - WORD_LIMIT), end + self._reach * BLOCK + 2 * WORD_LIMIT)
        own = [at for at, each in enumerate(tokens) if start <= each.start < end]
        found = [*self._as_written(text, tokens, own, in_haste), *self._names(text, tokens, own, in_haste)]
        if self._numbers or not (found or self._as_a_name):
            around = _tokens(text, max(0, start - (_NEAR + 1) * BLOCK), end + _NEAR * BLOCK + WORD_LIMIT)
            keys, longest = {key for each in around for key in each.keys}, max(self._exact, key=len)
            if not found and not self._as_a_name and keys.issuperset(self._exact):
                found = [Match(SCATTERED, *tokens[at][:2]) for at in own if longest in tokens[at].keys]
            found = found if keys >= self._numbers else []
        return max(found, key=lambda each: (each.score, -each.start), default=None)

    def _as_written(self, text: str, tokens: Sequence[_Token], own: Sequence[int], in_haste: bool) -> Iterator[Match]:
        for at in own:
            run = tokens[at : at + len(self._exact)]
            if [each.keys[0] for each in run] == self._exact:
                written = text[run[0].start : run[-1].end]
                if not (self._as_a_name and written.islower() and not in_haste):
                    yield Match(_IN_DOUBT if "\n" in written else 1, run[0].start, run[-1].end)

    def _places(self, token: _Token, typed_in_haste: bool) -> Mapping[int, float]:
        """Countless common words are one letter from some name, so one with no capital must be the very word."""
        places = {place: alike for key in token.keys for place, alike in self._near.get(key, {}).items()}
        if token.written.islower() and not typed_in_haste and token.keys[0] not in PARTICLES:
            return {} if self._as_a_name else {place: alike for place, alike in places.items() if alike == 1}
        return places

    def _names(self, text: str, tokens: Sequence[_Token], own: Sequence[int], in_haste: bool) -> Iterator[Match]:
        places = [self._places(each, in_haste) for each in tokens]
        for first in (at for at in own if places[at]):
            for last in range(first, min(len(tokens), first + len(self._wanted.words) + _MOST_BETWEEN)):
                answered = set[int]().union(*places[first : last + 1])
                if (
                    places[last]
                    and len(answered) >= self._needed
                    and (sure := _as_one(text, tokens, places, first, last))
                ):
                    name = " ".join(self._spelling(each) for each in tokens[first : last + 1])
                    if score := self._fit(name):
                        yield Match(0.99 * score * sure, tokens[first].start, tokens[last].end)

    def _spelling(self, token: _Token) -> str:
        """Without what the sentence has added to it."""
        return (
            token.written
            if token.written.isascii()
            else next(filter(None, map(self._stems.get, token.keys)), token.written)
        )


def _as_one(text: str, tokens: Sequence[_Token], places: Sequence[Mapping[int, float]], first: int, last: int) -> float:
    """How sure it is that these words are of one name, and not the end of one and the beginning of the next."""

    def gap(at: int) -> str:
        between = text[tokens[at].end : tokens[at + 1].start]
        return between.removeprefix(".") if len(tokens[at].written) == 1 else between

    def goes_on(beside: int, gap_after: int) -> bool:
        return 0 <= beside < len(tokens) and tokens[beside].written.istitle() and gap(gap_after) == " "

    strangers = [tokens[at] for at in range(first, last) if not places[at]]
    if any(each.written.isdigit() or (each.written.islower() and each.keys[0] not in PARTICLES) for each in strangers):
        return 0
    breaks = [gap(at) for at in range(first, last) if not _WITHIN_A_NAME.fullmatch(gap(at))]
    if not breaks:
        return 1
    if len(breaks) > 1 or _ENDS_A_SENTENCE.search(breaks[0]):
        return 0
    before, after = goes_on(first - 1, first - 1), goes_on(last + 1, last)
    turned = min(places[first]) > max(places[last])
    if (before and after) or (strangers and (before or after or not turned)) or (turned and "\n" in breaks[0]):
        return 0
    return 1 if turned and not (before or after) else _IN_DOUBT
