"""Read a captured page in a process of its own. Anyone's site chose its bytes, and they may hang or crash a parser."""

import os
import subprocess
import sys
from pathlib import Path

import msgspec
from django.conf import settings

from .copies import Copy, read_copy

SECONDS = 60


def read_apart(warc: bytes) -> Copy:
    """What cannot be read, such as a photograph or a recording, has no text, and is still worth keeping."""
    try:
        reader = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=warc,
            capture_output=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])},
            timeout=SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        return Copy()
    return msgspec.json.decode(reader.stdout, type=Copy)


if __name__ == "__main__":
    settings.configure(USE_I18N=False)
    sys.stdout.buffer.write(msgspec.json.encode(read_copy(sys.stdin.buffer.read(), "")))
