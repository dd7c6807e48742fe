"""Read the few stored files that are public, for as long as they are: portraits, the logo, and cleared copies."""

from typing import BinaryIO

from archive.models import PortraitSize, StoredFile
from archive.preservation.files.stored_files import open_stored, read_stored
from archive.public.build.copies import Copy
from archive.public.documents import PersonDocument
from archive.values.types.portraits import Portrait

from .lookups import NotPublic
from .people import person
from .site import Site
from .sources import copy_of


def portrait_image(person_id: str, image_id: str, width: int) -> tuple[bytes, bool]:
    """One of the JPEGs made for the public, and whether search engines may have it. Never an original."""
    document, _bundle = person(person_id)
    return image_on(document, image_id, width), document.for_search_engines


def image_on(document: PersonDocument, image_id: str, width: int) -> bytes:
    """Only one that this page shows."""
    for fact in document.facts_of("portrait"):
        portrait = fact.value.typed()
        if isinstance(portrait, Portrait) and portrait.image_id == image_id and width in dict(portrait.sizes):
            size = PortraitSize.objects.select_related("file").get(image=image_id, width=width)
            return read_stored(size.file)
    raise NotPublic


def logo_image(site: Site) -> bytes:
    if not site.logo:
        raise NotPublic
    return read_stored(StoredFile.objects.get(sha256=site.logo))


def open_copy(source_id: str) -> tuple[Copy, BinaryIO]:
    if not (copy := copy_of(source_id)) or not copy.offered:
        raise NotPublic
    return copy, open_stored(StoredFile.objects.get(sha256=copy.sha256))
