"""Further processes that make the pages of a large copy. They only read: one process writes the folder."""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import django

from archive.values.errors import Refused

# With more, they would wait for the one that writes.
MOST = 4
_A_TASK = 10

# Calls the named method of the maker for each item. The answers come in order.
Spread = Callable[[str, Sequence[Any]], Iterator[Any]]

_maker: Any = None


@contextmanager
def helpers_of(maker: object, count: int) -> Iterator[Spread]:
    # Fresh interpreters, so that they share no connection or lock with this one.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start, (pickle.dumps(maker),))

    def spread(method: str, items: Sequence[Any]) -> Iterator[Any]:
        return pool.map(partial(_make, method), items, chunksize=min(_A_TASK, 1 + len(items) // (4 * count)))

    try:
        yield spread
    except BrokenExecutor:
        raise Refused("A process that made pages was stopped. The copy is unfinished: build it again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(maker: bytes) -> None:
    """The maker is still pickled, since its module cannot be loaded before the models are."""
    global _maker

    def follow_the_writer() -> None:
        if writer := multiprocessing.parent_process():
            writer.join()
            os._exit(0)

    threading.Thread(target=follow_the_writer, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    django.setup()
    _maker = pickle.loads(maker)
    gc.freeze()
    gc.set_threshold(50_000)


def _make(method: str, item: Any) -> Any:
    return getattr(_maker, method)(item)
