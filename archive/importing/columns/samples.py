"""Take a sample of a column, and test what its cells look like."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import TypeVar

from archive.importing.rows.tables import Column, Table
from archive.values.dates.age_parser import read_age
from archive.values.dates.calendars import calendar_named
from archive.values.dates.parser import NotADate, read_date_and_place
from archive.values.errors import BadValue
from archive.values.words.lexicon import words
from archive.values.words.phrases import bare
from archive.values.words.placeholders import absence, is_blank

from .dates import ANY_CENTURY

T = TypeVar("T")
_SAMPLE = 300


def sample_of(table: Table, column: Column) -> list[str]:
    step = sum(map(bool, table.texts(column))) // _SAMPLE + 1
    spread = islice(filter(None, table.texts(column)), 0, None, step)
    return [text for text in spread if not (is_blank(text) or absence(text) or bare(text) in words("cell", "total"))]


def share(sample: Sequence[T], test: Callable[[T], object]) -> float:
    return sum(bool(test(text)) for text in sample) / len(sample) if sample else 1


def is_date(text: str) -> bool:
    if not re.search(r"\d|[年月ת]", text):  # Han and Hebrew dates may have no digits.
        return False
    try:
        read_date_and_place(text, ANY_CENTURY)
    except NotADate:
        return bool(re.fullmatch(r"\d{4,5}(\.\d+)?", text)) or bool(calendar_named(text))
    except BadValue:
        pass
    return True


def is_age(text: str) -> bool:
    with suppress(BadValue):
        return bool(read_age(text))
    return False


def is_name(text: str) -> bool:
    said = text.partition("(")[0].split()
    shaped = re.fullmatch(r"[^\d:/@]{3,80}(\(.*\))?", text) and 2 <= len(said) <= 8
    return bool(shaped) and sum(not word.islower() for word in said) >= 2


def is_rising(sample: Sequence[str]) -> bool:
    numbers = [int(each) for text in sample if (each := text.removesuffix(".0")).isdecimal() and len(text) < 19]
    return len(numbers) == len(sample) and all(first < second for first, second in pairwise(numbers))
