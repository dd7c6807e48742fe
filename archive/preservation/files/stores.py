"""Where the bytes of stored files lie: in the data folder, or in a bucket that several servers share."""

import datetime
import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from django.conf import settings
from django.utils.translation import gettext as _

from archive.values.errors import Refused


class Lying(NamedTuple):
    """Something found in a store, whether or not the archive has a record of it."""

    name: str
    since: datetime.datetime


class Store(Protocol):
    def size(self, name: str) -> int | None:
        """None if there is no such file."""

    def open(self, name: str) -> IO[bytes]:
        """Raises FileNotFoundError."""

    def open_from(self, name: str, start: int, length: int) -> IO[bytes]:
        """For reading onward from `start`, no more than `length`. Nothing is fetched before it is read."""

    def on_disk(self, name: str) -> AbstractContextManager[Path]:
        """For a child process to read."""

    def save(self, name: str, file: IO[bytes]) -> None:
        """Whole or not at all, and lasting once this returns."""

    def delete(self, name: str) -> None:
        """With every earlier version of it."""

    def hidden(self) -> Iterator[str]:
        """The names that were deleted, and of which earlier versions are still there."""

    def everything(self) -> Iterator[Lying]: ...


def sync_folder(folder: Path) -> None:
    """Make a name that was given or taken away in the folder survive a power cut."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


class FolderStore:
    def __init__(self, root: Path) -> None:
        self.root = root

    def size(self, name: str) -> int | None:
        try:
            return (self.root / name).stat().st_size
        except FileNotFoundError:
            return None

    def open(self, name: str) -> IO[bytes]:
        return (self.root / name).open("rb")

    def open_from(self, name: str, start: int, length: int) -> IO[bytes]:
        (file := self.open(name)).seek(start)
        return file

    def on_disk(self, name: str) -> AbstractContextManager[Path]:
        return nullcontext((self.root / name).resolve(strict=True))

    def save(self, name: str, file: IO[bytes]) -> None:
        try:
            self._save(self.root / name, file)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise Refused(_("The disk has no room for the file, so free some space and try again.")) from error
            raise

    def _save(self, path: Path, file: IO[bytes]) -> None:
        for folder in (self.root, path.parent):
            if not folder.is_dir():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                sync_folder(folder.parent)
        handle, partial = tempfile.mkstemp(dir=path.parent, suffix=".partial")
        try:
            with os.fdopen(handle, "wb") as target:
                shutil.copyfileobj(file, target)
                target.flush()
                os.fsync(target.fileno())
            Path(partial).replace(path)
        finally:
            Path(partial).unlink(missing_ok=True)
        sync_folder(path.parent)

    def delete(self, name: str) -> None:
        (self.root / name).unlink(missing_ok=True)

    def hidden(self) -> Iterator[str]:
        return iter(())

    def everything(self) -> Iterator[Lying]:
        for path in self.root.glob("??/*"):
            try:
                changed = path.stat().st_mtime
            except FileNotFoundError:
                continue
            yield Lying(f"{path.parent.name}/{path.name}", datetime.datetime.fromtimestamp(changed, datetime.UTC))


def current_store() -> Store:
    if settings.MEMORIAL_BUCKET:
        # Imported late: the library takes a third of a second to load.
        from .buckets import bucket_store

        return bucket_store(**settings.MEMORIAL_BUCKET)
    return FolderStore(Path(settings.MEMORIAL_HOME) / "files")
