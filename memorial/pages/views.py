"""The names, a person and About."""

from django.http import HttpResponse

from archive.public import reading

from .counting import name_totals
from .filters import filters_context, people_asked, query_of
from .lists import names_page, page_addresses
from .outlet import PublicRequest, outlet, page
from .person import person_context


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
    return page(request.site, "person", person_context(*reading.person(person_id, request.site), site=request.site))


@outlet
def about(request: PublicRequest) -> HttpResponse:
    return page(request.site, "about", {})
