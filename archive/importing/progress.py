"""A progress bar for the command line."""

import sys
import time

_WIDTH = 30
_SECONDS_BETWEEN_LINES = 5


class Bar:
    """Call it with how much is done, of how much. It is redrawn on a terminal; a log gets a line now and then."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._last_line = time.monotonic()
        self._ended = False

    def __call__(self, done: int, total: int) -> None:
        if self._ended:
            return
        self._ended = done >= total
        filled = _WIDTH if self._ended else done * _WIDTH // total
        line = f"{self._label} [{'#' * filled}{'-' * (_WIDTH - filled)}] {done:,} of {total:,}"
        if sys.stderr.isatty():
            print(f"\r{line}", end="\n" if self._ended else "", file=sys.stderr, flush=True)
        elif time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            print(line, file=sys.stderr, flush=True)
