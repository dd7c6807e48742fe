"""What a reviewer records for the gate: holds, a living person's consent, and that the wait has passed."""

from django.db.models import QuerySet

from archive.curation.transactions import batches, ids_of, need_reason, require, writing
from archive.db.write_lock import urgently
from archive.models import Ability, Action, Hold, User, Victim
from archive.models.duplicates import group_of
from archive.public.build.record_data import load_people
from archive.values.subjects import Subject

from .gate import Gate


@urgently()
def place_hold(user: User, people: QuerySet[Victim], reason: str) -> None:
    """Keep people out of public view, at once, until the hold is lifted."""
    require(user, Ability.REVIEW)
    reason = need_reason(reason)
    for ids in batches(ids_of(people)):
        with writing(user, Ability.REVIEW) as write:
            Hold.objects.bulk_create(
                Hold(victim_id=id_, reason=reason, placed_by=user, placed_at=write.now) for id_ in ids
            )
            for id_ in ids:
                write.log(Action.HELD, Subject.person(id_), reason=reason)


def lift_holds(user: User, holds: QuerySet[Hold], reason: str) -> None:
    require(user, Ability.REVIEW)
    reason = need_reason(reason)
    for ids in batches(list(holds.values_list("id", flat=True))):
        with writing(user, Ability.REVIEW) as write:
            standing = Hold.objects.filter(id__in=ids, lifted_at=None)
            for victim_id in standing.values_list("victim", flat=True):
                write.log(Action.HOLD_LIFTED, Subject.person(victim_id), reason=reason)
            standing.update(lifted_at=write.now)


def record_consent(user: User, person_id: str, given: bool, how: str) -> None:
    """Consent is one person's, so it is never recorded for a set."""
    with urgently(not given), writing(user, Ability.REVIEW) as write:
        Victim.objects.filter(id__in=[person_id] if given else group_of(person_id)).update(consented=given)
        action = Action.CONSENT_RECORDED if given else Action.CONSENT_ENDED
        write.log(action, Subject.person(person_id), reason=need_reason(how))


def record_wait_passed(user: User, people: QuerySet[Victim]) -> None:
    """For people with no date to count the waiting period from. Those who have one are left as they are."""
    require(user, Ability.REVIEW)
    for ids in batches(ids_of(people)):
        with writing(user, Ability.REVIEW) as write:
            loaded = load_people(ids)
            gate = Gate(loaded, write.now.date())
            undated = [each.id for each in loaded if gate.has_no_date(each) and not each.wait_passed]
            Victim.objects.filter(id__in=undated).update(wait_passed=True)
            for id_ in undated:
                write.log(Action.WAIT_PASSED, Subject.person(id_))


def clear_lookalike(user: User, person_id: str, how: str) -> None:
    """Record that someone who resembles a withdrawn or erased person may be published all the same."""
    with writing(user, Ability.REVIEW) as write:
        Victim.objects.filter(id__in=group_of(person_id)).update(lookalike_cleared=True)
        write.log(Action.LOOKALIKE_CLEARED, Subject.person(person_id), reason=need_reason(how))
