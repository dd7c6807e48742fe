"""Insert and read many rows without making a model instance for each, which is several times quicker."""

import datetime
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Any

from django.db import connection, models
from django.db.models.expressions import RawSQL

_ROWS_IN_A_STATEMENT = 100


def insert(model: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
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
            # SQLite sets up each statement's checks and indexes anew, so a statement takes many rows.
            size, gaps = min(len(rows), _ROWS_IN_A_STATEMENT), f"({', '.join(['%s'] * len(fields))})"
            # The last statement is filled up with repeats, which its limit leaves out.
            filled = [*rows, *rows[: -len(rows) % size]]
            values = [(*chain(*filled[at : at + size]), len(rows) - at) for at in range(0, len(rows), size)]
            select = f"SELECT * FROM (VALUES {', '.join([gaps] * size)}) LIMIT %s"
            cursor.executemany(f"{verb} INTO {target} {select}", values)


def id_list(ids: Collection[str] | Collection[int]) -> Any:
    """A batch of ids for `__in`. Given a list, Django prepares each value, which takes longer than the query."""
    return RawSQL(", ".join(["%s"] * len(ids)), tuple(ids)) if ids else []


def plain_rows(query: "models.QuerySet[Any, Any]") -> Iterator[Any]:
    """The rows of a `values_list` as the driver gives them. Django's converting takes as long as the reading."""
    return chain.from_iterable(query.query.get_compiler(query.db).execute_sql())


def moment(time: datetime.datetime) -> object:
    return connection.ops.adapt_datetimefield_value(time)
