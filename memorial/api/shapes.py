"""Public records as JSON. The API and the JSON Lines export give exactly these."""

from typing import Literal, NotRequired

from django.conf import settings
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.

from archive.public.documents import (
    Bundle,
    EventDocument,
    FactsDocument,
    PersonDocument,
    PublicCitation,
    PublicFact,
    SourceDocument,
)
from archive.values.ages import Age
from archive.values.portraits import Portrait
from memorial.pages.citing import Reference, text_of
from memorial.pages.portraits import public_address


class Citation(TypedDict):
    source: str
    locator: str
    quotation: NotRequired[str]
    attributed_to: NotRequired[str]
    inferred: NotRequired[bool]
    says: NotRequired[str]


class Image(TypedDict):
    url: str
    width: int
    height: int


class Fact(TypedDict):
    field: str
    value: str | int | None
    text: str
    status: Literal["accepted", "disputed"]
    citations: list[Citation]
    detail: NotRequired[dict[str, str]]
    label: NotRequired[str]
    images: NotRequired[list[Image]]  # A portrait's sizes, the smallest first.


class Source(TypedDict):
    id: str
    url: str
    kind: str
    title: str
    confidential: bool
    author: str | None
    publisher: str | None
    date: str | None
    link: str | None


class Record(TypedDict):
    id: str
    url: str
    facts: list[Fact]
    sources: list[Source]
    tags: list[str]
    reviewed: str | None
    invented: NotRequired[bool]


class Person(Record):
    name: str | None


class Event(Record):
    title: str
    parent: str | None


def source_json(source: SourceDocument) -> Source:
    return {
        "id": source.id,
        "url": f"{settings.MEMORIAL_URL}/sources/{source.id}/",
        "kind": source.kind,
        "title": Reference(source).title,
        "confidential": source.confidential,
        "author": source.author or None,
        "publisher": source.publisher or None,
        "date": source.date or None,
        "link": source.url or None,
    }


def person_json(person: PersonDocument, bundle: Bundle, *, invented: bool) -> Person:
    names = person.names()
    return {"name": names[0].text if names else None, **_record(person, "people", bundle, invented)}


def event_json(event: EventDocument, bundle: Bundle, *, invented: bool) -> Event:
    return {"title": event.title, "parent": event.parent or None, **_record(event, "events", bundle, invented)}


def _record(document: FactsDocument, folder: str, bundle: Bundle, invented: bool) -> Record:
    record: Record = {
        "id": document.id,
        "url": f"{settings.MEMORIAL_URL}/{folder}/{document.id}/",
        "facts": [_fact(fact, bundle, document.id) for fact in document.facts],
        "sources": [source_json(bundle.sources[id_]) for id_ in document.source_ids()],
        "tags": list(document.tags),
        "reviewed": document.reviewed or None,
    }
    if invented:
        record["invented"] = True
    return record


def _fact(fact: PublicFact, bundle: Bundle, record_id: str) -> Fact:
    value = fact.value.typed()
    years = value.whole_years if isinstance(value, Age) else None
    shaped: Fact = {
        "field": fact.field,
        "value": fact.value.text or None if years is None else years,
        "text": text_of(fact, bundle),
        "status": fact.status,
        "citations": [_citation(citation) for citation in fact.citations],
    }
    if fact.value.detail:
        shaped["detail"] = fact.value.detail
    if fact.label:
        shaped["label"] = fact.label
    if isinstance(value, Portrait):
        shaped["images"] = [
            Image(url=settings.MEMORIAL_URL + public_address(record_id, value.image_id, w), width=w, height=h)
            for w, h in value.sizes
        ]
    return shaped


def _citation(citation: PublicCitation) -> Citation:
    shaped: Citation = {"source": citation.source, "locator": citation.locator}
    if citation.quotation:
        shaped["quotation"] = citation.quotation
    if citation.attributed_to:
        shaped["attributed_to"] = citation.attributed_to
    if citation.inferred:
        shaped["inferred"] = True
    if citation.says:
        shaped["says"] = citation.says.typed().words()
    return shaped
