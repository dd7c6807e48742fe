"""Make a JPEG of a picture or of a PDF's page: upright, and pixels alone. Only a child process imports this."""

import io
import os
from contextlib import closing
from pathlib import Path

import pypdfium2
from django.utils.translation import gettext as _
from PIL import Image, UnidentifiedImageError

from archive.preservation.captures.texts import MOST_PAGES, is_pdf
from archive.preservation.images.decoder import UNREADABLE, upright
from archive.values.errors import BadValue
from archive.values.words.numbers import number_words

from .uploads import MEGAPIXEL_LIMIT, damaged

# Only these decoders ever see an upload.
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "GIF", "BMP", "JPEG2000")
# In pixels. The first is 300 dots to the inch on A4, which Tesseract wants. A page of type needs less.
_LONGEST_SCANNED, _LONGEST_TYPESET = 3500, 1800

Image.MAX_IMAGE_PIXELS = None  # `_checked` has our own limit.


def _checked(image: Image.Image) -> Image.Image:
    if image.width * image.height > MEGAPIXEL_LIMIT * 1_000_000:
        raise BadValue(
            _("The picture has more than the limit of %d megapixels. Save a smaller copy.") % MEGAPIXEL_LIMIT
        )
    return image


def count_pictures(path: Path) -> int:
    """0 if it is no picture. Only a TIFF has pages: a phone's further pictures are depth maps and the like."""
    try:
        with Image.open(path, formats=_FORMATS) as image:
            count = int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1
            if count > MOST_PAGES:
                raise BadValue(
                    _("The file has more than the limit of %s pages. Add it in parts.") % number_words(MOST_PAGES)
                )
            if count > 1:
                image.seek(count - 1)
            _checked(image).draft(None, (200, 200))
            image.load()  # One that was cut short fails here.
            return count
    except UnidentifiedImageError:
        return 0
    except BadValue:
        raise
    except UNREADABLE:
        raise damaged() from None


def _jpeg(image: Image.Image) -> tuple[int, int, bytes]:
    image.save(file := io.BytesIO(), "JPEG", quality=82, progressive=True)
    return image.width, image.height, file.getvalue()


def render(where: bytes, *numbers: int) -> list[tuple[int, int, bytes]]:
    """The width, height and JPEG of each of these pages."""
    path = Path(os.fsdecode(where))
    with path.open("rb") as file:
        start = file.read(1024)
    if is_pdf(start):
        with closing(pypdfium2.PdfDocument(path)) as document:
            document.init_forms()
            return [_jpeg(_pdf_page(document[number - 1])) for number in numbers]
    made = []
    for number in numbers:
        with Image.open(path, formats=_FORMATS) as image:
            if number > 1:
                image.seek(number - 1)
            made.append(_jpeg(upright(_checked(image), _LONGEST_SCANNED)))
    return made


def _pdf_page(page: pypdfium2.PdfPage) -> Image.Image:
    with closing(page):
        scanned = any(page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        longest = _LONGEST_SCANNED if scanned or not page.get_textpage().count_chars() else _LONGEST_TYPESET
        image: Image.Image = page.render(scale=longest / max(page.get_size())).to_pil().convert("RGB")
        return image
