"""Recognise an uploaded picture by its contents, and make the sizes that may be shown: upright, and pixels alone."""

import io
import struct
import threading
from dataclasses import dataclass
from typing import IO

import pi_heif
from django.utils.translation import gettext as _
from PIL import ExifTags, Image

from archive.values.errors import BadValue
from archive.values.portraits import Size

from .image_colours import eight_bit, named_profile, plain_srgb

MEGABYTE_LIMIT = 30
MEGAPIXEL_LIMIT = 65
LONGEST_SIDES = (400, 800, 1600)

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

# Only these decoders ever see an upload. A camera's JPEG with a second picture inside opens as MPO.
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")
_EXTENSIONS = {"JPEG": "jpg", "MPO": "jpg", "PNG": "png", "WEBP": "webp", "HEIF": "heic"}
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_HDR_CURVES = (16, 18)  # PQ and HLG, in ITU-T H.273.
# Pillow and libheif report a bad file in all these ways.
_UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError, TypeError, struct.error)
# The largest picture takes hundreds of megabytes while it is open.
_one_at_a_time = threading.Lock()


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


def _refusal(problem: str) -> BadValue:
    return BadValue(f"{problem} {_('A portrait can be')} {limits()}")


def _too_many_pixels() -> BadValue:
    return _refusal(_("This picture has too many pixels. Save a smaller copy and choose that."))


def read_picture(file: IO[bytes]) -> Picture:
    """Raises BadValue, with the limits. Size and kind are judged before any pixel is decoded."""
    if file.seek(0, io.SEEK_END) > MEGABYTE_LIMIT * 1024 * 1024:
        raise _refusal(_("This file is too large. Save a smaller copy and choose that."))
    file.seek(0)
    data = file.read()
    try:
        with _one_at_a_time, Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            _check(image, data)
            return Picture(data, _EXTENSIONS[str(image.format)], _sizes(_largest(image)))
    except BadValue:
        raise
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except _UNREADABLE:
        raise _refusal(_("This file is damaged, or is not a picture that we can read. Try another copy.")) from None


def _check(image: Image.Image, data: bytes) -> None:
    if image.width * image.height > MEGAPIXEL_LIMIT * 1_000_000:
        raise _too_many_pixels()
    # A phone's JPEG or HEIC may hold more pictures than one, such as a depth map, and still be a photograph.
    animated = image.format in ("PNG", "WEBP") and getattr(image, "is_animated", False)
    if animated or pi_heif.get_file_mimetype(data).endswith("-sequence"):
        raise _refusal(_("This is a moving picture. Save one still from it and choose that."))
    if image.info.get("nclx_profile", {}).get("transfer_characteristics") in _HDR_CURVES:
        raise _refusal(_("This is an HDR picture, and its colours would come out wrong. Save it as a JPEG first."))
    if image.format == "PNG":
        # Decoding skips the checksums, and checking them uses the image up.
        Image.open(io.BytesIO(data), formats=["PNG"]).verify()


def _fitted(size: tuple[int, int], longest: int) -> Size:
    scale = min(1, longest / max(size))
    return Size(*(max(1, round(side * scale)) for side in size))


def _largest(image: Image.Image) -> Image.Image:
    size = _fitted(image.size, LONGEST_SIDES[-1])
    # A JPEG can be decoded at a fraction of its size, which is far quicker.
    image.draft(None, size)
    image.load()
    named = named_profile(image.info.get("nclx_profile", {}).get("color_primaries", 0))
    reduced = eight_bit(image).resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
    plain, turn = plain_srgb(reduced, image.info.get("icc_profile") or named), _turn(image)
    return plain if turn is None else plain.transpose(turn)


def _turn(image: Image.Image) -> Image.Transpose | None:
    """How to make it upright. libheif has turned a HEIC already, and its EXIF then says so."""
    try:
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except _UNREADABLE:
        return None  # Damaged EXIF leaves a usable picture.


def _sizes(largest: Image.Image) -> dict[Size, bytes]:
    # An address names a size by its width, and a small picture gives the same one more than once.
    by_width = {size.width: size for size in (_fitted(largest.size, side) for side in LONGEST_SIDES)}
    made = {}
    for size in by_width.values():
        file = io.BytesIO()
        largest.resize(size, Image.Resampling.LANCZOS).save(file, "JPEG", quality=86, subsampling=0, progressive=True)
        made[size] = file.getvalue()
    return made
