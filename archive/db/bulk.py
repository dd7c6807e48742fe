"""Plain statements on one table, for the paths that every write takes.

Django needs ten times as long to build such a query as the database does to run it, and longer again to prepare each
value or make each instance. Here values go to the driver as they are: pass times through `moment`.

A condition is a field's name with a value, None, or a collection of values that it must be among. Those are
numbers, or texts without control characters: see `listed`.
"""

import datetime
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

from django.db import connection, models
from django.db.models.expressions import RawSQL

from .statements import among, fetch_many, listed, on_postgresql

Model = type[models.Model]

_ROWS_IN_A_STATEMENT = 100


@cache
def _columns(model: Model) -> Mapping[str, str]:
    return {field.name: f'"{field.column}"' for field in model._meta.concrete_fields}


@cache
def _read_as(model: Model, fields: tuple[str, ...]) -> str:
    times = {field.name for field in model._meta.concrete_fields if isinstance(field, models.DateTimeField)}
    return ", ".join(("CAST({} AS TEXT)" if each in times else "{}").format(_columns(model)[each]) for each in fields)


def _where(model: Model, conditions: Mapping[str, Any]) -> tuple[str, list[Any]] | None:
    """None where no row can fit."""
    tests, values = [], []
    for field, value in conditions.items():
        column = _columns(model)[field]
        if value is None or isinstance(value, bool):
            # As Django words them, or SQLite would not see that a partial index applies.
            tests.append(f"{column} IS NULL" if value is None else column if value else f"NOT {column}")
        elif isinstance(value, str | int):
            tests.append(f"{column} = %s")
            values.append(value)
        elif value:
            tests.append(among(column))
            values.append(listed(value))
        else:
            return None
    return f" WHERE {' AND '.join(tests)}" if tests else "", values


def select(model: Model, /, *fields: str, **conditions: Any) -> list[Any]:
    """Tuples, in no order. A truth may come as 0 or 1, and a time comes as text, for `time_of`."""
    if not (where := _where(model, conditions)):
        return []
    return fetch_many(len(fields), f"SELECT {_read_as(model, fields)} FROM {model._meta.db_table}{where[0]}", *where[1])


def select_flat(model: Model, field: str, /, **conditions: Any) -> set[Any]:
    return {value for (value,) in select(model, field, **conditions)}


def update(model: Model, changes: Mapping[str, Any], **conditions: Any) -> None:
    if where := _where(model, conditions):
        setting = ", ".join(f"{_columns(model)[field]} = %s" for field in changes)
        with connection.cursor() as cursor:
            cursor.execute(f"UPDATE {model._meta.db_table} SET {setting}{where[0]}", [*changes.values(), *where[1]])


def delete(model: Model, **conditions: Any) -> None:
    """Nothing cascades."""
    if where := _where(model, conditions):
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {model._meta.db_table}{where[0]}", where[1])


def insert(model: Model, fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Defaults are not applied."""
    if not rows:
        return
    target = f"{model._meta.db_table} ({', '.join(_columns(model)[name] for name in fields)})"
    with connection.cursor() as cursor:
        if on_postgresql():
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            # A failure ends the whole transaction, so SQLite need keep no copies with which to undo one statement.
            verb = "INSERT OR FAIL" if connection.in_atomic_block else "INSERT"
            source, values = _in_statements(rows)
            cursor.executemany(f"{verb} INTO {target} {source}", values)


def _in_statements(rows: Sequence[Sequence[Any]]) -> tuple[str, list[tuple[Any, ...]]]:
    """SQLite sets up each statement's checks and indexes anew, so a statement takes many rows.

    Most columns of a batch hold one value throughout, and it is handed over once.
    """
    size, columns = min(len(rows), _ROWS_IN_A_STATEMENT), list(zip(*rows, strict=True))
    varying = [at for at, each in enumerate(columns) if not at or each.count(each[0]) < len(each)]
    chosen = (f"column{varying.index(at) + 1}" if at in varying else "%s" for at in range(len(columns)))
    same = [each[0] for at, each in enumerate(columns) if at not in varying]
    flat, width = list(chain.from_iterable(zip(*(columns[at] for at in varying), strict=True))), size * len(varying)
    # The last statement is filled up with repeats, which its limit leaves out.
    flat += flat[: -len(flat) % width]
    values = [(*same, *flat[at : at + width], len(rows) - at // len(varying)) for at in range(0, len(flat), width)]
    gaps = f"({', '.join(['%s'] * len(varying))})"
    return f"SELECT {', '.join(chosen)} FROM (VALUES {', '.join([gaps] * size)}) LIMIT %s", values


def id_list(ids: Collection[str] | Collection[int]) -> Any:
    """A batch of ids for the ORM's `__in`."""
    if not ids:
        return []
    if on_postgresql():
        return RawSQL(", ".join(["%s"] * len(ids)), tuple(ids))
    return RawSQL("SELECT value FROM json_each(%s)", [listed(ids)])


def moment(time: datetime.datetime) -> object:
    return connection.ops.adapt_datetimefield_value(time)


def time_of(text: str) -> datetime.datetime:
    """Connections use UTC."""
    return datetime.datetime.fromisoformat(text).replace(tzinfo=datetime.UTC)
