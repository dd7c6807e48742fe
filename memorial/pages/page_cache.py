"""Cache public answers, compressed, and give them again for as long as nothing public has changed.

Every request still reads the public revision from the database, so no cached page outlives a withdrawal, whichever
process or server made it. After a change, a page is given again only if its view has read its records afresh and found
them the same: see `made_from_the_same`. A take-down, or a change to the settings, empties the cache all the same.
"""

import hashlib
import re
from collections.abc import Callable
from operator import attrgetter

import msgspec
from django.conf import settings
from django.db import Error as DatabaseFailure
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.text import compress_sequence
from isal import igzip

from archive.public import read

from .responses import address_asked, etag_for, unchanged

Responder = Callable[[HttpRequest], HttpResponseBase]

# In one process. A person's page takes about 3,000 bytes, and a page of names about 7,000.
MOST_BYTES = 32 * 1024 * 1024
LARGEST_PAGE = 1024 * 1024
_BESIDE_THE_BODY = 1200
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))", re.IGNORECASE)
_IS_TEXT = re.compile(r"text/|application/(?:[\w.-]+\+)?(?:json|jsonl|x-ndjson|xml)\b")


class _Page(msgspec.Struct, frozen=True):
    headers: dict[str, str]
    body: bytes
    compressed: bool
    made_from: bytes = b""  # A digest of its records, if they are all that it shows.

    @classmethod
    def of(cls, response: HttpResponse, made_from: bytes = b"") -> "_Page":
        text = _IS_TEXT.match(response["Content-Type"])
        # Every first visit waits for this, and zlib takes five times as long.
        body = igzip.compress(response.content, mtime=0) if text else response.content
        return cls(dict(response.items()), body, bool(text), made_from)

    def response(self, takes_gzip: bool) -> HttpResponse:
        body = igzip.decompress(self.body) if self.compressed and not takes_gzip else self.body  # type: ignore[no-untyped-call]
        response = HttpResponse(body, headers=self.headers)
        response["Content-Length"] = len(body)
        if self.compressed and takes_gzip:
            response["Content-Encoding"] = "gzip"
        return response


class _Visit(msgspec.Struct):
    earlier: _Page | None  # From before the last change.
    made_from: bytes = b""


def made_from_the_same(request: HttpRequest, *records: object) -> HttpResponse | None:
    """The cached page at this address, if it was made from records just like these, which the view has read afresh.

    It is only for a view that reads nothing more to make its page, and has no use for the site's stamp or the day.
    """
    if not isinstance(visit := getattr(request, "visit", None), _Visit):
        return None
    visit.made_from = hashlib.sha256(msgspec.json.encode((settings.MEMORIAL_URL, records))).digest()
    return visit.earlier.response(False) if visit.earlier and visit.earlier.made_from == visit.made_from else None


def cache_public_answers(get_response: Responder) -> Responder:
    """Only a `public_view` gives the ETag or the mark that is looked for. Nothing private is cached or compressed."""
    cached = read.RevisionCache[bytes, _Page](
        MOST_BYTES, lambda page: len(page.body) + _BESIDE_THE_BODY, attrgetter("frame")
    )

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD") or request.path_info.startswith(("/admin/", "/healthz")):
            return get_response(request)
        try:
            request.site = site = read.site()  # type: ignore[assignment]
        except DatabaseFailure:
            return get_response(request)  # The view says so, in the reader's language.
        request.etag = etag = etag_for(address := address_asked(request), site)  # type: ignore[attr-defined]
        key = hashlib.sha256(ascii(address).encode()).digest()  # An address can be long, and can hold a name.
        takes_gzip = bool(_TAKES_GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", "")))
        if (page := cached.get(key, site)) and page.headers["ETag"] == etag:
            return unchanged(request, etag) or page.response(takes_gzip)
        request.visit = visit = _Visit(page)  # type: ignore[attr-defined]
        response = get_response(request)
        if response.status_code != 200:
            return response
        if response.get("ETag") != etag:
            afresh = getattr(request, "judged_afresh", False)
            return (
                _Page.of(response).response(takes_gzip) if afresh and isinstance(response, HttpResponse) else response
            )
        if not isinstance(response, HttpResponse):
            return _compressed_as_it_comes(response) if takes_gzip and request.method == "GET" else response
        page = _Page.of(response, visit.made_from)
        if request.method == "GET" and len(page.body) <= LARGEST_PAGE:
            cached.put(key, site, page)
        if takes_gzip and page.compressed:
            response.content, response["Content-Length"], response["Content-Encoding"] = (
                page.body,
                len(page.body),
                "gzip",
            )
        return response

    return middleware


def _compressed_as_it_comes(response: HttpResponseBase) -> HttpResponseBase:
    if isinstance(response, StreamingHttpResponse) and _IS_TEXT.match(response["Content-Type"]):
        response.streaming_content = compress_sequence(response.streaming_content)  # type: ignore[arg-type]
        response["Content-Encoding"] = "gzip"
    return response
