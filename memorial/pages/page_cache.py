"""Cache public answers, compressed, and give them again for as long as nothing public has changed.

Every request still reads the public revision from the database, so no cached page outlives a withdrawal, whichever
process or server made it.
"""

import gzip
import re
from collections.abc import Callable
from dataclasses import dataclass

from django.db import Error as DatabaseFailure
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.text import compress_sequence

from archive.public import read

from .responses import etag_for, unchanged

Responder = Callable[[HttpRequest], HttpResponseBase]

# In one process. A person's page takes about 3,000 bytes, and a page of names about 7,000.
MOST_BYTES = 32 * 1024 * 1024
LARGEST_PAGE = 1024 * 1024
_BESIDE_THE_BODY = 1200
# Low, because every first visit waits for it.
_LEVEL = 3
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))", re.IGNORECASE)
_IS_TEXT = re.compile(r"text/|application/(?:[\w.-]+\+)?(?:json|jsonl|x-ndjson|xml)\b")


@dataclass(frozen=True, slots=True)
class _Page:
    headers: dict[str, str]
    body: bytes
    compressed: bool

    @classmethod
    def of(cls, response: HttpResponse) -> "_Page":
        text = _IS_TEXT.match(response["Content-Type"])
        body = gzip.compress(response.content, _LEVEL, mtime=0) if text else response.content
        return cls(dict(response.items()), body, bool(text))

    def response(self, takes_gzip: bool) -> HttpResponse:
        body = gzip.decompress(self.body) if self.compressed and not takes_gzip else self.body
        response = HttpResponse(body, headers=self.headers)
        response["Content-Length"] = len(body)
        if self.compressed and takes_gzip:
            response["Content-Encoding"] = "gzip"
        return response


def cache_public_answers(get_response: Responder) -> Responder:
    """Only a `public_view` gives the ETag or the mark that is looked for. Nothing private is cached or compressed."""
    cached = read.RevisionCache[str, _Page](MOST_BYTES, lambda page: len(page.body) + _BESIDE_THE_BODY)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD") or request.path_info.startswith(("/admin/", "/healthz")):
            return get_response(request)
        try:
            request.site = site = read.site()  # type: ignore[assignment]
        except DatabaseFailure:
            return get_response(request)  # The view says so, in the reader's language.
        etag = etag_for(request, site)
        takes_gzip = bool(_TAKES_GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", "")))
        if page := cached.get(etag, site):
            return unchanged(request, etag) or page.response(takes_gzip)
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
        page = _Page.of(response)
        if request.method == "GET" and len(page.body) <= LARGEST_PAGE:
            cached.put(etag, site, page)
        return page.response(takes_gzip) if takes_gzip else response

    return middleware


def _compressed_as_it_comes(response: HttpResponseBase) -> HttpResponseBase:
    if isinstance(response, StreamingHttpResponse) and _IS_TEXT.match(response["Content-Type"]):
        response.streaming_content = compress_sequence(response.streaming_content)  # type: ignore[arg-type]
        response["Content-Encoding"] = "gzip"
    return response
