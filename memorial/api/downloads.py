"""The page for researchers, and the files that it offers. Each is made as it is asked for, and none is stored."""

import threading
from collections.abc import Iterator

from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from archive.public import read
from memorial.pages.languages import plain_address
from memorial.pages.lists.totals import name_totals
from memorial.pages.responses import PublicRequest, page, public_view
from memorial.pages.site.link_previews import downloads_card
from memorial.pages.site.service import too_many

from .files import MEDIA_TYPES, Export

# A file of more people than this holds a thread for seconds. A process makes one at a time, so readers are not kept
# waiting.
LARGE = 2000
_turn = threading.Lock()


class _InTurn:
    """Ends the turn when the server closes the response, even if the reader left before the first byte."""

    def __init__(self, export: Export) -> None:
        self._chunks, self._open = iter(export), True

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from self._chunks
        finally:
            self.close()

    def close(self) -> None:
        if self._open:
            self._open = False
            _turn.release()

    __del__ = close


@public_view
def index(request: PublicRequest) -> HttpResponse:
    site, addresses = request.site, {key: plain_address("download", key) for key in MEDIA_TYPES}
    totals = read.totals(read.People(for_downloads=True), site)
    card = downloads_card(site, {addresses[key]: kind.partition(";")[0] for key, kind in MEDIA_TYPES.items()})
    context = {"files": addresses, "name_totals": name_totals(totals), "large": totals.people > LARGE, "card": card}
    return page(site, "downloads", context)


@public_view
def people(request: PublicRequest, extension: str) -> HttpResponseBase:
    if extension not in MEDIA_TYPES:
        raise read.NotPublic
    export = Export(extension, request.site)
    headers = {
        "Content-Type": MEDIA_TYPES[extension],
        "Content-Disposition": f'attachment; filename="people-{export.day}.{extension}"',
        "X-Robots-Tag": "noindex",
        "Access-Control-Allow-Origin": "*",
    }
    if request.method == "HEAD":
        return StreamingHttpResponse((), headers=headers)
    if read.People().whole()[LARGE:].exists():
        if not _turn.acquire(blocking=False):
            return too_many(request.site, 60)
        return StreamingHttpResponse(_InTurn(export), headers=headers)
    return HttpResponse(b"".join(export), headers=headers)
