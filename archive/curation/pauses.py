"""Let other writers in, between two transactions of one long job. PostgreSQL queues them, and needs none of this."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

from archive.db import checkpoints
from archive.db.write_lock import SQLITE_PAUSE, someone_waits

# Another program, such as SQLite's shell, waits without saying so. And the log must not grow for long.
SECONDS_BETWEEN_PAUSES = 2.0

_last_pause: ContextVar[float] = ContextVar("last_pause", default=float("-inf"))


@contextmanager
def pausing(*, always: bool = False) -> Iterator[None]:
    """Leave the lock free if someone waits, and now and then anyway. Work that needs no lock can fill the time."""
    start = time.monotonic()
    due = always or start - _last_pause.get() >= SECONDS_BETWEEN_PAUSES
    if connection.vendor != "sqlite" or connection.in_atomic_block or not (due or someone_waits()):
        yield
        return
    checkpoints.move_log_between_batches()  # It is such work.
    yield
    time.sleep(max(0, start + SQLITE_PAUSE - time.monotonic()))
    _last_pause.set(time.monotonic())


def pause(*, always: bool = False) -> None:
    with pausing(always=always):
        pass
