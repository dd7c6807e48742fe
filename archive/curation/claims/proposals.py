"""Add people and propose claims. Nothing proposed is public until a reviewer accepts it."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import msgspec
from django.db.models import Model
from django.utils.translation import gettext as _

from archive.curation.places.wordings import note_wordings
from archive.curation.site.hidden_fields import show_fields
from archive.curation.transactions import Write, chunks, need_reason, require, writing
from archive.db.bulk import id_list, insert, select, select_flat, update
from archive.models import Ability, Action, Claim, Event, OwnField, Place, Revision, Source, State, User, Victim
from archive.models.claims import LOCATOR_LIMIT, QUOTATION_LIMIT
from archive.models.columns import EVERY_ID, new_id
from archive.models.subjects import TABLES
from archive.public.build.record_data import PersonData
from archive.values.errors import Refused
from archive.values.facts import OPEN, Citation, ClaimState, Statement
from archive.values.fields import Field
from archive.values.subjects import SUBJECT_COLUMNS, About, Subject
from archive.values.types.base import Value
from archive.values.types.events import EventLink
from archive.values.types.places import Within
from archive.values.types.wordings import Where
from archive.values.words.text import PARAGRAPH_LIMIT, required, tidy

_CLAIM_COLUMNS = (
    *("id", "wording", "state", "position", "shown", "corrects", "reason", "batch", "entered_by", "entered_at"),
    *("link_key", "source", "locator", "quotation", "attributed_to", "inferred"),
    *(*SUBJECT_COLUMNS, "field", "value", "detail", "lowest", "highest", "linked_event"),
)


@dataclass(slots=True)
class Says:
    """What a source says of one field."""

    field: str
    value: Value
    citation: Citation
    wording: str = ""  # As found, where that differs from the value.
    corrects: int | None = None  # The claim that this is to supersede, once it is accepted.
    reason: str = ""


def add_people(
    user: User, people: Sequence[Sequence[Says]], *, batch: int | None = None, ids_among: range | None = None
) -> list[str]:
    """Add a draft for each list of claims, in one transaction. Returns the new ids in the same order.

    With `ids_among` their ids are from that range, and rise. Ids are public, so the people must be in a random order.
    """
    if not all(people):
        raise Refused(_("A person needs at least one fact from a source, if only that their name is not known."))
    with writing(user, Ability.PROPOSE) as write:
        ids = sorted(_unused_ids(len(people), ids_among)) if ids_among else _unused_ids(len(people), EVERY_ID)
        insert(
            Victim,
            ("id", "state", "basis", "consented", "wait_passed", "stale", "entered_by", "entered_at"),
            [(id_, State.DRAFT.value, "", False, False, False, user.pk, write.stored_now) for id_ in ids],
        )
        subjects = map(Subject.person, ids)
        claims = [(subject, says) for subject, person in zip(subjects, people, strict=True) for says in person]
        made, today = iter(_insert_claims(write, claims, Action.ADDED, batch)), write.now.date()
        write.spare_loading(
            PersonData(
                id=id_,
                state=State.DRAFT.value,
                statements=list(islice(made, len(person))),
                basis="",
                consented=False,
                wait_passed=False,
                entered_on=today,
            )
            for id_, person in zip(ids, people, strict=True)
        )
    return ids


def propose(user: User, claims: Sequence[tuple[Subject, Says]], *, batch: int | None = None) -> list[int]:
    """Add claims to people, events and places, in one transaction. Returns their ids in the same order."""
    with writing(user, Ability.PROPOSE) as write:
        for about, tables in TABLES.items():
            _check_exist(tables.records, {subject.id for subject, _says in claims if subject.about is about})
        return [each.id for each in _insert_claims(write, claims, Action.PROPOSED, batch)]


def leave_note(user: User, subject: Subject, text: str) -> None:
    """A private note for other moderators. It claims nothing, so it needs no source, and lives in the history."""
    with writing(user, Ability.PROPOSE) as write:
        write.log(Action.NOTED, subject, reason=required(text, PARAGRAPH_LIMIT))


def _unused_ids(count: int, among: range) -> list[str]:
    ids: set[str] = set()
    while missing := count - len(ids):
        fresh = {new_id(among) for _each in range(missing)}
        ids |= fresh - select_flat(Victim, "id", id=fresh)
    return list(ids)


def _check_exist(model: type[Model], ids: Collection[str]) -> None:
    if len(select(model, "id", id=ids)) < len(ids):
        raise Refused(_("That person, event or place is no longer in the archive."))


def _check_sources(user: User, ids: Collection[str]) -> None:
    for part in chunks(list(ids)):
        sources = list(Source.objects.filter(id__in=part))
        if len(sources) < len(part):
            raise Refused(_("Every fact needs a source that the archive holds."))
        for source in sources:
            if not source.visible_to(user):
                require(user, Ability.SEE_CONFIDENTIAL)
            if source.retracted_at:
                raise Refused(_("That source has been retracted, so nothing new can rest on it. Choose another."))


def _corrected(claims: Sequence[tuple[Subject, Says]]) -> dict[int, Claim]:
    """Those that these correct, and that are still open."""
    if not (ids := [says.corrects for _subject, says in claims if says.corrects]):
        return {}
    found = Claim.objects.filter(id__in=id_list(ids)).only("field", "state", "position", "shown", *SUBJECT_COLUMNS)
    return {each.pk: each for each in found if each.state in OPEN}


def _in_place_of(old: Claim | None, subject: Subject, says: Says) -> tuple[Subject, int, bool | None]:
    """A correction takes the position of the claim that it corrects, and is shown or kept back as that was.

    It goes to that claim's record, so that it stays with that if a merge is undone.
    """
    if old and old.field == says.field:
        owner = Subject.of(old)
        if owner == subject or owner.id in TABLES[subject.about].group_of(subject.id):
            return owner, old.position, old.shown
    raise Refused(_("The fact that you are correcting has already been replaced or rejected. Look at it again."))


def _tidied(cited: Citation) -> Citation:
    return Citation(
        cited.source_id,
        cited.locator and tidy(cited.locator, LOCATOR_LIMIT),
        cited.quotation and tidy(cited.quotation, QUOTATION_LIMIT),
        cited.attributed_to and tidy(cited.attributed_to, LOCATOR_LIMIT),
        cited.inferred,
    )


class _Checked(NamedTuple):
    field: Field
    value: Value
    columns: tuple[object, ...]  # From `field` to `linked_event`.


def _checked(field: Field, value: Value, today: datetime.date) -> _Checked:
    value = field.check(value, today)
    text, detail = value.store()
    link = value.event_id if isinstance(value, EventLink) else None
    encoded = msgspec.json.encode(detail).decode() if detail else ""
    return _Checked(field, value, (field.key, text, encoded, *value.bounds(), link))


def _keep_hidden_passages(quoted: Sequence[Statement]) -> None:
    """A passage that a reviewer has hidden stays so when it is cited again."""
    for part in chunks(quoted):
        hidden = Claim.objects.filter(
            source__in={each.citation.source_id for each in part},
            quotation__in={each.citation.quotation for each in part},
            quotation_private=True,
        )
        passages = set(hidden.values_list("source", "quotation"))
        for each in part:
            each.quotation_private = (each.citation.source_id, each.citation.quotation) in passages
        update(Claim, {"quotation_private": True}, id=[each.id for each in part if each.quotation_private])


def _insert_claims(
    write: Write, claims: Sequence[tuple[Subject, Says]], action: Action, batch: int | None
) -> list[Statement]:
    registry, today = OwnField.registry(), write.now.date()
    # Many claims of a list share one value or citation. It is known by its `id`, since hashing is what takes the time.
    given = {id(says.citation): says.citation for _subject, says in claims}
    citations = {key: _tidied(cited) for key, cited in given.items()}
    said = {(subject.about, says.field, id(says.value)): says.value for subject, says in claims}
    _check_sources(write.user, {cited.source_id for cited in citations.values()})
    _check_exist(Event, {value.event_id for value in said.values() if isinstance(value, EventLink)})
    _check_exist(Place, {value.place_id for value in said.values() if isinstance(value, Within)})
    values = {key: _checked(registry.get(*key[:2]), value, today) for key, value in said.items()}
    wordings: dict[str, tuple[str, Where]] = {}
    statements, rows, entered = [], [], defaultdict[Subject, list[int]](list)
    state, user_id, corrected = ClaimState.PROPOSED.value, write.user.pk, _corrected(claims)
    for id_, (subject, says) in zip(Revision.take_claim_ids(len(claims)), claims, strict=True):
        (field, value, columns), cited = values[subject.about, says.field, id(says.value)], citations[id(says.citation)]
        if isinstance(value, EventLink) and value.event_id == subject.id:
            raise Refused(_("An event cannot be related to itself."))
        if isinstance(value, Within) and value.place_id == subject.id:
            raise Refused(_("A place cannot be part of itself."))
        link, position, shown, reason = None, id_, None, ""
        if isinstance(says.value, Where) and (link := says.value.link_key(cited.source_id)):
            wordings.setdefault(link, (cited.source_id, says.value))
        if says.corrects:
            subject, position, shown = _in_place_of(corrected.get(says.corrects), subject, says)
            reason = need_reason(says.reason)
        wording = says.wording and tidy(says.wording, PARAGRAPH_LIMIT)
        rows.append(
            (
                *(id_, wording, state, position, shown, says.corrects, reason, batch, user_id, write.stored_now, link),
                *(cited.source_id, cited.locator, cited.quotation, cited.attributed_to, cited.inferred),
                *subject.columns,
                *columns,
            )
        )
        statements.append(Statement(id_, field, value, cited, state, position, shown, says.corrects, user_id))
        entered[subject].append(id_)
    insert(Claim, _CLAIM_COLUMNS, rows)
    note_wordings(wordings)
    show_fields({key for about, key, _value in values if about is About.PERSON})
    _keep_hidden_passages([each for each in statements if each.citation.quotation])
    for subject, claim_ids in entered.items():
        write.log(action, subject, detail={"claims": claim_ids} | ({"import": batch} if batch else {}))
    return statements
