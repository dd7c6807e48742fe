"""A progress bar for the command line."""

import sys

_WIDTH = 30


class Bar:
    """Call it with how much is done, of how much. It is redrawn on a terminal; a log gets a line for each quarter."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._quarters = 0
        self._calls = 0

    def __call__(self, done: int, total: int) -> None:
        self._calls += 1
        share = done / total if total else 1
        filled = int(share * _WIDTH)
        line = f"{self._label} [{'#' * filled}{'-' * (_WIDTH - filled)}] {done:,} of {total:,}"
        if sys.stderr.isatty():
            print(f"\r{line}", end="\n" if share >= 1 else "", file=sys.stderr, flush=True)
        # Work that is over in one step needs no bar.
        elif int(share * 4) > self._quarters and (share < 1 or self._calls > 1):
            self._quarters = int(share * 4)
            print(line, file=sys.stderr, flush=True)
