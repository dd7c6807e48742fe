"""Addresses for machines, and the pages for when something goes wrong."""

from django.db import Error as DatabaseFailure
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from archive.public import read
from memorial.pages.languages import LANGUAGES, permanent_address
from memorial.pages.responses import PublicRequest, page, public_view


@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        read.site()
    except DatabaseFailure:
        return HttpResponse("The database is not answering.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


@public_view
def robots(request: PublicRequest) -> HttpResponse:
    # Invented people have no business in a search engine.
    if request.site.invented:
        return HttpResponse("User-agent: *\nDisallow: /\n", content_type="text/plain")
    roots = ["", *(f"/{code}" for code in LANGUAGES)]
    closed = ["/admin/", "/api/", *(root + path for path in ("/search/", "/downloads/people.") for root in roots)]
    rules = "".join(f"Disallow: {path}\n" for path in closed)
    return HttpResponse(f"User-agent: *\n{rules}\nSitemap: {permanent_address('sitemap')}\n", content_type="text/plain")


def too_many(site: read.Site, seconds: int) -> HttpResponse:
    """For any limit that a reader can meet."""
    response = page(site, "too_many", {}, status=429)
    response["Retry-After"] = str(seconds)
    return response


def _site_if_possible() -> read.Site | None:
    try:
        return read.site()
    except DatabaseFailure:
        return None


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        detail = "The API has no such address. /api/v1/openapi.json lists those that it has."
        return JsonResponse({"detail": detail}, status=404, headers={"Cache-Control": "no-cache"})
    return page(_site_if_possible(), "not_found", {}, status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    return page(_site_if_possible(), "unavailable", {}, status=500)
