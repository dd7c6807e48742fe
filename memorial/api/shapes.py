"""Public records as JSON. The API gives exactly these, and the JSON Lines export adds its date."""

import re
from collections.abc import Mapping
from typing import Any, Literal, NotRequired, cast

from msgspec.structs import replace
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.

from archive.public import read
from archive.public.documents import (
    Bundle,
    EventDocument,
    FactsDocument,
    PersonDocument,
    PublicCitation,
    PublicFact,
    SourceDocument,
)
from archive.values.types.cohorts import COHORTS
from archive.values.types.portraits import Portrait
from archive.values.words.text import fold
from memorial.pages.cohorts.headings import title_of, where_and_when
from memorial.pages.events.tolls import figures_of
from memorial.pages.languages import origin
from memorial.pages.people.portraits import public_address
from memorial.pages.sources.footnotes import Reference, text_of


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
    shown_since: NotRequired[str]  # For a toll.
    shown_until: NotRequired[str]  # For a toll that has been replaced.
    place: NotRequired[str]  # The id of the place that a wording means.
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


class Figure(TypedDict):
    url: str
    scope: str
    leading: bool
    latest: list[Fact]
    earlier: list[Fact]


class Event(Record):
    title: str
    titles: NotRequired[dict[str, str]]
    parent: str | None
    figures: list[Figure]
    incident: NotRequired[bool]  # It has no title of its own.


class Totals(TypedDict):
    people: int
    named: int
    unnamed: int
    withheld: int
    # Each counts everyone once. Whatever is not known, is disputed or is withheld is under "unknown".
    by_outcome: dict[str, int]
    by_year: dict[str, int]
    by_age: dict[str, int]


class Change(TypedDict):
    kind: str
    id: str
    action: Literal["update", "drop"]
    url: str | None  # Where to fetch it again.


class Understood(TypedDict):
    """One reading of a search. The results are the people of each in turn."""

    fit: Literal["match", "similar", "partial"]
    count: int
    name: str | None
    places: list[str]
    events: list[str]
    dates: list[str]
    ages: list[str]


def understood_json(part: read.Part) -> Understood:
    def texts(kind: str) -> list[str]:
        return [each.text for each in part.reading.clues if each.kind == kind]

    return {
        "fit": part.closeness,
        "count": part.count,
        "name": part.reading.name or None,
        "places": texts("place"),
        "events": texts("event"),
        "dates": texts("date"),
        "ages": texts("age"),
    }


def address_of(folder: str, record_id: str) -> str:
    return f"{origin()}/{folder}/{record_id}/"


def totals_json(totals: read.Totals) -> Totals:
    def counts(found: Mapping[Any, int]) -> dict[str, int]:
        known = {str(key): found[key] for key in sorted(each for each in found if each not in (None, ""))}
        return known | {"unknown": totals.people - sum(known.values())}

    return {
        "people": totals.people,
        "named": totals.named,
        "unnamed": totals.unnamed,
        "withheld": totals.withheld,
        "by_outcome": counts(totals.outcomes),
        "by_year": counts(totals.years),
        "by_age": counts(totals.ages),
    }


def change_json(change: read.Change) -> Change:
    folder = {"person": "people", "event": "events", "place": "places", "source": "sources"}[change.kind]
    url = address_of(f"api/v1/{folder}", change.id) if change.keep else None
    return {"kind": change.kind, "id": change.id, "action": "update" if change.keep else "drop", "url": url}


def shared_facts(document: FactsDocument, bundle: Bundle) -> list[PublicFact]:
    """All the facts, but for ties to people who are in no download themselves."""

    def is_shared(fact: PublicFact) -> bool:
        if fact.value.type in COHORTS:
            return fact.value.text in bundle.shared_cohorts
        return fact.field != "relative" or bool((them := bundle.relatives.get(fact.value.text)) and them.in_downloads)

    return list(filter(is_shared, document.facts))


def source_json(source: SourceDocument) -> Source:
    return {
        "id": source.id,
        "url": address_of("sources", source.id),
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
    return {"name": names[0].text if names else None, **record_json(person, "people", bundle, invented)}


def event_json(event: EventDocument, bundle: Bundle, *, invented: bool) -> Event:
    figures = [
        Figure(
            url=address_of(f"events/{event.id}/figures", each.key),
            scope=each.scope,
            leading=fold(each.scope) == event.leading_scope,
            latest=[_fact(fact, bundle, event.id) for fact in each.latest],
            earlier=[_fact(fact, bundle, event.id) for fact in each.earlier],
        )
        for each in figures_of(event)
    ]
    record = record_json(event, "events", bundle, invented)
    titles = {"titles": {each.language: each.text for each in event.titles}} if event.titles else {}
    return cast(Event, {"title": event.title, **titles, "parent": event.parent or None, **record, "figures": figures})


def incident_json(incident: read.PublicCohort, *, invented: bool) -> Event:
    """As an event with no facts of its own."""
    title = ": ".join(filter(None, [title_of(incident), re.sub("[\u2068\u2069]", "", where_and_when(incident))]))
    document = EventDocument(incident.id, (), title=title, parent=incident.event_id)
    shaped = event_json(document, Bundle({}, {}), invented=invented)
    shaped["incident"] = True
    return shaped


def record_json(document: FactsDocument, folder: str, bundle: Bundle, invented: bool) -> Record:
    facts = shared_facts(document, bundle)
    record: Record = {
        "id": document.id,
        "url": address_of(folder, document.id),
        "facts": [_fact(fact, bundle, document.id) for fact in facts],
        "sources": [source_json(bundle.sources[id_]) for id_ in replace(document, facts=tuple(facts)).source_ids()],
        "tags": list(document.tags),
        "reviewed": document.reviewed or None,
    }
    if invented:
        record["invented"] = True
    return record


def _fact(fact: PublicFact, bundle: Bundle, record_id: str) -> Fact:
    value = fact.value.typed()
    number = value.number()
    shaped: Fact = {
        "field": fact.field,
        "value": fact.value.text or None if number is None else number,
        "text": text_of(fact, bundle),
        "status": fact.status,
        "citations": [_citation(citation) for citation in fact.citations],
    }
    if fact.value.detail:
        shaped["detail"] = fact.value.detail
    if fact.label:
        shaped["label"] = fact.label
    if fact.places:
        shaped["place"] = fact.places[0]
    if fact.since:
        shaped["shown_since"] = fact.since
    if fact.until:
        shaped["shown_until"] = fact.until
    if isinstance(value, Portrait):
        shaped["images"] = [
            Image(url=origin() + public_address(record_id, value.image_id, w), width=w, height=h)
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
