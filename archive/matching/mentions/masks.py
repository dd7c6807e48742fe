"""What a text reads once the names in it are withheld."""

import re
from collections.abc import Iterable, Sequence

from archive.values.words.text import WITHHELD_NAME

from .verdicts import Effect, Verdict

_WEB_ADDRESS = re.compile(r"\S*(?:://|www\.|\w\.[a-z]{2,}/)\S*")
_PARAGRAPH = re.compile(r".+?(?:\n\s*\n|\Z)", re.DOTALL)


def cuts_in(text: str, places: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """In order and apart. A web address goes whole, since what is left of it could be looked up."""
    addresses = [found.span() for found in _WEB_ADDRESS.finditer(text)]
    cuts: list[tuple[int, int]] = []
    for start, end in sorted(next((a for a in addresses if a[0] <= each[0] < a[1]), each) for each in places):
        if cuts and start < cuts[-1][1]:
            start, end = cuts[-1][0], max(end, cuts.pop()[1])
        cuts.append((start, end))
    return cuts


def masked(text: str, places: Iterable[tuple[int, int]]) -> str:
    for start, end in reversed(cuts_in(text, places)):
        text = text[:start] + WITHHELD_NAME + text[end:]
    return text


def as_shown(text: str, verdicts: Sequence[Verdict]) -> str:
    """Empty if none of it may be shown."""
    kept = []
    for paragraph in _PARAGRAPH.finditer(text):
        start, end = paragraph.span()
        inside = [each for each in verdicts if each.overlaps(start, end)]
        if all(each.effect is not Effect.DROPPED for each in inside):
            places = ((each.start - start, each.end - start) for each in inside if each.effect is Effect.MASKED)
            kept.append(masked(paragraph[0], places))
    return "".join(kept).strip()
