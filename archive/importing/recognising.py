"""Guess each column's field from its header, and check or make the guess from its values."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice, pairwise

from archive.values.age_reading import read_age
from archive.values.calendars import shows_other_calendar
from archive.values.date_reading import NotADate, read_date_and_place
from archive.values.errors import BadValue
from archive.values.fields import Field
from archive.values.phrases import bare, phrases
from archive.values.placeholder_reading import absence, is_blank

from .choices import plain_outcome, sexes_in
from .date_columns import ANY_CENTURY
from .date_shapes import ends_of_life
from .header_words import AT, CODED, COUNT_OR_REF, FOREFATHERS, LIFESPAN
from .headers import DATE_FIELDS, is_about_death, is_about_something_else, key_of, names_identity_document
from .tables import Column, Table

NAME_KEYS = ("name", "given_names", "family_name")
_SAMPLE = 300
_MARITAL = phrases(
    "married, single, widowed, casado, casada, soltero, soltera, marié, mariée, célibataire, متزوج, أعزب"
)
_REPEATABLE = (*NAME_KEYS, "nickname", "note", "tags", "url", "locator", "home", *(f"{f}.place" for f in DATE_FIELDS))


def sample_of(table: Table, column: Column) -> list[str]:
    step = sum(map(bool, table.texts(column))) // _SAMPLE + 1
    spread = islice(filter(None, table.texts(column)), 0, None, step)
    return [text for text in spread if not is_blank(text) and not absence(text)]


def recognise(table: Table, fields: Sequence[Field]) -> list[tuple[Column, str]]:
    exact = {name: field.key for field in fields if field.own for name in (bare(field.key), bare(str(field.label)))}
    samples = {column: sample_of(table, column) for column in table.columns}
    guesses: dict[Column, str] = {}
    # Of "Age at arrest" and "Age at death", the second is the one that a page shows.
    for column in sorted(samples, key=lambda each: not (key_of(each.header) == "age" and is_about_death(each.header))):
        key = exact.get(bare(column.header)) or _confirmed(key_of(column.header), samples[column])
        if key == "age" and CODED & set(bare(column.header).split()) and all(map(str.isdecimal, samples[column])):
            continue  # Group 3 is not three years old.
        if key and (key in _REPEATABLE or key not in guesses.values()):
            guesses[column] = key
    for column, sample in samples.items():
        if sample and column not in guesses and (key := _from_neighbours(column, samples, guesses)):
            guesses[column] = key
    by_values = {
        column: _from_values(column, sample)
        for column, sample in samples.items()
        if sample and column not in guesses and not is_about_something_else(column.header)
    }
    # Under two unknown headers, nothing shows which names are the victims'.
    rivals = sum(key == "name" and bool(column.header) for column, key in by_values.items()) > 1
    for column, key in by_values.items():
        if (
            key
            and set(guesses.values()).isdisjoint(NAME_KEYS if key == "name" else [key])
            and not (rivals and key == "name")
        ):
            guesses[column] = key
    for column, key in list(guesses.items()):
        field, _dot, part = key.partition(".")
        if part in ("year", "month", "day") and field in guesses.values():
            del guesses[column]
    pairs = list(guesses.items())
    for column, sample in samples.items():
        taken = {key.removesuffix(".year") for _column, key in pairs}
        if bare(column.header) in LIFESPAN and taken.isdisjoint(("born", "died")) and _are_lifespans(sample):
            pairs += [(column, "born"), (column, "died")]
    return sorted(pairs, key=lambda each: each[0].number)


def _are_lifespans(sample: Sequence[str]) -> bool:
    years = [re.findall(r"\d{4}", text) for text in sample if ends_of_life(text)]
    spans = [int(each[1]) - int(each[0]) for each in years if len(each) == 2]
    return sum(span > 10 for span in spans) > len(spans) / 2


def _from_neighbours(column: Column, samples: dict[Column, list[str]], guesses: dict[Column, str]) -> str | None:
    """For headers that mean something only beside others."""
    header, keys = bare(column.header), set(guesses.values())
    if header in FOREFATHERS and set(FOREFATHERS) <= {bare(each.header) for each in samples}:
        return "given_names"
    if header in ("apelido", "apelidos"):  # A surname in Portugal, and a nickname in Brazil.
        names = [text for each, key in guesses.items() if key in NAME_KEYS for text in samples[each]]
        return (
            "family_name"
            if "family_name" not in keys and _share(names, lambda text: " " not in text) > 0.3
            else "nickname"
        )
    if _share(samples[column], _is_date) > 0.3:
        return None
    if (key := key_of(column.header)) in DATE_FIELDS and header.split()[-1] in AT:  # "geb. in"
        return f"{key}.place"
    before = next((key for each, key in guesses.items() if each.number == column.number - 1), None)
    # "Né le", "à". A bare "Place" after a death could as well be a home or a grave.
    return f"{before}.place" if before in DATE_FIELDS and header in AT else None


def _share(sample: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(text)) for text in sample) / len(sample) if sample else 1


def _is_date(text: str) -> bool:
    try:
        read_date_and_place(text, ANY_CENTURY)
    except NotADate:
        return bool(re.fullmatch(r"\d{4,5}(\.\d+)?", text)) or shows_other_calendar(text)
    except BadValue:
        pass
    return True


def _is_yes_or_no(text: str) -> bool:
    return len(text) < 4 or bare(text) in ("nein", "true", "false", "evet", "hayir")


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
    if key in DATE_FIELDS and _share(sample, lambda text: _is_date(text) or re.search(r"\d{4}", text)) < 0.3:
        # A column headed "Died" may say yes and no.
        return "outcome" if key == "died" and len(set(sample)) < 4 and _share(sample, _is_yes_or_no) == 1 else None
    if key == "outcome" and sample and _share(sample, lambda text: bare(text) in _MARITAL) > 0.5:
        return None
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
