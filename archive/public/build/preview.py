"""Build a record in memory, with the events and sources it refers to, and store nothing."""

import datetime
from collections.abc import Collection

from msgspec.structs import replace

from archive.models import Source, State
from archive.public.documents import Bundle, EventDocument, FactsDocument, PersonDocument, PlaceDocument
from archive.values.facts import ClaimState, acceptance

from .mentions.reader import bearers_of
from .mentions.redaction import withhold_in_sources
from .places.place_data import load_places
from .places.records import describe_place
from .reasons import Built
from .record_data import (
    EventData,
    PersonData,
    PlaceData,
    RecordData,
    linked_event_ids,
    load_events,
    load_people,
    load_surroundings,
)
from .records import build_event, build_person, build_shared_sources, build_source, describe_event, describe_person
from .rules import Obstacle, obstacles


def build_now(person_id: str) -> tuple[PersonDocument, Bundle] | None:
    """What a rebuild would give this moment."""
    people = load_people([person_id])
    built = build_person(people[0], load_surroundings(people)) if people and people[0].id == person_id else None
    return (built.document, _bundle(built.document, people[0])) if built else None


def preview_person(person_id: str, *, accepting: bool) -> tuple[PersonDocument, Bundle] | None:
    """For moderators: the page as it would be once published. None if it would have no name or no outcome."""
    (person,) = load_people([person_id])
    if accepting:
        as_if_accepted(person)
    if {Obstacle.NO_NAME, Obstacle.NO_OUTCOME} & set(obstacles(person)):
        return None
    events = linked_event_ids(person.statements)
    document = describe_person(person, load_surroundings([person], as_if_published=events)).document
    return document, _bundle(document, person, as_if_published=events)


def preview_event(event_id: str, *, accepting: bool) -> tuple[EventDocument, Bundle]:
    (event,) = load_events([event_id])
    if accepting:
        as_if_accepted(event)
    document = describe_event_now(event).document
    return document, _bundle(document)


def preview_place(place_id: str, *, accepting: bool) -> tuple[PlaceDocument, Bundle]:
    (place,) = load_places([place_id])
    if accepting:
        as_if_accepted(place)
    document = describe_place_now(place).document
    larger = {each.id: describe_place_now(each).document for each in load_places(place.around)}
    return document, replace(_bundle(document), places=larger)


def describe_place_now(place: PlaceData) -> Built[PlaceDocument]:
    return describe_place(place, load_surroundings([place]))


def describe_event_now(event: EventData) -> Built[EventDocument]:
    return describe_event(event, load_surroundings([event], as_if_published=[event.id]))


def describe_person_now(person: PersonData) -> Built[PersonDocument]:
    events = linked_event_ids(person.statements) if person.state != State.PUBLISHED else ()
    return describe_person(person, load_surroundings([person], as_if_published=events))


def as_if_accepted(data: RecordData) -> None:
    """Change the data, in memory, as accepting all that waits would."""
    waiting = [each for each in data.statements if each.state == ClaimState.PROPOSED]
    for statement, state in acceptance(waiting, data.statements, data.by_id()).moves():
        statement.state, statement.reviewed_on = state, datetime.date.today()
    data.set_aside += [each for each in data.statements if not each.stands]
    data.statements = [each for each in data.statements if each.stands]


def _bundle(document: FactsDocument, person: PersonData | None = None, as_if_published: Collection[str] = ()) -> Bundle:
    events = load_events(document.event_ids())
    around = load_surroundings(events, as_if_published=as_if_published)
    cited = document.source_ids()
    names = around.names.lookup.protected
    protected = (
        person.protected
        if person
        else names.every
        if isinstance(document, PlaceDocument)
        else names.of_events[document.id]
    )
    own = bearers_of(person, document) if person and isinstance(document, PersonDocument) else ()
    named = [build_source(each) for each in Source.objects.filter(id__in=cited, confidential=False)]
    sources = [source for source, _reading in withhold_in_sources(named, protected, own)]
    return Bundle(
        {each.id: built.document for each in events if (built := build_event(each, around))},
        {source.id: source for source in (*sources, *build_shared_sources()) if source.id in cited},
    )
