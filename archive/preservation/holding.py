"""Where files wait that were chosen in a form which has not been saved yet. They are no part of the archive."""

import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

HELD_FOR = 3600  # Seconds.


def folder() -> Path:
    return Path(settings.MEMORIAL_HOME) / "unsaved"


def sweep_held(seconds: int = HELD_FOR) -> bool:
    """Delete those whose form was never saved. Returns whether there were any."""
    swept = False
    for path in folder().glob("*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime <= time.time() - seconds:
                path.unlink()
                swept = True
    return swept
