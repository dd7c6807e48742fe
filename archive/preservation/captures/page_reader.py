"""Read a captured page, which anyone's site may have sent, and keep it whether or not it can be read."""

from archive.preservation.child_process import SECONDS
from archive.values.errors import BadValue

from .copies import Copy, read_copy


def read_apart(warc: bytes) -> Copy:
    """What cannot be read, such as a photograph or a recording, has no text, and is still worth keeping."""
    try:
        return read_copy(warc, "", SECONDS)
    except BadValue:
        return Copy()
