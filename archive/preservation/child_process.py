"""Read a stranger's file in a process of its own. Its bytes may hang a parser, crash it, or have it take all memory.

The child is given none of the archive's settings, and can write to no file.
"""

import os
import pkgutil
import resource
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from django.conf import settings

from archive.values.errors import BadValue

T = TypeVar("T")

SECONDS = 60
MEMORY = 2 * 1024**3

_REFUSED = 3
# Each may take all of MEMORY.
_at_once = threading.BoundedSemaphore(2)


class Unreadable(Exception):
    """The reader crashed, or ran out of time or memory."""


def call_in_child(reader: str, gives: type[T], *arguments: bytes | str, seconds: float = SECONDS) -> T:
    """Call the function named "module:function". A BadValue that it raises is raised here."""
    environment = {
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *sys.path]),
        "PYTHONDONTWRITEBYTECODE": "1",
        # glibc otherwise reserves 64 MB of addresses for each of a decoder's threads, and those count as memory.
        "MALLOC_ARENA_MAX": "2",
    } | {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "PYTHONHOME") if name in os.environ}
    try:
        with _at_once:
            child = subprocess.run(
                [sys.executable, "-P", "-m", __name__, reader, str(int(seconds) + 1), str(MEMORY)],
                input=msgspec.msgpack.encode(arguments),
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment,
                timeout=seconds,
            )
        if child.returncode == _REFUSED:
            raise BadValue(msgspec.msgpack.decode(child.stdout, type=str))
        child.check_returncode()
        return msgspec.msgpack.decode(child.stdout, type=gives)
    except (subprocess.SubprocessError, msgspec.DecodeError):
        raise Unreadable from None


def _be_the_child(reader: str, seconds: str, memory: str) -> int:
    # The limit on time holds here too, in case the parent is killed.
    limits = {resource.RLIMIT_CPU: int(seconds), resource.RLIMIT_FSIZE: 0, resource.RLIMIT_CORE: 0}
    if sys.platform != "darwin":  # macOS refuses this one.
        limits[resource.RLIMIT_AS] = int(memory)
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
    sys.exit(_be_the_child(*sys.argv[1:]))
