"""Load all that bears on some people or events, in a fixed number of queries, into plain objects.

The builder and the gate both work on these, so they cannot disagree about what the archive holds.
"""

import datetime
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache, reduce
from operator import attrgetter, or_
from typing import Any, ClassVar, NamedTuple

import msgspec
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from archive.db.bulk import select, select_flat
from archive.matching.mentions.bearers import Bearer
from archive.matching.protected_names import Protection
from archive.models import (
    Claim,
    Correction,
    Event,
    FamilyContact,
    Hold,
    OwnField,
    PortraitImage,
    Source,
    Standing,
    State,
    Tag,
    Victim,
    Wish,
    WishState,
)
from archive.models.duplicates import groups_of
from archive.models.subjects import TABLES
from archive.public.documents import shared_source_id
from archive.values.facts import Citation, Statement, spread_privacy
from archive.values.fields import Field
from archive.values.subjects import SUBJECT_COLUMNS, SUBJECTS, About
from archive.values.text_versions import current
from archive.values.types.base import Value
from archive.values.types.cohorts import Cohort
from archive.values.types.names import Name
from archive.values.types.registry import restore
from archive.values.wishes import Matter

from .groups import join_groups
from .mentions.reader import NameReader
from .places.links import Lineages, load_lineages
from .places.reach import Reach
from .protected_names import ProtectedNames
from .tolls import Shown, load_days_shown
from .unreviewed import Moments, load_moments


class Note(NamedTuple):
    """A published correction."""

    id: int
    settled: int  # The claim that it leads with.
    day: datetime.date
    text: str


@dataclass(slots=True, kw_only=True)
class RecordData:
    about: ClassVar[About]
    id: str
    state: str
    # The open claims, from sources that stand.
    statements: list[Statement] = field(default_factory=list)
    set_aside: list[Statement] = field(default_factory=list)  # All the others.
    public_tags: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def by_id(self) -> dict[int, Statement]:
        return {each.id: each for each in (*self.statements, *self.set_aside)}


@dataclass(slots=True, kw_only=True)
class PersonData(RecordData):
    about = About.PERSON
    basis: str
    consented: bool
    wait_passed: bool
    entered_on: datetime.date
    merged: list[str] = field(default_factory=list)  # The ids of the other records of this person.
    lookalike_cleared: bool = False
    held: bool = False
    # What any confirmed relative has said no to, and the names that they would have lead.
    refused: set[Matter] = field(default_factory=set)
    preferred_names: set[str] = field(default_factory=set)
    protected: Collection[Bearer] = ()  # The protected names that apply to them.
    protected_names: Collection[str] = ()  # Those of their own names that are, or may be, protected ones.
    # For each of their images: whether the family agrees to it, or None if nobody has said.
    image_consents: dict[str, bool | None] = field(default_factory=dict)


@dataclass(slots=True, kw_only=True)
class EventData(RecordData):
    about = About.EVENT
    title: str
    titles: dict[str, str] = field(default_factory=dict)  # By language.
    parent_id: str | None
    leading_scope: str
    attributes_responsibility: bool


@dataclass(slots=True, kw_only=True)
class PlaceData(RecordData):
    about = About.PLACE
    stands_alone: bool
    exact_claim: int | None
    merged: list[str] = field(default_factory=list)  # The ids of the other records of this place.
    parent: str = ""  # As the reviewed claims have it.
    around: tuple[str, ...] = ()  # The public places that contain it, the smallest first.
    in_a_loop: bool = False  # By some mistake it lies within itself.
    reach: Reach = field(default_factory=Reach)


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the builder must know of the sources and events that some records refer to."""

    # The id under which each confidential source is cited in public.
    confidential: dict[str, str]
    # For each published event: itself, then the published events that it is part of.
    published_events: dict[str, tuple[str, ...]]
    names: NameReader
    relatives: dict[str, PersonData]  # By the id of any of their records.
    days_shown: dict[int, Shown]  # Of the events' claims.
    moments: Moments
    together: dict[Cohort, set[str]]  # See `cohorts.shown_together`.
    lineages: Lineages


@lru_cache(maxsize=16_384)
def value_of(type_name: str, text: str, detail: str) -> Value:
    """The typed value of a claim's `value` and `detail` columns."""
    return restore(type_name, text, msgspec.json.decode(detail) if detail else {})


@lru_cache(maxsize=256)
def _day(stamp: str) -> datetime.date:
    return datetime.date.fromisoformat(stamp[:10])


@lru_cache(maxsize=16)
def _citation(columns: tuple[str, str, str, str, int]) -> Citation:
    """A person's claims come together, and most cite one place."""
    return Citation(*columns[:4], bool(columns[4]))


_POSITION = attrgetter("position", "id")
_CLAIM_COLUMNS = (
    *("id", "field", "value", "detail"),
    *("source", "locator", "quotation", "attributed_to", "inferred"),
    *("state", "position", "shown", "corrects", "entered_by", "reviewed_by", "quotation_private"),
)


def _statement(row: Sequence[Any], fields: Mapping[str, Field], retracted: bool) -> Statement:
    """The row has `_CLAIM_COLUMNS`, and then when it was reviewed."""
    claim_field = fields[row[1]]
    return Statement(
        row[0],
        claim_field,
        value_of(claim_field.type, row[2], row[3]),
        _citation(row[4:9]),
        row[9],
        row[10],
        None if row[11] is None else bool(row[11]),
        row[12],
        row[13],
        row[14],
        _day(row[16]) if row[16] else None,
        bool(row[15]),
        retracted,
    )


def statements_of(claims: QuerySet[Claim]) -> Iterable[tuple[str, Statement]]:
    """Each claim as a statement, with the id of whom or what it is about."""
    registry = OwnField.registry()
    # Read as text, because making a datetime for every claim takes longer than all the rest. Connections use UTC.
    reviewed = Cast("reviewed_at", TextField())
    for row in claims.values_list(*_CLAIM_COLUMNS, reviewed, "source__retracted_at", *SUBJECT_COLUMNS):
        about, subject_id = next(each for each in zip(SUBJECTS, row[18:], strict=True) if each[1])
        yield subject_id, _statement(row, registry.of(about), row[17] is not None)


def fill(loaded: Mapping[str, RecordData], about: About) -> None:
    column, tagged = about.column, TABLES[about].tagged
    rows = select(Claim, *_CLAIM_COLUMNS, "reviewed_at", column, **{column: loaded})
    fields = OwnField.registry().of(about) if rows else {}
    standing = select_flat(Source, "id", id={row[4] for row in rows}, retracted_at=None)
    for row in sorted(rows):
        data, statement = loaded[row[17]], _statement(row, fields, row[4] not in standing)
        (data.statements if statement.stands else data.set_aside).append(statement)
    tags = select(tagged, "content_object", "tag", content_object=loaded) if tagged else []
    public = dict(select(Tag, "id", "name", id={tag for _id, tag in tags}, public=True))
    for subject_id, name in sorted((id_, public[tag]) for id_, tag in tags if tag in public):
        loaded[subject_id].public_tags.append(name)
    notes = select(Correction, "id", "settled", "written_at", "text", column, removed_at=None, **{column: loaded})
    for id_, settled, written_at, text, subject_id in sorted(notes):
        loaded[subject_id].notes.append(Note(id_, settled, _day(written_at), text))
    for data in loaded.values():
        data.statements.sort(key=_POSITION)
        spread_privacy([*data.statements, *data.set_aside])


def load_people(ids: Collection[str]) -> list[PersonData]:
    """One `PersonData` for each person, however many records they have. A merged id gives that of its group's head."""
    groups = groups_of(ids)
    ids = [member for group in groups.values() for member in group]
    rows = select(Victim, "id", "state", "basis", "consented", "wait_passed", "entered_at", "lookalike_cleared", id=ids)
    loaded = {
        id_: PersonData(
            id=id_,
            state=state,
            basis=basis,
            consented=bool(consented),
            wait_passed=bool(passed),
            entered_on=_day(entered),
            lookalike_cleared=bool(cleared),
        )
        for id_, state, basis, consented, passed, entered, cleared in rows
    }
    fill(loaded, About.PERSON)
    for victim_id in select_flat(Hold, "victim", victim=ids, lifted_at=None):
        loaded[victim_id].held = True
    for victim_id, image_id, consent in select(PortraitImage, "victim", "id", "consent", victim=ids):
        loaded[victim_id].image_consents[image_id] = None if consent is None else bool(consent)
    contacts = dict(select(FamilyContact, "id", "victim", victim=ids, standing=Standing.CONFIRMED.value))
    wishes = select(Wish, "contact", "matter", "show", "name", contact=contacts, state=WishState.IN_FORCE.value)
    for contact, matter, show, name in wishes:
        if name:
            loaded[contacts[contact]].preferred_names.add(name.casefold())
        elif not show:
            loaded[contacts[contact]].refused.add(Matter(matter))
    note_protection(loaded, groups)
    return join_groups(loaded, groups)


@lru_cache(maxsize=16)
def _protection(names: frozenset[Bearer], of_a_draft: bool) -> Protection:
    """A name that only a contributor has protected can hold a draft back, but takes no page down."""
    return Protection.of(each.spelling for each in names if each.vouched or of_a_draft)


def note_protection(loaded: Mapping[str, PersonData], groups: Mapping[str, Sequence[str]]) -> None:
    """Before the records of a group are joined. It depends on their states, so ask again when those have changed."""
    applying = ProtectedNames().of_people(list(loaded))
    # Asked again with the very same set, this need not compare it name by name.
    protection_of = cache(_protection)
    for person in loaded.values():
        person.protected, person.protected_names = (), ()
    for head, group in groups.items() if applying else ():
        protected = reduce(or_, (applying[member] for member in group))
        for id_ in group if protected else ():
            person, protection = loaded[id_], protection_of(protected, loaded[head].state == State.DRAFT)
            names = (each.value.text for each in person.statements if isinstance(each.value, Name))
            person.protected = protected
            person.protected_names = [
                each
                for each in names
                if protection.protects(each) or (not person.lookalike_cleared and protection.resembles(each))
            ]


def load_events(ids: Collection[str]) -> list[EventData]:
    loaded = {
        event.id: EventData(
            id=event.id,
            state=event.state,
            title=event.title,
            titles=current(event.versions, "title", event.title),
            parent_id=event.parent_id,
            leading_scope=event.leading_scope,
            attributes_responsibility=event.attributes_responsibility,
        )
        for event in Event.objects.filter(id__in=ids).order_by("id")
    }
    fill(loaded, About.EVENT)
    return list(loaded.values())


def linked_event_ids(statements: Iterable[Statement]) -> list[str]:
    return list(dict.fromkeys(each.value.store().text for each in statements if each.field.type == "event"))


def incident_ids(statements: Iterable[Statement]) -> list[str]:
    """One that has been given a title is also an event."""
    return [each.value.store().text for each in statements if each.field.type == "incident"]


def load_surroundings(loaded: Sequence[RecordData], *, as_if_published: Collection[str] = ()) -> Surroundings:
    from .cohorts import shown_together  # It loads people, so it imports this module.

    sources: set[str] = set()
    wanted: set[str] = set()
    for data in loaded:
        sources.update(each.citation.source_id for each in data.statements)
        wanted.update(linked_event_ids(data.statements), incident_ids(data.statements))
        if isinstance(data, EventData):
            wanted.add(data.id)
            sources.update(each.citation.source_id for each in data.set_aside)
    parents: dict[str, str | None] = {}
    while wanted:
        rows = select(Event, "id", "parent", "state", id=wanted)
        found = {
            id_: parent
            for id_, parent, state in rows
            if state == State.PUBLISHED or (state == State.DRAFT and id_ in as_if_published)
        }
        parents |= found
        wanted = {parent for parent in found.values() if parent and parent not in parents}

    def lineage(event_id: str | None) -> tuple[str, ...]:
        return (event_id, *lineage(parents[event_id])) if event_id in parents else ()

    confidential = select(Source, "id", "kind", id=sources, confidential=True)
    relatives = {s.value.store().text for each in loaded for s in each.statements if s.field.type == "relative"}
    events = [each.id for each in loaded if isinstance(each, EventData)]
    return Surroundings(
        {id_: shared_source_id(kind) for id_, kind in confidential},
        {event_id: lineage(event_id) for event_id in parents},
        NameReader.of(loaded),
        {id_: each for each in load_people(relatives) for id_ in (each.id, *each.merged)} if relatives else {},
        load_days_shown(events),
        load_moments(loaded),
        shown_together(loaded),
        load_lineages(statement for each in loaded for statement in each.statements),
    )
