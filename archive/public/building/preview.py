"""Build a record in memory, with the events and sources it refers to, and store nothing."""

import datetime
from collections.abc import Collection

from archive.models import Source
from archive.models.merges import group_of
from archive.values.settling import ClaimState, conflicts, corrected_by

from ..documents import Bundle, EventDocument, FactsDocument, PersonDocument
from .dossiers import Dossier, linked_event_ids, load_events, load_people, load_surroundings
from .protecting import Guard
from .records import build_event, build_person, build_shared_sources, build_source, describe_event, describe_person
from .rules import Obstacle, obstacles


def build_now(person_id: str) -> tuple[PersonDocument, Bundle] | None:
    """What a rebuild would give this moment."""
    people = load_people([person_id])
    document = build_person(people[0], load_surroundings(people)) if people and people[0].id == person_id else None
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
    contested, known = {each.id for each in conflicts(dossier.statements)}, dossier.by_id()
    for statement in dossier.statements:
        if (
            statement.state == ClaimState.PROPOSED
            and statement.id not in contested
            and not any(each.stands for each in corrected_by(statement, known))
        ):
            statement.state, statement.reviewed_on = ClaimState.ACCEPTED, datetime.date.today()


def _bundle(document: FactsDocument, as_if_published: Collection[str] = ()) -> Bundle:
    events = load_events(document.event_ids())
    around = load_surroundings(events, as_if_published=as_if_published)
    guard, cited = Guard(), document.source_ids()
    own = guard.protected.by_event[document.id].union(*guard.protected.of_people(group_of(document.id)).values())
    sources = [
        guard.source(build_source(each), own) for each in Source.objects.filter(id__in=cited, confidential=False)
    ]
    return Bundle(
        {each.id: event for each in events if (event := build_event(each, around))},
        {source.id: source for source in (*sources, *build_shared_sources()) if source.id in cited},
    )
