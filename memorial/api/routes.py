"""The read-only API. Responses are encoded directly; their declared types describe them in the OpenAPI document."""

from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import urlencode

import msgspec
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError
from pydantic import Field
from typing_extensions import TypedDict

from archive.public import read
from archive.values.groups import AGE_GROUPS
from memorial.pages.lists.filters import parameters_of, people_asked
from memorial.pages.lists.search import QUERY_LIMIT
from memorial.pages.responses import PublicRequest, public_view, redirection

from .places import Place, place_json, places_json
from .shapes import (
    Change,
    Event,
    Person,
    Source,
    Totals,
    change_json,
    event_json,
    incident_json,
    person_json,
    source_json,
    totals_json,
)

T = TypeVar("T")
View = Callable[..., HttpResponse]

DEFAULT_LIMIT = 100
LARGEST_LIMIT = 1000

Limit = Annotated[int, Field(ge=1, le=LARGEST_LIMIT)]
Cursor = Annotated[str, Field(pattern=r"^([0-9]{1,15}(\.[a-z0-9]{1,20})?(-[a-f0-9]{8})?)?$")]
Offset = Annotated[int, Field(ge=0, le=10_000_000)]


class Page(TypedDict, Generic[T]):
    count: int
    next: str | None
    results: list[T]


class Changes(Page[Change]):
    cursor: str  # Give it as `since` next time.


class Problem(TypedDict):
    detail: str


# The interactive docs page is off, because it loads its scripts from another host.
api = NinjaAPI(title="Memorial", version="1", docs_url=None, docs_decorator=public_view, urls_namespace="api")
api.add_decorator(public_view, mode="view")
_ABSENT = {404: Problem, 410: Problem}


def _reads(path: str, **described: Any) -> Callable[[View], View]:
    """Answer GET, and HEAD as well, which the OpenAPI document need not list."""

    def decorate(view: View) -> View:
        api.api_operation(["HEAD"], path, include_in_schema=False)(view)
        return api.get(path, **described)(view)

    return decorate


def _json(data: object, status: int = 200) -> HttpResponse:
    response = HttpResponse(msgspec.json.encode(data), content_type="application/json", status=status)
    response["Access-Control-Allow-Origin"] = "*"
    response["X-Robots-Tag"] = "noindex"
    return response


def _page(request: HttpRequest, count: int, results: list[T], **onward: str | int | None) -> HttpResponse:
    address = None
    if all(onward.values()):
        address = f"{settings.MEMORIAL_URL}{request.path}?{urlencode({**request.GET.dict(), **onward})}"
    return _json({"count": count, "next": address, "results": results})


def _chosen(request: HttpRequest) -> read.People:
    """A program is told when a filter makes no sense, or it would take everyone for the few that it asked about."""
    chosen = people_asked(request)
    for name, expected in (("year", "a year, such as 1977"), ("age", f"one of {', '.join(AGE_GROUPS)}")):
        if request.GET.get(name) and name not in parameters_of(chosen):
            raise ValidationError([{"loc": (name,), "msg": f"It should be {expected}"}])
    return replace(chosen, for_downloads=True)


@api.exception_handler(read.NotPublic)
def _absent(request: HttpRequest, error: Exception) -> HttpResponse:
    if isinstance(error, read.Moved):
        response = _json({"detail": "This is now under another id.", "id": error.new_id}, 301)
        response["Location"] = redirection(request, error)["Location"]
        return response
    if isinstance(error, read.NotShown):
        return _json({"detail": "This is no longer shown. Please remove any copy that you hold."}, 410)
    return _json({"detail": "Nothing is published at this address."}, 404)


@api.exception_handler(ValidationError)
def _bad_parameter(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return _json({"detail": " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors)}, 400)


@api.exception_handler(OperationalError)
@api.exception_handler(InterfaceError)
def _database_down(request: HttpRequest, error: Exception) -> HttpResponse:
    return _json({"detail": "The archive cannot be read just now. Please try again shortly."}, 503)


@_reads("/people/", response={200: Page[Person], 400: Problem}, url_name="people")
def people(
    request: PublicRequest,
    q: str = "",
    event: str = "",
    year: str = "",
    place: str = "",
    age: str = "",
    tag: str = "",
    limit: Limit = DEFAULT_LIMIT,
    after: str = "",
    offset: Offset = 0,
) -> HttpResponse:
    """People in the order of their ids or, with `q`, in the order of the search page. Follow `next` for more."""
    chosen = _chosen(request)
    onward: dict[str, str | int | None]
    if q.strip():
        searched = read.search(chosen, q.strip()[:QUERY_LIMIT], request.site, limit, offset)
        documents = read.people_by_id(searched.ids)
        count, found = searched.count, [documents[id_] for id_ in searched.ids if id_ in documents]
        onward = {"offset": offset + limit if offset + limit < count else None}
    else:
        listing = chosen.by_id(limit, after)
        count, found, onward = read.count(chosen, request.site), listing.items, {"after": listing.next}
    bundle = read.bundle_for(found)
    results = [person_json(each, bundle, invented=request.site.invented) for each in found if bundle.covers(each)]
    return _page(request, count, results, **onward)


@_reads("/people/{person_id}/", response={200: Person, **_ABSENT}, url_name="person")
def person(request: PublicRequest, person_id: str) -> HttpResponse:
    return _json(person_json(*read.person_for_downloads(person_id), invented=request.site.invented))


@_reads("/events/", response={200: Page[Event], 400: Problem}, url_name="events")
def events(request: PublicRequest, limit: Limit = DEFAULT_LIMIT, after: str = "") -> HttpResponse:
    """Events in the order of their ids, with the incidents that are parts of them."""
    (count, listing), invented = read.event_page(limit, after), request.site.invented
    incidents, titled = read.incidents_in_downloads(request.site), {each.id: each for each in listing.items}
    ids = sorted([*titled, *incidents[bisect_right(incidents, after) :][: limit + 1]])
    bundle, results = read.bundle_for(listing.items), []
    for id_ in ids[:limit]:
        if id_ not in titled:
            with suppress(read.NotPublic):
                results.append(incident_json(read.cohort("incident", id_, for_downloads=True), invented=invented))
        elif bundle.covers(titled[id_]):
            results.append(event_json(titled[id_], bundle, invented=invented))
    more = listing.next or len(ids) > limit
    return _page(request, count + len(incidents), results, after=ids[limit - 1] if more else None)


@_reads("/events/{event_id}/", response={200: Event, **_ABSENT}, url_name="event")
def event(request: PublicRequest, event_id: str) -> HttpResponse:
    try:
        return _json(event_json(*read.event(event_id), invented=request.site.invented))
    except read.NotShown:
        raise
    except read.NotPublic:
        incident = read.cohort("incident", event_id, for_downloads=True)
        return _json(incident_json(incident, invented=request.site.invented))


@_reads("/places/", response={200: Page[Place], 400: Problem}, url_name="places")
def places(request: PublicRequest, q: str = "", limit: Limit = DEFAULT_LIMIT, after: str = "") -> HttpResponse:
    """Places in the order of their ids. With `q`, those with a name in which each of its words begins a word."""
    count, listing = read.place_page(limit, after, q[:QUERY_LIMIT])
    return _page(request, count, places_json(listing.items, invented=request.site.invented), after=listing.next)


@_reads("/places/{place_id}/", response={200: Place, **_ABSENT}, url_name="place")
def place(request: PublicRequest, place_id: str) -> HttpResponse:
    return _json(place_json(*read.place_for_downloads(place_id), invented=request.site.invented))


@_reads("/sources/", response={200: Page[Source], 400: Problem}, url_name="sources")
def sources(request: PublicRequest, limit: Limit = DEFAULT_LIMIT, after: str = "") -> HttpResponse:
    count, listing = read.source_page(limit, after)
    return _page(request, count, [source_json(each) for each in listing.items], after=listing.next)


@_reads("/sources/{source_id}/", response={200: Source, **_ABSENT}, url_name="source")
def source(request: PublicRequest, source_id: str) -> HttpResponse:
    return _json(source_json(read.source_for_downloads(source_id)))


@_reads("/totals/", response={200: Totals, 400: Problem}, url_name="totals")
def totals(
    request: PublicRequest, event: str = "", year: str = "", place: str = "", age: str = "", tag: str = ""
) -> HttpResponse:
    """People, not records: the named, the unnamed and the withheld."""
    return _json(totals_json(read.totals(_chosen(request), request.site)))


@_reads("/changes/", response={200: Changes, 400: Problem, 409: Problem}, url_name="changes")
def changes(request: PublicRequest, since: Cursor = "", limit: Limit = DEFAULT_LIMIT) -> HttpResponse:
    """What to fetch again and what to drop, oldest first. Follow `next`, then keep `cursor` for the next visit."""
    point, _dash, era = (since or "0").partition("-")
    revision, _dot, after = point.partition(".")
    restored_since = point != "0" and era != request.site.era
    if int(revision) > (latest := read.latest_revision()) or restored_since:
        return _json({"detail": "The archive has no such point in its history. Drop your copy, and start again."}, 409)
    count, found = read.changes(int(revision), after, latest, limit + 1)
    more, found = len(found) > limit, found[:limit]
    cursor = f"{found[-1].revision}.{found[-1].id}" if more else str(latest)
    if request.site.era:
        cursor += f"-{request.site.era}"
    onward = f"{settings.MEMORIAL_URL}{request.path}?{urlencode({'since': cursor, 'limit': limit})}" if more else None
    return _json({"count": count, "next": onward, "cursor": cursor, "results": [change_json(each) for each in found]})
