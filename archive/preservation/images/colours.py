"""Turn any decoded picture into plain 8-bit sRGB, which looks right with no profile attached."""

import io
import struct

from PIL import Image, ImageCms

# HEIC may name its primaries by their number in ITU-T H.273, in place of a profile. Red, green and blue as XYZ at D50.
_PRIMARIES = {
    9: ((0.6735, 0.2790, -0.0019), (0.1657, 0.6753, 0.0300), (0.1250, 0.0456, 0.7969)),  # BT.2020
    12: ((0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)),  # Display P3
}
_MODES = {"RGB ": "RGB", "GRAY": "L", "CMYK": "CMYK"}


def _srgb() -> ImageCms.ImageCmsProfile:
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))


def named_profile(number: int) -> bytes | None:
    """An ICC profile for those primaries: sRGB's own, with its three colorants replaced."""
    if number not in _PRIMARIES:
        return None
    profile = bytearray(_srgb().tobytes())
    for tag, colorant in zip((b"rXYZ", b"gXYZ", b"bXYZ"), _PRIMARIES[number], strict=True):
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(each * 65536) for each in colorant))
    return bytes(profile)


def eight_bit(image: Image.Image) -> Image.Image:
    """The picture in a mode that can be resampled: L, LA, RGB, RGBA or CMYK."""
    if image.mode.startswith("I"):
        # Pillow's own conversion clips at 255, which turns a 16-bit scan white.
        deep, levels = image.convert("I"), range(65536)
        grey = deep.point([round(level / 257) for level in levels], "L")
        if (clear := image.info.get("transparency")) is not None:
            grey.putalpha(deep.point([255 * (level != clear) for level in levels], "L"))
        return grey
    if image.mode in ("1", "L", "LA"):
        mode = "LA" if image.has_transparency_data else "L"
    else:
        mode = "RGBA" if image.has_transparency_data else "CMYK" if image.mode == "CMYK" else "RGB"
    return image if image.mode == mode else image.convert(mode)


def plain_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """A new image, so that no metadata comes along.

    What is transparent is laid on white: a drawing stays visible on a dark page, and whatever was rubbed out of a
    photograph, which a transparent file often still holds, is gone.
    """
    alpha = image.getchannel("A") if image.mode in ("LA", "RGBA") else None
    paper = Image.new("RGB", image.size, "white")
    paper.paste(_converted(image, profile), mask=alpha)
    return paper


def _converted(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        try:
            given = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            mode = _MODES.get(given.profile.xcolor_space)
            # Editors leave profiles behind that no longer fit the pixels. Browsers ignore those, and so do we.
            if mode and _fits(image, mode):
                return ImageCms.buildTransform(given, _srgb(), mode, "RGB").apply(image.convert(mode))
        except (OSError, ValueError, ImageCms.PyCMSError):
            pass  # A damaged profile leaves a usable picture.
    return image.convert("RGB")


def _fits(image: Image.Image, mode: str) -> bool:
    if mode == "L" and image.mode == "RGBA":
        # Pillow opens 16-bit grey with transparency as RGBA.
        return len({image.getchannel(band).tobytes() for band in "RGB"}) == 1
    return image.mode.removesuffix("A") == mode
