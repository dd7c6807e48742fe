"""Ask the site's own views for an address, as a reader would, with a few pages in place of those that need a server."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from django.contrib.staticfiles import finders
from django.http import HttpResponse, HttpResponseNotFound
from django.http.response import HttpResponseBase
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from archive.public import read
from memorial.pages.languages import in_the_readers_language
from memorial.pages.responses import PublicRequest, page
from memorial.pages.site import service

from .links import UNLISTED

T = TypeVar("T")

NOT_FOUND = "/404.html"


def _robots(request: PublicRequest) -> HttpResponse:
    rules = service.robots(request).getvalue().decode()
    return HttpResponse(rules.replace("\n", f"\nDisallow: /{UNLISTED}/\n", 1), content_type="text/plain")


def _search(request: PublicRequest) -> HttpResponse:
    """The script fills these in."""
    words = {
        "name": _("the name “%s”"),
        "place": _("the place “%s”"),
        "event": _("the event “%s”"),
        "age": _("the age %s"),
        "year": _("the year %s"),
        "years": _("the years %s"),
        "comma": _(","),
        "count": _("People found: %s."),
        "sought": _("We looked for %(words)s.") % {"words": "%s"},
        "several": _("Your words can be read in more than one way:"),
        "spelling": _("%(label)s: %(words)s") % {"label": _("Also written"), "words": "%s"},
    }
    return page(request.site, "as_files/search", {"search_words": words, "noindex": True})


_IN_PLACE: dict[str, Callable[[PublicRequest], HttpResponse]] = {
    "/search/": _search,
    "/write/": lambda request: page(request.site, "as_files/write", {"noindex": True}),
    "/robots.txt": _robots,
    NOT_FOUND: lambda request: page(request.site, "not_found", {}, status=404),
}


def answer(address: str, site: read.Site) -> HttpResponseBase:
    if address.startswith("/static/"):
        found = finders.find(address.removeprefix("/static/"))
        return HttpResponse(Path(found).read_bytes(), "application/octet-stream") if found else HttpResponseNotFound()

    def view(request: PublicRequest) -> HttpResponseBase:
        if request.path_info in _IN_PLACE:
            return _IN_PLACE[request.path_info](request)
        try:
            match = resolve(request.path_info)
        except Resolver404:
            return HttpResponseNotFound()
        response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
        return response

    return as_if_at(address, site, view)


def as_if_at(address: str, site: read.Site, make: Callable[[PublicRequest], T]) -> T:
    """In the language of that address, and with links that lead on in it."""
    request = PublicRequest()
    request.method, request.path, request.path_info, request.site = "GET", address, address, site
    return in_the_readers_language(make)(request)
