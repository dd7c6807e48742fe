"""Keep some of the data folder's disk back, in a file, for when something has filled the rest.

A take-down may use all of it, and requests to remove half. Opening the archive and signing in take a little. Other
writes stop well before.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from archive.values.errors import Refused

MEGABYTE = 1024 * 1024
SIZE = 32 * MEGABYTE
# Beside the reserve. With less than this free, ordinary writes are refused. One batch takes about half of it.
LEAST_FREE = 32 * MEGABYTE
_A_LITTLE = MEGABYTE
_WARN_BELOW = 500 * MEGABYTE


class NoRoom(Refused):
    """The disk is too full for anything but a take-down."""


def _path() -> Path:
    return Path(settings.MEMORIAL_HOME) / "reserve"


def _free() -> int:
    return shutil.disk_usage(_path().parent).free


def spare() -> int:
    """The bytes that would be free with the reserve whole."""
    held = 0
    with suppress(FileNotFoundError):
        held = _path().stat().st_size
    return _free() + held - SIZE


def room_to_rewrite() -> int:
    """What SQLite takes to write its file afresh: a temporary copy, and as much again in its log."""
    return 2 * Path(connection.settings_dict["NAME"]).stat().st_size if connection.vendor == "sqlite" else 0


def is_low() -> bool:
    return spare() < _WARN_BELOW + room_to_rewrite()


def has_room(more: int = 0) -> bool:
    return spare() >= LEAST_FREE + more


def require_room(more: int = 0) -> None:
    if not has_room(more):
        raise NoRoom(
            _(
                "The server’s disk is almost full, so this was not saved. Pages can still be taken down. "
                "Try again when space has been freed."
            )
        )


def require_room_for_a_request() -> None:
    """Anyone can send a request to remove, so those leave half of the reserve to the take-downs themselves."""
    require_room(-LEAST_FREE - SIZE // 2)


def free_a_little() -> None:
    with suppress(OSError):
        if (lacking := _A_LITTLE - _free()) > 0:
            os.truncate(_path(), max(0, _path().stat().st_size - lacking))


def set_aside() -> None:
    with suppress(OSError):
        os.close(os.open(_path(), os.O_RDONLY | os.O_CREAT, 0o600))
    refill()


def refill() -> bool:
    """Take back as much as there is room for, unless a take-down is using it. As background work, it is never any."""
    with suppress(OSError), _path().open("r+b", buffering=0) as file:
        if (held := file.seek(0, os.SEEK_END)) < SIZE and _free() > _A_LITTLE:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Zeros would take no room on a disk that compresses.
            noise = os.urandom(MEGABYTE)
            while (wanted := min(SIZE - held, _free() - _A_LITTLE)) > 0:
                held += file.write(noise[:wanted])
    return False


@contextmanager
def at_hand() -> Iterator[None]:
    """Give the reserve up meanwhile, if the disk is that full."""
    try:
        with ExitStack() as stack:
            with suppress(OSError):
                file = stack.enter_context(_path().open("r+b"))
                fcntl.flock(file, fcntl.LOCK_SH)
                if _free() < SIZE:
                    file.truncate(0)
            yield
    finally:
        refill()
