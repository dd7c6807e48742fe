"""Publish and withdraw people. A person does this, never a timer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.curation.claims.reviews import accept_proposed_of
from archive.curation.events.records import publish_events
from archive.curation.places.links import accept_links_of
from archive.curation.transactions import Write, batches, ids_of, need_reason, require, writing
from archive.db.bulk import id_list, select, update
from archive.db.write_lock import urgently
from archive.matching.duplicates.scores import SURE
from archive.models import Ability, Action, Basis, Decision, Event, Pair, PendingErasure, State, User, Victim
from archive.models.duplicates import group_of, groups_of
from archive.public.build.record_data import PersonData, load_people
from archive.values.errors import Refused
from archive.values.subjects import Subject

from .gate import Check, Gate
from .safeguards import record_wait_passed


@dataclass(frozen=True, slots=True)
class Held:
    id: str
    reasons: list[str]


@dataclass(slots=True)
class Publication:
    published: int = 0
    already_published: int = 0
    held: list[Held] = field(default_factory=list)


def checklist(person_id: str) -> list[Check]:
    people = load_people([person_id])
    return Gate(people, timezone.now().date()).checklist(people[0])


def publish(
    user: User,
    people: QuerySet[Victim],
    basis: Basis | None = None,
    *,
    accept_proposed: bool = False,
    wait_passed: bool = False,
    last_claim: int | None = None,
    in_bulk: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Publication:
    """Put drafts through the gate, with their events. Their sources follow by being cited.

    The basis, and any claims accepted on the way, stay recorded for those who are held. Someone who was withdrawn is
    held and left untouched: only `reinstate` brings them back. No claim later than `last_claim` is accepted.
    Where nobody looks at each record, `in_bulk` also holds whoever is very likely to be here twice.
    """
    require(user, Ability.REVIEW)
    result, every, done, met = Publication(), ids_of(people), 0, set[str]()
    for ids in batches(every):
        with writing(user, Ability.REVIEW) as write:
            groups = {head: group for head, group in groups_of(ids).items() if head not in met}
            # Only someone with several records can come up again in a later batch.
            met.update(head for head, group in groups.items() if len(group) > 1)
            states = _states(groups)
            reason = _("This person was withdrawn. A reviewer can publish them again from their own record.")
            result.held += [Held(id_, [reason]) for id_, state in states.items() if state == State.WITHDRAWN]
            result.already_published += sum(state == State.PUBLISHED for state in states.values())
            drafts = [id_ for id_, state in states.items() if state == State.DRAFT]
            if basis:
                _record_basis(
                    write, [id_ for id_, was in select(Victim, "id", "basis", id=drafts) if was != basis], basis
                )
            loaded = []
            if accept_proposed:
                loaded = load_people([id_ for id_, state in states.items() if state != State.WITHDRAWN])
                accept_proposed_of(write, loaded, last_claim)
            if wait_passed:
                record_wait_passed(user, Victim.objects.filter(id__in=drafts))
            if wait_passed or not accept_proposed or not all(map(_is_as_loaded, loaded)):
                loaded = load_people(drafts)
            held = _pass_gate(write, [each for each in loaded if states[each.id] == State.DRAFT], in_bulk=in_bulk)
            if accept_proposed:
                kept_back = {each.id for each in held} | {
                    id_ for id_, state in states.items() if state == State.WITHDRAWN
                }
                accept_links_of(write, [id_ for head in states.keys() - kept_back for id_ in groups[head]])
            write.spare_loading(loaded)
            result.published += len(drafts) - len(held)
            result.held += held
        done += len(ids)
        if progress:
            progress(done, len(every))
    return result


def _is_as_loaded(person: PersonData) -> bool:
    """Accepting changes their statements in place, but does not set aside what it supersedes, or spread privacy."""
    return all(each.stands and each.shown is None for each in person.statements)


def _states(groups: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """By the head of each merged group. If any of its records is withdrawn, the person is."""
    own = dict(select(Victim, "id", "state", id=[id_ for each in groups.values() for id_ in each]))
    return {
        head: State.WITHDRAWN if any(own[id_] == State.WITHDRAWN for id_ in group) else own[head]
        for head, group in groups.items()
        if head in own
    }


def very_likely_twice(ids: Sequence[str]) -> dict[str, str]:
    """Those of a very likely pair that nobody has settled, each with the words that say so."""
    theirs = Pair.objects.filter(Q(a__in=id_list(ids)) | Q(b__in=id_list(ids)), a__merge=None, b__merge=None)
    # Asked for the decision too, SQLite would walk every pair that waits.
    rows = theirs.values_list("a", "b", "decision", "score")
    settled = (Decision.SAME, Decision.DIFFERENT)
    twice = (id_ for *pair, decision, score in rows if score >= SURE and decision not in settled for id_ in pair)
    return dict.fromkeys(twice, _("This is very likely the same person as another here. Decide that under Duplicates."))


def _pass_gate(write: Write, people: Sequence[PersonData], reason: str = "", *, in_bulk: bool = False) -> list[Held]:
    gate = Gate(people, write.now.date())
    held, passed, events = [], [], set()
    twice = very_likely_twice([each.id for each in people]) if in_bulk else {}
    for person in people:
        reasons = gate.reasons(person)
        if person.id in twice:
            reasons.append(twice[person.id])
        if reasons:
            held.append(Held(person.id, reasons))
        else:
            passed.append(person.id)
            person.state = State.PUBLISHED.value
            events.update(gate.events_of(person))
            write.log(Action.PUBLISHED, Subject.person(person.id), reason=reason)
    if drafts := [id_ for id_ in events if gate.events[id_].state == State.DRAFT]:
        publish_events(write.user, Event.objects.filter(id__in=drafts))
    Victim.objects.filter(id__in=id_list(passed)).update(
        state=State.PUBLISHED, first_published_at=Coalesce("first_published_at", write.now)
    )
    return held


def record_basis(user: User, people: QuerySet[Victim], basis: Basis, note: str = "") -> None:
    require(user, Ability.REVIEW)
    for ids in batches(ids_of(people if note else people.exclude(basis=basis))):
        with writing(user, Ability.REVIEW) as write:
            _record_basis(write, ids, basis, note)


def _record_basis(write: Write, ids: Sequence[str], basis: Basis, note: str = "") -> None:
    update(Victim, {"basis": basis.value}, id=ids)
    for id_ in sorted(ids):
        write.log(Action.BASIS_RECORDED, Subject.person(id_), reason=note, detail={"basis": basis.value})


@urgently()
def withdraw(user: User, people: QuerySet[Victim], reason: str) -> int:
    """Take people out of public view, and keep all that is known of them. It is complete when this returns.

    A draft can be withdrawn too, which keeps it out of any later bulk publishing.
    """
    require(user, Ability.REVIEW)
    reason, count = need_reason(reason), 0
    for ids in batches(ids_of(people)):
        with writing(user, Ability.REVIEW) as write:
            changing = Victim.objects.filter(id__in=group_of(*ids)).exclude(state=State.WITHDRAWN)
            for id_ in (changed := list(changing.values_list("id", flat=True))):
                write.log(Action.WITHDRAWN, Subject.person(id_), reason=reason)
            changing.update(state=State.WITHDRAWN)
            count += len(groups_of(changed))
    return count


def reinstate(user: User, person_id: str, reason: str, basis: Basis | None = None) -> None:
    """Publish a withdrawn person again, through the whole gate. One at a time, on purpose."""
    with writing(user, Ability.REVIEW) as write:
        person_id, *merged = group_of(person_id)
        if _states(groups_of([person_id])).get(person_id) != State.WITHDRAWN:
            raise Refused(_("This person is not withdrawn."))
        PendingErasure.objects.filter(victim__in=[person_id, *merged]).delete()
        person = Victim.objects.filter(id=person_id)
        # As drafts, so that none of them comes back by itself if the merge is undone.
        Victim.objects.filter(id__in=merged, state=State.WITHDRAWN).update(state=State.DRAFT)
        if basis:
            record_basis(user, person, basis)
        if held := _pass_gate(write, load_people([person_id]), need_reason(reason)):
            raise Refused(" ".join(held[0].reasons))
