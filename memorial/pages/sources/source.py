"""A source's page: what it is, where it came from, its stored copy, and the public facts that rest on it."""

import logging
from typing import Any

from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase

from archive.public import read
from archive.public.documents import FactsDocument
from archive.values.errors import Refused
from archive.values.subjects import About
from memorial.pages.lists.pagination import names_page, page_addresses
from memorial.pages.phrases import date_words
from memorial.pages.responses import PublicRequest, page, public_view

from .cite import reference_context, source_work
from .footnotes import Reference, label_of
from .recordings import players

logger = logging.getLogger(__name__)

PEOPLE_PER_PAGE = 60
EVENTS_SHOWN = 100
PLACES_SHOWN = 20


def _resting(document: FactsDocument, about: About, source_id: str, heading: str = "") -> list[tuple[str, str]]:
    """Each fact's label, and what this source gives for it, unless the heading above has just said that."""
    found = []
    for fact in document.facts:
        for citation in fact.citations:
            if citation.source == source_id:
                value = citation.says or fact.value
                words = "" if value.kind.IS_LONG or value.text == heading else value.typed().words()
                found.append((label_of(fact, about), words))
    return list(dict.fromkeys(found))


@public_view
def source(request: PublicRequest, source_id: str, number: int = 1) -> HttpResponse:
    try:
        document = read.source(source_id)
    except read.NotShown:
        if day := read.retracted_on(source_id):
            return page(request.site, "retracted", {"day": date_words(day.isoformat())}, status=410)
        raise
    context: dict[str, Any] = {"reference": Reference(document)}
    # To list everyone of whom a confidential witness spoke could be enough to tell who they are.
    if not document.confidential:
        people, address = read.People(source=source_id), page_addresses("source", source_id)
        context |= names_page(people, request.site, number, address, PEOPLE_PER_PAGE, in_full=True)
        events = read.events_citing(source_id, EVENTS_SHOWN) if number == 1 else []
        places = read.places_citing(source_id, PLACES_SHOWN + 1) if number == 1 else []
        origin = read.origin_of(document)
        request.judged_afresh = True  # A copy can come, go or be kept back while no public record changes.
        context |= {
            "resting": [
                (
                    section,
                    [(each, _resting(each.person, About.PERSON, source_id, each.name)) for each in section.entries],
                )
                for section in context["sections"]
            ],
            "events": [(each, _resting(each, About.EVENT, source_id)) for each in events],
            "places": [(e, _resting(e, About.PLACE, source_id, e.title)) for e in places[:PLACES_SHOWN]],
            "more_places": len(places) > PLACES_SHOWN,
            "copied_from": origin and Reference(origin),
            "recordings": players(source_id) if number == 1 else [],
            "copy": read.copy_of(source_id),
            **reference_context(source_work(document), "source_reference", source_id),
        }
    elif number != 1:
        raise read.NotPublic
    return page(request.site, "source", context)


@public_view
def copy(request: PublicRequest, source_id: str) -> HttpResponseBase:
    """Always as an attachment of no known type, so that a stored page never runs in the site's origin."""
    request.judged_afresh = True
    try:
        described, file = read.open_copy(source_id)
    except Refused as trouble:
        logger.error("A stored copy cannot be served. %s", trouble)
        return page(request.site, "unavailable", {}, status=503)
    return FileResponse(
        file,
        as_attachment=True,
        filename=source_id + described.extension,
        content_type="application/octet-stream",
        headers={"X-Robots-Tag": "noindex"},
    )
