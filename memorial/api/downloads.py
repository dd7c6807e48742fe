"""The page for researchers, and the files that it offers. Each is made as it is asked for, and none is stored."""

import threading
import time
from collections.abc import Callable, Iterator
from functools import wraps
from weakref import WeakSet

import msgspec
from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from archive.public import read
from memorial.pages.languages import plain_address
from memorial.pages.lists.filters import filters_context
from memorial.pages.lists.parameters import people_asked, query_of
from memorial.pages.lists.totals import name_totals
from memorial.pages.responses import PublicRequest, page, public_view
from memorial.pages.site.link_previews import downloads_card
from memorial.pages.site.service import too_many

from .files import MEDIA_TYPES, Export
from .parameters import BadParameter, check_names, chosen_people, filter_names
from .places import feature_collection

# A file of more people than this takes seconds to make, so it is made piece by piece as its reader takes it.
LARGE = 2000
# Each holds a thousand records in memory, or a workbook on the disk.
MOST_UNDER_WAY = 4
# A download whose reader has kept it waiting for this long in all may lose its place to a new one.
SECONDS_OF_GRACE = 60.0

# Held until a file's first piece is made. For a workbook that is nearly all the work, and holds a thread throughout.
_turn = threading.Lock()
_under_way: WeakSet["_Download"] = WeakSet()


class _Download:
    """Gives up its turn and its place when the server closes the response, even if that is before the first byte."""

    def __init__(self, export: Export) -> None:
        self._chunks: Iterator[bytes] | None = iter(export)
        self._has_turn = True
        self._waited = 0.0
        self._waiting_since: float | None = None

    def __iter__(self) -> Iterator[bytes]:
        try:
            while (chunk := self._next_chunk()) is not None:
                self._end_turn()
                self._waiting_since = time.monotonic()
                yield chunk
                self._waited, self._waiting_since = self.waited(), None
        finally:
            self.close()

    def _next_chunk(self) -> bytes | None:
        if (chunks := self._chunks) is None:
            # Merely to end would make a part look like the whole.
            raise TimeoutError("A slow download gave its place to another.")
        return next(chunks, None)

    def waited(self) -> float:
        since = self._waiting_since
        return self._waited + (0 if since is None else time.monotonic() - since)

    def is_open(self) -> bool:
        return self._chunks is not None

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            _turn.release()

    def close(self) -> None:
        self._chunks = None
        self._end_turn()

    __del__ = close


def _begin(export: Export) -> _Download | None:
    """None if there is no turn or no place for it."""
    if not _turn.acquire(blocking=False):
        return None
    download = _Download(export)
    others = [each for each in _under_way if each.is_open()]
    if len(others) >= MOST_UNDER_WAY:
        slowest = max(others, key=_Download.waited)
        if slowest.waited() < SECONDS_OF_GRACE:
            download.close()
            return None
        slowest.close()
    _under_way.add(download)
    return download


def _narrowed(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """A public view that is also given the people who were asked for. As in the API, a bad parameter is refused."""

    @public_view
    @wraps(view)
    def checked(request: PublicRequest, **given: str) -> HttpResponseBase:
        try:
            check_names(request, filter_names(request.site))
            chosen = chosen_people(request)
        except BadParameter as error:
            return JsonResponse({"detail": str(error)}, status=400)
        return view(request, chosen, **given)

    return checked


@public_view
def index(request: PublicRequest) -> HttpResponse:
    site, chosen = request.site, people_asked(request, for_downloads=True)
    query, totals = query_of(chosen), read.totals(chosen, site)
    addresses = {key: plain_address("download", key) + query for key in MEDIA_TYPES}
    card = downloads_card(site, {addresses[key]: kind.partition(";")[0] for key, kind in MEDIA_TYPES.items()})
    context = {"files": addresses, "name_totals": name_totals(totals), "large": totals.people > LARGE, "card": card}
    context["geojson"] = plain_address("download_places") + query
    if query:
        context |= {"narrowed_to": filters_context(chosen, site)["narrowed_to"], "kept_query": query, "noindex": True}
    return page(site, "downloads", context)


@_narrowed
def people(request: PublicRequest, chosen: read.People, extension: str) -> HttpResponseBase:
    if extension not in MEDIA_TYPES:
        raise read.NotPublic
    export = Export(extension, request.site, chosen)
    headers = {
        "Content-Type": MEDIA_TYPES[extension],
        "Content-Disposition": f'attachment; filename="people-{export.day}.{extension}"',
        "X-Robots-Tag": "noindex",
        "Access-Control-Allow-Origin": "*",
    }
    if request.method == "HEAD":
        return StreamingHttpResponse((), headers=headers)
    if export.chosen.whole()[LARGE:].exists():
        if not (download := _begin(export)):
            return too_many(request.site, 60)
        return StreamingHttpResponse(download, headers=headers)
    return HttpResponse(b"".join(export), headers=headers)


@_narrowed
def places(request: PublicRequest, chosen: read.People) -> HttpResponse:
    headers = {
        "Content-Type": "application/geo+json",
        "Content-Disposition": 'attachment; filename="places.geojson"',
        "X-Robots-Tag": "noindex",
        "Access-Control-Allow-Origin": "*",
    }
    return HttpResponse(msgspec.json.encode(feature_collection(chosen, request.site)), headers=headers)
