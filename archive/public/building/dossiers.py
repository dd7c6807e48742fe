"""Load all that bears on some people or events, in a fixed number of queries, into plain objects.

The builder and the gate both work on these, so they cannot disagree about what the archive holds.
"""

import datetime
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import msgspec
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from archive.models import Claim, Event, Hold, OwnField, PortraitImage, Source, State, TaggedEvent, TaggedVictim, Victim
from archive.values.base import Value
from archive.values.fields import About, restore
from archive.values.protection import Protection
from archive.values.settling import OPEN, Citation, Statement

from .protecting import load_protection


@dataclass(slots=True, kw_only=True)
class Dossier:
    id: str
    state: str
    # The open claims, from sources that stand.
    statements: list[Statement] = field(default_factory=list)
    public_tags: list[str] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class PersonDossier(Dossier):
    basis: str
    consented: bool
    wait_passed: bool
    entered_on: datetime.date
    held: bool = False
    # For each of their images: whether the family agrees to it, or None if nobody has said.
    image_consents: dict[str, bool | None] = field(default_factory=dict)


@dataclass(slots=True, kw_only=True)
class EventDossier(Dossier):
    title: str
    parent_id: str | None
    leading_scope: str


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the builder must know of the sources and events that some dossiers refer to."""

    confidential: frozenset[str]
    # For each published event: itself, then the published events that it is part of.
    published_events: dict[str, tuple[str, ...]]
    # By the id of each person or event to whom any applies.
    protected: dict[str, Protection]


@lru_cache(maxsize=4096)
def value_of(type_name: str, text: str, detail: str) -> Value:
    """The typed value of a claim's `value` and `detail` columns."""
    return restore(type_name, text, msgspec.json.decode(detail) if detail else {})


@lru_cache(maxsize=256)
def _day(stamp: str) -> datetime.date:
    return datetime.date.fromisoformat(stamp[:10])


def statements_of(claims: QuerySet[Claim]) -> Iterable[tuple[str, Statement]]:
    """Each claim as a statement, with the id of whom or what it is about."""
    registry = OwnField.registry()
    # Read as text, because making a datetime for every claim takes longer than all the rest. Connections use UTC.
    rows: Iterable[Any] = claims.annotate(reviewed=Cast("reviewed_at", TextField())).values_list(
        *("victim_id", "event_id", "id", "field", "value", "detail"),
        *("source_id", "locator", "quotation", "attributed_to", "inferred"),
        *("state", "position", "shown", "corrects_id", "entered_by_id", "reviewed_by_id", "reviewed"),
    )
    people, events = registry.of(About.PERSON), registry.of(About.EVENT)
    for row in rows:
        claim_field = (people if row[0] else events)[row[3]]
        value = value_of(claim_field.type, row[4], row[5])
        state: tuple[str, int, bool | None, int | None, int, int | None] = row[11:17]
        reviewed_on = _day(row[17]) if row[17] else None
        yield row[0] or row[1], Statement(row[2], claim_field, value, Citation(*row[6:11]), *state, reviewed_on)


def _fill(dossiers: dict[str, PersonDossier] | dict[str, EventDossier], about: About) -> None:
    column, tagged = ("victim", TaggedVictim) if about is About.PERSON else ("event", TaggedEvent)
    claims = Claim.objects.filter(**{f"{column}__in": list(dossiers)}, state__in=OPEN, source__retracted_at=None)
    for subject_id, statement in statements_of(claims):
        dossiers[subject_id].statements.append(statement)
    tags = tagged.objects.filter(content_object__in=list(dossiers), tag__public=True)
    for subject_id, name in sorted(tags.values_list("content_object", "tag__name")):
        dossiers[subject_id].public_tags.append(name)
    for dossier in dossiers.values():
        dossier.statements.sort(key=lambda each: (each.position, each.id))


def load_people(ids: Collection[str]) -> list[PersonDossier]:
    rows = Victim.objects.filter(id__in=ids).values_list(
        "id", "state", "basis", "consented", "wait_passed", "entered_at"
    )
    dossiers = {
        id_: PersonDossier(
            id=id_, state=state, basis=basis, consented=consented, wait_passed=passed, entered_on=entered.date()
        )
        for id_, state, basis, consented, passed, entered in rows.order_by("id")
    }
    _fill(dossiers, About.PERSON)
    for victim_id in Hold.objects.filter(victim__in=ids, lifted_at=None).values_list("victim", flat=True):
        dossiers[victim_id].held = True
    images = PortraitImage.objects.filter(victim__in=ids)
    for victim_id, image_id, consent in images.values_list("victim", "id", "consent"):
        dossiers[victim_id].image_consents[image_id] = consent
    return list(dossiers.values())


def load_events(ids: Collection[str]) -> list[EventDossier]:
    dossiers = {
        event.id: EventDossier(
            id=event.id,
            state=event.state,
            title=event.title,
            parent_id=event.parent_id,
            leading_scope=event.leading_scope,
        )
        for event in Event.objects.filter(id__in=ids).order_by("id")
    }
    _fill(dossiers, About.EVENT)
    return list(dossiers.values())


def linked_event_ids(statements: Iterable[Statement]) -> list[str]:
    return list(dict.fromkeys(each.value.store().text for each in statements if each.field.type == "event"))


def load_surroundings(dossiers: Sequence[Dossier], *, as_if_published: Collection[str] = ()) -> Surroundings:
    sources: set[str] = set()
    wanted: set[str] = set()
    for dossier in dossiers:
        sources.update(each.citation.source_id for each in dossier.statements)
        wanted.update(linked_event_ids(dossier.statements))
        if isinstance(dossier, EventDossier):
            wanted.add(dossier.id)
    parents: dict[str, str | None] = {}
    while wanted:
        rows = Event.objects.filter(id__in=wanted).values_list("id", "parent_id", "state")
        found = {
            id_: parent
            for id_, parent, state in rows
            if state == State.PUBLISHED or (state == State.DRAFT and id_ in as_if_published)
        }
        parents |= found
        wanted = {parent for parent in found.values() if parent and parent not in parents}

    def lineage(event_id: str | None) -> tuple[str, ...]:
        return (event_id, *lineage(parents[event_id])) if event_id in parents else ()

    confidential = Source.objects.filter(id__in=sources, confidential=True).values_list("id", flat=True)
    return Surroundings(
        frozenset(confidential),
        {event_id: lineage(event_id) for event_id in parents},
        load_protection([each.id for each in dossiers]),
    )
