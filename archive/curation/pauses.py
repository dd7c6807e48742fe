"""Let other writers in, between two transactions of one long job. PostgreSQL queues them, and needs no pause."""

import time
from contextvars import ContextVar

from django.db import connection

from archive.db import checkpoints
from archive.db.write_lock import SQLITE_PAUSE, someone_waits

# So that a stream of other writes slows a job, and never stops it.
LONGEST_PAUSE = 0.6
# A moderator who has saved once is likely to save again.
_SECONDS_OF_COMPANY = 60

_last_wait: ContextVar[float] = ContextVar("last_wait", default=float("-inf"))


def pause() -> None:
    """Leave the lock free until whoever waits has had it. With nobody waiting, it takes no time."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    until = time.monotonic() + LONGEST_PAUSE
    while someone_waits() and time.monotonic() < until:
        _last_wait.set(time.monotonic())
        time.sleep(SQLITE_PAUSE / 10)
    checkpoints.move_log_between_batches()


def has_company() -> bool:
    """Whether another writer waits, or did lately. PostgreSQL does not say, and commits cost it little."""
    return connection.vendor != "sqlite" or time.monotonic() < _last_wait.get() + _SECONDS_OF_COMPANY or someone_waits()
