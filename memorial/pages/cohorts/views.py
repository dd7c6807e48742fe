"""The page of a household or of an incident with no title, and the list of an event's incidents."""

from django.http import HttpResponse

from archive.public import read
from memorial.pages.lists.pagination import names_page, page_addresses, pager
from memorial.pages.people.lives import discreet
from memorial.pages.responses import PublicRequest, page, public_view
from memorial.pages.sources.footnotes import Reference

from .headings import some_names, title_of, where_and_when

INCIDENTS_PER_PAGE = 50


def cohort_page(site: read.Site, cohort: read.PublicCohort, number: int = 1) -> HttpResponse:
    in_house = cohort.kind == "household"
    people = read.People(household=cohort.id) if in_house else read.People(incident=cohort.id)
    listed = names_page(
        people, site, number, page_addresses(cohort.kind if in_house else "event", cohort.id), in_full=True
    )
    shown = [each.person for each in listed["entries"]]
    facts = [fact for person in shown for fact in person.cohort_facts() if fact.value.text == cohort.id]
    sources = read.bundle_for(shown).sources
    cited = dict.fromkeys(citation.source for fact in facts for citation in fact.citations)
    context = {
        "cohort": cohort,
        "title": title_of(cohort),
        "subtitle": where_and_when(cohort),
        "names": some_names(cohort),
        "parent": None if in_house else read.events_by_id([cohort.event_id]).get(cohort.event_id),
        "references": [Reference(sources[id_]) for id_ in cited if id_ in sources],
        "noindex": discreet(cohort.people),
    }
    return page(site, "cohort", listed | context)


@public_view
def cohort(request: PublicRequest, kind: str, cohort_id: str, number: int = 1) -> HttpResponse:
    return cohort_page(request.site, read.cohort(kind, cohort_id), number)


@public_view
def incidents(request: PublicRequest, event_id: str, number: int = 1) -> HttpResponse:
    event, _bundle = read.event(event_id)
    ids = read.incidents_in(event.id, request.site)
    paging = pager(number, len(ids), INCIDENTS_PER_PAGE, page_addresses("event_incidents", event.id))
    on_page = ids[(number - 1) * INCIDENTS_PER_PAGE :][:INCIDENTS_PER_PAGE]
    found = [each for id_ in on_page if len((each := read.cohort_as_it_is("incident", id_)).people) > 1]
    context = {
        "event": event,
        "incidents": [(each.id, some_names(each), where_and_when(each)) for each in found],
        "noindex": discreet(person for each in found for person in each.people),
    }
    return page(request.site, "incidents", context | paging)
