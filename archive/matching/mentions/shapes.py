"""A name as it is looked for: its words, which of them are surnames, and its keys in the index."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from archive.matching.customs import other_forms
from archive.values.names.occurrences import JOINING, is_distinctive, is_in

from .words import anchor_of, is_unspaced, plain_keys, stem_of, words_in

_MOST_RUN_TOGETHER = 3
_PATRONYMIC = re.compile("(?:[ое]вич|[оеі]вна|[oe]vich|[oe]vna)$")


@dataclass(frozen=True)
class Shape:
    words: tuple[str, ...]
    parts: tuple[str, ...]  # Stems, the given name first.
    surnames: frozenset[int]  # The places of those that can stand for the person alone.

    @cached_property
    def pieces(self) -> Mapping[str, tuple[int, ...]]:
        """Each part, and parts that are run together, with their places. Of two equal words, the first."""
        every = range(len(self.words))
        runs = [tuple(every[start : start + length]) for start in every for length in range(1, _MOST_RUN_TOGETHER + 1)]
        if len(every) > 1:
            runs += [tuple(every), (0, every[-1]), (every[-1], 0)]
        pieces: dict[str, tuple[int, ...]] = {}
        for run in sorted(runs, key=len):
            pieces.setdefault("".join(self.words[place] for place in run[:-1]) + self.parts[run[-1]], run)
        return pieces

    @property
    def is_one_word(self) -> bool:
        """And so too common to be sure of. Three Chinese or Korean characters are a whole name."""
        return len(self.parts) < 2 and not (self.parts and is_unspaced(self.parts[0]) and len(self.parts[0]) > 2)

    def stands_alone(self, place: int) -> bool:
        """Whether this word alone would be taken for their surname, and not for a middle name or a father's."""
        word = self.words[place]
        if place not in self.surnames or place == len(self.words) - 1:
            return place in self.surnames
        return not (other_forms(word) or _PATRONYMIC.search(word) or is_in(JOINING, word))

    def index_keys(self, *, by_surname: bool = False) -> list[tuple[str, frozenset[str]]]:
        """A text that names them has one of these anchors, and one of the others that go with it, if any do."""
        anchors = [anchor_of(part) for part in self.parts if not part.isdigit()]
        if not anchors:
            return []
        others = {anchor_of(self.parts[place]) for place in self.surnames if place}
        if is_unspaced(self.parts[0]) and len(self.parts) == 1:
            others = {self.parts[0][-2:]}
        keys = {anchors[0]: frozenset(others)}
        if by_surname and len(anchors) > 1:
            keys[anchors[0]] |= {anchors[-1][0]} if others else set()
            keys.setdefault(anchors[-1], frozenset({anchors[0][0], *anchors[1:-1]}))
        return list(keys.items())


def _parts(text: str) -> list[str]:
    if plain := plain_keys(text):
        return plain
    parts: list[str] = []
    for word in words_in(text):
        if parts and not word.gap and word.unspaced:
            parts[-1] += word.key
        else:
            parts.append(word.key)
    return parts


@lru_cache(maxsize=4096)
def shape_of(spelling: str) -> Shape:
    family, comma, given = spelling.partition(",")
    before = _parts(given) if comma else []
    words = [*before, *_parts(family)]
    surnames = {
        place
        for place, word in enumerate(words)
        if place >= (len(before) or min(1, len(words) - 1))
        and (is_distinctive(word) or (place == len(words) - 1 and len(word) > 1 and not word.isdigit()))
    }
    return Shape(tuple(words), tuple(map(stem_of, words)), frozenset(surnames))
