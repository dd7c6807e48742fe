"""Runs the site on granian: one supervising process, which also does the background work, and the web processes."""

import atexit
import copy
import multiprocessing
import multiprocessing.resource_tracker
import os
import resource
import signal
import threading
import time
from collections.abc import Callable, Sequence

from django.conf import settings
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from archive.values.errors import Refused

from .application import for_serving
from .gateway import Gateway
from .ports import Port
from .worker import TaskWorker

# In each web process. A connection may need two open files: itself, and an upload or a download.
_CONNECTIONS = 4000
_FILES = 2 * _CONNECTIONS + 200
_SECONDS_TO_FINISH = 10


def serve(port: Port, workers: int, tasks: Sequence[TaskWorker], announce: Callable[[], None]) -> None:
    """Serve until a signal says stop. `announce` is called once the port answers."""
    # Fresh interpreters, never forks: no database connection or thread of this process reaches a web process.
    multiprocessing.set_start_method("spawn", force=True)
    server = Granian(
        "memorial",
        address=port.ip,
        port=port.number,
        interface=Interfaces.ASGINL,
        # Granian drops a client that takes over 30 s to send its headers, but not while it is finding out which
        # version of HTTP the client speaks. Browsers and proxies speak HTTP/1 to a server that has no certificate.
        http=HTTPModes.http1,
        backpressure=_allow_connections(),
        websockets=False,
        workers=workers,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=_SECONDS_TO_FINISH,
        log_level=LogLevels.error,
        log_dictconfig=copy.deepcopy(settings.LOGGING),
    )
    _take_terminal_signals(server.signal_handler_interrupt)

    def announce_when_ready() -> None:
        while not port.answers():
            time.sleep(0.05)
        announce()

    def start() -> None:
        for worker in tasks:
            worker.start()
        threading.Thread(target=announce_when_ready, daemon=True).start()

    server.on_startup(start)
    try:
        server.serve(target_loader=load_site, wrap_loader=False)
    except SystemExit as stop:
        # A signal to the whole group can end a web process first, which granian counts as a failure.
        if not server.interrupt_signal:
            raise Refused("The server stopped because its web processes keep failing.") from stop
    finally:
        deadline = time.monotonic() + _SECONDS_TO_FINISH
        for worker in tasks:
            worker.stop(max(0, deadline - time.monotonic()))


def _allow_connections() -> int:
    """How many a web process can hold. systemd and most shells allow 1,024 open files, until more are asked for."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = _FILES if most == resource.RLIM_INFINITY else min(_FILES, most)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, files), most))
    return _CONNECTIONS * files // _FILES


def _take_terminal_signals(stop: Callable[[], None]) -> None:
    """Have Ctrl-C and a closed terminal reach this process alone, which then stops the others in good order.

    Granian would take a closed terminal for an order to reload, and live on unseen.
    """
    under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    # Starting this helper unblocks SIGINT, so it must not be left until the first web process starts.
    multiprocessing.resource_tracker.ensure_running()
    # Every thread and process started from here on inherits the mask.
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})

    def wait() -> None:
        signal.sigwait({signal.SIGINT} if under_nohup else {signal.SIGINT, signal.SIGHUP})
        stop()

    threading.Thread(target=wait, daemon=True).start()


def load_site() -> Gateway:
    """Runs in each web process, before it listens."""
    _arrange_to_stop()
    site = for_serving()
    from . import lanes  # It reads the desk's routes, which need Django set up.

    return Gateway(site, lanes.THREADS, lanes.lane_of)


def _arrange_to_stop() -> None:
    """Make this web process end promptly and quietly: on SIGTERM, and when the supervisor is killed outright."""
    # Granian's threads can panic if they outlive the interpreter, so leave without taking it apart.
    atexit.register(os._exit, 0)

    def follow_supervisor() -> None:
        if supervisor := multiprocessing.parent_process():
            supervisor.join()
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(_SECONDS_TO_FINISH)
            os._exit(0)

    threading.Thread(target=follow_supervisor, daemon=True).start()
