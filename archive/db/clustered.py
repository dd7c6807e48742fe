"""Have SQLite file a table's rows under its composite primary key.

It otherwise numbers the rows and keeps the key in an index beside them, so that each row is written twice. Django
cannot ask for WITHOUT ROWID, and drops it from any table that a migration remakes.
"""

import re
from typing import Any

from django.db import connections, transaction

_UNCLUSTERED = """
    SELECT name, sql FROM sqlite_master
    WHERE type = 'table' AND name LIKE 'archive%' AND sql NOT LIKE '%WITHOUT ROWID'
    AND EXISTS (SELECT 1 FROM pragma_table_info(sqlite_master.name) WHERE pk = 2)
"""


def _clustered(definition: str) -> tuple[str, str]:
    """With the names of its columns. The key's come first, or else SQLite 3.40 takes the table for damaged."""
    start, _, rest = definition.partition(" (")
    columns, before_key, rest = rest.partition(", PRIMARY KEY (")
    named = {each.split()[0]: each for each in re.split(r', (?=")', columns)}
    ordered = {name: named[name] for name in rest.partition(")")[0].split(", ")} | named
    return f"{start} ({', '.join(ordered.values())}{before_key}{rest} WITHOUT ROWID", ", ".join(ordered)


def cluster_tables(using: str, **_others: Any) -> None:
    """Run after every migration. No foreign key can point to such a table, so it is safe to drop."""
    connection = connections[using]
    if connection.vendor != "sqlite":
        return
    with transaction.atomic(using), connection.cursor() as cursor:
        for table, definition in cursor.execute(_UNCLUSTERED).fetchall():
            beside = "SELECT sql FROM sqlite_master WHERE tbl_name = %s AND type != 'table' AND sql IS NOT NULL"
            indexes = cursor.execute(beside, [table]).fetchall()
            cursor.execute(f'CREATE TEMPORARY TABLE unclustered AS SELECT * FROM "{table}"')
            cursor.execute(f'DROP TABLE "{table}"')
            clustered, columns = _clustered(definition)
            for (statement,) in [(clustered,), *indexes]:
                cursor.execute(statement)
            cursor.execute(f'INSERT INTO "{table}" SELECT {columns} FROM unclustered')
            cursor.execute("DROP TABLE unclustered")
