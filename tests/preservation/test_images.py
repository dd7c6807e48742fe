import io
import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFile, ImageOps, PngImagePlugin

from archive.preservation.images.colours import named_profile
from archive.preservation.images.uploads import read_picture
from archive.values.errors import BadValue
from tests.images import BLUE, GREEN, HEIC, RED, SECRET, YELLOW, decoded, encoded, quarters, telling_exif, with_property

LIMITS = "JPEG, PNG, WebP or HEIC, up to 30 MB and 65 megapixels."
WHITE = (255, 255, 255)
KINDS = ("JPEG", "PNG", "WEBP")


def read(data):
    return decoded(data)


def largest(data):
    return Image.open(io.BytesIO(list(read(data).sizes.values())[-1]))


def corners(image):
    return [image.getpixel((image.width * x // 4, image.height * y // 4)) for y in (1, 3) for x in (1, 3)]


def like(*colours, within=6):
    return [pytest.approx(each, abs=within) for each in colours]


def refusal(data):
    with pytest.raises(BadValue) as refused:
        read(data)
    assert LIMITS in str(refused.value)
    return str(refused.value)


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def raw_png(width, height, depth, colour_type, pixels):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")


@pytest.mark.parametrize(("kind", "extension"), [("JPEG", "jpg"), ("PNG", "png"), ("WEBP", "webp")])
def test_a_picture_is_known_by_its_contents_and_keeps_its_colours(kind, extension):
    data = encoded(quarters(), kind)
    assert (read(data).extension, read(data).original) == (extension, data)
    assert corners(largest(data)) == like(RED, GREEN, BLUE, YELLOW)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_turned_upright(kind, orientation):
    data = encoded(quarters(), kind, exif=telling_exif(orientation))
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    assert largest(data).size == ((80, 60) if orientation > 4 else (60, 80))
    assert corners(largest(data)) == like(*corners(upright))


def test_a_phones_heic_is_turned_once_though_it_says_so_twice():
    data = HEIC.read_bytes()
    assert (read(data).extension, largest(data).size) == ("heic", (64, 128))
    assert corners(largest(data)) == like(BLUE, RED, YELLOW, GREEN)


def test_a_cameras_jpeg_with_a_second_picture_inside_gives_the_first():
    data = encoded(quarters(), "MPO", save_all=True, append_images=[Image.new("RGB", (20, 20))])
    assert (read(data).extension, corners(largest(data))) == ("jpg", like(RED, GREEN, BLUE, YELLOW))


def telling_file(kind):
    if kind == "HEIC":
        return HEIC.read_bytes()
    text, secret = PngImagePlugin.PngInfo(), SECRET.encode()
    text.add_text("comment", SECRET)
    iptc = b"\xff\xed" + struct.pack(">H", 16 + len(secret)) + b"Photoshop 3.0\0" + secret
    hidden = {"exif": telling_exif(), "xmp": secret, "comment": secret, "pnginfo": text, "extra": iptc}
    return encoded(quarters((900, 500)), kind, icc_profile=named_profile(12), dpi=(600, 600), **hidden) + secret


@pytest.mark.parametrize("kind", [*KINDS, "HEIC"])
def test_the_sizes_hold_pixels_and_nothing_else(kind):
    data = telling_file(kind)
    assert SECRET.encode() in data
    for jpeg in read(data).sizes.values():
        assert SECRET.encode() not in jpeg and jpeg.endswith(b"\xff\xd9")
        # Pillow lists every application and comment segment. This one says only that the file is a JPEG.
        assert Image.open(io.BytesIO(jpeg)).applist == [("APP0", b"JFIF\0\1\1\0\0\1\0\1\0\0")]


@pytest.mark.parametrize(
    ("size", "sizes"),
    [
        ((3000, 4000), [(300, 400), (600, 800), (1200, 1600)]),
        ((1000, 500), [(400, 200), (800, 400), (1000, 500)]),
        ((400, 400), [(400, 400)]),
        ((31, 47), [(31, 47)]),
        ((1, 5000), [(1, 1600)]),
    ],
)
def test_the_sizes_keep_their_proportions_and_are_never_enlarged(size, sizes):
    made = read(encoded(quarters(size))).sizes
    assert list(made) == [Image.open(io.BytesIO(each)).size for each in made.values()] == sizes


@pytest.mark.parametrize("kind", KINDS)
def test_a_wide_colour_profile_is_converted_before_it_is_dropped(kind):
    # Display P3's (200, 80, 60) is sRGB's (216, 69, 50).
    data = encoded(Image.new("RGB", (16, 16), (200, 80, 60)), kind, icc_profile=named_profile(12), quality=100)
    assert corners(largest(data))[:1] == like((216, 69, 50), within=3)


def heic_in(primaries, curve):
    return with_property(HEIC.read_bytes(), b"colr", b"nclx" + struct.pack(">3HB", primaries, curve, 6, 0x80))


def test_a_heic_that_only_names_its_colours_is_converted_and_an_hdr_one_is_refused():
    # Display P3's (200, 30, 30) is sRGB's (218, 0, 10).
    assert corners(largest(heic_in(12, 13)))[1:2] == like((218, 0, 10))
    assert "HDR" in refusal(heic_in(9, 16))


def grey_profile():
    """Linear grey, the smallest profile that there is."""
    white = struct.pack(">3i", 63190, 65536, 54061)
    tags = struct.pack(">I4sII4sII", 2, b"wtpt", 156, 20, b"kTRC", 176, 12) + b"XYZ \0\0\0\0" + white
    header = struct.pack(">I4xI12s12x4s28x12s48x", 188, 0x02100000, b"mntrGRAYXYZ ", b"acsp", white)
    return header + tags + b"curv" + bytes(8)


def test_a_grey_profile_is_converted_too():
    assert corners(largest(encoded(Image.new("L", (16, 16), 55), icc_profile=grey_profile())))[:1] == like((128,) * 3)


@pytest.mark.parametrize(
    "options", [{"icc_profile": b"nonsense"}, {"icc_profile": grey_profile()}, {"exif": b"Exif\0\0nonsense"}]
)
def test_damaged_or_unfitting_metadata_does_not_spoil_a_sound_picture(options):
    assert corners(largest(encoded(quarters(), **options))) == like(RED, GREEN, BLUE, YELLOW)


@pytest.mark.parametrize(
    ("data", "colour"),
    [
        (encoded(Image.new("CMYK", (8, 8), (255, 0, 0, 0))), (0, 255, 255)),
        (encoded(Image.new("L", (8, 8), 90)), (90, 90, 90)),
        (encoded(Image.new("1", (8, 8), 1), "PNG"), WHITE),
        (encoded(Image.new("I;16", (8, 8), 90 * 257), "PNG"), (90, 90, 90)),
        (encoded(Image.new("I;16", (8, 8), 900), "PNG", transparency=900), WHITE),
        (raw_png(1, 1, 16, 2, b"\0" + struct.pack(">3H", *(257 * each for each in RED))), RED),
        (encoded(quarters().quantize(), "PNG"), RED),
        (encoded(Image.new("P", (8, 8), 0), "PNG", transparency=0), WHITE),
        (encoded(Image.new("RGB", (8, 8), RED), "PNG", transparency=RED), WHITE),
        (encoded(Image.new("LA", (8, 8), (0, 128)), "PNG"), (127, 127, 127)),
        (encoded(Image.new("RGBA", (8, 8), (0, 0, 255, 128)), "WEBP", lossless=True), (127, 127, 255)),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_cmyk_grey_deep_and_transparent_pictures_come_out_right(data, colour):
    assert corners(largest(data))[:1] == like(colour)


def test_what_was_rubbed_out_of_a_picture_does_not_come_back():
    rubbed_out = quarters((2000, 2000))
    rubbed_out.putalpha(0)
    assert largest(encoded(rubbed_out, "PNG")).getextrema() == ((255, 255),) * 3


@pytest.mark.parametrize(
    "data",
    [b"", b"<svg xmlns='http://www.w3.org/2000/svg'/>", b"%PDF-1.7"]
    + [encoded(quarters(), kind) for kind in ("GIF", "TIFF", "BMP")],
    ids=["empty", "svg", "pdf", "gif", "tiff", "bmp"],
)
def test_any_other_kind_of_file_is_refused(data):
    assert "not a picture that we can read" in refusal(data)


@pytest.mark.parametrize("kind", [*KINDS, "HEIC"])
def test_a_file_that_was_cut_short_is_refused(kind):
    data = telling_file(kind)
    assert "damaged" in refusal(data[: len(data) * 3 // 4])


def test_a_png_whose_checksum_fails_is_refused():
    data = bytearray(encoded(quarters(), "PNG"))
    data[-13] ^= 1
    assert "damaged" in refusal(bytes(data))


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_an_animation_is_refused(kind):
    data = encoded(quarters(), kind, save_all=True, append_images=[quarters().rotate(180)])
    assert "moving picture" in refusal(data)


def test_a_heic_sequence_is_refused():
    assert "moving picture" in refusal(HEIC.read_bytes().replace(b"ftypheic", b"ftyphevc"))


@pytest.mark.parametrize("side", [8100, 60_000])
def test_too_many_pixels_are_refused_before_any_is_decoded(side, monkeypatch):
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: pytest.fail("It was decoded."))
    assert "too many pixels" in refusal(raw_png(side, side, 8, 2, b""))


def test_too_many_bytes_are_refused_and_the_limit_itself_is_not():
    data = encoded(quarters()).ljust(30 * 1024 * 1024, b"\0")
    assert list(read_picture(io.BytesIO(data)).sizes) == [(60, 80)]
    with pytest.raises(BadValue, match="too large"):
        read_picture(io.BytesIO(data + b"\0"))


SOUND = [encoded(quarters(), kind, exif=telling_exif(6)) for kind in KINDS] + [HEIC.read_bytes()]


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(SOUND), st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_file_with_any_bytes_changed_is_read_or_refused_in_words(sound, changes):
    data = bytearray(sound)
    for place, byte in changes:
        data[place % len(data)] = byte
    try:
        assert read(bytes(data)).sizes
    except BadValue as refused:
        assert LIMITS in str(refused)
