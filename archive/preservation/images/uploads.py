"""Take an uploaded picture. `decoder` reads it, in a process of its own."""

import io
from dataclasses import dataclass
from typing import IO, NamedTuple

from django.utils.translation import gettext as _

from archive.preservation.child_process import Unreadable, call_in_child
from archive.values.errors import BadValue
from archive.values.types.portraits import Size

MEGABYTE_LIMIT = 30
MEGAPIXEL_LIMIT = 65


class Decoded(NamedTuple):
    extension: str  # Of the original.
    sizes: list[tuple[Size, bytes]]


class Framing(NamedTuple):
    """Quarter turns clockwise, and then how much is cut from each edge, in hundredths."""

    turn: int = 0
    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0

    def kept(self) -> tuple[int, int]:
        """Of the width and of the height."""
        return 100 - self.left - self.right, 100 - self.top - self.bottom


AS_GIVEN = Framing()


@dataclass(frozen=True, slots=True)
class Picture:
    """An upload that was found fit, and what was made from it."""

    original: bytes
    extension: str
    sizes: dict[Size, bytes]  # JPEGs, the smallest first.


def limits() -> str:
    return _("JPEG, PNG, WebP or HEIC, up to %(bytes)d MB and %(pixels)d megapixels.") % {
        "bytes": MEGABYTE_LIMIT,
        "pixels": MEGAPIXEL_LIMIT,
    }


def refusal(problem: str) -> BadValue:
    return BadValue(f"{problem} " + _("A portrait can be %s") % limits())


def damaged() -> BadValue:
    return refusal(_("This file is damaged, or is not a picture that we can read. Try another copy."))


def read_picture(file: IO[bytes], framing: Framing = AS_GIVEN) -> Picture:
    """Raises BadValue, with the limits."""
    if file.seek(0, io.SEEK_END) > MEGABYTE_LIMIT * 1024 * 1024:
        raise refusal(_("This file is too large. Save a smaller copy and choose that."))
    file.seek(0)
    data = file.read()
    try:
        extension, sizes = call_in_child(f"{__package__}.decoder:decode_picture", Decoded, data, *map(str, framing))
    except Unreadable:
        raise damaged() from None
    return Picture(data, extension, dict(sizes))
