"""Guess each column's field from its header, and check or make the guess from its values."""

import re
from collections.abc import Mapping as Lookup
from collections.abc import Sequence

from archive.exporting.cells import ID
from archive.importing.columns.date_shapes import ends_of_life
from archive.importing.columns.own_export import exported_columns
from archive.importing.columns.registry import READERS, reader_for
from archive.importing.columns.samples import is_age, is_date, is_rising, sample_of, share
from archive.importing.rows.tables import Column, Table, are_our_ids
from archive.values.fields import Field
from archive.values.names.titles import are_particles
from archive.values.words.lexicon import words
from archive.values.words.phrases import bare

from .headers import (
    DATE_FIELDS,
    DATE_PARTS,
    NAME_KEYS,
    NUMBER,
    bare_date_part,
    is_about_death,
    is_about_something_else,
    key_of,
    names_date_and_place,
    names_identity_document,
)

_DATE_OF_OUTCOME = {"died": "died", "missing": "disappeared", "disappeared": "disappeared"}
_REPEATABLE = (*NAME_KEYS, "nickname", "note", "tags", "url", "locator", "home", *(f"{f}.place" for f in DATE_FIELDS))


def recognise(table: Table, fields: Sequence[Field], given: Lookup[str, str]) -> list[tuple[Column, str]]:
    """`given` is what has been set for every row."""
    pairs = exported_columns(table, fields) if table.is_own_export else _guesses(table, fields)
    if not any(key.partition(".")[0] in DATE_FIELDS[1:] and not key.endswith(".place") for _column, key in pairs):
        pairs += _bare_date(table, pairs, _DATE_OF_OUTCOME.get(given.get("outcome", "").lower(), ""))
    return sorted((pair for pair in pairs if pair[1] not in given), key=lambda each: each[0].number)


def _bare_date(table: Table, pairs: list[tuple[Column, str]], field: str) -> list[tuple[Column, str]]:
    """Where everyone is said to have died, a list's only day, month and year are those of the deaths."""
    taken = {column for column, _key in pairs}
    parts = [(each, part) for each in table.columns if each not in taken and (part := bare_date_part(each.header))]
    if not field or sorted(part for _column, part in parts) not in (sorted(DATE_PARTS), ["month", "year"]):
        return []
    return [(column, f"{field}.{part}") for column, part in parts]


def _guesses(table: Table, fields: Sequence[Field]) -> list[tuple[Column, str]]:
    exact = {name: field.key for field in fields if field.own for name in (bare(field.key), bare(str(field.label)))}
    by_key = {field.key: field for field in fields}
    samples = {column: sample_of(table, column) for column in table.columns}
    guesses: dict[Column, str] = {}
    # Of "Age at arrest" and "Age at death", the second is the one that a page shows.
    for column in sorted(samples, key=lambda each: not (key_of(each.header) == "age" and is_about_death(each.header))):
        key = exact.get(bare(column.header)) or _confirmed(column.header, samples[column], by_key)
        if bare(column.header) == ID and are_our_ids(samples[column]):
            key = ID  # Taken for a list's own numbers, they would have all these people added again.
        is_coded = not words("header_hint", "coded").isdisjoint(bare(column.header).split())
        if key == "age" and is_coded and all(map(str.isdecimal, samples[column])):
            continue  # Group 3 is not three years old.
        if key and (key in _REPEATABLE or key not in guesses.values()):
            guesses[column] = key
    for column, sample in samples.items():
        if sample and column not in guesses and (key := _from_neighbours(column, samples, guesses)):
            guesses[column] = key
    by_values = {
        column: next(filter(None, (each.guess(column.header, sample) for each in READERS)), None)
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
    pairs += [(each, f"{key}.place") for each, key in pairs if key in DATE_FIELDS and names_date_and_place(each.header)]
    for column, sample in samples.items():
        taken = {key.removesuffix(".year") for _column, key in pairs}
        if (
            bare(column.header) in words("header_hint", "lifespan")
            and taken.isdisjoint(("born", "died"))
            and _are_lifespans(sample)
        ):
            pairs += [(column, "born"), (column, "died")]
    return pairs


def _are_lifespans(sample: Sequence[str]) -> bool:
    years = [re.findall(r"\d{4}", text) for text in sample if ends_of_life(text)]
    spans = [int(each[1]) - int(each[0]) for each in years if len(each) == 2]
    return sum(span > 10 for span in spans) > len(spans) / 2


def _from_neighbours(column: Column, samples: dict[Column, list[str]], guesses: dict[Column, str]) -> str | None:
    """For headers that mean something only beside others."""
    header, keys = bare(column.header), set(guesses.values())
    forefathers, at = words("header_hint", "father", "grandfather"), words("header_hint", "at")
    if header in forefathers and len(forefathers & {bare(each.header) for each in samples}) > 1:
        return "given_names"
    if "family_name" in keys and share(samples[column], lambda text: len(text) > 1 and are_particles(text)) > 0.8:
        return "given_names"
    if header in words("header_hint", "count") and "count" not in keys and _are_counts(samples[column]):
        return "count"
    if header in words("header_hint", "surname_or_nickname"):  # Apelido is one in Portugal, and the other in Brazil.
        names = [text for each, key in guesses.items() if key in NAME_KEYS for text in samples[each]]
        return (
            "family_name"
            if "family_name" not in keys and share(names, lambda text: " " not in text) > 0.3
            else "nickname"
        )
    if header.rpartition(" ")[2] not in at or share(samples[column], is_date) > 0.3:
        return None
    if (key := key_of(column.header)) in DATE_FIELDS:  # "geb. in"
        return f"{key}.place"
    before = next((key for each, key in guesses.items() if each.number == column.number - 1), None)
    # "Né le", "à". A bare "Place" after a death could as well be a home or a grave.
    return f"{before}.place" if before in DATE_FIELDS and header in at else None


def _confirmed(header: str, sample: Sequence[str], fields: Lookup[str, Field]) -> str | None:
    """The header's field, put right where the values show it to be another."""
    if sample and bare(header) in words("header_hint", "age_or_birth") and share(sample, is_age) > 0.8:
        return "age"  # "Dob" is an age in Croatian.
    if (key := key_of(header)) != NUMBER:
        return key and reader_for(key, fields).confirm(key, header, sample)
    numbers = share(sample, lambda text: text.removesuffix(".0").isdecimal())
    if len(set(sample)) == len(sample):
        return "ref" if is_rising(sample) or not numbers or len(sample) > 30 else None
    return "count" if numbers > 0.8 and share(sample, lambda text: text in ("1", "1.0")) > 0.2 else None


def _are_counts(sample: Sequence[str]) -> bool:
    """In a list of people, many rows stand for one."""
    return share(sample, str.isdecimal) > 0.8 and share(sample, "1".__eq__) > 0.2 and "0" not in sample


def looks_like_identity_numbers(table: Table, column: Column) -> bool:
    sample = sample_of(table, column)
    if not sample or share(sample, lambda text: sum(map(str.isdigit, text)) >= 5) < 0.5:
        return False
    shaped = share(sample, lambda text: re.fullmatch(r"[A-Z. ]{0,7}\d(?:[ .-]?\d){6,17}[ -]?[A-Za-z]?", text))
    decimals = share(sample, lambda text: re.fullmatch(r"\d+\.\d{4,}", text))
    distinct = len(set(sample)) > 0.9 * len(sample)
    return names_identity_document(column.header) or (
        shaped > 0.8 and distinct and decimals < 0.5 and share(sample, is_date) < 0.5
    )
