"""Read a portrait's image, for as long as the person's public record lists it."""

from archive.models import PortraitSize
from archive.preservation.files import read_stored
from archive.values.portraits import Portrait

from .lookups import NotPublic
from .people import person


def portrait_image(person_id: str, image_id: str, width: int) -> bytes:
    """One of the JPEGs made for the public. Nothing leads from here to an original."""
    document, _bundle = person(person_id)
    for fact in document.facts_of("portrait"):
        portrait = fact.value.typed()
        if isinstance(portrait, Portrait) and portrait.image_id == image_id and width in dict(portrait.sizes):
            return read_stored(PortraitSize.objects.select_related("file").get(image=image_id, width=width).file)
    raise NotPublic
