"""The read-only API. Responses are encoded directly; their declared types describe them in the OpenAPI document."""

from typing import Annotated, Generic, TypeVar
from urllib.parse import urlencode

import msgspec
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError
from pydantic import Field
from typing_extensions import TypedDict

from archive.public import reading
from memorial.pages.outlet import PublicRequest, outlet, redirection
from memorial.pages.search import QUERY_LIMIT

from .shapes import Event, Person, Source, event_json, person_json, source_json

T = TypeVar("T")

DEFAULT_LIMIT = 100
LARGEST_LIMIT = 1000

Limit = Annotated[int, Field(ge=1, le=LARGEST_LIMIT)]
Offset = Annotated[int, Field(ge=0, le=10_000_000)]


class Page(TypedDict, Generic[T]):
    count: int
    next: str | None
    results: list[T]


class Problem(TypedDict):
    detail: str


# The interactive docs page is off, because it loads its scripts from another host.
api = NinjaAPI(title="Memorial", version="1", docs_url=None, docs_decorator=outlet, urls_namespace="api")
api.add_decorator(outlet, mode="view")
_ABSENT = {404: Problem, 410: Problem}


def _json(data: object, status: int = 200) -> HttpResponse:
    response = HttpResponse(msgspec.json.encode(data), content_type="application/json", status=status)
    response["Access-Control-Allow-Origin"] = "*"
    return response


def _page(request: HttpRequest, count: int, results: list[T], **onward: str | int | None) -> HttpResponse:
    address = None
    if all(onward.values()):
        address = f"{settings.MEMORIAL_URL}{request.path}?{urlencode({**request.GET.dict(), **onward})}"
    return _json({"count": count, "next": address, "results": results})


@api.exception_handler(reading.NotPublic)
def _absent(request: HttpRequest, error: Exception) -> HttpResponse:
    if isinstance(error, reading.Moved):
        response = _json({"detail": "This person is now under another id.", "id": error.new_id}, 301)
        response["Location"] = redirection(request, error)["Location"]
        return response
    if isinstance(error, reading.NotShown):
        return _json({"detail": "This is no longer shown. Please remove any copy that you hold."}, 410)
    return _json({"detail": "Nothing is published at this address."}, 404)


@api.exception_handler(ValidationError)
def _bad_parameter(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return _json({"detail": " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors)}, 400)


@api.exception_handler(OperationalError)
@api.exception_handler(InterfaceError)
def _database_down(request: HttpRequest, error: Exception) -> HttpResponse:
    return _json({"detail": "The archive cannot be read just now. Please try again shortly."}, 503)


@api.get("/people/", response={200: Page[Person], 400: Problem}, url_name="people")
def people(
    request: PublicRequest,
    q: str = "",
    event: str = "",
    limit: Limit = DEFAULT_LIMIT,
    after: str = "",
    offset: Offset = 0,
) -> HttpResponse:
    """People in the order of their ids or, with `q`, in the order of the search page. Follow `next` for more."""
    chosen = reading.People(event=event)
    onward: dict[str, str | int | None]
    if q.strip():
        searched = reading.search(chosen, q.strip()[:QUERY_LIMIT], limit, offset)
        count, found = searched.count, searched.people
        onward = {"offset": offset + limit if offset + limit < count else None}
    else:
        listing = chosen.by_id(limit, after)
        count, found, onward = chosen.count(request.site), listing.items, {"after": listing.next}
    bundle = reading.bundle_for(found)
    results = [person_json(each, bundle, invented=request.site.invented) for each in found if bundle.covers(each)]
    return _page(request, count, results, **onward)


@api.get("/people/{person_id}/", response={200: Person, **_ABSENT}, url_name="person")
def person(request: PublicRequest, person_id: str) -> HttpResponse:
    return _json(person_json(*reading.person(person_id), invented=request.site.invented))


@api.get("/events/", response={200: Page[Event], 400: Problem}, url_name="events")
def events(request: PublicRequest, limit: Limit = DEFAULT_LIMIT, after: str = "") -> HttpResponse:
    count, listing = reading.event_page(limit, after)
    bundle = reading.bundle_for(listing.items)
    results = [
        event_json(each, bundle, invented=request.site.invented) for each in listing.items if bundle.covers(each)
    ]
    return _page(request, count, results, after=listing.next)


@api.get("/events/{event_id}/", response={200: Event, **_ABSENT}, url_name="event")
def event(request: PublicRequest, event_id: str) -> HttpResponse:
    return _json(event_json(*reading.event(event_id), invented=request.site.invented))


@api.get("/sources/", response={200: Page[Source], 400: Problem}, url_name="sources")
def sources(request: PublicRequest, limit: Limit = DEFAULT_LIMIT, after: str = "") -> HttpResponse:
    count, listing = reading.source_page(limit, after)
    return _page(request, count, [source_json(each) for each in listing.items], after=listing.next)


@api.get("/sources/{source_id}/", response={200: Source, **_ABSENT}, url_name="source")
def source(request: PublicRequest, source_id: str) -> HttpResponse:
    return _json(source_json(reading.source(source_id)))
