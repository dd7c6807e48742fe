"""Let a long job know whether another writer is waiting for SQLite's lock, which SQLite itself cannot say.

Whoever may have to wait holds a shared lock on the database's folder meanwhile, and loses it however the process ends.
It is only a hint, and guards no data. It is not on the database's file: closing that would drop SQLite's own locks.
"""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper

_ONLY_READS = ("SELECT", "WITH", "BEGIN DEFERRED")


@contextmanager
def _folder_lock(database: BaseDatabaseWrapper, kind: int) -> Iterator[bool]:
    """Gives whether it was had. It never waits."""
    with ExitStack() as stack:
        try:
            folder = os.open(Path(database.settings_dict["NAME"]).parent, os.O_RDONLY)
            stack.callback(os.close, folder)
            fcntl.flock(folder, kind | fcntl.LOCK_NB)
            had = True
        except OSError:
            had = False
        yield had


def _announced(execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: dict[str, Any]) -> Any:
    # A transaction takes the lock as it begins, so nothing inside one waits.
    if sql.startswith(_ONLY_READS) or context["connection"].in_atomic_block:
        return execute(sql, parameters, many, context)
    with _folder_lock(context["connection"], fcntl.LOCK_SH):
        return execute(sql, parameters, many, context)


def announce_writes(connection: BaseDatabaseWrapper, **_others: Any) -> None:
    """Run as each connection opens, so that it covers Django's own writes too, such as a session's."""
    if connection.vendor == "sqlite" and _announced not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _announced)


def someone_waits() -> bool:
    """Also true where the folder cannot be locked, since then nobody can tell."""
    with _folder_lock(connection, fcntl.LOCK_EX) as had:
        return not had
