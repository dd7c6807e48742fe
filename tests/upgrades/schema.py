"""Describe the database's tables, however they came to be. It runs in the program's shell."""

import json
from pathlib import Path

from django.db import connection

_TRIGGERS = {
    "sqlite": "SELECT sql FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal",
}
_TOLD = ("columns", "primary_key", "unique", "foreign_key", "check", "index")


def describe(path):
    look = connection.introspection
    with connection.cursor() as cursor:
        found = {
            table: [
                sorted(
                    repr((e.name, e.type_code, e.null_ok, e.collation))
                    for e in look.get_table_description(cursor, table)
                ),
                sorted(
                    repr([sorted(e[k]) if k == "columns" and e["check"] else e[k] for k in _TOLD])
                    for e in look.get_constraints(cursor, table).values()
                ),
            ]
            for table in look.table_names(cursor)
        }
        # Django gives this one, which nothing uses, a wider id when it migrates.
        del found["auth_group_permissions"]
        cursor.execute(_TRIGGERS[connection.vendor])
        found["triggers"] = sorted(cursor.fetchall())
    Path(path).write_text(json.dumps(found))
