"""The names, a person and About."""

from django.http import HttpResponse

from archive.public import read
from archive.public.page_documents import SETTING

from .lists.filters import filters_context
from .lists.pagination import names_page, page_addresses
from .lists.parameters import order_asked, people_asked, query_of
from .lists.totals import name_totals
from .page_cache import made_from_the_same
from .people.person import person_context
from .responses import PublicRequest, page, public_view


@public_view
def people(request: PublicRequest, number: int = 1) -> HttpResponse:
    site, chosen, order = request.site, people_asked(request), order_asked(request)
    query, totals = query_of(chosen, order), read.totals(chosen, site)
    context = {
        **names_page(chosen, site, number, page_addresses("people", query=query), order=order),
        **filters_context(chosen, site, order),
        "totals": totals,
        "name_totals": name_totals(totals),
        "kept_query": query,
        "narrowing": query_of(chosen),
        "noindex": bool(query),
    }
    return page(site, "people", context)


@public_view
def person(request: PublicRequest, person_id: str) -> HttpResponse:
    document, bundle = read.person(person_id, request.site)
    # The others of a household or an incident are read as the page is made.
    if not document.cohort_facts() and (as_before := made_from_the_same(request, document, bundle)):
        return as_before
    return page(request.site, "person", person_context(document, bundle))


@public_view
def about(request: PublicRequest) -> HttpResponse:
    return page(
        request.site,
        "about",
        {"noindex": not all(e.for_search_engines for e in request.site.pages if e.kind == SETTING)},
    )
