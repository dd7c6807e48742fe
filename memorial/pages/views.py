"""The public pages."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse

from archive.public import reading
from archive.public.documents import Bundle, EventDocument
from archive.values.wording import fold

from .citing import Reference
from .event import event_context, where_and_when
from .lives import entries
from .outlet import PublicRequest, outlet, page
from .person import person_context

NAMES_PER_PAGE = 120
EVENTS_PER_PAGE = 100
LAST_PAGE = 100_000


def _names(request: HttpRequest, site: reading.Site, people: reading.People) -> dict[str, Any]:
    """One page of names, with the ways to the others. An address holds an id or a letter, and never a name."""
    letter = fold(request.GET.get("letter", "")[:4])[:1]
    listing = people.by_name(
        NAMES_PER_PAGE, after=request.GET.get("after", ""), before=request.GET.get("before", ""), letter=letter
    )
    return {
        "entries": entries(listing.items),
        "previous": listing.previous and f"?before={listing.previous}#names",
        "next": listing.next and f"?after={listing.next}#names",
        "letters": people.initials(site) if listing.next or listing.previous else (),
        "letter": letter,
    }


def _page_number(request: HttpRequest) -> int:
    text = request.GET.get("page", "")
    return max(1, min(int(text), LAST_PAGE)) if text.isascii() and text.isdigit() and len(text) < 10 else 1


def _numbered(number: int, count: int, size: int, **keep: str) -> dict[str, str]:
    return {
        "previous": f"?{urlencode({**keep, 'page': number - 1})}" if number > 1 else "",
        "next": f"?{urlencode({**keep, 'page': number + 1})}" if number * size < count else "",
    }


def _event_list(events: list[EventDocument]) -> list[tuple[EventDocument, str]]:
    return [(event, where_and_when(event)) for event in events]


@outlet
def home(request: PublicRequest) -> HttpResponse:
    listing = reading.People().by_name(NAMES_PER_PAGE // 2)
    count, events = reading.parts_of("", 12)
    context = {
        "entries": entries(listing.items),
        "more_names": listing.next,
        "events": _event_list(events),
        "more_events": count > len(events),
    }
    return page(request.site, "home", context)


@outlet
def people(request: PublicRequest) -> HttpResponse:
    everyone = reading.People()
    return page(
        request.site, "people", {**_names(request, request.site, everyone), "count": everyone.headcount(request.site)}
    )


@outlet
def person(request: PublicRequest, person_id: str) -> HttpResponse:
    return page(request.site, "person", person_context(*reading.person(person_id)))


@outlet
def events(request: PublicRequest) -> HttpResponse:
    number = _page_number(request)
    count, found = reading.parts_of("", EVENTS_PER_PAGE, (number - 1) * EVENTS_PER_PAGE)
    return page(request.site, "events", {"events": _event_list(found), **_numbered(number, count, EVENTS_PER_PAGE)})


@outlet
def event(request: PublicRequest, event_id: str) -> HttpResponse:
    return page(request.site, "event", event_page_context(request, request.site, *reading.event(event_id)))


def event_page_context(
    request: HttpRequest, site: reading.Site, document: EventDocument, bundle: Bundle
) -> dict[str, Any]:
    number = _page_number(request)
    count, parts = reading.parts_of(document.id, EVENTS_PER_PAGE, (number - 1) * EVENTS_PER_PAGE)
    return {
        **_names(request, site, reading.People(event=document.id)),
        **event_context(document, bundle, reading.remembered(document, site)),
        "parent": reading.events_by_id([document.parent]).get(document.parent) if document.parent else None,
        "parts": _event_list(parts),
        "more_parts": _numbered(number, count, EVENTS_PER_PAGE),
    }


@outlet
def source(request: PublicRequest, source_id: str) -> HttpResponse:
    document = reading.source(source_id)
    context: dict[str, Any] = {"reference": Reference(document)}
    # To list everyone of whom a confidential witness spoke could be enough to tell who they are.
    if not document.confidential:
        context |= _names(request, request.site, reading.People(source=source_id))
        context["events"] = _event_list(reading.events_citing(source_id, EVENTS_PER_PAGE))
    return page(request.site, "source", context)


@outlet
def about(request: PublicRequest) -> HttpResponse:
    return page(request.site, "about", {})
