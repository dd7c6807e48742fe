"""Pages made to be printed: a book of names, a list for reading aloud, and one person's remembrance."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.safestring import mark_safe

from archive.public import read
from archive.public.documents import Bundle, PersonDocument
from archive.values.qr_codes import qr_code
from memorial.pages.events.event import where_and_when
from memorial.pages.languages import permanent_address
from memorial.pages.lists.filters import filters_context
from memorial.pages.lists.pagination import names_page, page_addresses
from memorial.pages.lists.parameters import order_asked, people_asked, query_of
from memorial.pages.phrases import date_words
from memorial.pages.responses import PublicRequest, page, public_view
from memorial.pages.text_versions import line_of, title_of

from .person import person_context
from .sheets import for_one_sheet

# As many as an ordinary computer prints in one go. A longer list comes in parts.
# A screen asks for each part afresh, so a short one lets a withdrawal reach the hall within minutes.
NAMES_IN_A_PART = {"book": 1000, "aloud": 500, "lives": 100, "plaques": 120, "screen": 25}
# The lines that a sheet has room for between the name and the address. With more, the type is made smaller.
ROOMY_SHEET = 26


def _lines(person: PersonDocument) -> float:
    """Roughly. Short facts stand two to a line."""
    texts = sum(len(fact.value.text) / 70 + 1 for fact in person.facts if fact.value.type == "paragraph")
    return texts + 0.7 * len(person.facts) + len(person.source_ids()) + 10 * len(person.facts_of("portrait"))


def _today() -> str:
    return date_words(timezone.now().date().isoformat())


def _remembered(people: read.People, site: read.Site) -> read.Remembered:
    """Where these are just the people of one event, its toll may count some who have no page."""
    count, events = read.parts_of("", 1)
    if people == read.People() and count == 1 and read.has_everyone(events[0].id, site):
        return read.remembered(events[0], site)
    if people == read.People(event=people.event) and read.is_event(people.event, site):
        return read.remembered(read.event(people.event)[0], site)
    totals = read.totals(people, site)
    return read.Remembered(totals, None, totals.unnamed + totals.withheld, False)


@public_view
def names(request: PublicRequest, form: str, event_id: str = "", number: int = 1) -> HttpResponse:
    """`form` is "book" or "aloud"."""
    return page(request.site, form, names_context(request, form, event_id, number))


def names_context(request: PublicRequest, form: str, event_id: str, number: int) -> dict[str, Any]:
    """One part of an event's people, or of those whom the request asks for. Only the book has the unnamed."""
    site, context, order = request.site, dict[str, Any](), ""
    if event_id:
        event, _bundle = read.event(event_id)
        people, address = read.People(event=event.id), page_addresses(f"event_{form}", event.id)
        remembered = read.remembered(event, site)
        context |= {
            "title": title_of(event),
            "subtitle": [where_and_when(event)],
            "home": permanent_address("event", event.id),
        }
    else:
        people, order = people_asked(request), order_asked(request)
        address, remembered = page_addresses(form, query=query_of(people, order)), _remembered(people, site)
        narrowed = filters_context(people, site)["narrowed_to"] if query_of(people) else []
        context |= {"title": line_of(site, "name"), "subtitle": narrowed, "home": permanent_address("home")}
        context["kept_query"] = query_of(people, order)
    if form != "book":
        people = replace(people, named=True) if order else people
    else:
        # The book has a line for each of the unnamed who has a page. Its last words are for those who have none.
        listed = remembered.totals.unnamed + remembered.totals.withheld
        context["others"] = listed > 0
        remembered = replace(remembered, not_named=remembered.not_named - listed)
    size = NAMES_IN_A_PART[form]
    context |= names_page(people, site, number, address, size, named_only=form != "book", in_full=True, order=order)
    return {**context, "remembered": remembered, "first": address(1), "today": _today(), "noindex": True}


@lru_cache(maxsize=1)
def code_of(address: str) -> str:
    """A static copy asks for it in each language in turn."""
    return mark_safe(qr_code(address))


@public_view
def remembrance(request: PublicRequest, person_id: str) -> HttpResponse:
    return page(request.site, "remembrance", sheet_context(*read.person(person_id, request.site), request.site))


def sheet_context(whole: PersonDocument, bundle: Bundle, site: read.Site) -> dict[str, Any]:
    person, shortened, inferred = for_one_sheet(whole, site)
    address = permanent_address("person", person.id)
    return {
        **person_context(person, bundle),
        "full": _lines(person) > ROOMY_SHEET,
        "shortened": shortened,
        "inferred": inferred,
        "address": address,
        "code": code_of(address),
        "today": _today(),
        "noindex": True,
    }
