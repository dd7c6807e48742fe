"""Read the memorial's own pages, notices and pictures. Their documents come with the `Site`."""

from archive.models import Page, PagePictureSize
from archive.models.pages import address_digest
from archive.preservation.files.stored_files import read_stored
from archive.public.page_documents import PageDocument
from archive.values.pages import PageKind

from .lookups import NotPublic, NotShown
from .site import Site


def own_page(slug: str, site: Site) -> PageDocument:
    for each in site.pages:
        if each.kind == PageKind.PAGE and each.slug == slug:
            return each
    raise (
        NotShown
        if Page.objects.filter(kind=PageKind.PAGE, was_at__contains=address_digest(slug)).exists()
        else NotPublic
    )


def notices(site: Site) -> list[PageDocument]:
    """The earliest first."""
    return sorted((each for each in site.pages if each.starts_at), key=lambda each: (each.starts_at, each.id))


def page_picture(picture_id: str, width: int, site: Site) -> tuple[bytes, bool]:
    """One of the JPEGs made for the public, and whether search engines may have it."""
    showing = [each for each in site.pages if picture_id in each.pictures]
    sizes = PagePictureSize.objects.filter(picture=picture_id, width=min(width, 10**6)).select_related("file")
    if not showing or not (size := sizes.first()):
        raise NotPublic
    return read_stored(size.file), all(each.for_search_engines for each in showing)
