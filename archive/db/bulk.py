"""Insert and read many rows without making a model instance for each, which is several times quicker."""

import datetime
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from django.db import connection, models

# SQLite sets up each statement's checks and indexes anew, and takes some thousands of values in one.
_ROWS_IN_A_STATEMENT = 100


def insert(model: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Defaults are not applied, and values go to the driver as they are: pass times through `moment`."""
    if not rows:
        return
    quote = connection.ops.quote_name
    columns = {field.name: field.column for field in model._meta.concrete_fields}
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(str(columns[name])) for name in fields)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            # A failure ends the whole transaction, so SQLite need keep no copies with which to undo one statement.
            verb = "INSERT OR FAIL" if connection.in_atomic_block else "INSERT"
            select, values = _in_groups(rows)
            cursor.executemany(f"{verb} INTO {target} {select}", values)


def _in_groups(rows: Sequence[Sequence[object]]) -> tuple[str, list[Any]]:
    """A query that yields a group of rows, and the values for each group. What all rows share is sent once."""
    shared, varying, picked = list[object](), list[Sequence[object]](), []
    for column in zip(*rows, strict=True):
        if varying and column[0] == column[-1] and column.count(column[0]) == len(column):
            shared.append(column[0])
            picked.append("%s")
        else:
            varying.append(column)
            picked.append(f"column{len(varying)}")
    size, width = min(len(rows), _ROWS_IN_A_STATEMENT), len(varying)
    # The last group is filled up with nothing, which its limit leaves out.
    flat = [*chain.from_iterable(zip(*varying, strict=True)), *[None] * (-len(rows) % size * width)]
    values = [
        (*shared, *flat[at * width : (at + size) * width], min(size, len(rows) - at))
        for at in range(0, len(rows), size)
    ]
    row = f"({', '.join(['%s'] * width)})"
    return f"SELECT {', '.join(picked)} FROM (VALUES {', '.join([row] * size)}) LIMIT %s", values


def plain_rows(query: "models.QuerySet[Any, Any]") -> Iterator[Any]:
    """The rows of a `values_list` as the driver gives them. Django's converting takes as long as the reading."""
    return chain.from_iterable(query.query.get_compiler(query.db).execute_sql())


def moment(time: datetime.datetime) -> object:
    return connection.ops.adapt_datetimefield_value(time)
