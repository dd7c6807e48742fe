"""Pictures drawn for the tests, and shorthand for giving an invented person a portrait."""

import io
from pathlib import Path

from PIL import ExifTags, Image

from archive.curation.accounts import operator
from archive.curation.portraits import add_portrait
from archive.curation.reviewing import accept
from archive.models import Claim
from archive.preservation.images import read_picture
from archive.values.portraits import ADULT, Caption
from archive.values.settling import Citation

RED, GREEN, BLUE, YELLOW = (200, 30, 30), (30, 160, 60), (30, 60, 200), (230, 210, 40)
SECRET = "Taken-at-14-Quay-Lane"
# `quarters((128, 64))` with `telling_exif(6)`, encoded by libheif's heif-enc, with a quarter turn clockwise in the
# container as a phone writes it. pi-heif can only read.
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


def propose_portrait(person, source, data=None, by=None, **said):
    words = {"alt": "Ines at the school gate", "credit": "Her family", "rights": "By permission", "shows": ADULT}
    picture = read_picture(io.BytesIO(data or photograph()))
    return add_portrait(by or operator(), person, picture, Caption(**words | said), Citation(source.id))


def give_portrait(person, source, data=None, **said):
    """An accepted portrait's claim. Its value is the image's id."""
    claim = Claim.objects.filter(id=propose_portrait(person, source, data, **said))
    assert accept(operator(), claim).changed == 1
    return claim.get()


def image_address(claim, width=60):
    return f"/people/{claim.victim_id}/portraits/{claim.value}/{width}.jpg"
