"""Temporary tables that take the place of real ones, for one connection and until its transaction is rolled back.

Both databases look for a table among the temporary ones first. So the real rebuilding code can be run beside a live
site, and what it makes can be compared with what is stored.
"""

import re
from dataclasses import dataclass

from django.db import connection, models

from .tables import Model, table_of

_FOREIGN_KEY = re.compile(r' REFERENCES "\w+" \("\w+"\) DEFERRABLE INITIALLY DEFERRED')


def _real(model: Model) -> str:
    if connection.vendor == "sqlite":
        return f"main.{table_of(model)}"
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_schema()")
        return f"{connection.ops.quote_name(cursor.fetchone()[0])}.{table_of(model)}"


def shadow(model: Model, *, with_rows: bool = False) -> None:
    table, real = table_of(model), _real(model)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(
                "SELECT sql FROM main.sqlite_master WHERE tbl_name = %s AND type IN ('table', 'index') "
                "AND sql IS NOT NULL ORDER BY type DESC",
                [model._meta.db_table],
            )
            for (statement,) in cursor.fetchall():
                cursor.execute(re.sub(r"^(CREATE (UNIQUE )?\w+) ", r"\1 temp.", _FOREIGN_KEY.sub("", statement)))
        else:
            cursor.execute(f"CREATE TEMPORARY TABLE {table} (LIKE {real} INCLUDING ALL)")
        if with_rows:
            cursor.execute(f"INSERT INTO {table} SELECT * FROM {real}")
            if connection.vendor == "postgresql":
                cursor.execute(f"ANALYZE {table}")


@dataclass(frozen=True, slots=True)
class Difference:
    rows: int
    ids: list[str]  # Of the records that the first of those rows belong to, where the table tells.


def difference(model: Model, most_ids: int) -> Difference:
    """The rows that are in only one of the table and its shadow, or more often in one."""
    meta, quote = model._meta, connection.ops.quote_name
    # Columns that say when a row was made, or what work has been done on it since, and which no rebuild can repeat.
    bookkeeping = getattr(model, "bookkeeping", ())
    fields = [f for f in meta.concrete_fields if not isinstance(f, models.AutoField) and f.name not in bookkeeping]
    columns = ", ".join(quote(str(each.column)) for each in fields)
    owners = (
        [each for each in fields if each.primary_key]
        or [each for each in fields if each.is_relation]
        or [each for each in fields if each.name.endswith("_id")]
    )
    owner = f"COALESCE({''.join(f'CAST({quote(str(each.column))} AS TEXT), ' for each in owners)}'', '')"
    sides = f"SELECT {columns}, 1 AS side FROM {_real(model)} UNION ALL SELECT {columns}, -1 FROM {table_of(model)}"
    rows, ids = 0, dict[str, None]()
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {owner} FROM ({sides}) AS sides GROUP BY {columns} HAVING SUM(side) <> 0")
        while some := cursor.fetchmany(1000):
            rows += len(some)
            if len(ids) < most_ids:
                ids.update((id_, None) for (id_,) in some if id_)
    return Difference(rows, sorted(ids)[:most_ids])
