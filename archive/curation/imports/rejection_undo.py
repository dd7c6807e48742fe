"""Let what a bulk edit rejected stand again as it stood before."""

from collections.abc import Collection

from archive.curation.claims.reviews import new_clash
from archive.curation.transactions import Write, require
from archive.models import Ability, Action, HistoryEntry
from archive.models.duplicates import group_of
from archive.public.build.record_data import load_people
from archive.values.facts import REVIEWED, ClaimState, contradict
from archive.values.subjects import Subject

from .review_undo import decisions_of, return_to


def rejected_by(number: int, people: Collection[str]) -> dict[str, list[int]]:
    """The claims, by the record that they are on."""
    entries = HistoryEntry.objects.filter(victim__in=people, action=Action.EDITED_IN_BULK)
    details = entries.values_list("victim", "detail")
    return {id_: each["rejected"] for id_, each in details if each and each["import"] == number and "rejected" in each}


def restore_rejected(write: Write, number: int, people: Collection[str]) -> None:
    """One that no longer fits what has been accepted since goes before a reviewer again instead."""
    if not (rejected := rejected_by(number, people)):
        return
    require(write.user, Ability.REVIEW)
    loaded, ours = load_people(list(rejected)), {id_ for ids in rejected.values() for id_ in ids}
    decisions = decisions_of(loaded)
    reopened = HistoryEntry.objects.filter(victim__in=group_of(*rejected), action=Action.REOPENED)
    ours -= {id_ for detail in reopened.values_list("detail", flat=True) if detail for id_ in detail["claims"]}
    for person in loaded:
        subject = Subject.person(person.id)
        back = [each for each in person.set_aside if each.id in ours and each.state == ClaimState.REJECTED]
        # The other side of a dispute was accepted at the very moment at which this one was rejected.
        moments = {(each.topic, decisions[each.id][-1].at) for each in back}
        sides = [
            each
            for each in person.statements
            if len(made := decisions[each.id]) > 1 and (each.topic, made[-1].at) in moments
        ]
        staying = [each for each in person.statements if each.state in REVIEWED and each not in sides]
        returning = []
        for each in back:
            fits = not any(contradict(each, other) and other.state != ClaimState.DISPUTED for other in staying)
            left = decisions[each.id][:-1] if fits and not new_clash(person, [each]) else []
            return_to(write, subject, each, left, number)
            returning += [each] * bool(left)
        for each in (side for side in sides if any(side.topic == other.topic for other in returning)):
            return_to(write, subject, each, decisions[each.id][:-1], number)
        if returning:
            write.log(Action.RESTORED, subject, detail={"claims": [each.id for each in returning], "import": number})
