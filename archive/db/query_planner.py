"""Tell SQLite's query planner that one source, event or import can stand behind very many rows.

Left to itself it assumes ten, and so looks for one person's claims by walking all those of their source. ANALYZE would
mend that only until the next import, and only where sources are alike in size. PostgreSQL keeps its own statistics.
"""

from typing import Any

from django.db import connections

_BROAD = frozenset({"source_id", "event_id", "linked_event_id", "batch_id", "tag_id", "review_id"})
# Rows in a table, as SQLite assumes, and for one value of a broad column: more than a batch of people has.
_ROWS, _ROWS_FOR_ONE = 1_000_000, 40_000


def advise_sqlite(using: str, **_others: Any) -> None:
    """Run after every migration, since one that remakes a table drops what was said of it."""
    connection = connections[using]
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE sqlite_master")  # Makes the table of statistics.
        cursor.execute("DELETE FROM sqlite_stat1")
        cursor.execute(
            "SELECT tbl_name, name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name LIKE 'archive%'"
        )
        for table, index, sql in cursor.fetchall():
            cursor.execute("SELECT name FROM pragma_index_info(%s) ORDER BY seqno", [index])
            columns = [name for (name,) in cursor.fetchall()]
            if columns[0] in _BROAD:
                # An index of only some rows, such as the claims that wait, is the better one wherever it applies.
                share = 2 if " WHERE " in (sql or "") else 1
                rows = [
                    _ROWS_FOR_ONE // share if _BROAD.issuperset(columns[: n + 1]) else 2 for n in range(len(columns))
                ]
                cursor.execute(
                    "INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)",
                    [table, index, " ".join(map(str, [_ROWS // share, *rows]))],
                )
        cursor.execute("ANALYZE sqlite_master")  # Reads it.
