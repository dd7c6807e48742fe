"""Read the preview's form back into a request. The form's inputs are made in `preview`."""

from collections.abc import Mapping as Lookup
from typing import cast, get_args

from django.utils.translation import gettext as _
from msgspec.structs import replace

from archive.importing.mapping.headers import DATE_FIELDS
from archive.importing.mapping.request import EVERY_COLUMN, Mapping, NameOrder, Request, answers_in, matches_of
from archive.importing.preview import Plan
from archive.importing.rows.tables import Column, Table, same_text, storable
from archive.values.dates.calendars import Calendar
from archive.values.dates.parser import DateOrder
from archive.values.errors import Refused
from archive.values.words.numbers import whole_number


class Answers:
    def __init__(self, posted: Lookup[str, object]) -> None:
        self._posted = {name: storable(str(posted[name])).strip() for name in posted}

    def __getitem__(self, name: str) -> str:
        return self._posted.get(name, "")

    def after(self, prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): text for name, text in self._posted.items() if name.startswith(prefix)}

    def number(self, name: str) -> int | None:
        number = whole_number(text := self[name], digits=7)
        if text and number is None:
            raise Refused(_("“%s” is not a whole number. Go back and correct it.") % text[:40])
        return number


def request_from(answers: Answers, before: Request, table: Table | None) -> Request:
    """`table` is the one that the form showed, if the file could be read."""
    old = before.mapping
    how = Mapping(sheet=answers["sheet"], header_row=answers.number("header_row"), encoding=answers["encoding"])
    request = Request(answers["source"], answers["event"], how)
    # Another sheet or header has other columns, so what was said of these no longer holds.
    if not table or how != Mapping(sheet=old.sheet, header_row=old.header_row, encoding=old.encoding):
        return request
    pairs = [(column, key) for column in table.columns for key in _keys(answers, column)]
    mapped = list(dict.fromkeys(column for column, _key in pairs))
    given = {answers[f"set-field-{at}"]: text for at, text in answers.after("set-value-").items()}
    name_order = answers["name_order"]
    mapping = replace(
        how,
        # With no column at all in it, a map would ask for the columns to be recognised.
        map=Mapping.columns((column.name, key) for column, key in pairs) or {"1": "skip"},
        value={column.name: found for column in mapped if (found := _meanings(answers, column))},
        set={key: text for key, text in ({"outcome": answers["set-outcome"]} | given).items() if key and text},
        name_order=cast(NameOrder, name_order) if name_order in ("given-first", "family-first") else None,
        date_order={
            column.name: cast(DateOrder, order)
            for column in mapped
            if (order := answers[f"order-{column.number}"]) in ("dmy", "mdy")
        },
        years_from={column.name: year for column in mapped if (year := _first_year(answers, column))},
        calendar={
            column.name: cast(Calendar, name)
            for column in mapped
            if (name := answers[f"calendar-{column.number}"]) in get_args(Calendar)
        },
    )
    if request.source != before.source:
        return replace(request, mapping=mapping)
    return replace(
        request,
        mapping=mapping,
        matches={} if answers["forget_matches"] else _matches(answers, before),
        accept_matches=bool(answers["accept_matches"]),
        rest_are_new=bool(answers["rest_are_new"]),
    )


def _matches(answers: Answers, before: Request) -> dict[int, str]:
    given = answers_in(before.matches)
    for key, person in answers.after("match-").items():
        number, _dot, part = key.partition(".")
        if row := whole_number(number, digits=8):
            given[row, whole_number(part, digits=3) or 0] = person
    row, person = answers.number("hand_row"), answers["hand_person"].rstrip("/").rpartition("/")[2]
    if bool(row) != bool(person):
        raise Refused(_("To match a row, give both its number and the person. Go back and correct it."))
    return matches_of(given | ({(row, 0): person} if row else {}))


def _keys(answers: Answers, column: Column) -> list[str]:
    first = answers[f"column-{column.number}"]
    keys = list(dict.fromkeys(filter(None, (first, first and answers[f"also-{column.number}"]))))
    return keys + [f"{key}.place" for key in keys if key in DATE_FIELDS and answers[f"place-{column.number}"]]


def _meanings(answers: Answers, column: Column) -> dict[str, str]:
    """Meanings belong to the field that the column went to when they were given."""
    if answers[f"was-{column.number}"] != answers[f"column-{column.number}"]:
        return {}
    given = answers.after(f"means-{column.number}-")
    return {answers[f"text-{column.number}-{at}"]: meaning for at, meaning in given.items() if meaning}


def _first_year(answers: Answers, column: Column) -> int | None:
    year = answers.number(f"years-{column.number}")
    if year is not None and not 1000 <= year <= 9999:
        raise Refused(_("Give the earliest year in four digits. Go back and correct it."))
    return year


def is_as_shown(asked: Request, plan: Plan) -> bool:
    """Whether the form came back unchanged. It spells the same mapping otherwise than a saved one may."""
    shown = replace(plan.request, mapping=plan.mapping_used())
    return _in_effect(asked, plan.reading.table) == _in_effect(shown, plan.reading.table)


def _in_effect(request: Request, table: Table) -> tuple[object, ...]:
    mapping = request.mapping
    pairs = {(table.find(name), key) for name, key in mapping.pairs() if key != "skip"}
    meanings = {
        (column, same_text(text), meaning or "skip")
        for name, given in mapping.value.items()
        if (column := table.find(name)) and (present := set(map(same_text, set(table.texts(column)))))
        for text, meaning in given.items()
        if same_text(text) in present
    }
    habits = {
        (table.find(name), answer)
        for answers in (mapping.date_orders(), mapping.first_years(), mapping.calendars())
        for name, answer in answers.items()
        if name != EVERY_COLUMN
    }
    return (
        replace(request, mapping=replace(mapping, map={}, value={}, date_order={}, years_from={}, calendar={})),
        pairs,
        meanings,
        habits,
    )
