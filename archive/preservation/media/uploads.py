"""Take a file that is given as a source. `recognition` tells what it is, in a process of its own."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from archive.preservation.captures.copies import Copy
from archive.preservation.child_process import Unreadable, call_in_child
from archive.preservation.files.scratch import on_disk
from archive.values.errors import BadValue

# Two hours of a phone's 1080p video take 8 to 16 GB.
LARGEST_FILE = 20 * 1024**3
LONGEST_HOURS = 12
MOST_FILES = 100
MEGAPIXEL_LIMIT = 150
_SECONDS = 180  # For the text of a PDF of the most pages.
_BYTES_A_SECOND = 20 * 1024 * 1024  # A recording is read through, perhaps from a slow disk.


@dataclass(frozen=True, slots=True)
class Recognised:
    kind: str = ""  # A `FileKind`. Empty for plain text or a web page.
    page_count: int = 0
    milliseconds: int = 0
    copy: Copy = field(default_factory=Copy)
    is_pdf: bool = False


@dataclass(frozen=True, slots=True)
class Given:
    """A file that was found fit. It stays open, and is never read into memory."""

    file: IO[bytes]
    name: str
    found: Recognised


def limits() -> str:
    return _(
        "Sound, video, pictures, PDF, Word (docx), text, HTML or WARC, each up to %(size)d GB and %(hours)d hours."
    ) % {
        "size": LARGEST_FILE >> 30,
        "hours": LONGEST_HOURS,
    }


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise BadValue(
            _("The file is larger than the limit of %d GB. Save it at a lower quality, or in parts.")
            % (LARGEST_FILE >> 30)
        )


def damaged() -> BadValue:
    return BadValue(_("The file is damaged or cut short, or is not of a kind that we can read. Try another copy."))


def recognise(file: IO[bytes], name: str, path: Path | None = None) -> Given:
    """`path` is where the file lies already, if it does. Raises BadValue."""
    if not (size := file.seek(0, io.SEEK_END)):
        raise BadValue(_("The file is empty."))
    check_size(size)
    try:
        with on_disk(file, path) as lying:
            reader = f"{__package__}.recognition:recognise"
            plain_name = name.encode(errors="replace").decode()
            return Given(
                file,
                plain_name,
                call_in_child(reader, Recognised, bytes(lying), plain_name, seconds=_SECONDS + size / _BYTES_A_SECOND),
            )
    except Unreadable:
        raise damaged() from None
