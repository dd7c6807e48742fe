"""Portraits for readers: their addresses, how they stand on a page, and the images themselves."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpResponse

from archive.public import read
from archive.public.documents import PersonDocument
from archive.values.errors import Refused
from archive.values.types.portraits import Caption, Portrait, Size
from memorial.pages.languages import plain_address
from memorial.pages.responses import PublicRequest, page, public_view
from memorial.pages.sources.footnotes import Mark, Notes

logger = logging.getLogger(__name__)

# The room that a portrait has on the page, in CSS pixels.
ROOM = Size(400, 400)
ROOM_AFTER_THE_FIRST = Size(280, 280)

# From a person's id, an image's id and a width.
Address = Callable[[str, str, int], str]


def public_address(person_id: str, image_id: str, width: int) -> str:
    return plain_address("portrait", person_id, image_id, width)


@dataclass(frozen=True, slots=True)
class Figure:
    src: str
    srcset: str
    size: Size
    caption: Caption
    marks: list[Mark]


def figures(person: PersonDocument, notes: Notes, address: Address, *, first: bool) -> list[Figure]:
    """The portrait, which leads the page, or else the other photographs."""
    made, facts = list[Figure](), person.facts_of("portrait")
    for fact in facts[:1] if first else facts[1:]:
        if isinstance(portrait := fact.value.typed(), Portrait):
            at = {size.width: address(person.id, portrait.image_id, size.width) for size in portrait.sizes}
            srcset = ", ".join(f"{url} {width}w" for width, url in at.items())
            size = _within(portrait.sizes[-1], ROOM if first else ROOM_AFTER_THE_FIRST)
            made.append(Figure(at[min(at)], srcset, size, portrait.caption, notes.cite(fact).marks))
    return made


def _within(size: Size, room: Size) -> Size:
    scale = min(1, room.width / size.width, room.height / size.height)
    return Size(*(max(1, round(side * scale)) for side in size))


@public_view
def portrait(request: PublicRequest, person_id: str, image_id: str, width: int) -> HttpResponse:
    try:
        image, for_search_engines = read.portrait_image(person_id, image_id, width)
    except Refused as trouble:
        logger.error("A portrait cannot be served. %s", trouble)
        return page(request.site, "unavailable", {}, status=503)
    return HttpResponse(image, "image/jpeg", headers={} if for_search_engines else {"X-Robots-Tag": "noindex"})
