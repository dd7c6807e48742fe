"""The archive's own look: its logo, and an accent colour that is adjusted until it can be read."""

import logging

from django.http import HttpResponse

from archive.public import read
from archive.values.errors import Refused
from memorial.pages.responses import PublicRequest, page, public_view

logger = logging.getLogger(__name__)

CONTRAST = 7
# In each scheme of site.css, the background that is nearest to the ink.
LIGHT_WASH, DARK_WASH = "#efebe1", "#272522"


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def contrast(first: str, second: str) -> float:
    def luminance(colour: str) -> float:
        shares = (each / 255 for each in _channels(colour))
        red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in shares)
        return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def readable(colour: str, background: str) -> str:
    """The colour, with as little black or white mixed in as gives the contrast."""
    towards = 0 if contrast("#000000", background) > CONTRAST else 255
    mixtures = (
        "#" + bytes(round(each + (towards - each) * step / 100) for each in _channels(colour)).hex()
        for step in range(101)
    )
    return next(each for each in mixtures if contrast(each, background) >= CONTRAST)


@public_view
def stylesheet(request: PublicRequest) -> HttpResponse:
    css = ""
    if accent := request.site.accent:
        css = (
            f":root {{ --link: {readable(accent, LIGHT_WASH)}; }}\n"
            f"@media screen and (prefers-color-scheme: dark) {{ :root {{ --link: {readable(accent, DARK_WASH)}; }} }}\n"
        )
    return HttpResponse(css, content_type="text/css")


@public_view
def logo(request: PublicRequest) -> HttpResponse:
    try:
        return HttpResponse(read.logo_image(request.site), content_type="image/png")
    except Refused as trouble:
        logger.error("The logo cannot be served. %s", trouble)
        return page(request.site, "unavailable", {}, status=503)
