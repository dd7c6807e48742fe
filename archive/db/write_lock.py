"""Who has the archive's lock next. A take-down goes ahead of every other writer, and never gives up waiting.

SQLite has no queue, and cannot say who waits. So whoever may have to wait holds a shared lock on the database's folder
meanwhile, an urgent write one on a file there too, and a take-down one on a second file. They are lost however the
process ends, and guard no data. None is on the database's file: closing that would drop SQLite's own locks.

PostgreSQL has a queue. Ordinary writers wait in a second one to join it, so only one is ever ahead of a take-down.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any

from django.db import OperationalError, connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from . import checkpoints, disk_reserve

# A writer that waits for SQLite tries again every 100 ms, so the lock must stay free for longer than that.
SQLITE_PAUSE = 0.12

_ONLY_READS = ("SELECT", "WITH", "BEGIN DEFERRED")
_OUTER_QUEUE, _QUEUE = (int.from_bytes(name) for name in (b"mem-wait", b"mem-turn"))

# The names of the files that an urgent write holds while it waits.
_URGENT, _TAKE_DOWN = "lock-urgent", "lock-take-down"
_urgent: ContextVar[tuple[str, ...]] = ContextVar("urgent", default=())


@contextmanager
def urgently(wanted: bool = True, *, from_anyone: bool = False) -> Iterator[None]:
    """For a take-down: its writes go first, wait for as long as it takes, and may use the disk's reserve.

    What anyone can send, such as a request to remove, has all that too, but cannot stop a wiping again and again.
    """
    with ExitStack() as stack:
        if wanted and not _urgent.get():
            stack.enter_context(disk_reserve.at_hand())
            if connection.vendor == "sqlite":
                # Other writes see to the log before they begin.
                stack.callback(checkpoints.move_log_if_long, connection)
        if wanted and _TAKE_DOWN not in _urgent.get():
            stack.callback(_urgent.reset, _urgent.set((_URGENT,) if from_anyone else (_URGENT, _TAKE_DOWN)))
        yield


def is_urgent() -> bool:
    return bool(_urgent.get())


@contextmanager
def in_turn() -> Iterator[None]:
    """A transaction that is to write. One inside another has had its turn."""
    queues = connection.vendor == "postgresql" and not connection.in_atomic_block
    with transaction.atomic():
        if queues:
            with connection.cursor() as cursor:
                if is_urgent():
                    cursor.execute("SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0")
                else:
                    cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_OUTER_QUEUE])
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_QUEUE])
        yield


def _folder(database: BaseDatabaseWrapper) -> Path:
    return Path(database.settings_dict["NAME"]).parent


@contextmanager
def _holding(path: Path, kind: int, flags: int = 0) -> Iterator[OSError | None]:
    """Gives why the lock was not had."""
    with ExitStack() as stack:
        failure = None
        try:
            handle = os.open(path, os.O_RDONLY | flags, 0o600)
            stack.callback(os.close, handle)
            fcntl.flock(handle, kind)
        except OSError as error:
            failure = error
        yield failure


def someone_waits() -> bool:
    """Also true where the folder cannot be locked, since then nobody can tell."""
    with _holding(_folder(connection), fcntl.LOCK_EX | fcntl.LOCK_NB) as failure:
        return failure is not None


def take_down_waits() -> bool:
    return _is_held(_TAKE_DOWN)


def urgent_write_waits() -> bool:
    return _is_held(_URGENT)


def _is_held(name: str) -> bool:
    with _holding(_folder(connection) / name, fcntl.LOCK_EX | fcntl.LOCK_NB) as failure:
        return isinstance(failure, BlockingIOError)


def _before_all(run: Callable[[], Any], database: BaseDatabaseWrapper) -> Any:
    with ExitStack() as stack:
        for name in _urgent.get():
            stack.enter_context(_holding(_folder(database) / name, fcntl.LOCK_SH, os.O_CREAT))
        while True:
            try:
                return run()
            except OperationalError as error:
                if getattr(error.__cause__, "sqlite_errorname", "") not in ("SQLITE_BUSY", "SQLITE_BUSY_RECOVERY"):
                    raise
                time.sleep(SQLITE_PAUSE / 10)


def _after_take_downs(run: Callable[[], Any], database: BaseDatabaseWrapper) -> Any:
    """SQLite gives its lock to whoever tries first, who hands it back if an urgent write waits."""
    disk_reserve.free_a_little()
    result = run()
    while database.connection.in_transaction and urgent_write_waits():
        database.connection.rollback()
        time.sleep(SQLITE_PAUSE)
        result = run()
    return result


def _announced(execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: dict[str, Any]) -> Any:
    run, database = partial(execute, sql, parameters, many, context), context["connection"]
    # A transaction takes the lock as it begins, so nothing inside one waits.
    if sql.startswith(_ONLY_READS) or database.connection.in_transaction:
        return run()
    if not is_urgent():
        checkpoints.move_log_if_long(database)
    with _holding(_folder(database), fcntl.LOCK_SH | fcntl.LOCK_NB):
        return (_before_all if is_urgent() else _after_take_downs)(run, database)


def announce_writes(connection: BaseDatabaseWrapper, **_others: Any) -> None:
    """Run as each connection opens, so that it covers Django's own writes too, such as a session's."""
    if connection.vendor != "sqlite":
        return
    checkpoints.take_over(connection)
    if _announced not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _announced)
