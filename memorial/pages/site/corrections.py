"""Dated corrections, on a person's or an event's page and in one list. Each leads with the fact as it stands now."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.urls import reverse

from archive.public import read
from archive.public.documents import Bundle, EventDocument, FactsDocument, PersonDocument, PublicCorrection
from memorial.pages.lists.pagination import page_addresses, pager
from memorial.pages.people.lives import discreet, name_or_absence
from memorial.pages.phrases import date_words
from memorial.pages.responses import PublicRequest, page, public_view
from memorial.pages.sources.footnotes import Cited, Notes, label_of, text_of
from memorial.pages.text_versions import title_of

CORRECTIONS_PER_PAGE = 50


@dataclass(frozen=True, slots=True)
class Told:
    day: str
    label: str
    settled: Cited
    note: str


def _told(document: FactsDocument, correction: PublicCorrection, bundle: Bundle, notes: Notes) -> Told:
    fact = document.facts[correction.fact]
    label = label_of(fact, document.about)
    return Told(date_words(correction.day), label, notes.cite(fact, text_of(fact, bundle)), correction.text)


def corrections_of(document: FactsDocument, bundle: Bundle, notes: Notes) -> list[Told]:
    return [_told(document, each, bundle, notes) for each in reversed(document.corrections)]


@public_view
def corrections(request: PublicRequest, number: int = 1) -> HttpResponse:
    paging = pager(number, read.corrections(0)[0], CORRECTIONS_PER_PAGE, page_addresses("corrections"))
    _count, found = read.corrections(CORRECTIONS_PER_PAGE, (number - 1) * CORRECTIONS_PER_PAGE)
    bundle, listed = read.bundle_for([document for document, _place in found]), []
    for document, place in found:
        if bundle.covers(document):
            title = name_or_absence(document) if isinstance(document, PersonDocument) else document.title
            title = title_of(document) if isinstance(document, EventDocument) else title
            told = _told(document, document.corrections[place], bundle, Notes(bundle, document.about))
            listed.append((title, reverse(document.about.value, args=[document.id]), told))
    people = [document for document, _place in found if isinstance(document, PersonDocument)]
    return page(request.site, "corrections", {"listed": listed, "noindex": discreet(people), **paging})
