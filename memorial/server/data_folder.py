"""The data folder: making it, its lock, its secret, and writing a file in it whole or not at all."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from archive.values.errors import Refused

_SECRET = "secret"


def make_private_folder(folder: Path) -> None:
    """Make the folder, and any missing above it, for this user alone. One that exists keeps its permissions."""
    for each in reversed((folder, *folder.parents)):
        if not each.is_dir():
            each.mkdir(mode=0o700, exist_ok=True)


@contextmanager
def locked(home: Path) -> Iterator[None]:
    """Make the data folder if need be, and be the only process that is setting it up."""
    lock = FileLock(home / "lock", mode=0o600)
    try:
        make_private_folder(home)
        # Fails at once in a folder that is not ours to write in, which waiting for the lock might not.
        (home / "lock").touch(mode=0o600)
    except OSError as error:
        reason = "a file is in the way" if isinstance(error, FileExistsError) else str(error.strerror).lower()
        raise Refused(f"Cannot write in {home} ({reason}), so set MEMORIAL_HOME to a folder of yours.") from error
    try:
        lock.acquire(timeout=15)
    except Timeout:
        print("Waiting for another memorial command to finish preparing the archive.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a private file to fill, which takes the name `path` only once it is complete and on the disk."""
    partial = path.with_name(path.name + ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def current_secret(home: Path) -> str:
    """The archive's secret. Until there is an archive, a throwaway one, so that settings load without a folder."""
    with suppress(OSError, ValueError):
        if secret := (home / _SECRET).read_text(encoding="ascii").strip():
            return secret
    return secrets.token_urlsafe(50)


def keep_secret(home: Path) -> str:
    """The archive's secret, generated if there is none. Call it under the lock."""
    path = home / _SECRET
    stored = path.read_bytes().strip() if path.exists() else b""
    if not stored or not stored.isascii():
        replace_secret(home, secrets.token_urlsafe(50))
    return current_secret(home)


def replace_secret(home: Path, secret: str) -> None:
    with whole_file(home / _SECRET) as partial:
        partial.write_text(secret + "\n", encoding="ascii")
