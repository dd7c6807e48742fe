"""Recognise an uploaded picture by its contents, and make the sizes that may be shown: upright, and pixels alone.

Only a child process imports this.
"""

import io
import struct

import pillow_heif
from django.utils.translation import gettext as _
from PIL import ExifTags, Image

from archive.values.errors import BadValue
from archive.values.types.portraits import Size

from .colours import eight_bit, named_profile, plain_srgb
from .uploads import MEGAPIXEL_LIMIT, Decoded, Framing, damaged, refusal

LONGEST_SIDES = (400, 800, 1600)
_LONGEST_DECODED = 4000

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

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
UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError, TypeError, struct.error)


def _too_many_pixels() -> BadValue:
    return refusal(_("This picture has too many pixels. Save a smaller copy and choose that."))


def decode_picture(data: bytes, *framing: str) -> Decoded:
    """Size and kind are judged before any pixel is decoded. `framing` are the numbers of a `Framing`."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            _check(image, data)
            return Decoded(
                _EXTENSIONS[str(image.format)], list(_sizes(_framed(image, Framing(*map(int, framing)))).items())
            )
    except BadValue:
        raise
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except UNREADABLE:
        raise damaged() from None


def _check(image: Image.Image, data: bytes) -> None:
    if image.width * image.height > MEGAPIXEL_LIMIT * 1_000_000:
        raise _too_many_pixels()
    # A phone's JPEG or HEIC may hold more pictures than one, such as a depth map, and still be a photograph.
    animated = image.format in ("PNG", "WEBP") and getattr(image, "is_animated", False)
    if animated or pillow_heif.get_file_mimetype(data).endswith("-sequence"):
        raise refusal(_("This is a moving picture. Save one still from it and choose that."))
    if image.info.get("nclx_profile", {}).get("transfer_characteristics") in _HDR_CURVES:
        raise refusal(_("This is an HDR picture, and its colours would come out wrong. Save it as a JPEG first."))
    if image.format == "PNG":
        # Decoding skips the checksums, and checking them uses the image up.
        Image.open(io.BytesIO(data), formats=["PNG"]).verify()


def _fitted(size: tuple[int, int], longest: int) -> Size:
    scale = min(1, longest / max(size))
    return Size(*(max(1, round(side * scale)) for side in size))


def _framed(image: Image.Image, framing: Framing) -> Image.Image:
    """A part is cut from a larger decoding than the whole needs, so that it stays sharp."""
    longest = min(_LONGEST_DECODED, LONGEST_SIDES[-1] * 100 // max(framing.kept()))
    turned = upright(image, longest).rotate(-90 * framing.turn, expand=True)
    (across, down), (width, height) = framing.kept(), turned.size
    left, top = width * framing.left // 100, height * framing.top // 100
    return turned.crop((left, top, left + max(1, width * across // 100), top + max(1, height * down // 100)))


def upright(image: Image.Image, longest: int) -> Image.Image:
    size = _fitted(image.size, longest)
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
    except UNREADABLE:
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
