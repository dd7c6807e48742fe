"""The sitemap index and its parts. Each page names its own translations, so it is listed once."""

from collections.abc import Iterable
from xml.sax.saxutils import escape

from django.http import HttpResponse

from archive.public import read
from memorial.pages.languages import origin, permanent_address
from memorial.pages.responses import PublicRequest, public_view

_KINDS = ("people", "events", "places")


def _xml(root: str, item: str, addresses: Iterable[str]) -> HttpResponse:
    items = "".join(f"<{item}><loc>{escape(each)}</loc></{item}>\n" for each in addresses)
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
    return HttpResponse(f"{head}{items}</{root}>\n", content_type="application/xml")


@public_view
def index(request: PublicRequest) -> HttpResponse:
    parts = [(kind, at + 1) for kind in _KINDS for at in range(len(read.sitemap_starts(kind, request.site)))]
    return _xml(
        "sitemapindex", "sitemap", (permanent_address("sitemap_part", *each) for each in [("pages", 1), *parts])
    )


@public_view
def part(request: PublicRequest, kind: str, number: int) -> HttpResponse:
    if (kind, number) == ("pages", 1):
        pages = ("home", "people", "events", *["places"] * request.site.has_places, "about", "downloads")
        own = (permanent_address("page", e.slug) for e in request.site.pages if e.slug and e.for_search_engines)
        return _xml("urlset", "url", [*map(permanent_address, pages), *own])
    if kind not in _KINDS or not (ids := read.sitemap_ids(kind, number, request.site)):
        raise read.NotPublic
    return _xml("urlset", "url", (f"{origin()}/{kind}/{id_}/" for id_ in ids))
