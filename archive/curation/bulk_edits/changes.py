"""What a bulk edit comes to for each person. The preview and the work itself both ask here."""

import datetime
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import msgspec
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from archive.curation.claims.proposals import Says
from archive.curation.people.standing_claims import Claims, standing_claims
from archive.db.bulk import id_list
from archive.models import Claim
from archive.values.facts import REVIEWED, Citation, Statement, contradict
from archive.values.fields import Field
from archive.values.types.base import Absent, Stored
from archive.values.types.registry import restore


class Operation(models.TextChoices):
    SET = "set", _("Set")
    CORRECT = "correct", _("Correct")
    REJECT = "reject", _("Reject")


class Edit(msgspec.Struct, frozen=True):
    """It is stored as its import's request."""

    operation: Operation
    field: str
    citation: Citation
    reason: str
    value: Stored | None = None  # None to reject.
    wording: str = ""
    only: Stored | None = None  # Correct or reject only this value,
    only_source: str = ""  # and only what this source says.

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def decode(cls, text: str) -> "Edit":
        return msgspec.json.decode(text, type=cls)


class Effect(StrEnum):
    GAINS = "gains"
    AGREES = "agrees"  # Another source says so too.
    CONFLICTS = "conflicts"
    CORRECTED = "corrected"
    REJECTED = "rejected"
    ALREADY = "already"
    NOTHING = "nothing"  # They have nothing to correct or to reject.
    MEANWHILE = "meanwhile"


@dataclass(slots=True)
class Change:
    person_id: str
    effect: Effect
    before: Sequence[Statement]
    # By the record that each is on, so that it is undone there even if a merge has been undone.
    says: dict[str, Says] = field(default_factory=dict)
    rejected: dict[str, list[int]] = field(default_factory=dict)


def changes_for(
    edit: Edit, target: Field, ids: Collection[str], unseen: Collection[str], since: datetime.datetime
) -> Iterator[Change]:
    """Whoever's field was changed after `since` is left as they are."""
    people = standing_claims(ids, [target.key], unseen)
    value, only = (each and restore(target.type, *each) for each in (edit.value, edit.only))
    records = {id_ for claims in people.values() for id_ in claims.owners.values()}
    theirs = Claim.objects.filter(victim__in=id_list(records), field=target.key)
    touched = set(theirs.filter(Q(entered_at__gt=since) | Q(reviewed_at__gt=since)).values_list("id", flat=True))
    for head, claims in people.items():
        before = claims.by_field[target.key]
        chosen = [
            each
            for each in before
            if (only is None or each.value.identity() == only.identity())
            and edit.only_source in ("", each.citation.source_id)
        ]
        if not touched.isdisjoint(claims.owners):
            yield Change(head, Effect.MEANWHILE, before)
        elif value is None:
            change = Change(head, Effect.REJECTED if chosen else Effect.NOTHING, before)
            for each in chosen:
                change.rejected.setdefault(claims.owners[each.id], []).append(each.id)
            yield change
        elif edit.operation == Operation.SET:
            yield _set(head, edit, Statement(0, target, value, edit.citation), before)
        else:
            yield _correct(head, edit, Statement(0, target, value, edit.citation), claims, chosen)


def _set(head: str, edit: Edit, new: Statement, before: Sequence[Statement]) -> Change:
    same = [each for each in before if each.value.identity() == new.value.identity()]
    if any(each.citation.source_id == edit.citation.source_id for each in same):
        return Change(head, Effect.ALREADY, before)
    known = any(each.topic == new.topic and not isinstance(each.value, Absent) for each in before)
    conflicts = any(contradict(new, each) for each in before)
    effect = Effect.CONFLICTS if conflicts else Effect.AGREES if known else Effect.GAINS
    return Change(head, effect, before, {head: Says(edit.field, new.value, edit.citation, edit.wording)})


def _correct(head: str, edit: Edit, new: Statement, claims: Claims, chosen: Sequence[Statement]) -> Change:
    before, value = claims.by_field[edit.field], new.value
    wrong = [each for each in chosen if each.value.identity() != value.identity()]
    waits = any(
        each.corrects and each.value.identity() == value.identity() and each.state not in REVIEWED for each in before
    )
    if waits or not wrong:
        return Change(head, Effect.ALREADY if chosen else Effect.NOTHING, before)
    old = min(wrong, key=lambda each: (each.state not in REVIEWED, each.value.vagueness()))
    # Accepting a correction also replaces whatever else contradicts it or gives the old value. What the edit was
    # narrowed to leave alone must not go so.
    spared = (each for each in before if each not in chosen)
    if any(contradict(new, each) or each.value.identity() == old.value.identity() for each in spared):
        return _set(head, edit, new, before)
    says = Says(edit.field, value, edit.citation, edit.wording, old.id, edit.reason)
    return Change(head, Effect.CORRECTED, before, {claims.owners[old.id]: says})
