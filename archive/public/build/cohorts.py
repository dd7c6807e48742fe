"""An incident or a household is public only while two of its people are. A group of one would tell of another."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from archive.db.bulk import id_list, select
from archive.models import Claim, Event, PublicListing, PublicPerson, State
from archive.models.duplicates import heads_of
from archive.values.facts import REVIEWED, ClaimState, Fact
from archive.values.types.cohorts import COHORTS, Cohort

from .reasons import Reasons, Why
from .record_data import PersonData, RecordData, load_people
from .rules import may_show, obstacles
from .wishes import refused_fields

T = TypeVar("T")

_AT_ONCE = 1000


def _shown_in(person: PersonData) -> set[Cohort]:
    """The cohorts that their page would give, if they were not alone in them."""
    if person.state != State.PUBLISHED or obstacles(person):
        return set()
    refused, states = refused_fields(person), defaultdict[Cohort, set[str]](set)
    for each in person.statements:
        if isinstance(each.value, Cohort) and each.state in REVIEWED and may_show(each):
            states[each.value].add(each.state)
    return {each for each in states if states[each] == {ClaimState.ACCEPTED} and each.TYPE not in refused}


def _two_of_each(cohorts: Collection[Cohort], known: Sequence[PersonData]) -> dict[Cohort, set[str]]:
    """Two or more people who are shown in each, or as many as it has. No more are loaded than it takes to tell."""
    found = {each: set[str]() for each in cohorts}
    seen = set[str]()

    def count(people: Iterable[PersonData]) -> None:
        for person in people:
            seen.update((person.id, *person.merged))
            for each in _shown_in(person) & found.keys():
                found[each].add(person.id)

    count(known)
    waiting = _claimed_in([each for each in found if len(found[each]) < 2])
    size = 2
    while waiting := {
        cohort: left
        for cohort, ids in waiting.items()
        if len(found[cohort]) < 2 and (left := [id_ for id_ in ids if id_ not in seen])
    }:
        wanted = list(dict.fromkeys(id_ for ids in waiting.values() for id_ in ids[:size]))
        for some in _in_parts(wanted):
            count(load_people(some))
        seen.update(wanted)
        size *= 4
    return found


def _claimed_in(cohorts: Collection[Cohort]) -> dict[Cohort, list[str]]:
    """The records that an accepted claim puts in each. The published come first, and a merged one may be a draft."""
    found = defaultdict[Cohort, list[str]](list)
    for key, kind in COHORTS.items():
        if ids := [each.cohort_id for each in cohorts if key == each.TYPE]:
            claims = Claim.objects.filter(field=key, value__in=id_list(ids), state=ClaimState.ACCEPTED)
            rows = claims.values_list("value", "victim", "victim__state")
            for cohort_id, person_id, _state in sorted(rows, key=lambda row: row[2] != State.PUBLISHED):
                found[kind(cohort_id)].append(person_id)
    return found


def shown_together(loaded: Sequence[RecordData]) -> dict[Cohort, set[str]]:
    """For each cohort of these people, some of those who are shown in it. A withdrawn incident has no entry."""
    people = [each for each in loaded if isinstance(each, PersonData)]
    cohorts = {each.value for person in people for each in person.statements if isinstance(each.value, Cohort)}
    if not cohorts:
        return {}
    titled = Event.objects.filter(id__in=id_list([each.cohort_id for each in cohorts]), state=State.WITHDRAWN)
    withdrawn = set(titled.values_list("id", flat=True))
    return _two_of_each([each for each in cohorts if each.cohort_id not in withdrawn], people)


def without_lone_cohorts(
    person_id: str, facts: list[Fact], together: Mapping[Cohort, set[str]], reasons: Reasons
) -> list[Fact]:
    for fact in [each for each in facts if isinstance(each.value, Cohort)]:
        assert isinstance(fact.value, Cohort)
        if fact.value not in together:
            facts = reasons.without(facts, [fact], Why.EVENT_NOT_PUBLIC)
        elif fact.disputed:
            facts = reasons.without(facts, [fact], Why.COHORT_DISPUTED)
        elif not together[fact.value] - {person_id}:
            facts = reasons.without(facts, [fact], Why.ALONE)
    return facts


def fellows_to_rebuild(batches: Sequence[Sequence[str]]) -> set[str]:
    """Where a cohort shows one other person at most, whether it is shown depends on these people.

    Each batch has every record of its people.
    """
    changing, cohorts = set[str](), set[Cohort]()
    for ids in batches:
        changing.update(ids)
        claims = select(Claim, "field", "value", "state", victim=ids, field=COHORTS)
        cohorts.update(COHORTS[key](value) for key, value, state in claims if state != ClaimState.PROPOSED)
    found = set[str]()
    for some in _in_parts(list(cohorts)):
        keys = id_list([each.cohort_id for each in some])
        rows = PublicListing.objects.filter(kind__in=COHORTS, key__in=keys, person__stale=False)
        others = Counter(key for key, id_ in rows.values_list("key", "person") if id_ not in changing)
        claimed = _claimed_in([each for each in some if others[each.cohort_id] < 2])
        for ids in _in_parts([id_ for each in claimed.values() for id_ in each if id_ not in changing]):
            public = PublicPerson.objects.filter(id__in=id_list(set(heads_of(ids).values())), stale=False)
            found.update(public.values_list("id", flat=True))
    return found


def _in_parts(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + _AT_ONCE] for start in range(0, len(items), _AT_ONCE))
