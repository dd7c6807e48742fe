"""Build a record in memory, with the events and sources it refers to, and store nothing."""

import datetime
from collections.abc import Collection

from archive.models import Source
from archive.values.protection import Protection
from archive.values.settling import ClaimState, conflicts

from ..documents import Bundle, EventDocument, FactsDocument, PersonDocument
from .dossiers import Dossier, linked_event_ids, load_events, load_people, load_surroundings
from .protecting import load_protection, protect_source, spellings_by_event, withhold_from_source
from .records import build_event, build_person, build_source, describe_event, describe_person
from .rules import Obstacle, obstacles


def build_now(person_id: str) -> tuple[PersonDocument, Bundle] | None:
    """What a rebuild would give this moment."""
    people = load_people([person_id])
    document = build_person(people[0], load_surroundings(people)) if people else None
    return (document, _bundle(document)) if document else None


def preview_person(person_id: str, *, accepting: bool) -> tuple[PersonDocument, Bundle] | None:
    """For moderators: the page as it would be once published. None if it would have no name or no outcome."""
    (person,) = load_people([person_id])
    if accepting:
        _as_if_accepted(person)
    if {Obstacle.NO_NAME, Obstacle.NO_OUTCOME} & set(obstacles(person)):
        return None
    events = linked_event_ids(person.statements)
    document = describe_person(person, load_surroundings([person], as_if_published=events))
    return document, _bundle(document, as_if_published=events)


def preview_event(event_id: str, *, accepting: bool) -> tuple[EventDocument, Bundle]:
    (event,) = load_events([event_id])
    if accepting:
        _as_if_accepted(event)
    document = describe_event(event, load_surroundings([event], as_if_published=[event_id]))
    return document, _bundle(document)


def _as_if_accepted(dossier: Dossier) -> None:
    contested, standing = {each.id for each in conflicts(dossier.statements)}, {each.id for each in dossier.statements}
    for statement in dossier.statements:
        if (
            statement.state == ClaimState.PROPOSED
            and statement.id not in contested
            and statement.corrects not in standing
        ):
            statement.state, statement.reviewed_on = ClaimState.ACCEPTED, datetime.date.today()


def _bundle(document: FactsDocument, as_if_published: Collection[str] = ()) -> Bundle:
    events = load_events(document.event_ids())
    around = load_surroundings(events, as_if_published=as_if_published)
    by_event, names = spellings_by_event(), load_protection([document.id]).get(document.id, Protection())
    return Bundle(
        {each.id: event for each in events if (event := build_event(each, around))},
        {
            source.id: withhold_from_source(protect_source(build_source(source), by_event), names)
            for source in Source.objects.filter(id__in=document.source_ids())
        },
    )
