"""Pure functions from dossiers to public documents.

They copy allowed fields in, and never take private ones out. They read neither the database nor the clock, so a
rebuild gives the same result.
"""

from archive.models import Source, SourceKind, State
from archive.values.base import Value
from archive.values.choices import DIED
from archive.values.counts import Toll
from archive.values.fields import DEATH_FIELDS, EVENT_FIELDS, PERSON_FIELDS
from archive.values.names import Name
from archive.values.portraits import Portrait
from archive.values.settling import Fact, Statement, settle
from archive.values.wishes import TOLD_BY_QUOTATIONS, Matter

from ..documents import (
    EventDocument,
    PersonDocument,
    PublicCitation,
    PublicCorrection,
    PublicFact,
    PublicValue,
    SourceDocument,
    shared_source_id,
)
from .dossiers import Dossier, EventDossier, PersonDossier, Surroundings, linked_event_ids
from .portraits import without_withheld_portraits
from .protecting import withhold
from .relatives import without_hidden_relatives
from .rules import may_show, obstacles, private_quotations
from .tolls import dated, earlier_tolls, set_earlier_apart
from .wishes import as_wished, refused_quotations

_PERSON_ORDER = {field.key: place for place, field in enumerate(PERSON_FIELDS)}
_EVENT_ORDER = {field.key: place for place, field in enumerate(EVENT_FIELDS)}


def build_person(person: PersonDossier, around: Surroundings) -> PersonDocument | None:
    """The person's public record, or None if they may not be shown."""
    if person.state != State.PUBLISHED or obstacles(person):
        return None
    return describe_person(person, around)


def describe_person(person: PersonDossier, around: Surroundings) -> PersonDocument:
    """What the person's record would hold if they were shown."""
    facts = without_hidden_relatives(person.id, _allowed_facts(person, around, _PERSON_ORDER), around)
    facts = as_wished(person, without_withheld_portraits(person, facts))
    if not any(fact.value == DIED and not fact.disputed for fact in facts):
        # The missing and the disappeared are never shown as dead, whatever else a source says.
        facts = [fact for fact in facts if fact.field.key not in DEATH_FIELDS]
    quotations = private_quotations(person, facts) | refused_quotations(person)
    events = linked_event_ids(fact.statements[0] for fact in facts)
    document = PersonDocument(
        id=person.id,
        facts=tuple(_copy_fact(fact, around, quotations) for fact in facts),
        listed_under=tuple(sorted({each for event in events for each in around.published_events[event]})),
        tags=tuple(person.public_tags),
        corrections=() if person.refused & TOLD_BY_QUOTATIONS else _copy_corrections(person, facts),
        in_downloads=Matter.DOWNLOADS not in person.refused,
        for_search_engines=Matter.SEARCH_ENGINES not in person.refused,
        reviewed=_last_reviewed(facts),
    )
    return withhold(document, around.protected[person.id])


def build_event(event: EventDossier, around: Surroundings) -> EventDocument | None:
    return describe_event(event, around) if event.id in around.published_events else None


def describe_event(event: EventDossier, around: Surroundings) -> EventDocument:
    lineage = around.published_events.get(event.id, ())
    facts = _allowed_facts(event, around, _EVENT_ORDER)
    if not event.attributes_responsibility:
        facts = [fact for fact in facts if fact.field.key != "responsibility"]
    earlier = earlier_tolls([each for each in event.set_aside if may_show(each)], facts, around.days_shown)
    quotations = private_quotations(event, facts)
    has_toll = any(isinstance(fact.value, Toll) and fact.value.scope_key == event.leading_scope for fact in facts)
    document = EventDocument(
        id=event.id,
        title=event.title,
        parent=lineage[1] if len(lineage) > 1 else "",
        leading_scope=event.leading_scope if has_toll else "",
        facts=tuple(dated(_copy_fact(fact, around, quotations), fact, around.days_shown) for fact in facts + earlier),
        tags=tuple(event.public_tags),
        corrections=_copy_corrections(event, facts),
        reviewed=_last_reviewed(facts),
    )
    return set_earlier_apart(withhold(document, around.protected[event.id], around.in_attribution[event.id]))


def build_shared_sources() -> list[SourceDocument]:
    return [SourceDocument(id=shared_source_id(kind), kind=kind, confidential=True) for kind in SourceKind.values]


def build_source(source: Source, copy_held: bool = False) -> SourceDocument:
    return SourceDocument(
        id=source.id,
        kind=source.kind,
        title=source.title,
        author=source.author,
        publisher=source.publisher,
        date=source.date,
        url=source.url,
        derives_from=source.derives_from_id or "",
        copy_held=copy_held,
    )


def _allowed_facts(dossier: Dossier, around: Surroundings, order: dict[str, int]) -> list[Fact]:
    facts = settle(
        each
        for each in dossier.statements
        if may_show(each) and (each.field.type != "event" or each.value.store().text in around.published_events)
    )

    names = [fact.value for fact in facts if isinstance(fact.value, Name)]

    def place(fact: Fact) -> tuple[object, ...]:
        key, value = fact.field.key, fact.value
        return order.get(key, len(order)), key, fact.disputed, value.rank(names) if isinstance(value, Name) else ()

    return sorted(facts, key=place)


def _copy_corrections(dossier: Dossier, facts: list[Fact]) -> tuple[PublicCorrection, ...]:
    """A note never stands without the fact that it leads with."""
    return tuple(
        PublicCorrection(place, note.day.isoformat(), note.text)
        for note in dossier.notes
        for place, fact in enumerate(facts)
        if any(each.id == note.settled for each in fact.statements)
    )


def _last_reviewed(facts: list[Fact]) -> str:
    days = [each.reviewed_on for fact in facts for each in fact.statements if each.reviewed_on]
    return max(days).isoformat() if days else ""


def _copy_value(type_name: str, value: Value) -> PublicValue:
    text, detail = (value.for_readers() if isinstance(value, Portrait) else value).store()
    return PublicValue(type_name, text, dict(detail))


def _copy_fact(fact: Fact, around: Surroundings, private: set[str]) -> PublicFact:
    return PublicFact(
        field=fact.field.key,
        value=_copy_value(fact.field.type, fact.value),
        citations=_copy_citations(fact, around, private),
        status="disputed" if fact.disputed else "accepted",
        label=str(fact.field.label) if fact.field.own else "",
    )


def _copy_citations(fact: Fact, around: Surroundings, private: set[str]) -> tuple[PublicCitation, ...]:
    citations: list[PublicCitation] = []
    for statement in fact.statements:
        if (citation := _copy_citation(statement, fact, around, private)) not in citations:
            citations.append(citation)
    return tuple(citations)


def _copy_citation(statement: Statement, fact: Fact, around: Surroundings, private: set[str]) -> PublicCitation:
    cited = statement.citation
    same = statement.value is fact.value or statement.value.identity() == fact.value.identity()
    says = None if same else _copy_value(fact.field.type, statement.value)
    if cited.source_id in around.confidential:
        # A page number or a turn of phrase can be enough to tell who spoke.
        return PublicCitation(around.confidential[cited.source_id], inferred=cited.inferred, says=says)
    quotation = "" if cited.quotation in private else cited.quotation
    return PublicCitation(cited.source_id, cited.locator, quotation, cited.attributed_to, cited.inferred, says)
