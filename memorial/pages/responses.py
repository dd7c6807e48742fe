"""What every public response has: an ETag from the public revision, a rule that it be revalidated, and a strict CSP."""

import hashlib
import logging
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseNotModified
from django.http.response import HttpResponseBase
from django.urls import Resolver404, get_script_prefix, resolve
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from archive.public import read

from .languages import language, origin, version_in, versions
from .people.lives import discreet
from .templates import render

logger = logging.getLogger(__name__)

CONTENT_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# What other sites add to a link, some of it different for each reader. No page reads it.
_TRACKING = re.compile(r"(?:^|&)(?:utm_\w+|fbclid|gclid|igshid|mc_[ce]id|msclkid)=[^&]*")


def is_tracking(parameter: str) -> bool:
    return bool(_TRACKING.fullmatch(f"{parameter}="))


class PublicRequest(HttpRequest):
    site: read.Site  # type: ignore[assignment]
    # A view sets this if its answer can change while the public records do not. It is then never kept.
    judged_afresh: bool


def page(site: read.Site | None, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    """A page is kept from search engines if its context says `noindex`, or has `entries` of someone who must be."""
    listed = context.get("entries", ())
    noindex = bool(status != 200 or context.get("noindex") or (site and site.invented) or discreet(listed))
    noindex |= bool(site and language() not in site.offered_languages)
    # An address that leads nowhere is not repeated: it may hold the id of someone who was withdrawn.
    path = context.get("public_path", "") if status == 200 else "/"
    frame = {
        "site": site,
        "release": read.release_mark(),
        "root": get_script_prefix(),
        "origin": origin(),
        "versions": versions(site, path),
        "version": version_in(language(), site, path),
    }
    if context.get("noindex"):
        # Such a page may be at a private link, which a chat program would otherwise preview.
        context = {**context, "card": None}
    html = render(template, {**frame, **context, "noindex": noindex})
    response = HttpResponse(html, status=status, headers={"Content-Language": language()})
    if noindex:
        response["X-Robots-Tag"] = "noindex"
    response["Content-Security-Policy"] = CONTENT_POLICY
    # A copy may be kept, but never used without asking: no cache may outlive a withdrawal.
    response["Cache-Control"] = "no-cache"
    return response


def public_view(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Wrap a public, read-only view. The view finds the site's settings at `request.site`."""

    @csrf_exempt  # It refuses every method that could write.
    @wraps(view)
    def wrapped(request: PublicRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD"):
            return HttpResponseNotAllowed(["GET", "HEAD"])
        try:
            response = _answer(view, request, args, kwargs)
        except (OperationalError, InterfaceError):
            logger.exception("The database did not answer.")
            response = page(None, "unavailable", {}, status=503)
            response["Retry-After"] = "60"
        response["Cache-Control"] = "no-cache"
        response.setdefault("Content-Security-Policy", CONTENT_POLICY)
        return response

    wrapped.is_public = True  # type: ignore[attr-defined]
    return wrapped


def straight_to_public_views(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """A reader has no session, account or messages, so the middleware that follows is passed over."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        try:
            match = request.resolver_match = resolve(request.path_info, settings.ROOT_URLCONF)
        except Resolver404:
            return get_response(request)
        if not hasattr(match.func, "is_public"):
            return get_response(request)
        response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
        response["X-Frame-Options"] = "DENY"
        if isinstance(response, HttpResponse):
            response["Content-Length"] = len(response.content)
        return response

    return middleware


def redirection(request: HttpRequest, moved: read.Moved) -> HttpResponse:
    """To the same address under the id that was kept. A merge can be undone, so caches must ask again."""
    return HttpResponse(status=301, headers={"Location": request.get_full_path().replace(moved.old_id, moved.new_id)})


def address_asked(request: HttpRequest) -> tuple[str, str]:
    query = request.META.get("QUERY_STRING", "")
    # The API repeats its query in its links.
    if query and not request.path.startswith("/api/"):
        query = _TRACKING.sub("", query).lstrip("&")
    return request.path, query


def etag_for(address: tuple[str, str], site: read.Site) -> str:
    """It stands for all that an answer depends on."""
    # The day is part of it for the home page's anniversaries, and the date on whatever is printed or downloaded.
    day = timezone.now().toordinal()
    key = (site.stamp, site.writes, read.release_mark(), settings.MEMORIAL_URL, day, *address)
    return _weak_etag(ascii(key).encode())


def _weak_etag(content: bytes) -> str:
    """Weak, because an answer may come compressed or not."""
    return f'W/"{hashlib.sha256(content).hexdigest()[:24]}"'


def unchanged(request: HttpRequest, etag: str) -> HttpResponseNotModified | None:
    if etag.removeprefix("W/") not in request.META.get("HTTP_IF_NONE_MATCH", ""):
        return None
    return HttpResponseNotModified(headers={"ETag": etag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"})


def _answer(
    view: Callable[..., HttpResponseBase], request: PublicRequest, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> HttpResponseBase:
    request.site = site = getattr(request, "site", None) or read.site()
    etag = getattr(request, "etag", "") or etag_for(address_asked(request), site)
    if same := unchanged(request, etag):
        return same
    try:
        response = view(request, *args, **kwargs)
    except read.Moved as moved:
        return redirection(request, moved)
    except read.NotShown:
        return page(site, "gone", {}, status=410)
    except read.NotPublic:
        return page(site, "not_found", {}, status=404)
    if response.status_code != 200:
        return response
    if getattr(request, "judged_afresh", False):
        if not isinstance(response, HttpResponse):
            return response
        if same := unchanged(request, etag := _weak_etag(response.content)):
            return same
    response["ETag"], response["Vary"] = etag, "Accept-Encoding"
    return response
