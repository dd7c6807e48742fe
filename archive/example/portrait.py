"""The example's one portrait: a pupil's drawing of a teacher, made here from circles and lines."""

import io

from PIL import Image, ImageDraw

from archive.curation.media.portraits import add_portrait
from archive.models import User
from archive.preservation.images.uploads import read_picture
from archive.values.facts import Citation
from archive.values.types.portraits import Caption

_INK, _HAIR, _SKIN, _LEAF = "#3b342c", "#6b4a34", "#ecc9a6", "#6f8f5e"


def add_the_portrait(user: User, person_id: str, citation: Citation) -> None:
    caption = Caption(
        "A simple drawing of Ines, smiling, in a blue dress between two stems of sweet peas",
        "Drawing by one of her pupils",
        "By permission of her family",
    )
    add_portrait(user, person_id, read_picture(_drawing()), caption, citation)


def _drawing() -> io.BytesIO:
    paper = Image.new("RGB", (1280, 1600), "#f1e9d6")
    pen = ImageDraw.Draw(paper)
    pen.ellipse((260, 1060, 1020, 2200), "#55789b", _INK, 10)
    pen.rounded_rectangle((560, 880, 720, 1150), 80, _SKIN, _INK, 10)
    pen.circle((640, 290), 110, _HAIR, _INK, 10)
    pen.circle((640, 640), 310, _HAIR, _INK, 10)
    pen.ellipse((390, 460, 890, 1010), _SKIN, _INK, 10)
    for side in (-1, 1):
        x = 640 + side * 105
        pen.arc((x - 45, 680, x + 45, 760), 200, 340, _INK, 12)
        pen.circle((640 + side * 155, 800), 42, "#e5a595")
        stem = 640 + side * 500
        pen.line((stem, 1600, stem, 900), _LEAF, 12)
        for place, colour in enumerate(("#c9759b", "#9c82bd", "#e3a2b4")):
            x, y = stem + (35 if place % 2 else -35), 900 + place * 170
            pen.ellipse((stem - 10, y + 80, stem + 80, y + 115), _LEAF)
            for across, down in ((-28, 0), (28, 0), (0, -34)):
                pen.circle((x + across, y + down), 40, colour, _INK, 6)
    pen.arc((540, 760, 740, 910), 25, 155, _INK, 12)
    file = io.BytesIO()
    paper.save(file, "PNG")
    return file
