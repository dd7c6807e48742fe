"""Does the archive's background work for as long as the server runs."""

import logging
import threading
from collections.abc import Callable

from django.db import close_old_connections, connections

logger = logging.getLogger(__name__)

_LONGEST_PAUSE = 30.0


class TaskWorker(threading.Thread):
    """Calls `run_due` again and again. It answers whether it found work."""

    def __init__(self, run_due: Callable[[], bool], pause: float = 1.0, *, unhurried: bool = False) -> None:
        # Work is done in short transactions and found again from the database, so an exit need not wait for ever.
        super().__init__(name="tasks", daemon=True)
        self._run_due = run_due
        self._pause = pause
        self._unhurried = unhurried  # It pauses after work too.
        self._stopping = threading.Event()

    def run(self) -> None:
        pause_after_failure = self._pause
        while not self._stopping.is_set():
            try:
                # Lets go of a connection that an outage has broken.
                close_old_connections()
                worked = self._run_due()
            except Exception:
                logger.exception("Background work failed, and will be tried again in %g s.", pause_after_failure)
                self._stopping.wait(pause_after_failure)
                pause_after_failure = min(pause_after_failure * 2, _LONGEST_PAUSE)
            else:
                pause_after_failure = self._pause
                if self._unhurried or not worked:
                    self._stopping.wait(self._pause)
        connections.close_all()

    def stop(self, patience: float) -> None:
        """Start nothing more, and give the work in hand this many seconds to finish."""
        self._stopping.set()
        if self.is_alive():
            self.join(patience)
