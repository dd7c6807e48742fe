"""The read-only API. Responses are encoded directly; their declared types describe them in the OpenAPI document."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from inspect import signature
from typing import Annotated, Any, Generic, NotRequired, TypeVar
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
from memorial.pages.lists.parameters import FILTERS
from memorial.pages.lists.search import QUERY_LIMIT
from memorial.pages.responses import PublicRequest, public_view, redirection

from .parameters import BadParameter, check_names, chosen_people, filter_names
from .places import Place, place_json, places_json
from .shapes import (
    Change,
    Event,
    Person,
    Source,
    Totals,
    Understood,
    change_json,
    event_json,
    incident_json,
    person_json,
    source_json,
    totals_json,
    understood_json,
)

T = TypeVar("T")
View = Callable[..., HttpResponse]

DEFAULT_LIMIT = 100
LARGEST_LIMIT = 1000
_CURSOR = re.compile(r"([0-9]{1,15}(\.[a-z0-9]{1,20})?(-[a-f0-9]{8})?)?")

Limit = Annotated[int, Field(ge=1, le=LARGEST_LIMIT)]
Offset = Annotated[int, Field(ge=0, le=10_000_000)]


class Page(TypedDict, Generic[T]):
    count: int
    next: str | None
    results: list[T]


class People(Page[Person]):
    understood: NotRequired[list[Understood]]  # Only with `q`.


class Changes(Page[Change]):
    cursor: str  # Give it as `since` next time.


class Problem(TypedDict):
    detail: str


# The interactive docs page is off, because it loads its scripts from another host.
api = NinjaAPI(title="Memorial", version="1", docs_url=None, docs_decorator=public_view, urls_namespace="api")
api.add_decorator(public_view, mode="view")
_ABSENT = {404: Problem, 410: Problem}


def _reads(path: str, *, filtered: bool = False, **described: Any) -> Callable[[View], View]:
    """Answer GET, and HEAD as well, which the OpenAPI document need not list.

    A parameter that the view does not name is refused, unless it is `filtered` and that is one of the filters.
    """
    if filtered:
        described["openapi_extra"] = {
            "parameters": [
                {"in": "query", "name": name, "schema": {"type": "string"}, "description": f"It is {takes}."}
                for name, takes in FILTERS.items()
            ]
        }

    def decorate(view: View) -> View:
        named = [name for name in list(signature(view).parameters)[1:] if f"{{{name}}}" not in path]

        @wraps(view)
        def checked(request: PublicRequest, **given: Any) -> HttpResponse:
            if request.GET:
                check_names(request, [*named, *(filter_names(request.site) if filtered else ())])
            return view(request, **given)

        api.api_operation(["HEAD"], path, include_in_schema=False)(checked)
        return api.get(path, **described)(checked)

    return decorate


def _json(data: object, status: int = 200) -> HttpResponse:
    response = HttpResponse(msgspec.json.encode(data), content_type="application/json", status=status)
    response["Access-Control-Allow-Origin"] = "*"
    response["X-Robots-Tag"] = "noindex"
    return response


def _next(request: HttpRequest, onward: Mapping[str, str | int | None]) -> str | None:
    query = urlencode({**request.GET.dict(), **onward})
    return f"{settings.MEMORIAL_URL}{request.path}?{query}" if all(onward.values()) else None


def _page(request: HttpRequest, count: int, results: list[T], **onward: str | int | None) -> HttpResponse:
    return _json({"count": count, "next": _next(request, onward), "results": results})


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


@api.exception_handler(BadParameter)
def _senseless_parameter(request: HttpRequest, error: Exception) -> HttpResponse:
    return _json({"detail": str(error)}, 400)


@api.exception_handler(OperationalError)
@api.exception_handler(InterfaceError)
def _database_down(request: HttpRequest, error: Exception) -> HttpResponse:
    return _json({"detail": "The archive cannot be read just now. Please try again shortly."}, 503)


@_reads("/people/", response={200: People, 400: Problem}, url_name="people", filtered=True)
def people(
    request: PublicRequest,
    q: str = "",
    order: str = "",
    limit: Limit = DEFAULT_LIMIT,
    after: str = "",
    offset: Offset = 0,
) -> HttpResponse:
    """People by their ids, or in `order`, or with `q` as on the search page. Follow `next` for more."""
    chosen, site, query = chosen_people(request), request.site, q.replace("\x00", "").strip()[:QUERY_LIMIT]
    if order and (query or order not in read.ORDERS):
        raise BadParameter("order", f"It should be one of {', '.join(read.ORDERS)}, and cannot go with q.")
    onward: dict[str, str | int | None]
    more: dict[str, object] = {}
    if query or order:
        if query:
            searched = read.search(chosen, query, site, limit, offset)
            count, ids, more = (
                searched.count,
                searched.ids,
                {"understood": list(map(understood_json, searched.readings))},
            )
        else:
            ordered = read.name_list(chosen, "", site, order)
            count, ids = len(ordered), ordered.ids_between(offset, offset + limit)
        documents = read.people_by_id(ids)
        found = [documents[id_] for id_ in ids if id_ in documents and documents[id_].in_downloads]
        onward = {"offset": offset + limit if offset + limit < count else None}
    else:
        listing = chosen.by_id(limit, after)
        count, found, onward = read.count(chosen, site), listing.items, {"after": listing.next}
    bundle = read.bundle_for(found)
    results = [person_json(each, bundle, invented=site.invented) for each in found if bundle.covers(each)]
    return _json({"count": count, "next": _next(request, onward), **more, "results": results})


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


@_reads("/totals/", response={200: Totals, 400: Problem}, url_name="totals", filtered=True)
def totals(request: PublicRequest) -> HttpResponse:
    """People, not records: the named, the unnamed and the withheld."""
    return _json(totals_json(read.totals(chosen_people(request), request.site)))


@_reads("/changes/", response={200: Changes, 400: Problem, 409: Problem}, url_name="changes")
def changes(request: PublicRequest, since: str = "", limit: Limit = DEFAULT_LIMIT) -> HttpResponse:
    """What to fetch again and what to drop, oldest first. Follow `next`, then keep `cursor` for the next visit."""
    if not _CURSOR.fullmatch(since):
        raise BadParameter(
            "since", "It should be the cursor of an earlier answer, and not a date. Leave it out to begin."
        )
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
