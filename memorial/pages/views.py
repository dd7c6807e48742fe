"""The names, a person, search and About."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse

from archive.public import reading

from .counting import name_totals
from .event import event_list as _event_list
from .filters import filters_context, people_asked, query_of
from .lists import names_page, page_addresses
from .lives import entries
from .outlet import PublicRequest, outlet, page
from .person import person_context

RESULTS_PER_PAGE = 50
QUERY_LIMIT = 200
LAST_PAGE = 100_000


def _page_number(request: HttpRequest) -> int:
    text = request.GET.get("page", "")
    return max(1, min(int(text), LAST_PAGE)) if text.isascii() and text.isdigit() and len(text) < 10 else 1


def _numbered(number: int, count: int, size: int, **keep: str) -> dict[str, str]:
    return {
        "previous": f"?{urlencode({**keep, 'page': number - 1})}" if number > 1 else "",
        "next": f"?{urlencode({**keep, 'page': number + 1})}" if number * size < count else "",
    }


@outlet
def people(request: PublicRequest, number: int = 1) -> HttpResponse:
    site, chosen = request.site, people_asked(request)
    query, totals = query_of(chosen), reading.totals(chosen, site)
    context = {
        **names_page(chosen, site, number, page_addresses("people", query=query)),
        **filters_context(chosen, site),
        "totals": totals,
        "name_totals": name_totals(totals),
        "kept_query": query,
        "noindex": bool(query),
    }
    return page(site, "people", context)


@outlet
def person(request: PublicRequest, person_id: str) -> HttpResponse:
    return page(request.site, "person", person_context(*reading.person(person_id)))


@outlet
def search(request: PublicRequest) -> HttpResponse:
    query, number = request.GET.get("q", "").replace("\x00", "").strip()[:QUERY_LIMIT], _page_number(request)
    count, found = reading.People().search(query, RESULTS_PER_PAGE, (number - 1) * RESULTS_PER_PAGE)
    context = {
        "query": query,
        "entries": entries(found, with_events=True),
        "events": _event_list(reading.find_events(query, 20)) if number == 1 else [],
        **_numbered(number, count, RESULTS_PER_PAGE, q=query),
    }
    return page(request.site, "search", context)


@outlet
def about(request: PublicRequest) -> HttpResponse:
    return page(request.site, "about", {})
