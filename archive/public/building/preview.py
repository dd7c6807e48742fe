"""Build a person's record in memory, with the events and sources it refers to, and store nothing."""

from archive.models import Source

from ..documents import Bundle, PersonDocument
from .dossiers import linked_event_ids, load_events, load_people, load_surroundings
from .records import build_event, build_person, build_source, describe_person


def build_now(person_id: str, *, as_if_published: bool = False) -> tuple[PersonDocument, Bundle] | None:
    """What a rebuild would give this moment. `as_if_published` is a moderator's preview, which skips the gate."""
    if not (found := load_people([person_id])):
        return None
    events = load_events(linked_event_ids(found[0].statements))
    around = load_surroundings([*found, *events], as_if_published=[each.id for each in events if as_if_published])
    person = (describe_person if as_if_published else build_person)(found[0], around)
    if person is None:
        return None
    return person, Bundle(
        {each.id: event for each in events if each.id in person.event_ids() and (event := build_event(each, around))},
        {source.id: build_source(source) for source in Source.objects.filter(id__in=person.source_ids())},
    )
