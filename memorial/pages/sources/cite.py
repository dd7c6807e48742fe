"""The pages and files that say how to cite a person's page, an event, one of its figures or a source."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.public import read
from archive.public.documents import EventDocument, PersonDocument, PublicFact, SourceDocument
from memorial.pages.events.tolls import Figure, figure_at
from memorial.pages.languages import address_of, permanent_address
from memorial.pages.people.lives import name_or_absence
from memorial.pages.phrases import with_commas
from memorial.pages.responses import PublicRequest, page, public_view

from .footnotes import Reference
from .references import FORMATS, Work, as_text


def source_work(source: SourceDocument) -> Work:
    url = source.url or permanent_address("source", source.id)
    return Work(source.id, Reference(source).title, url, source.kind, source.author, source.publisher, source.date)


def _with_its_doubts(fact: PublicFact) -> str:
    """A citation travels without its page, so it must claim no more than the page does."""
    doubts = [_("inferred")] * fact.inferred + [_("disputed")] * (fact.status == "disputed")
    return fact.value.typed().words() + (f" ({with_commas(doubts)})" if doubts else "")


def figure_work(event: EventDocument, figure: Figure, site: read.Site) -> Work:
    said = " / ".join(map(_with_its_doubts, figure.latest)) or figure.scope
    url = permanent_address("figure", event.id, figure.key)
    return Work(f"{event.id}-{figure.key}", f"{event.title}: {said}", url, publisher=site.name, date=event.reviewed)


def reference_context(work: Work, route: str, *arguments: str) -> dict[str, Any]:
    """What parts/reference.html needs. With no route, there are no files."""
    files = [(name, address_of(route, *arguments, key)) for key, (name, _kind, _write) in FORMATS.items() if route]
    return {"work": work, "work_text": as_text(work), "work_files": files}


def _file(work: Work, extension: str) -> HttpResponse:
    if extension not in FORMATS:
        raise read.NotPublic
    _name, kind, write = FORMATS[extension]
    headers = {"Content-Disposition": f'attachment; filename="{work.id}.{extension}"', "X-Robots-Tag": "noindex"}
    return HttpResponse(write(work), content_type=f"{kind}; charset=utf-8", headers=headers)


def _citing(work: Work, route: str, *, files: bool = True) -> dict[str, Any]:
    context = reference_context(work, f"{route}_reference" if files else "", work.id)
    return {**context, "back": address_of(route, work.id), "noindex": True}


def person_work(person: PersonDocument, site: read.Site) -> Work:
    url = permanent_address("person", person.id)
    return Work(person.id, name_or_absence(person), url, publisher=site.name, date=person.reviewed)


def cite_context(person: PersonDocument, site: read.Site) -> dict[str, Any]:
    return _citing(person_work(person, site), "person", files=person.in_downloads)


@public_view
def person(request: PublicRequest, person_id: str, extension: str = "") -> HttpResponse:
    if extension:
        return _file(person_work(read.person_for_downloads(person_id)[0], request.site), extension)
    return page(request.site, "cite", cite_context(read.person(person_id)[0], request.site))


@public_view
def event(request: PublicRequest, event_id: str, extension: str = "") -> HttpResponse:
    found, _bundle = read.event(event_id)
    url = permanent_address("event", found.id)
    work = Work(found.id, found.title, url, publisher=request.site.name, date=found.reviewed)
    return _file(work, extension) if extension else page(request.site, "cite", _citing(work, "event"))


@public_view
def figure(request: PublicRequest, event_id: str, key: str, extension: str) -> HttpResponse:
    found, _bundle = read.event(event_id)
    return _file(figure_work(found, figure_at(found, key), request.site), extension)


@public_view
def source(request: PublicRequest, source_id: str, extension: str) -> HttpResponse:
    return _file(source_work(read.source(source_id)), extension)
