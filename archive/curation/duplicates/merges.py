"""Decide whether two records are of one person, and merge them if they are. A reviewer does this, never a score."""

import datetime
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.people.gate import Gate
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import Write, writing
from archive.matching.duplicates.profiles import Profile
from archive.matching.duplicates.scores import SURE, Verdict, weigh
from archive.matching.duplicates.sweeps import words_of
from archive.models import Ability, Action, Decision, HistoryEntry, Merge, Pair, PersonLabel, State, User, Victim
from archive.models.duplicates import group_of, head_of
from archive.public.build.record_data import PersonData, load_people
from archive.public.build.rules import may_be_living
from archive.values.errors import Refused
from archive.values.subjects import Subject

from .pairs import commonness_of, narrowed, profiles_in

_DOUBTS = (
    *("given-", "name-part-differs", "name-shorter", "name-script", "rival"),
    *("born-near", "born-apart", "born-differs", "lost-near", "lost-differs"),
    *("age-apart", "age-differs", "sex-differs"),
)
_MERGES_IN_A_STEP = 100


def weigh_two(first: str, second: str) -> Verdict:
    profiles = profiles_in(PersonLabel.objects.filter(victim__in=(first, second)))
    one, other = (profiles.get(id_, Profile()) for id_ in (first, second))
    return weigh(one, other, commonness_of(PersonLabel.objects.count(), words_of([one, other])))


def _two(first: str, second: str) -> tuple[str, str]:
    if Victim.objects.filter(id__in=(first, second)).count() < len({first, second}):
        raise Refused(_("One of these people is no longer in the archive."))
    a, b = sorted((head_of(first), head_of(second)))
    if a == b:
        raise Refused(_("These two are already one person here. To part them, undo the merge on their record."))
    return a, b


def remember(write: Write, first: str, second: str, decision: Decision) -> None:
    a, b = sorted((first, second))
    decided = {"decision": decision.value, "decided_by": write.user, "decided_at": write.now}
    if not Pair.objects.filter(a=a, b=b).update(**decided):
        verdict = weigh_two(a, b)
        Pair.objects.create(a_id=a, b_id=b, score=verdict.score, reasons=" ".join(verdict.reasons), **decided)


def keep_apart(user: User, first: str, second: str, *, unsure: bool = False, reason: str = "") -> None:
    """They are not the same, or nobody can yet say. Either way they leave the queue, and it can be decided again."""
    with writing(user, Ability.REVIEW) as write:
        a, b = _two(first, second)
        remember(write, a, b, Decision.UNSURE if unsure else Decision.DIFFERENT)
        for one, other in ((a, b), (b, a)):
            action = Action.PAIR_UNSURE if unsure else Action.PAIR_DIFFERENT
            write.log(action, Subject.person(one), reason=reason, detail={"person": other})


def in_order(first: str, second: str) -> tuple[str, str]:
    """The record whose address is kept, and then the other: one that is public, or once was, and else the older."""

    def rank(person: Victim) -> tuple[object, ...]:
        public = person.first_published_at
        return person.state != State.PUBLISHED, public is None, public or person.entered_at, person.id

    head, other = sorted(Victim.objects.filter(id__in=(first, second)), key=rank)
    return head.id, other.id


def obstacle_to(people: Sequence[PersonData], gate: Gate) -> str:
    """Why these two cannot be merged just now, if they cannot."""
    if PersonLabel.objects.filter(victim__in=[each.id for each in people], people__gt=1).exists():
        return _("One of these stands for several people, so it cannot be the same as one person.")
    if any(each.id in gate.half_imported for each in people):
        return _("An import that touches one of them has not finished. Let it finish first.")
    drafts = [each for each in people if each.state == State.DRAFT]
    if not any(each.state == State.PUBLISHED for each in people):
        return ""
    if any(map(gate.self_reviewed, drafts)):
        return _(
            "Merging would publish facts of the draft that still need a second reviewer. Have them reviewed first."
        )
    two = {each.id for each in people}
    if any(each.id in gate.like_erased or gate.like_out_of_view.get(each.id, each.id) not in two for each in drafts):
        return _(
            "The draft may be someone who was withdrawn or erased, and merging would publish its facts. "
            "Check that on its own record first."
        )
    return ""


def merge(user: User, first: str, second: str, reason: str = "") -> str:
    """Make two people, with whoever was already merged into them, one. Returns the id under which they now stand."""
    with writing(user, Ability.REVIEW) as write:
        head, other = in_order(*_two(first, second))
        people = load_people([head, other])
        if obstacle := obstacle_to(people, Gate(people, write.now.date())):
            raise Refused(obstacle)
        link(write, head, other, reason)
    return head


def link(write: Write, head: str, other: str, reason: str, confirmed_at: datetime.datetime | None = None) -> None:
    remember(write, head, other, Decision.SAME)
    Merge.objects.filter(head=other).update(head=head)
    Merge.objects.create(
        victim_id=other,
        into_id=head,
        head_id=head,
        merged_by=write.user,
        merged_at=write.now,
        last_entry=HistoryEntry.latest_id(),
        confirmed_at=confirmed_at,
    )
    write.log(Action.MERGED, Subject.person(head), reason=reason, detail={"person": other})


def sure_pairs(batch: int | None = None) -> QuerySet[Pair]:
    """Those that may be confirmed together. A pair with a doubt, a rival or someone out of view needs its own look."""
    waiting = Pair.apart().filter(decision="")
    others = (
        Pair.apart()
        .filter(decision__in=("", Decision.UNSURE, Decision.CONFIRMED), score__gte=0.5)
        .exclude(id=OuterRef("id"))
    )
    pairs = narrowed(waiting, batch).filter(score__gte=SURE)
    for doubt in _DOUBTS:
        pairs = pairs.exclude(reasons__contains=doubt)
    # Whoever made the list counted two people, and cousins are often named for one grandfather.
    pairs = pairs.filter(~Q(reasons__contains="same-source") | Q(reasons__contains="born-same"))
    for side in ("a", "b"):
        plain = {"compared": True, "unseen": False, "state__in": (State.DRAFT, State.PUBLISHED)}
        pairs = pairs.filter(**{f"{side}__label__{key}": value for key, value in plain.items()})
        pairs = pairs.exclude(Exists(others.filter(a=OuterRef(side)))).exclude(Exists(others.filter(b=OuterRef(side))))
    return pairs


def confirm_sure(user: User, last_pair: int, batch: int | None = None) -> int:
    """Merge the sure pairs that there were when the reviewer looked at the sample. Returns how many there are.

    The first are merged at once, which for most archives is all of them, and the rest in the background.
    """
    with writing(user, Ability.REVIEW) as write:
        chosen = Pair.objects.filter(id__in=sure_pairs(batch).filter(id__lte=last_pair).values("id"))
        count = chosen.update(decision=Decision.CONFIRMED, decided_by=user, decided_at=write.now)
    merge_some()
    return count


def merge_some() -> bool:
    """Merge some of the pairs that were confirmed together. Returns whether there were any."""
    confirmed = Pair.objects.filter(decision=Decision.CONFIRMED)
    if not confirmed.exists():
        return False
    with writing(operator(), Ability.REVIEW) as outer:
        pairs = list(confirmed.select_related("decided_by").order_by("id")[:_MERGES_IN_A_STEP])
        ids = [id_ for pair in pairs for id_ in (pair.a_id, pair.b_id)]
        people = {each.id: each for each in load_people(ids)}
        gate = Gate(list(people.values()), outer.now.date())
        unchanged = set(PersonLabel.objects.filter(victim__in=ids, compared=True).values_list("pk", flat=True))
        for pair in pairs:
            two = [people.pop(id_) for id_ in (pair.a_id, pair.b_id) if id_ in people and id_ in unchanged]
            user = pair.decided_by
            if len(two) == 2 and user and user.may(Ability.REVIEW) and _is_plain(two) and not obstacle_to(two, gate):
                with writing(user, Ability.REVIEW) as write:
                    reason = archive_gettext("Confirmed together with other sure pairs.")
                    link(write, *in_order(pair.a_id, pair.b_id), reason, pair.decided_at)
            else:
                # Something has changed since the reviewer looked, or speaks for a closer look.
                Pair.objects.filter(id=pair.id).update(decision=Decision.UNSURE)
    return True


def _is_plain(two: Sequence[PersonData]) -> bool:
    """Whether merging them can take nobody's page down, and goes against no earlier decision."""
    if any(each.held or each.refused or each.state == State.WITHDRAWN or may_be_living(each) for each in two):
        return False
    if any(each.protected_names for each in two):
        return False
    return not any(each.merged for each in two) or not said_to_differ(two[0].id, two[1].id)


def said_to_differ(first: str, second: str) -> QuerySet[Pair]:
    """Earlier decisions that a record of the one person is not a record of the other."""
    ones, others = group_of(first), group_of(second)
    return Pair.objects.filter(Q(a__in=ones, b__in=others) | Q(a__in=others, b__in=ones), decision=Decision.DIFFERENT)
