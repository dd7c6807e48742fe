"""An event's page: the names first, then a cited account, the counts and the remembrance."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.public import read
from archive.public.documents import Bundle, EventDocument, PublicFact
from archive.values.subjects import About
from archive.values.types.counts import GroupAge
from archive.values.types.dates import Date
from archive.values.types.moments import Moment
from memorial.pages.cohorts.views import cohort_page
from memorial.pages.lists.pagination import names_page, opening_names, page_addresses, pager
from memorial.pages.lists.totals import charts, name_totals, outcome_totals
from memorial.pages.people.stories import tellings
from memorial.pages.phrases import age_phrase, date_words, isolated, with_commas
from memorial.pages.responses import PublicRequest, page, public_view
from memorial.pages.site.corrections import corrections_of
from memorial.pages.site.link_previews import event_card
from memorial.pages.sources.cite import figure_work, reference_context
from memorial.pages.sources.footnotes import Notes, Row, row

from .tolls import figure_at, figure_context, figures_of

EVENTS_PER_PAGE = 100


def where_and_when(event: EventDocument) -> str:
    """For lists of events. The event's own page cites both."""
    return with_commas(isolated(value.words()) for key in ("place", "date") if (value := event.settled(key)))


def event_list(events: list[EventDocument]) -> list[tuple[EventDocument, str]]:
    return [(each, where_and_when(each)) for each in events]


@public_view
def events(request: PublicRequest, event_id: str = "", number: int = 1) -> HttpResponse:
    """The events that are part of no other, or the parts of one."""
    whole = read.event(event_id)[0] if event_id else None
    address = page_addresses("event_parts", event_id) if whole else page_addresses("events")
    paging = pager(number, read.parts_of(event_id, 0)[0], EVENTS_PER_PAGE, address)
    _count, found = read.parts_of(event_id, EVENTS_PER_PAGE, (number - 1) * EVENTS_PER_PAGE)
    return page(request.site, "events", {"events": event_list(found), "whole": whole, **paging})


@public_view
def event(request: PublicRequest, event_id: str) -> HttpResponse:
    """An incident is a part of an event, and keeps its address if it is given a title."""
    try:
        found = read.event(event_id)
    except read.NotShown:
        raise
    except read.NotPublic:
        return cohort_page(request.site, read.cohort("incident", event_id))
    return page(request.site, "event", event_page_context(request.site, *found))


@public_view
def names(request: PublicRequest, event_id: str, number: int = 1) -> HttpResponse:
    site, (document, _bundle) = request.site, read.event(event_id)
    listed = names_page(read.People(event=event_id), site, number, page_addresses("event_names", event_id))
    return page(site, "event_names", {"event": document, "remembered": read.remembered(document, site), **listed})


@public_view
def figure(request: PublicRequest, event_id: str, key: str) -> HttpResponse:
    document, bundle = read.event(event_id)
    found = figure_at(document, key)
    reference = reference_context(figure_work(document, found, request.site), "figure_reference", event_id, key)
    return page(request.site, "figure", figure_context(document, bundle, found) | reference)


def event_page_context(site: read.Site, event: EventDocument, bundle: Bundle) -> dict[str, Any]:
    """The order of the keys is the order of the page, and so of the sources' numbers."""
    notes, remembered = Notes(bundle, About.EVENT), read.remembered(event, site)
    totals = remembered.totals
    figures = [each for each in figures_of(event) if each.latest]
    figures.sort(key=lambda each: remembered.leading_toll not in each.latest)
    year = date.year if isinstance(date := event.settled("date"), Date) else None
    count, parts = read.parts_of(event.id, EVENTS_PER_PAGE)
    return {
        "event": event,
        "remembered": remembered,
        "heading": row("", [notes.cite_all(_stated(event, key)) for key in ("place", "date")]),
        "parent": read.events_by_id([event.parent]).get(event.parent) if event.parent else None,
        **opening_names(read.People(event=event.id), site, page_addresses("event_names", event.id), year),
        "account": tellings(event.facts_of("account"), notes, site),
        "responsibility": tellings(event.facts_of("responsibility"), notes, site),
        "circumstances": notes.cite_all(_stated(event, "cause")),
        "tolls": [(each, [notes.cite_all(each.latest)]) for each in figures],
        "ages": [
            Row(ages.scope, [[notes.cite(fact, age_phrase(ages.age))]])
            for fact in event.facts_of("ages")
            if isinstance(ages := fact.value.typed(), GroupAge)
        ],
        "name_totals": [(label, count) for label, count in name_totals(totals) if count != "0"],
        "only_counted": remembered.not_named - totals.unnamed - totals.withheld,
        "outcome_totals": outcome_totals(totals),
        "charts": charts(totals),
        "timeline": _timeline(event, notes),
        "support": tellings(event.facts_of("support"), notes, site),
        "parts": event_list(parts),
        "has_incidents": bool(read.incidents_in(event.id, site)),
        "more_parts": count > len(parts),
        "related": [
            (notes.cite(fact), where_and_when(bundle.events[fact.value.text])) for fact in event.facts_of("related")
        ],
        "corrections": corrections_of(event, bundle, notes),
        "notes": notes.all(),
        "tags": [(tag, "") for tag in event.tags],
        "reviewed": date_words(event.reviewed),
        "card": event_card(event, where_and_when(event)),
    }


def _stated(event: EventDocument, field: str) -> list[PublicFact]:
    return [fact for fact in event.facts_of(field) if fact.value.text]


def _timeline(event: EventDocument, notes: Notes) -> list[Row]:
    moments = [
        (moment, fact) for fact in event.facts_of("timeline") if isinstance(moment := fact.value.typed(), Moment)
    ]
    return [
        Row(moment.when_words() or _("Date not known"), [[notes.cite(fact, moment.text)]]) for moment, fact in moments
    ]
