"""The search page: the names that match, then similar names, and events."""

from urllib.parse import urlencode

from django.http import HttpResponse

from archive.public import reading

from .event import where_and_when
from .lives import entries
from .outlet import PublicRequest, outlet, page

QUERY_LIMIT = 200
RESULTS_PER_PAGE = 50
_LAST_PAGE = 100_000
_MOST_EVENTS = 20


@outlet
def search(request: PublicRequest) -> HttpResponse:
    query, text = request.GET.get("q", "").replace("\x00", "").strip()[:QUERY_LIMIT], request.GET.get("page", "")
    number = max(1, min(int(text), _LAST_PAGE)) if text.isascii() and text.isdigit() and len(text) < 10 else 1
    chosen = reading.People()
    found = reading.search(chosen, query, RESULTS_PER_PAGE, (number - 1) * RESULTS_PER_PAGE)
    events = reading.search_events(query, _MOST_EVENTS) if number == 1 else []

    def to(other: int) -> str:
        return "?" + urlencode({"q": query, "page": other})

    context = {
        "query": query,
        "noindex": True,
        "first_page": number == 1,
        "matches": entries(found.matches, with_events=True),
        "similar": entries(found.similar, with_events=True),
        "events": [(event, where_and_when(event)) for event in events],
        "earlier": number > 1 and to(number - 1),
        "later": number * RESULTS_PER_PAGE < found.count and to(number + 1),
    }
    return page(request.site, "search", context)
