"""Find a name, or any words, inside long texts. A name is compared as it is in a search for people.

An index says in which blocks of a text each word stands. Only blocks that have enough of the right words are read.
"""

import re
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

BLOCK = 600  # Characters.
MOST_WORDS = 30
# What it is worth to have every word that was asked for, though not together.
SCATTERED = 0.5

_MARGIN = 100  # A name may run over the end of a block by so much.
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


def words_by_block(text: str) -> dict[str, str]:
    """Each word, with the numbers of the blocks that have it."""
    written = defaultdict[str, set[int]](set)
    for found in WORD.finditer(text.replace(WITHHELD_NAME, " " * len(WITHHELD_NAME))):
        written[found[0]].update((found.start() // BLOCK, max(0, found.start() - _MARGIN) // BLOCK))
    blocks = defaultdict[str, set[int]](set)
    for word, numbers in written.items():
        for key in _keys(word):
            blocks[key] |= numbers
    return {word: " ".join(map(str, sorted(numbers))) for word, numbers in blocks.items()}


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
        self._needed = min(2, len(self._wanted.main))

    def _look_up(self, index: Sounds) -> None:
        for lead in leads_for(index, self._wanted, WIDE):
            least = _LEAST_JOINED if lead.is_joined else _LEAST_WORD if len(self._wanted.main) > 1 else _LEAST_ALONE
            for word in lead.words:
                if (alike := likeness_or_initial(lead.span.text, word)) >= least:
                    for place, _share, _end in lead.places:
                        self._near[word][place] = max(alike, self._near[word].get(place, 0))
        for place in self._wanted.main:
            for word in (self._wanted.words[place], stem_of(self._wanted.words[place])):
                self._near[word][place] = 1

    def words(self) -> set[str]:
        return {*self._exact, *self._near}

    def promise(self, present: set[str]) -> float:
        """How good a match a block with these words may have. 0 if none."""
        best: dict[int, float] = {}
        for word in present:
            for place, alike in self._near.get(word, {}).items():
                best[place] = max(alike, best.get(place, 0))
        if present.issuperset(self._exact):
            return 1
        enough = best and len(best) >= self._needed and present >= self._numbers
        return sum(best.values()) / len(self._wanted.words) if enough else 0

    def match(self, text: str, block: int) -> Match | None:
        """The best that begins in the block."""
        start, end = block * BLOCK, (block + 1) * BLOCK
        tokens = _tokens(text, max(0, start - _MARGIN), end + 2 * _MARGIN)
        own = [at for at, each in enumerate(tokens) if start <= each.start < end]
        found = [*self._as_written(text, tokens, own), *self._names(text, tokens, own)]
        if not (found or self._as_a_name) and {key for each in tokens for key in each.keys}.issuperset(self._exact):
            longest = max(self._exact, key=len)
            found = [Match(SCATTERED, *tokens[at][:2]) for at in own if longest in tokens[at].keys]
        return max(found, key=lambda each: (each.score, -each.start), default=None)

    def _as_written(self, text: str, tokens: Sequence[_Token], own: Sequence[int]) -> Iterator[Match]:
        for at in own:
            run = tokens[at : at + len(self._exact)]
            if [each.keys[0] for each in run] == self._exact:
                written = text[run[0].start : run[-1].end]
                if not (self._as_a_name and written.islower() and not text.islower()):
                    yield Match(_IN_DOUBT if "\n" in written else 1, run[0].start, run[-1].end)

    def _places(self, token: _Token, typed_in_haste: bool) -> Mapping[int, float]:
        """Countless common words are one letter from some name, so one with no capital must be the very word."""
        places = {place: alike for key in token.keys for place, alike in self._near.get(key, {}).items()}
        if token.written.islower() and not typed_in_haste and token.keys[0] not in PARTICLES:
            return {} if self._as_a_name else {place: alike for place, alike in places.items() if alike == 1}
        return places

    def _names(self, text: str, tokens: Sequence[_Token], own: Sequence[int]) -> Iterator[Match]:
        in_haste = all(each.written.islower() or each.written.isdigit() for each in tokens)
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
