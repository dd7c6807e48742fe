"""Size batches by how long the last one took, so that a slow or busy machine keeps other writers waiting no longer."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

SECONDS_A_BATCH = 0.35


class Pace:
    def __init__(self, most: int, seconds: float = SECONDS_A_BATCH) -> None:
        self._most, self._seconds = most, seconds
        self.size = max(1, most // 4)

    def learn(self, seconds: float) -> None:
        """It slows at once, and speeds up by degrees."""
        wanted = self.size * min(1.3, self._seconds / max(seconds, 0.001))
        self.size = max(1, self._most // 25, min(self._most, round(wanted)))

    @contextmanager
    def batch(self) -> Iterator[None]:
        start = time.monotonic()
        yield
        self.learn(time.monotonic() - start)
