"""A stored text as lines, each at its spot, and a transcript as it is typed: a time, and then what is said."""

import html
import math
import re
import textwrap
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from django.utils.translation import gettext as _

from .errors import BadValue
from .locators import Spot, clock, read_clock

Times = Sequence[Sequence[int]]  # Each line's start and end, in milliseconds. Empty if the text has none.

# A transcript's times are seldom exact, so what it has this near an excerpt may be heard in it. In milliseconds.
MARGIN = 1000

_TIME = r"\d{1,3}(?::[0-5]\d){1,2}(?:[.,]\d{1,3})?"
_CAPTION = 110  # Characters.
_BRACKETED = re.compile(rf"[\[(]({_TIME})(?: ?[-–] ?{_TIME})?[\])]:?\s*")
_BARE = re.compile(rf"({_TIME})(?:\s+|$)")


class Transcript(NamedTuple):
    text: str
    times: list[list[int]]


class Line(NamedTuple):
    offset: int  # Of its first character in the text.
    words: str
    spot: Spot


class Cue(NamedTuple):
    start: int
    end: int
    words: str
    offset: int = 0


def lines_of(text: str, times: Times = (), file: int = 0, *, picture: bool = False) -> Iterator[Line]:
    """Those that have words. `file` is as a locator names it."""
    paged, offset, number = "\f" in text, 0, 0
    for page, on_page in enumerate(text.split("\f"), start=1):
        for words in on_page.split("\n"):
            if words and times:
                yield Line(offset, words, Spot(file, time=times[min(number, len(times) - 1)][0]))
            elif words:
                spot = Spot(file, page, picture=picture) if paged else Spot(file, paragraph=number + 1)
                yield Line(offset, words, spot)
            offset, number = offset + len(words) + 1, number + 1


def lines_between(text: str, times: Times, start: int, end: int) -> list[Cue]:
    """Those of which any part is said between the two. A text with no times may be said at any moment."""
    cues, offset = [], 0
    for number, words in enumerate(text.split("\n")):
        said = times[min(number, len(times) - 1)] if times else (start, end)
        if words and said[0] < end and start < said[1]:
            cues.append(Cue(said[0], said[1], words, offset))
        offset += len(words) + 1
    return cues


def _is_within(line: Cue, start: int, end: int) -> bool:
    return start - MARGIN <= line.start and line.end <= end + MARGIN


def _is_heard(line: Cue, start: int, end: int) -> bool:
    shared = min(end, line.end) - max(start, line.start)
    return shared > (0 if _is_within(line, start, end) else MARGIN)


def lines_heard(text: str, times: Times, start: int, end: int) -> list[Cue]:
    """Those of an excerpt. A line that lies outside it, but for the margin, is not among them."""
    return [each for each in lines_between(text, times, start, end) if _is_heard(each, start, end)]


def lines_outside(text: str, times: Times, start: int, end: int) -> list[Cue]:
    """Those that are not an excerpt's."""
    cues = (Cue(said[0], said[1], words) for words, said in zip(text.split("\n"), times, strict=False))
    return [each for each in cues if each.words and not _is_heard(each, start, end)]


def in_whole_lines(text: str, times: Times, start: int, end: int, length: int) -> tuple[int, int]:
    """The same times if they cut no line in two. If they do, the nearest whole seconds around them that cut none."""
    while True:
        heard = (each._replace(end=min(each.end, length)) for each in lines_heard(text, times, start, end))
        if not (cut := [each for each in heard if not _is_within(each, start, end)]):
            return start, end
        start = min(start, *(each.start for each in cut)) // 1000 * 1000
        end = min(length, math.ceil(max(end, *(each.end for each in cut)) / 1000) * 1000)


def of_cues(cues: Iterable[Cue]) -> Transcript:
    ordered = sorted((each for each in cues if each.words), key=lambda each: each.start)
    return Transcript(
        "\n".join(each.words for each in ordered), [[each.start, max(each.end, each.start + 1)] for each in ordered]
    )


def as_typed(text: str, times: Times) -> str:
    if not times:
        return text
    return "\n".join(f"[{clock(said[0])}] {words}" for words, said in zip(text.split("\n"), times, strict=False))


def read_typed(lines: Sequence[str], length: int, before: Times = ()) -> Transcript:
    """A line with no time goes on from the one above. `before` has finer times than are typed, and those are kept."""
    # With no brackets, "10:30 was when they came" is a time only if most lines begin with one.
    pattern = _BARE if 2 * sum(bool(_BARE.match(each)) for each in lines) >= max(len(lines), 3) else _BRACKETED
    if not any(map(pattern.match, lines)):
        return Transcript("\n".join(lines), [])
    finer = defaultdict[int, deque[Sequence[int]]](deque)
    for said in before:
        finer[said[0] // 1000 * 1000].append(said)
    cues, start, end = [], 0, 0
    for line in lines:
        if found := pattern.match(line):
            start = read_clock(found[1])
            if start >= length + 1000:
                raise BadValue(_("The time %(time)s is after the recording’s end, %(end)s.") % _both(start, length))
            start, end = finer[start].popleft() if finer[start] else (start, 0)
        else:
            end = 0
        cues.append(Cue(start, end, line[found.end() :] if found else line))
    starts = sorted({each.start for each in cues})
    following = dict(zip(starts, [*starts[1:], length], strict=True))
    return of_cues(each._replace(end=each.end or following[each.start]) for each in cues)


def _both(time: int, end: int) -> dict[str, str]:
    return {"time": clock(time), "end": clock(end)}


def _captions(cues: Iterable[Cue]) -> Iterator[Cue]:
    """A typed line may last for minutes, and fill the player. It is shown a little at a time, at an even pace."""
    for (start, end), together in groupby(cues, key=lambda each: each[:2]):
        pieces = [piece for each in together for piece in textwrap.wrap(each.words, _CAPTION)]
        ends = [0, *accumulate(map(len, pieces))]
        times = [start + (end - start) * each // ends[-1] for each in ends]
        yield from map(Cue, times, times[1:], pieces)


def as_webvtt(cues: Iterable[Cue], *, at_the_top: bool) -> str:
    placing = " line:0" * at_the_top

    def stamp(milliseconds: int) -> str:
        return f"{clock(milliseconds)}.{milliseconds % 1000:03}"

    blocks = (
        f"{stamp(each.start)} --> {stamp(each.end)}{placing}\n{html.escape(each.words, quote=False)}\n"
        for each in _captions(cues)
    )
    return "\n".join(["WEBVTT\n", *blocks])
