"""The words that one word may be made of, if it was written without spaces."""

from collections.abc import Collection

from .customs import PARTICLES
from .scripts import HAN, HANGUL, script_of


def pieces_of(word: str) -> set[str]:
    least = 3 if word < "\u3040" else 2
    if len(word) < 2 * least:
        return set()
    return {word[start:end] for start in range(len(word)) for end in range(start + least, len(word) + 1)} - {word}


def halves_of(word: str) -> list[tuple[str, str]]:
    return [(word[:cut], word[cut:]) for cut in range(2, len(word) - 1)]


def syllables_of(word: str) -> tuple[str, ...]:
    """Those of a Korean or Chinese given name, which other scripts often write apart."""
    return tuple(word) if len(word) == 2 and script_of(word) in (HAN, HANGUL) else ()


def fewest_words(word: str, known: Collection[str]) -> list[str]:
    """The word cut into the fewest that are known or are particles, or else as it is."""
    ways: dict[int, list[str]] = {0: []}
    for end in range(1, len(word) + 1):
        found = [[*way, piece] for at, way in ways.items() if (piece := word[at:end]) in known or piece in PARTICLES]
        if found:
            ways[end] = min(found, key=len)
    return ways.get(len(word), [word])
