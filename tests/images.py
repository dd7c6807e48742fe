"""Pictures drawn for the tests, and shorthand for giving an invented person a portrait."""

import io
import struct
from pathlib import Path

from PIL import ExifTags, Image

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import accept
from archive.curation.media.portraits import add_portrait
from archive.models import Claim
from archive.preservation.images.decoder import decode_picture
from archive.preservation.images.uploads import Picture
from archive.values.facts import Citation
from archive.values.types.portraits import ADULT, Caption

RED, GREEN, BLUE, YELLOW = (200, 30, 30), (30, 160, 60), (30, 60, 200), (230, 210, 40)
SECRET = "Taken-at-14-Quay-Lane"
# `quarters((128, 64))` with `telling_exif(6)`, encoded by libheif's heif-enc.
# `with_property(..., b"irot", b"\3")` then put the quarter turn in the container too, as a phone does.
HEIC = Path(__file__).with_name("turned_image.heic")


def quarters(size=(60, 80)):
    """Red and green above blue and yellow, so that any turn or flip shows."""
    image = Image.new("RGB", (2, 2))
    image.putdata([RED, GREEN, BLUE, YELLOW])
    return image.resize(size, Image.Resampling.NEAREST)


def encoded(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def telling_exif(orientation=1):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif[ExifTags.Base.ImageDescription] = SECRET
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 12.0)
    return exif


def photograph(size=(60, 80)):
    return encoded(quarters(size), exif=telling_exif())


def decoded(data):
    """What `read_picture` gives, without the wait for a child process."""
    extension, sizes = decode_picture(data)
    return Picture(data, extension, dict(sizes))


def propose_portrait(person, source, data=None, by=None, **said):
    words = {"alt": "Ines at the school gate", "credit": "Her family", "rights": "By permission", "shows": ADULT}
    picture = decoded(data or photograph())
    return add_portrait(by or operator(), person, picture, Caption(**words | said), Citation(source.id))


def give_portrait(person, source, data=None, **said):
    """An accepted portrait's claim. Its value is the image's id."""
    claim = Claim.objects.filter(id=propose_portrait(person, source, data, **said))
    assert accept(operator(), claim).changed == 1
    return claim.get()


def image_address(claim, width=60):
    return f"/people/{claim.victim_id}/portraits/{claim.value}/{width}.jpg"


def with_property(heic, kind, contents):
    """The HEIC with one more property on its picture. It knows the layout of our one file, and of no other."""
    data, box = bytearray(heic), struct.pack(">I4s", 8 + len(contents), kind) + contents

    def grow(place, by):
        struct.pack_into(">I", data, place, struct.unpack_from(">I", data, place)[0] + by)

    locations, links = data.index(b"iloc"), data.index(b"ipma") - 4
    for place in (data.index(b"meta") - 4, data.index(b"iprp") - 4, locations + 16, locations + 34):
        grow(place, len(box) + 1)
    grow(data.index(b"ipco") - 4, len(box))
    grow(links, 1)
    data[links + 18] = count = data[links + 18] + 1
    data.insert(links + 18 + count, 0x80 | count)
    return bytes(data[:links] + box + data[links:])
