"""Guess each column's field from its header, and check or make the guess from its values."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise

from archive.values.age_reading import read_age
from archive.values.date_reading import NotADate, read_date_and_place
from archive.values.errors import BadValue
from archive.values.fields import Field
from archive.values.phrases import bare
from archive.values.placeholder_reading import absence, is_blank

from .choices import plain_outcome, sexes_in
from .date_columns import ANY_CENTURY
from .headers import COUNT_OR_REF, DATE_FIELDS, key_of, names_identity_document
from .tables import Column, Table

NAME_KEYS = ("name", "given_names", "family_name")
_SAMPLE = 300
_REPEATABLE = (*NAME_KEYS, "nickname", "note", "tags", "url", "locator", "home", *(f"{f}.place" for f in DATE_FIELDS))


def sample_of(table: Table, column: Column) -> list[str]:
    texts = [text for text in table.texts(column) if text]
    return [text for text in texts[:: len(texts) // _SAMPLE + 1] if not is_blank(text) and not absence(text)]


def recognise(table: Table, fields: Sequence[Field]) -> list[tuple[Column, str]]:
    exact = {name: field.key for field in fields if field.own for name in (bare(field.key), bare(str(field.label)))}
    samples = {column: sample_of(table, column) for column in table.columns}
    guesses: dict[Column, str] = {}
    for column, sample in samples.items():
        key = exact.get(bare(column.header)) or _confirmed(key_of(column.header), sample)
        if key and (key in _REPEATABLE or key not in guesses.values()):
            guesses[column] = key
    for column, sample in samples.items():
        # The values alone cannot tell whose sex or age a column with some other header gives.
        key = _from_values(column, sample) if sample and column not in guesses else None
        if key and set(guesses.values()).isdisjoint(NAME_KEYS if key == "name" else [key]):
            guesses[column] = key
    for column, key in list(guesses.items()):
        field, _dot, part = key.partition(".")
        if part in ("year", "month", "day") and field in guesses.values():
            del guesses[column]
    return sorted(guesses.items(), key=lambda each: each[0].number)


def _share(sample: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(text)) for text in sample) / len(sample) if sample else 1


def _is_date(text: str) -> bool:
    try:
        read_date_and_place(text, ANY_CENTURY)
    except NotADate:
        return bool(re.fullmatch(r"\d{4,5}(\.\d+)?", text))
    except BadValue:
        pass
    return True


def _is_age(text: str) -> bool:
    with suppress(BadValue):
        return bool(read_age(text))
    return False


def _is_name(text: str) -> bool:
    words = text.partition("(")[0].split()
    shaped = re.fullmatch(r"[^\d:/@]{3,80}(\(.*\))?", text) and 2 <= len(words) <= 8
    return bool(shaped) and sum(not word.islower() for word in words) >= 2


def _confirmed(key: str | None, sample: Sequence[str]) -> str | None:
    """The header's field, put right where the values show it to be another."""
    numbers = _share(sample, str.isdecimal)
    if key in NAME_KEYS and sample and numbers > 0.8:
        return "count" if key == "name" else None  # "Nombre" is a number in French.
    if key == COUNT_OR_REF:
        if len(set(sample)) == len(sample):
            return "ref" if _is_rising(sample) or not numbers or len(sample) > 30 else None
        return "count" if numbers > 0.8 and _share(sample, lambda text: text == "1") > 0.2 else None
    if key and key.endswith(".day") and _share(sample, lambda text: len(text) > 4) > 0.5:
        key = key.removesuffix(".day")
    if key and key.endswith(".year") and _share(sample, lambda text: len(text) > 6) > 0.5:
        key = key.removesuffix(".year")
    if key in DATE_FIELDS and _share(sample, _is_date) < 0.3:
        # A column headed "Died" may say yes and no.
        return "outcome" if key == "died" and _share(sample, lambda text: len(text) < 6) == 1 else None
    if key == "locator" and sample and _share(sample, lambda text: text.startswith("http")) > 0.8:
        return "url"
    if key == "event" and len(set(sample)) > max(20, len(sample) / 2):
        return None  # These describe what happened, and each would become an event with a public title.
    return key


def _is_rising(sample: Sequence[str]) -> bool:
    numbers = [int(text) for text in sample if text.isdecimal() and len(text) < 19]
    return len(numbers) == len(sample) and all(first < second for first, second in pairwise(numbers))


def _from_values(column: Column, sample: Sequence[str]) -> str | None:
    if _share(sample, plain_outcome) > 0.8:
        return "outcome"
    if _share(sample, lambda text: text.startswith(("http://", "https://"))) > 0.8 and not column.header:
        return "url"
    one_word = len(bare(column.header).split()) <= 1
    sexes = sexes_in(sample)
    if one_word and len(set(sexes.values())) > 1 and _share(sample, sexes.get) > 0.9:
        return "sex"
    if not column.header and _share(sample, _is_age) > 0.9 and not _is_rising(sample):
        return "age" if _share(sample, lambda text: not text.isdecimal() or int(text) > 9) > 0.5 else None
    if one_word and _share(sample, _is_name) > 0.8 and len(set(sample)) > 0.8 * len(sample):
        return "name"
    return None


def looks_like_identity_numbers(table: Table, column: Column) -> bool:
    sample = sample_of(table, column)
    if not sample or _share(sample, lambda text: sum(map(str.isdigit, text)) >= 5) < 0.5:
        return False
    shaped = _share(sample, lambda text: re.fullmatch(r"[A-Z. ]{0,7}\d(?:[ .-]?\d){6,17}[ -]?[A-Za-z]?", text))
    decimals = _share(sample, lambda text: re.fullmatch(r"\d+\.\d{4,}", text))
    distinct = len(set(sample)) > 0.9 * len(sample)
    return names_identity_document(column.header) or (
        shaped > 0.8 and distinct and decimals < 0.5 and _share(sample, _is_date) < 0.5
    )
