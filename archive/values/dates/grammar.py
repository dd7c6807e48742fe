"""Work out which dates a run of tokens can mean. Whoever calls this refuses a text that can mean more than one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from .vocabulary import Token

DateOrder = Literal["dmy", "mdy"]

_SHAPES = {"number": "n", "month": "m", "season": "s", "decade": "t"}
_BESIDE = ("filler", "year", "part", "label", "weekday", "time", "calendar")
_JOINS = ("to", "until", "and", "or")


@dataclass(frozen=True, slots=True)
class Habits:
    """What is known of how one column writes its dates."""

    order: DateOrder | None = None
    full_years: Mapping[int, int] = field(default_factory=dict)  # What each two-digit year stands for.
    year_first: bool = False  # 77-03-14
    month_and_year: bool = False  # "Mar 03" is March 2003, and not 3 March.
    calendar: str = ""  # Of the dates that name none.
    language: str = ""  # A CLDR locale, whose words come before all others'.


@dataclass(frozen=True, slots=True)
class Parts:
    """One end of a date. In a range, either end may leave to the other what they share."""

    year: str = ""  # As written, or already in EDTF's form.
    month: int = 0
    day: int = 0
    decade: bool = False
    about: bool = False
    possibly: bool = False
    could_be_day: bool = False  # The year is two digits after a month's name.

    @property
    def short_year(self) -> int | None:
        return int(self.year) if len(self.year) == 2 else None

    def edtf(self, full_years: Mapping[int, int]) -> str:
        year = self.year if self.short_year is None else str(full_years[self.short_year])
        text = year[:3] + "X" if self.decade else year
        if self.month:
            text += f"-{self.month:02}" + (f"-{self.day:02}" if self.day else "")
        return text + ("%" if self.possibly and self.about else "?" if self.possibly else "~" if self.about else "")


@dataclass(frozen=True, slots=True)
class Meaning:
    """A date, or a range. An open end is None."""

    first: Parts | None
    last: Parts | None
    either_way: bool = False  # "1978 or 1976"

    def ends(self) -> list[Parts]:
        return [end for end in (self.first, self.last) if end]

    def edtf(self, full_years: Mapping[int, int]) -> str:
        first, last = (end.edtf(full_years) if end else ".." for end in (self.first, self.last))
        return first if first == last else "/".join(sorted((first, last)) if self.either_way else (first, last))


def meanings(tokens: Sequence[Token], habits: Habits) -> Iterator[Meaning]:
    tokens = _trimmed([each for each in tokens if each.kind not in _BESIDE])
    # The "a" of "a fines de 1976" joins nothing.
    tokens = tokens[1:] if tokens and tokens[0].kind == "to" else tokens
    kinds = [each.kind for each in tokens]
    # What stands before "between" qualifies both ends.
    lead = next((at for at, kind in enumerate(kinds) if kind not in ("about", "possibly")), 0)
    opener, rest = kinds[lead] if kinds else "", [*tokens[:lead], *tokens[lead + 1 :]]
    # "Before 1980" becomes "1980 or earlier": wider than what was said, and so never false.
    if opener in ("before", "until"):
        yield from (Meaning(None, point) for point in _whole_points(rest, habits))
    elif opener in ("between", "from", "after"):
        if opener != "after":
            for found in _ranges(tokens[lead + 1 :], habits):
                yield Meaning(*(_qualified(end, kinds[:lead]) for end in found.ends()))  # type: ignore[arg-type]
        if opener != "between":
            yield from (Meaning(point, None) for point in _whole_points(rest, habits))
    elif kinds[-1:] == ["or-earlier"]:
        yield from (Meaning(None, point) for point in _whole_points(tokens[:-1], habits))
    elif kinds[-1:] == ["or-later"]:
        yield from (Meaning(point, None) for point in _whole_points(tokens[:-1], habits))
    elif points := _whole_points(tokens, habits):
        yield from (Meaning(point, point) for point in points)
    else:
        yield from _ranges(tokens, habits)


def _trimmed(tokens: Sequence[Token]) -> Sequence[Token]:
    kept = [at for at, each in enumerate(tokens) if each.kind != "mark"]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def _qualified(parts: Parts, kinds: Sequence[str]) -> Parts:
    return replace(parts, about=parts.about or "about" in kinds, possibly=parts.possibly or "possibly" in kinds)


def _whole_points(tokens: Sequence[Token], habits: Habits) -> list[Parts]:
    return [point for point in _points(tokens, habits) if point.year]


def _points(tokens: Sequence[Token], habits: Habits) -> list[Parts]:
    """The ways to read the tokens as one date, perhaps without its year."""
    kinds = [each.kind for each in tokens]
    tokens = _trimmed([each for each in tokens if each.kind not in ("about", "possibly")])
    if era := next((kind for kind in ("ce", "bce") if kind in kinds), ""):
        tokens = _in_era(tokens, era)
    values = [each for each in tokens if each.kind != "mark"]
    if not all(each.kind in _SHAPES for each in values):
        return []
    shape = "".join(
        _SHAPES[each.kind] if not _is_long_year(each.text) or each.kind == "decade" else "y" for each in values
    )
    if any(letter == "n" and len(each.text) > 2 for letter, each in zip(shape, values, strict=True)):
        return []
    marks = "".join(each.text for each in tokens if each.kind == "mark")
    return [_qualified(each, kinds) for each in _by_shape(shape, [each.text for each in values], marks, habits)]


def _is_long_year(text: str) -> bool:
    return len(text) == 4 or text[:1] in "-Y"


def _in_era(tokens: Sequence[Token], era: str) -> Sequence[Token]:
    """With the year, which is the last number, in EDTF's form."""
    tokens = _trimmed([each for each in tokens if each.kind != era])
    if not tokens or tokens[-1].kind != "number" or len(tokens[-1].text) > 12 or not int(tokens[-1].text):
        return []
    year = int(tokens[-1].text) if era == "ce" else 1 - int(tokens[-1].text)
    return [*tokens[:-1], Token("number", f"Y{year}" if abs(year) > 9999 else f"{year:0{4 + (year < 0)}}")]


def _by_shape(shape: str, texts: list[str], marks: str, habits: Habits) -> list[Parts]:
    n = [0 if letter == "y" else int(text) for letter, text in zip(shape, texts, strict=True)]
    short = len(texts[-1]) == 2 if texts else False
    match shape:
        case "y" | "t":
            return [Parts(texts[0], decade=shape == "t")]
        case "my" | "sy":
            return [Parts(texts[1], n[0])]
        case "ym":
            return [Parts(texts[0], n[1])]
        case "ny" if n[0] <= 12 and marks:
            return [Parts(texts[1], n[0])]
        case "yn" if n[1] <= 12 and marks and (marks == "." or n[1] != int(texts[0][-2:]) + 1):
            return [Parts(texts[0], n[1])]
        case "nmy" | "nmn" if (shape == "nmy" or short) and marks != "-/":
            if shape == "nmn" and habits.year_first and len(texts[0]) == 2:
                return [Parts(texts[0], n[1], n[2])]
            return [Parts(texts[2], n[1], n[0])]
        case "mny" | "mnn" if shape == "mny" or (short and not re.fullmatch(r"\.?-", marks)):
            return [Parts(texts[2], n[0], n[1])]
        case "ymn":
            return [Parts(texts[0], n[1], n[2])]
        case "ynm":
            return [Parts(texts[0], n[2], n[1])]
        case "ynn" if len(set(marks)) <= 1 and n[1] <= 20:
            return [Parts(texts[0], n[1], n[2])]
        case "nnn" if habits.year_first and len(texts[0]) == 2 and len(set(marks)) == 1:
            return [Parts(texts[0], n[1], n[2])] if n[1] <= 12 else []
        # "03-04/1977" is two months, and "14/3-1977" one day.
        case "nny" | "nnn" if (shape == "nny" or (short and marks)) and (len(set(marks)) <= 1 or marks[0] == "/"):
            return [replace(each, year=texts[2]) for each in _day_and_month(n[0], n[1], habits.order)]
        case "mn":
            return [Parts("", n[0], n[1]), *([Parts(texts[1], n[0], could_be_day=True)] if short else [])]
        case "sn" if short:
            return [Parts(texts[1], n[0])]
        case "nm":
            return [Parts("", n[1], n[0])]
        case "nn" if marks.strip(".") != "-":
            return _day_and_month(n[0], n[1], habits.order)
        case "m" | "s":
            return [Parts("", n[0])]
    return []


def _day_and_month(first: int, second: int, order: DateOrder | None) -> list[Parts]:
    ways = {"dmy": Parts("", second, first), "mdy": Parts("", first, second)}
    if order is None and not first:
        order = "dmy"
    # A month beyond 12 is kept out of EDTF's range for seasons, so that it is refused as impossible.
    return [replace(way, month=min(way.month, 13)) for name, way in ways.items() if order in (None, name)]


def _ranges(tokens: Sequence[Token], habits: Habits) -> Iterator[Meaning]:
    joins = [at for at, each in enumerate(tokens) if each.kind in _JOINS]
    for mark in "-/":
        joins = joins or [at for at, each in enumerate(tokens) if each == Token("mark", mark)]
    for at in joins:
        left, right = _trimmed(tokens[:at]), _trimmed(tokens[at + 1 :])
        for first, last in _pairs(left, right, habits):
            # "About 1976-1977" is about both.
            if first.about and tokens[at].kind == "mark":
                last = replace(last, about=True)
            if not (first.decade or last.decade):
                yield Meaning(first, last, either_way=tokens[at].kind == "or")


def _lone_number(tokens: Sequence[Token]) -> int | None:
    values = [each for each in tokens if each.kind not in ("about", "possibly", "mark")]
    lone = len(values) == 1 and values[0].kind == "number" and len(values[0].text) <= 2
    return int(values[0].text) if lone else None


def _pairs(left: Sequence[Token], right: Sequence[Token], habits: Habits) -> Iterator[tuple[Parts, Parts]]:
    firsts, lasts = _points(left, habits), _whole_points(right, habits)
    for last in lasts:
        if number := _lone_number(left):
            kinds = [each.kind for each in left]
            if last.day:  # 14-15/03/1977
                yield _qualified(Parts(last.year, last.month, number), kinds), last
            elif last.month and number <= 12 and all(each.kind != "month" for each in right):  # 03-04/1977
                yield _qualified(Parts(last.year, number), kinds), last
        for first in firsts:
            if first.year and (not first.could_be_day or last.could_be_day):
                yield first, last
            elif (
                not first.year and last.month and not last.could_be_day and not _is_long_year(right[0].text)
            ):  # SEP-OCT/1976
                yield replace(first, year=last.year), last
    values = [each for each in right if each.kind != "mark"]
    # Where the year comes first, it is the second date that leaves out what they share: 1945年8月6日～9日.
    if any(each.kind == "month" for each in left) and _is_long_year(left[0].text):
        day = _lone_number(right)
        for first in firsts:
            ends = [Parts("", first.month, day)] if day and first.day else _points(right, habits)
            yield from ((first, replace(end, year=first.year)) for end in ends if not end.year)
    day_and_year = [(each.kind, len(each.text) > 2) for each in values] == [("number", False), ("number", True)]
    for first in firsts:
        if (number := _lone_number(right)) is not None and len(first.year) == 4 and not first.month:  # 1977-78
            if len(values[0].text) == 2 and number > 12:
                yield first, Parts(f"{first.year[:2]}{number:02}")
        elif first.day and not first.year and day_and_year and left[0].kind == "month":  # March 14-15, 1977
            yield replace(first, year=values[1].text), Parts(values[1].text, first.month, int(values[0].text))
