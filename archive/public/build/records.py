"""Pure functions from a record's data to its public document, with the reasons for whatever is left out or changed.

They copy allowed fields in, and never take private ones out. They read neither the database nor the clock, so a
rebuild gives the same result.
"""

from archive.models import Source, SourceKind, State
from archive.public.documents import (
    EventDocument,
    PersonDocument,
    PublicCitation,
    PublicCorrection,
    PublicFact,
    PublicValue,
    SourceDocument,
    TitleVersion,
    shared_source_id,
)
from archive.values.consistency import clash
from archive.values.facts import REVIEWED, ClaimState, Fact, Statement, settle
from archive.values.fields import DEATH_FIELDS, REMAINS_FIELDS
from archive.values.subjects import About
from archive.values.types.base import Value
from archive.values.types.choices import DIED
from archive.values.wishes import TOLD_BY_QUOTATIONS, Matter

from .cohorts import without_lone_cohorts
from .mentions.redaction import withhold
from .order import in_order
from .places.links import places_meant
from .portraits import without_withheld_portraits
from .reasons import Built, Reasons, Why
from .record_data import EventData, PersonData, RecordData, Surroundings, incident_ids, linked_event_ids
from .relatives import without_hidden_relatives
from .rules import may_be_living, may_show, obstacles, private_quotations, why_private
from .tolls import dated, earlier_tolls, leading_scope, set_earlier_apart
from .wishes import as_wished, refused_quotations

_PERSON = About.PERSON  # Looking a member up in its enumeration is slow.


def build_person(person: PersonData, around: Surroundings) -> Built[PersonDocument] | None:
    """The person's public record, or None if they may not be shown: `rules.why_no_page` says why."""
    if person.state != State.PUBLISHED or obstacles(person):
        return None
    return describe_person(person, around)


def describe_person(person: PersonData, around: Surroundings) -> Built[PersonDocument]:
    """What the person's record would hold if they were shown."""
    reasons = Reasons()
    facts = without_hidden_relatives(person.id, allowed_facts(person, around, _PERSON, reasons), around, reasons)
    facts = as_wished(person, without_withheld_portraits(person, facts, around.moments, reasons), reasons)
    facts = without_lone_cohorts(person.id, facts, around.together, reasons)
    if not any(fact.value == DIED and not fact.disputed for fact in facts):
        # The missing and the disappeared are never shown as dead, whatever else a source says.
        facts = reasons.without(facts, [f for f in facts if f.field.key in DEATH_FIELDS], Why.DEATH_NOT_SETTLED)
    if living := may_be_living(person):
        facts = reasons.without(facts, [f for f in facts if f.field.key in REMAINS_FIELDS], Why.MAY_BE_LIVING)
    while fields := clash((fact.field.key, fact.value) for fact in facts):
        why = Why.IMPOSSIBLE_AGE if "age" in fields else Why.IMPOSSIBLE_DATES
        facts = reasons.without(facts, [fact for fact in facts if fact.field.key in fields], why)
    quotations = private_quotations(person, facts, around.moments) | refused_quotations(person)
    shown = [fact.statements[0] for fact in facts]
    events = [*linked_event_ids(shown), *(id_ for id_ in incident_ids(shown) if id_ in around.published_events)]
    anywhere = Matter.CIRCUMSTANCES not in person.refused

    def is_linked(fact: Fact) -> bool:
        """A place's page has a map, and no map leads to the door of someone living."""
        return anywhere and not (living and fact.field.key == "home")

    document = PersonDocument(
        id=person.id,
        facts=tuple(copy_fact(fact, around, quotations, reasons, linked=is_linked(fact)) for fact in facts),
        listed_under=tuple(sorted({each for event in events for each in around.published_events[event]})),
        tags=tuple(person.public_tags),
        corrections=copy_corrections(person, facts, reasons, refused=bool(person.refused & TOLD_BY_QUOTATIONS)),
        in_downloads=Matter.DOWNLOADS not in person.refused,
        for_search_engines=Matter.SEARCH_ENGINES not in person.refused,
        reviewed=last_reviewed(facts),
    )
    return withhold(Built(document, facts, reasons, reading=around.names.person(person, document)), person)


def build_event(event: EventData, around: Surroundings) -> Built[EventDocument] | None:
    return describe_event(event, around) if event.id in around.published_events else None


def describe_event(event: EventData, around: Surroundings) -> Built[EventDocument]:
    lineage, reasons = around.published_events.get(event.id, ()), Reasons()
    facts = allowed_facts(event, around, About.EVENT, reasons)
    if not event.attributes_responsibility:
        facts = reasons.without(facts, [f for f in facts if f.field.key == "responsibility"], Why.NOT_ATTRIBUTED)
    earlier = earlier_tolls([each for each in event.set_aside if may_show(each)], facts, around.days_shown)
    quotations = private_quotations(event, facts, around.moments)
    document = EventDocument(
        id=event.id,
        title=event.title,
        titles=tuple(TitleVersion(*each) for each in event.titles.items()),
        parent=lineage[1] if len(lineage) > 1 else "",
        leading_scope=leading_scope(event.leading_scope, facts, event.by_id()),
        facts=tuple(
            dated(copy_fact(fact, around, quotations, reasons), fact, around.days_shown) for fact in facts + earlier
        ),
        tags=tuple(event.public_tags),
        corrections=copy_corrections(event, facts, reasons),
        reviewed=last_reviewed(facts),
    )
    built = withhold(Built(document, facts, reasons, earlier, around.names.event(document)), event)
    built.document = set_earlier_apart(built.document)
    return built


def build_shared_sources() -> list[SourceDocument]:
    return [SourceDocument(id=shared_source_id(kind), kind=kind, confidential=True) for kind in SourceKind.values]


def build_source(source: Source, copy_held: bool = False, has_recordings: bool = False) -> SourceDocument:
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
        has_recordings=has_recordings,
    )


def allowed_facts(data: RecordData, around: Surroundings, about: About, reasons: Reasons) -> list[Fact]:
    allowed = []
    for each in data.statements:
        if each.state not in REVIEWED:
            continue
        if not may_show(each):
            reasons.left_out[each.id] = why_private(each)
        elif each.field.type == "event" and each.value.store().text not in around.published_events:
            reasons.left_out[each.id] = Why.EVENT_NOT_PUBLIC
        else:
            allowed.append(each)
    facts = settle(allowed)
    if len(facts) < len(allowed):
        cited = {each.id for fact in facts for each in fact.statements}
        reasons.left_out.update((each.id, Why.KNOWN_ELSEWHERE) for each in allowed if each.id not in cited)
    return in_order(facts, about)


def copy_corrections(
    data: RecordData, facts: list[Fact], reasons: Reasons, *, refused: bool = False
) -> tuple[PublicCorrection, ...]:
    """A note never stands without the fact that it leads with."""
    copies = []
    for note in data.notes:
        place = _place_of(data.by_id()[note.settled], facts)
        if refused or place is None:
            reasons.notes[note.id] = Why.WISH if refused else Why.FACT_NOT_SHOWN
        else:
            copies.append(PublicCorrection(place, note.day.isoformat(), note.text))
    return tuple(copies)


def _place_of(settled: Statement, facts: list[Fact]) -> int | None:
    """The fact outlives a claim that was replaced only to put its citation or a detail right."""
    said = (settled.field.key, settled.value.identity()) if settled.state == ClaimState.SUPERSEDED else None
    for place, fact in enumerate(facts):
        if any(each.id == settled.id or (each.field.key, each.value.identity()) == said for each in fact.statements):
            return place
    return None


def last_reviewed(facts: list[Fact]) -> str:
    days = [each.reviewed_on for fact in facts for each in fact.statements if each.reviewed_on]
    return max(days).isoformat() if days else ""


def copy_value(type_name: str, value: Value) -> PublicValue:
    text, detail = value.for_readers().store()
    return PublicValue(type_name, text, dict(detail))


def copy_fact(
    fact: Fact, around: Surroundings, private: dict[str, Why], reasons: Reasons, *, linked: bool = True
) -> PublicFact:
    citations: list[PublicCitation] = []
    for statement in fact.statements:
        if (citation := _copy_citation(statement, fact, around, private, reasons)) not in citations:
            citations.append(citation)
    return PublicFact(
        field=fact.field.key,
        value=copy_value(fact.field.type, fact.value),
        citations=tuple(citations),
        status="disputed" if fact.disputed else "accepted",
        label=str(fact.field.label) if fact.field.own else "",
        places=places_meant(fact, around.lineages) if linked else (),
    )


def _copy_citation(
    statement: Statement, fact: Fact, around: Surroundings, private: dict[str, Why], reasons: Reasons
) -> PublicCitation:
    cited = statement.citation
    same = statement.value is fact.value or statement.value.identity() == fact.value.identity()
    says = None if same else copy_value(fact.field.type, statement.value)
    confidential, quotation = around.confidential.get(cited.source_id), cited.quotation
    if quotation and (why := Why.CONFIDENTIAL if confidential else private.get(quotation)):
        reasons.quotations[statement.id], quotation = why, ""
    if confidential:
        # A page number or a turn of phrase can be enough to tell who spoke.
        return PublicCitation(confidential, inferred=cited.inferred, says=says)
    return PublicCitation(cited.source_id, cited.locator, quotation, cited.attributed_to, cited.inferred, says)
