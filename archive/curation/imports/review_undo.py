"""Take back what a reviewer accepted from an import, and let what it displaced stand as it stood before.

Nothing reviewed is deleted. The import's claims are rejected, and the others return to an earlier decision, with its
reviewer and its date, which the history still has. Whatever was decided since, on other grounds, is left as it is.
"""

import datetime
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from archive.curation.claims.reviews import new_clash
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import Write, chunks, require
from archive.models import Ability, Action, Claim, HistoryEntry, Revision
from archive.models.duplicates import group_of
from archive.public.build.record_data import PersonData, load_people
from archive.values.facts import OPEN, REVIEWED, ClaimState, Statement, contradict
from archive.values.subjects import Subject

_DECIDING = (Action.ACCEPTED, Action.DISPUTED, Action.SUPERSEDED, Action.REJECTED)


class _Decision(NamedTuple):
    state: str
    reviewer: int
    at: datetime.datetime
    successor: int | None


def taken_back(people: Collection[str]) -> set[int]:
    """Those of their claims that were rejected only because their import was undone."""
    entries = HistoryEntry.objects.filter(victim__in=group_of(*people), action=Action.REJECTED)
    details = entries.values_list("detail", flat=True)
    return {id_ for detail in details if detail and "import" in detail for id_ in detail["claims"]}


def decisions_of(people: Sequence[PersonData]) -> dict[int, list[_Decision]]:
    """By claim, in order, without those that an undo has cancelled."""
    ids = [id_ for person in people for id_ in (person.id, *person.merged)]
    # What was decided while two records were one is in the history of the one that led.
    parted = HistoryEntry.objects.filter(victim__in=ids, action=Action.UNMERGED).values_list("detail", flat=True)
    ids += [detail["person"] for detail in parted if detail]
    entries = HistoryEntry.objects.filter(victim__in=ids, action__in=(*_DECIDING, Action.IMPORT_UNDONE)).order_by("id")
    found: dict[int, list[_Decision]] = defaultdict(list)
    for action, actor, at, stored in entries.values_list("action", "actor", "at", "detail"):
        detail = stored or {}
        if action == Action.IMPORT_UNDONE:
            for id_, left in detail.get("decisions", ()):
                del found[id_][left:]
        else:
            for id_ in detail.get("claims", ()):
                found[id_].append(_Decision(action, actor, at, detail.get("by")))
    return found


def revert(write: Write, number: int, claims: Collection[tuple[str, int]]) -> None:
    """`claims` are the import's that still stand, each with its person."""
    require(write.user, Ability.REVIEW)
    ours, people = {id_ for _person, id_ in claims}, load_people({person for person, _id in claims})
    decisions, reason = decisions_of(people), archive_gettext("Import %d was undone.") % number
    for person in people:
        every = list(person.by_id().values())
        going = [each for each in every if each.id in ours]
        subject, returning = Subject.person(person.id), _returning(person, every, going, decisions)
        write.log(
            Action.REJECTED, subject, reason=reason, detail={"claims": [each.id for each in going], "import": number}
        )
        for each, left in returning:
            return_to(write, subject, each, decisions[each.id][:left], number)
        _end_disputes(write, subject, [each for each in every if each.id not in ours], going)
    for some in chunks(sorted(ours)):
        Claim.objects.filter(id__in=some).update(
            state=ClaimState.REJECTED, reviewed_by=write.user, reviewed_at=write.now
        )


def _returning(
    person: PersonData, every: list[Statement], going: list[Statement], decisions: dict[int, list[_Decision]]
) -> list[tuple[Statement, int]]:
    """The claims whose last decisions were made for the sake of those that go, with how many decisions are left."""
    ids = {each.id for each in going}
    together = {(each.field.key, decision.at) for each in going for decision in decisions[each.id]}
    found = []
    for each in every:
        if each.id in ids or each.state == ClaimState.REJECTED:
            continue
        left = len(made := decisions[each.id])
        while left and (
            made[left - 1].successor in ids
            # A dispute, and the end of one, move all its sides at once. To be accepted for the first time is no side.
            or (left > 1 and not made[left - 1].successor and (each.field.key, made[left - 1].at) in together)
        ):
            left -= 1
        if left < len(made):
            found.append((each, left))
    moving = ids | {each.id for each, _left in found}
    staying = [each for each in every if each.id not in moving and each.stands and each.state in REVIEWED]

    def is_overtaken(each: Statement, left: int) -> bool:
        if each.state != ClaimState.SUPERSEDED:
            return False
        disputed = left and decisions[each.id][left - 1].state == ClaimState.DISPUTED
        return any(
            contradict(each, other) and not (disputed and other.state == ClaimState.DISPUTED) for other in staying
        )

    found = [(each, left) for each, left in found if not is_overtaken(each, left)]
    # With a date that was put right since, an old one may be impossible.
    clashing = new_clash(person, [each for each, left in found if left and each.state not in OPEN], going)
    return [(each, left) for each, left in found if each.state in OPEN or each.field.key not in clashing]


def return_to(write: Write, subject: Subject, claim: Statement, left: list[_Decision], number: int) -> None:
    if left:
        claim.state, reviewer, at, successor = left[-1]
        Claim.objects.filter(id=claim.id).update(
            state=claim.state, reviewed_by=reviewer, reviewed_at=at, superseded_by=successor
        )
        detail = {"import": number, "claims": [claim.id], "decisions": [[claim.id, len(left)]]}
        write.log(Action.IMPORT_UNDONE, subject, detail=detail)
        return
    # It gave way before anyone had reviewed it. A claim never becomes a proposal again, so it is proposed anew.
    copy = Claim.objects.get(id=claim.id)
    copy.pk, copy.state = Revision.take_claim_ids(1)[0], ClaimState.PROPOSED
    copy.reviewed_by = copy.reviewed_at = copy.superseded_by = copy.corrects = None
    copy.reason = ""
    copy.save(force_insert=True)
    write.log(Action.REOPENED, subject, detail={"claims": [claim.id], "import": number})


def _end_disputes(write: Write, subject: Subject, others: list[Statement], going: list[Statement]) -> None:
    """A dispute ends with its other side."""
    for topic in {each.topic for each in going if each.state == ClaimState.DISPUTED}:
        left = [each for each in others if each.topic == topic and each.state == ClaimState.DISPUTED]
        if left and not any(contradict(first, second) for first in left for second in left):
            ids = [each.id for each in left]
            Claim.objects.filter(id__in=ids).update(
                state=ClaimState.ACCEPTED, reviewed_by=write.user, reviewed_at=write.now
            )
            write.log(Action.ACCEPTED, subject, detail={"claims": ids})
