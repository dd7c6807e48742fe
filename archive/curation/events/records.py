"""Add, edit, publish and withdraw events."""

from collections.abc import Collection

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from archive.curation.column_edits import apply, leads_back
from archive.curation.mentions.protected_names import rebuild_protected
from archive.curation.people.gate import Gate
from archive.curation.transactions import Write, batches, chunks, need_reason, require, writing
from archive.db.write_lock import urgently
from archive.models import Ability, Action, Claim, Event, State, User, Victim
from archive.models.columns import new_id
from archive.models.duplicates import with_heads
from archive.public.build.preview import describe_event_now
from archive.public.build.protected_names import ProtectedNames
from archive.public.build.record_data import load_events
from archive.values.errors import Refused
from archive.values.subjects import Subject
from archive.values.types.counts import Toll
from archive.values.words.text import fold, required

TITLE_LIMIT = 300


def add_event(user: User, title: str, parent_id: str | None = None, *, incident_id: str = "") -> Event:
    """With the id of an incident, the event is that incident, and lists its people."""
    with writing(user, Ability.PROPOSE) as write:
        event = Event(id=incident_id or new_id(), entered_by=user, entered_at=write.now)
        apply(event, {"title": required(title, TITLE_LIMIT), "parent_id": parent_id})
        write.log(Action.ADDED, Subject.event(event.id))
    return event


def edit_event(user: User, event_id: str, title: str, parent_id: str | None) -> None:
    """Once an event is public, only a reviewer can."""
    with writing(user, Ability.PROPOSE) as write:
        event = Event.objects.get(id=event_id)
        protected = ProtectedNames()
        # To take an event out of another would end the protection that it has from it.
        if event.state != State.DRAFT or (parent_id != event.parent_id and protected.by_event[event.parent_id or ""]):
            require(user, Ability.REVIEW)
        parents = Event.objects.values_list("parent_id", flat=True)
        if leads_back(parent_id, event_id, lambda id_: parents.filter(id=id_).first()):
            raise Refused(_("An event cannot be part of itself, or of one of its own parts."))
        if changes := apply(event, {"title": required(title, TITLE_LIMIT), "parent_id": parent_id}):
            write.log(Action.EDITED, Subject.event(event_id), detail={"changes": changes})
        if "parent_id" in changes:
            rebuild_around(write, [event_id])
            rebuild_protected(write)


def choose_leading_toll(user: User, event_id: str, scope: str) -> None:
    """Say which count is of the people remembered here. An empty scope chooses none."""
    with writing(user, Ability.REVIEW) as write:
        key = fold(scope)
        facts = describe_event_now(load_events([event_id])[0]).facts
        tolls = [fact for fact in facts if isinstance(fact.value, Toll) and fact.value.scope_key == key]
        if key and not tolls:
            raise Refused(_("Only a count that the page shows can lead. Accept it first."))
        Event.objects.filter(id=event_id).update(leading_scope=key)
        claims = [fact.statements[0].id for fact in tolls]
        write.log(Action.TOLL_CHOSEN, Subject.event(event_id), detail={"claims": claims})


def publish_events(user: User, events: QuerySet[Event], reason: str = "") -> None:
    """An event needs no date and no people to be published. Only its reviewed facts are shown."""
    require(user, Ability.REVIEW)
    for ids in batches(list(events.exclude(state=State.PUBLISHED).values_list("id", flat=True))):
        with writing(user, Ability.REVIEW) as write:
            gate = Gate([], write.now.date())
            if any(gate.self_reviewed(event) for event in load_events(ids)):
                raise Refused(_("Someone other than who entered them must review this event's facts."))
            _set_state(write, ids, State.PUBLISHED, Action.PUBLISHED, reason)


@urgently()
def withdraw_events(user: User, events: QuerySet[Event], reason: str) -> None:
    """The event leaves the site, and its people's pages stop mentioning it. The people stay."""
    require(user, Ability.REVIEW)
    reason = need_reason(reason)
    for ids in batches(list(events.exclude(state=State.WITHDRAWN).values_list("id", flat=True))):
        with writing(user, Ability.REVIEW) as write:
            _set_state(write, ids, State.WITHDRAWN, Action.WITHDRAWN, reason)


def _set_state(write: Write, ids: Collection[str], state: State, action: Action, reason: str) -> None:
    Event.objects.filter(id__in=ids).update(state=state)
    for id_ in ids:
        write.log(action, Subject.event(id_), reason=reason)
    rebuild_around(write, ids)


def with_parts(ids: Collection[str]) -> list[str]:
    """The events, their parts, and the parts of those."""
    family, level = list(ids), list(ids)
    while level:
        parts = (Event.objects.filter(parent__in=some).values_list("id", flat=True) for some in chunks(level))
        level = [id_ for found in parts for id_ in found]
        family += level
    return family


def claims_tying_to(event_id: str) -> QuerySet[Claim]:
    """To the event or one of its parts. Few are incidents, and only for those is the slower question asked."""
    family = with_parts([event_id])
    incidents = Q(field="incident", value__in=family)
    ties = Q(linked_event__in=family)
    return Claim.objects.filter(ties | incidents if Claim.objects.filter(incidents).exists() else ties)


def rebuild_around(write: Write, ids: Collection[str]) -> None:
    """Rebuild the events' parts, and every public record that refers to any of them."""
    family = with_parts(ids)
    write.rebuild(map(Subject.event, family))
    for part in chunks(family):
        links = Claim.objects.filter(linked_event__in=part)
        write.rebuild(map(Subject.event, links.filter(event__isnull=False).values_list("event", flat=True)))
        write.rebuild_people(Victim.objects.filter(with_heads(links.values("victim")), state=State.PUBLISHED))
        if (titled := Claim.objects.filter(field="incident", value__in=part)).exists():
            write.rebuild_people(Victim.objects.filter(with_heads(titled.values("victim")), state=State.PUBLISHED))
