"""Ties of family that may follow from others. They are worked out when asked for, and nothing rests on them unasked."""

from collections.abc import Container
from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.curation.claims.proposals import Says, propose
from archive.curation.claims.review_results import Reviewed
from archive.curation.claims.reviews import propose_and_review, reject
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import writing
from archive.models import Ability, Claim, User
from archive.models.duplicates import heads_of
from archive.public.build.record_data import PersonData, load_people
from archive.public.build.rules import may_show
from archive.values.errors import Refused
from archive.values.facts import Citation, ClaimState
from archive.values.subjects import Subject
from archive.values.types.relatives import Relative


@dataclass(frozen=True, slots=True)
class FollowingTie:
    tie: Relative
    through: Relative  # What the one between them is to the person.
    onward: Relative  # What the other is to the one between.
    citations: tuple[Citation, ...]


def _accepted(person: PersonData) -> list[tuple[Relative, Citation]]:
    """Nothing follows from a tie that is kept private: it would give that away."""
    return [
        (each.value, each.citation)
        for each in person.statements
        if isinstance(each.value, Relative) and each.state == ClaimState.ACCEPTED and may_show(each)
    ]


def _keeps_private(person: PersonData, others: Container[str]) -> bool:
    ties = (each for each in person.statements if isinstance(each.value, Relative))
    return any(each.value.store().text in others and not may_show(each) for each in ties)


def following_ties(person: PersonData) -> list[FollowingTie]:
    """To those of whom the person's record says nothing yet, not even something that was rejected."""
    if not (own := _accepted(person)):
        return []
    between = {id_: each for each in load_people({tie.person_id for tie, _ in own}) for id_ in (each.id, *each.merged)}
    paths = [
        (first, second) for first in own if (them := between.get(first[0].person_id)) for second in _accepted(them)
    ]
    ends = load_people({onward.person_id for _first, (onward, _cited) in paths}) if paths else []
    private = {each.id for each in ends if _keeps_private(each, between)}
    decided = [each.value.person_id for each in person.by_id().values() if isinstance(each.value, Relative)]
    heads = heads_of([*decided, *(onward.person_id for _first, (onward, _cited) in paths)])
    known, found = {person.id, *private, *(heads[id_] for id_ in decided)}, dict[str, FollowingTie]()
    for (through, first), (onward, second) in paths:
        tie = through.then(Relative(heads[onward.person_id], onward.kind))
        if tie and tie.person_id not in known:
            cited = (Citation(each.source_id, each.locator, inferred=True) for each in (first, second))
            found.setdefault(tie.person_id, FollowingTie(tie, through, onward, tuple(dict.fromkeys(cited))))
    return list(found.values())


def _claims(person_id: str, other_id: str) -> list[tuple[Subject, Says]]:
    (person,) = load_people([person_id])
    if not (found := next((each for each in following_ties(person) if each.tie.person_id == other_id), None)):
        raise Refused(_("That tie no longer follows, or someone has decided on it. Look at the record again."))
    ties = {person.id: found.tie, other_id: found.tie.seen_by_them(person.id)}
    return [
        (Subject.person(id_), Says("relative", tie, cited)) for id_, tie in ties.items() for cited in found.citations
    ]


def confirm_tie(user: User, person_id: str, other_id: str) -> Reviewed:
    """It is recorded for both as inferred, from the sources of the ties that it follows from."""
    with writing(user, Ability.PROPOSE):
        return propose_and_review(user, _claims(person_id, other_id))


def decline_tie(user: User, person_id: str, other_id: str) -> None:
    """It is kept as rejected, so that it is not offered again."""
    with writing(user, Ability.REVIEW):
        ids = propose(user, _claims(person_id, other_id))
        reject(
            user,
            Claim.objects.filter(id__in=ids),
            archive_gettext("It seemed to follow from other ties, and does not."),
        )
