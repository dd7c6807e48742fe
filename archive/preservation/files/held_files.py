"""Where files wait that were chosen in a form which has not been saved yet. They are no part of the archive."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from archive.preservation.images.uploads import Picture

from . import stored_files
from .scratch import folder

HELD_FOR = 3600  # Seconds.


def sweep_held(seconds: int = HELD_FOR) -> bool:
    """Delete those whose form was never saved, and what a killed process left. Returns whether there were any."""
    swept = False
    for path in folder().glob("*"):
        with suppress(FileNotFoundError):
            if max(each.stat().st_mtime for each in (path, *path.rglob("*"))) <= time.time() - seconds:
                if path.is_dir():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink()
                swept = True
    return swept


@contextmanager
def leaving_no_files(picture: Picture) -> Iterator[None]:
    """Put it around the write. If that is undone, the bytes that it stored go too, unless the archive held them."""
    try:
        yield
    except Exception:
        for data in (picture.original, *picture.sizes.values()):
            stored_files.remove(hashlib.sha256(data).hexdigest())
        raise
