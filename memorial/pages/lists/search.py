"""The search page: the names that match, then similar names, and events."""

from urllib.parse import urlencode

from django.http import HttpResponse

from archive.public import read
from archive.values.words.numbers import whole_number
from memorial.pages.events.event import event_list
from memorial.pages.responses import PublicRequest, page, public_view

from .entries import entries
from .filters import filters_context, parameters_of, people_asked

QUERY_LIMIT = 200
RESULTS_PER_PAGE = 50
_LAST_PAGE = 100_000
_MOST_EVENTS = 20


@public_view
def search(request: PublicRequest) -> HttpResponse:
    query, text = request.GET.get("q", "").replace("\x00", "").strip()[:QUERY_LIMIT], request.GET.get("page", "")
    number = min(whole_number(text) or 1, _LAST_PAGE)
    chosen = people_asked(request)
    found = read.search(chosen, query, request.site, RESULTS_PER_PAGE, (number - 1) * RESULTS_PER_PAGE)
    events = read.search_events(query, request.site, _MOST_EVENTS) if number == 1 else []

    asked = "?" + urlencode({"q": query, **parameters_of(chosen)})

    context = {
        "query": query,
        "noindex": True,
        "kept_query": asked if query else "",
        **(filters_context(chosen, request.site) if query and (found.count or parameters_of(chosen)) else {}),
        "first_page": number == 1,
        "matches": entries(found.matches, with_events=True),
        "similar": entries(found.similar, with_events=True),
        "events": event_list(events),
        "earlier": number > 1 and f"{asked}&page={number - 1}",
        "later": number * RESULTS_PER_PAGE < found.count and f"{asked}&page={number + 1}",
    }
    return page(request.site, "search", context)
