"""A program that runs the upload command, and ends it with all that it started as soon as our standard input closes.

That happens however the updater ends. An upload that outlived it could put back what the next one removes.
"""

import os
import signal
import subprocess
import sys
import threading

# As a shell reports it.
CANNOT_START = 127


def _end_with_the_keeper() -> None:
    os.read(0, 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def _run(words: list[str]) -> int:
    # The server blocks some, and that is inherited.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    threading.Thread(target=_end_with_the_keeper, daemon=True).start()
    try:
        status = subprocess.call(words, stdin=subprocess.DEVNULL)
    except OSError:
        return CANNOT_START
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(_run(sys.argv[1:]))
