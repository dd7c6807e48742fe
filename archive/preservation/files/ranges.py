"""Answer a request for a stored file, or for the part of it that a player asks for as it seeks."""

import re
from collections.abc import Iterator
from typing import IO

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified, StreamingHttpResponse
from django.http.response import HttpResponseBase

from archive.models import StoredFile

from .stored_files import open_part

# One range. A request for several may be answered with the whole file (RFC 9110, 14.2).
_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")
_PIECE = 256 * 1024


class _Part:
    """Django closes it with the response, whether or not it was read."""

    def __init__(self, file: IO[bytes], length: int) -> None:
        self._file, self._left = file, length

    def __iter__(self) -> Iterator[bytes]:
        while self._left and (piece := self._file.read(min(_PIECE, self._left))):
            self._left -= len(piece)
            yield piece

    def close(self) -> None:
        self._file.close()


def _asked(request: HttpRequest, etag: str, size: int) -> range | None:
    found = _RANGE.fullmatch(request.META.get("HTTP_RANGE", ""))
    if not (found and any(found.groups())) or request.META.get("HTTP_IF_RANGE", etag) != etag:
        return None
    if not found[1]:
        return range(max(0, size - int(found[2])), size)
    if found[2] and int(found[2]) < int(found[1]):
        return None
    return range(int(found[1]), min(size, int(found[2] or size) + 1))


def ranged_response(request: HttpRequest, stored: StoredFile, content_type: str) -> HttpResponseBase:
    """Call it only once it is known that the file may be given."""
    headers = {"ETag": (etag := f'"{stored.sha256[:24]}"'), "Accept-Ranges": "bytes"}
    if etag in request.META.get("HTTP_IF_NONE_MATCH", ""):
        return HttpResponseNotModified(headers=headers)
    if (asked := _asked(request, etag, stored.size)) is not None:
        if not asked:
            return HttpResponse(status=416, headers=headers | {"Content-Range": f"bytes */{stored.size}"})
        headers["Content-Range"] = f"bytes {asked[0]}-{asked[-1]}/{stored.size}"
    part = asked or range(stored.size)
    return StreamingHttpResponse(
        _Part(open_part(stored, part.start, len(part)), len(part)),
        content_type,
        status=206 if asked else 200,
        headers=headers | {"Content-Length": str(len(part))},
    )
