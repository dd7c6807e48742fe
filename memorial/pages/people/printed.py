"""Pages made to be printed: a book of names, a list for reading aloud, and one person's remembrance."""

from functools import lru_cache
from typing import Any

import segno
from django.http import HttpResponse
from django.utils import timezone
from django.utils.safestring import mark_safe

from archive.public import read
from archive.public.documents import PersonDocument
from memorial.pages.events.event import where_and_when
from memorial.pages.languages import permanent_address
from memorial.pages.lists.filters import filters_context, people_asked, query_of
from memorial.pages.lists.pagination import names_page, page_addresses
from memorial.pages.phrases import date_words
from memorial.pages.responses import PublicRequest, page, public_view

from .person import for_one_sheet, person_context

# As many as an ordinary computer prints in one go. A longer list comes in parts.
NAMES_IN_A_PART = {"book": 1000, "aloud": 500}
# The lines that a sheet has room for between the name and the address. With more, the type is made smaller.
ROOMY_SHEET = 26


def _lines(person: PersonDocument) -> float:
    """Roughly. Short facts stand two to a line."""
    texts = sum(len(fact.value.text) / 70 + 1 for fact in person.facts if fact.value.type == "paragraph")
    return texts + 0.7 * len(person.facts) + len(person.source_ids()) + 10 * len(person.facts_of("portrait"))


def _today() -> str:
    return date_words(timezone.now().date().isoformat())


@public_view
def names(request: PublicRequest, form: str, event_id: str = "", number: int = 1) -> HttpResponse:
    """`form` is "book" or "aloud"."""
    site, context = request.site, dict[str, Any]()
    if event_id:
        event, _bundle = read.event(event_id)
        people, address = read.People(event=event.id), page_addresses(f"event_{form}", event.id)
        remembered = read.remembered(event, site)
        context |= {
            "title": event.title,
            "subtitle": [where_and_when(event)],
            "home": permanent_address("event", event.id),
        }
    else:
        people = people_asked(request)
        address, totals = page_addresses(form, query=query_of(people)), read.totals(people, site)
        remembered = read.Remembered(totals, None, totals.unnamed + totals.withheld, False)
        narrowed = filters_context(people, site)["narrowed_to"] if query_of(people) else []
        context |= {"title": site.name, "subtitle": narrowed, "home": permanent_address("home")}
        context["kept_query"] = query_of(people)
    context |= names_page(people, site, number, address, NAMES_IN_A_PART[form], named_only=True, in_full=True)
    return page(site, form, {**context, "remembered": remembered, "today": _today(), "noindex": True})


@lru_cache(maxsize=1)
def _code_of(address: str) -> str:
    """Drawing it is slow, and a static copy asks for it in each language in turn."""
    return segno.make(address, micro=False).svg_inline(omitsize=True, light="#fff")


@public_view
def remembrance(request: PublicRequest, person_id: str) -> HttpResponse:
    whole, bundle = read.person(person_id)
    person, shortened = for_one_sheet(whole, request.site)
    address = permanent_address("person", person.id)
    code = _code_of(address)
    context = {
        "full": _lines(person) > ROOMY_SHEET,
        "shortened": shortened,
        "address": address,
        "code": mark_safe(code),
        "today": _today(),
    }
    return page(request.site, "remembrance", {**person_context(person, bundle), **context, "noindex": True})
