"""The updater runs in a process of its own, so that an hour's building takes no turn from the server's other work."""

import gc
import multiprocessing
import os
import signal
import threading
from multiprocessing.process import BaseProcess

import django
from django.conf import settings

from memorial.server.worker import TaskWorker


class UpdaterProcess:
    def __init__(self) -> None:
        self._process: BaseProcess | None = None

    def keep_alive(self) -> bool:
        """For a `TaskWorker`. The process is ended when the server ends, and may be at any moment."""
        if not self._process:
            self._process = multiprocessing.get_context("spawn").Process(target=_keep, name="copy", daemon=True)
            self._process.start()
        elif (status := self._process.exitcode) is not None:
            self._process = None
            raise ChildProcessError(0, f"The process that keeps the static copy ended with status {status}")
        return False


def _keep() -> None:
    # The server ends it with this signal, and may have blocked it for itself.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    gc.set_threshold(50_000)
    django.setup()
    # Imported late: this module is loaded before the models can be.
    from .updater import Updater

    def follow_the_server() -> None:
        if server := multiprocessing.parent_process():
            server.join()
            os._exit(0)

    threading.Thread(target=follow_the_server, daemon=True).start()
    assert settings.MEMORIAL_COPY
    TaskWorker(Updater(settings.MEMORIAL_COPY).work, pause=0.5).run()
