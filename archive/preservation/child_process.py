"""Read a stranger's file in a process of its own. Its bytes may hang a parser, crash it, or have it take all memory.

The child is given none of the archive's settings, and can write to no file unless it is given room.
"""

import os
import pkgutil
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from django.conf import settings

from archive.values.errors import BadValue

T = TypeVar("T")

SECONDS = 60
MEMORY = 2 * 1024**3

_REFUSED = 3
_SECONDS_BETWEEN_CALLS = 20
_THREADS = 4  # The most that a decoder and an encoder keep busy.
# Each may take all of MEMORY.
_at_once = threading.BoundedSemaphore(2)


class Unreadable(Exception):
    """The reader crashed, or ran out of time or memory."""


def call_in_child(
    reader: str,
    gives: type[T],
    *arguments: bytes | str | int,
    seconds: float = SECONDS,
    room: int = 0,
    meanwhile: Callable[[], None] | None = None,
) -> T:
    """Call the function named "module:function". A BadValue that it raises is raised here.

    `room` is the size of the largest file that it may write. `meanwhile` is for a background worker, and is called
    every few seconds. Such a child yields the processor to readers, and keeps no upload waiting for its turn.
    """
    environment = {
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *sys.path]),
        "PYTHONDONTWRITEBYTECODE": "1",
        # glibc otherwise reserves 64 MB of addresses for each of a decoder's threads, and those count as memory.
        "MALLOC_ARENA_MAX": "2",
    } | {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "PYTHONHOME") if name in os.environ}
    limits = (int(seconds) * _THREADS + 1, MEMORY, room, 10 if meanwhile else 0, os.getpid())
    with (
        nullcontext() if meanwhile else _at_once,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, reader, *map(str, limits)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        ) as child,
    ):
        try:
            answer = _wait_for(child, msgspec.msgpack.encode(arguments), seconds, meanwhile)
        finally:
            child.kill()
    with suppress(msgspec.DecodeError):
        if child.returncode == _REFUSED:
            raise BadValue(msgspec.msgpack.decode(answer, type=str))
        if child.returncode == 0:
            return msgspec.msgpack.decode(answer, type=gives)
    raise Unreadable


def _wait_for(
    child: "subprocess.Popen[bytes]", question: bytes | None, seconds: float, meanwhile: Callable[[], None] | None
) -> bytes:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(question, min(left, _SECONDS_BETWEEN_CALLS) if meanwhile else left)[0]
        question = None
        if meanwhile:
            meanwhile()
    raise Unreadable


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _be_the_child(reader: str, seconds: int, memory: int, room: int, niceness: int, parent: int) -> int:
    os.nice(niceness)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    # The limit on time holds here too, in case the parent is killed while a parser holds the interpreter.
    limits = {resource.RLIMIT_CPU: seconds, resource.RLIMIT_FSIZE: room, resource.RLIMIT_CORE: 0}
    if sys.platform != "darwin":  # macOS refuses this one.
        limits[resource.RLIMIT_AS] = memory
    for kind, wanted in limits.items():
        hard = resource.getrlimit(kind)[1]
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (most, most))
    settings.configure(USE_I18N=False)
    answer: Any
    try:
        status, answer = 0, pkgutil.resolve_name(reader)(*msgspec.msgpack.decode(sys.stdin.buffer.read()))
    except BadValue as refusal:
        status, answer = _REFUSED, str(refusal)
    sys.stdout.buffer.write(msgspec.msgpack.encode(answer))
    return status


if __name__ == "__main__":
    sys.exit(_be_the_child(sys.argv[1], *map(int, sys.argv[2:])))
