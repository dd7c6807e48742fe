"""Files that a child process reads or writes. They lie among the held files, so whatever sweeps those sweeps these."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.conf import settings


def folder() -> Path:
    return Path(settings.MEMORIAL_HOME) / "unsaved"


def new_path() -> Path:
    """Not in the system's folder for temporary files, which is often in memory."""
    folder().mkdir(mode=0o700, exist_ok=True)
    return folder() / secrets.token_hex()


@contextmanager
def scratch_path() -> Iterator[Path]:
    try:
        yield (path := new_path())
    finally:
        path.unlink(missing_ok=True)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    (path := new_path()).mkdir(mode=0o700)
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


@contextmanager
def on_disk(file: IO[bytes], path: Path | None) -> Iterator[Path]:
    """The file's own path or, if it has none, that of a copy."""
    if path:
        yield path
        return
    with scratch_path() as copy:
        file.seek(0)
        with copy.open("wb") as target:
            shutil.copyfileobj(file, target)
        yield copy
