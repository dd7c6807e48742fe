"""Size batches by how long the last one took, so that a slow or busy machine keeps other writers waiting no longer."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from archive.db.write_lock import is_urgent

from .pauses import has_company

# A save can be several transactions, and each may wait for a batch. Alone, a job is quicker with fewer commits.
SECONDS_A_BATCH, SECONDS_IN_COMPANY = 1.0, 0.3


class Pace:
    def __init__(self, most: int) -> None:
        self._most = most
        # Nothing is known yet of the machine's load, and the first batch is the slowest for its size.
        # But others write between two batches, so a take-down is done in few.
        self.size = max(1, most // (4 if is_urgent() else 16))

    def learn(self, seconds: float) -> None:
        """It slows at once, and speeds up by degrees."""
        aim = SECONDS_IN_COMPANY if has_company() and not is_urgent() else SECONDS_A_BATCH
        wanted = self.size * min(2, aim / max(seconds, 0.001))
        self.size = max(1, self._most // 25, min(self._most, round(wanted)))

    @contextmanager
    def batch(self) -> Iterator[None]:
        start = time.monotonic()
        yield
        self.learn(time.monotonic() - start)
