"""Undo a merge. Each record takes back its own claims, and whatever kept them both out of view keeps each so."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils.translation import gettext as _

from archive.curation.claims.corrections import remove_correction
from archive.curation.claims.reviews import reopen
from archive.curation.families.contacts import log
from archive.curation.people.safeguards import place_hold
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import Write, need_reason, writing
from archive.models import (
    Ability,
    Action,
    Claim,
    Correction,
    Decision,
    FamilyContact,
    HistoryEntry,
    Hold,
    MentionAnswer,
    Merge,
    PortraitImage,
    Standing,
    User,
    Victim,
    Wish,
    WishState,
)
from archive.models.duplicates import group_of
from archive.public.build.record_data import statements_of
from archive.values.errors import Refused
from archive.values.facts import REVIEWED, ClaimState, contradict
from archive.values.subjects import Subject

from .merges import remember, said_to_differ


def unmerge(user: User, person_id: str, reason: str, *, unsure: bool = False) -> None:
    """Part this record, with those that were merged into it, from the one that it was merged into."""
    with writing(user, Ability.REVIEW) as write:
        reason = need_reason(reason)
        if not (link := Merge.objects.filter(victim=person_id).first()):
            raise Refused(_("This record is not merged into another any more."))
        parents = dict(Merge.objects.filter(head=link.head_id).values_list("victim", "into"))
        leaving = [person_id]
        for member in leaving:
            leaving += [child for child, parent in parents.items() if parent == member]
        Merge.objects.filter(victim=person_id).delete()
        # Nobody has said which of the two was meant.
        MentionAnswer.objects.filter(person=link.head_id, answered_at__gte=link.merged_at).delete()
        Merge.objects.filter(victim__in=leaving).update(head=person_id)
        remember(write, person_id, link.into_id, Decision.UNSURE if unsure else Decision.DIFFERENT)
        if unsure and link.into_id != link.head_id and not said_to_differ(person_id, link.head_id):
            # The other record has itself been merged since, and the queue lists only those who head their groups.
            remember(write, person_id, link.head_id, Decision.UNSURE)
        sides = (leaving, group_of(link.head_id))
        for own, other in (sides, sides[::-1]):
            _take_down_corrections(write, own, other, link, reason)
        for own, other in (sides, sides[::-1]):
            write.log(Action.UNMERGED, Subject.person(own[0]), reason=reason, detail={"person": other[0]})
            _restore_claims(write, own, other, reason)
            _part_families(write, own, other, link)
        for own in [own for own, other in (sides, sides[::-1]) if _was_held_back_for(other, link)]:
            why = archive_gettext(
                "While they were merged with someone else, there was an objection or a family’s wish. "
                "Check whether it was about them."
            )
            place_hold(user, Victim.objects.filter(id=own[0]), why)


def _was_held_back_for(people: Sequence[str], link: Merge) -> bool:
    """Whether a hold, or a wish to show less, was recorded on these records while it could have meant either person."""
    wishes = Wish.objects.filter(contact__standing=Standing.CONFIRMED, state=WishState.IN_FORCE, show=False)
    return (
        Hold.objects.filter(victim__in=people, lifted_at=None, placed_at__gte=link.merged_at).exists()
        or wishes.filter(contact__victim__in=people, made_at__gte=link.merged_at).exists()
    )


def _part_families(write: Write, own: Sequence[str], other: Sequence[str], link: Merge) -> None:
    """One person's relatives have no say over the other, and must not go on reading the other's page."""
    for wish in Wish.objects.filter(contact__victim__in=own).exclude(effects={}):
        theirs = {
            "claims": Claim.objects.filter(id__in=wish.effects.get("claims", ()), victim__in=other),
            "images": PortraitImage.objects.filter(id__in=wish.effects.get("images", ()), victim__in=other),
        }
        for key in theirs.keys() & wish.effects.keys():
            wish.effects[key] = sorted(set(wish.effects[key]).difference(theirs[key].values_list("id", flat=True)))
        theirs["claims"].filter(shown=True).update(shown=None)
        theirs["images"].filter(consent=True).update(consent=None)
        wish.save()
    # Nothing says which of the two they are a relative of.
    for contact in FamilyContact.objects.filter(victim__in=own, added_at__gte=link.merged_at).exclude(link_digest=""):
        contact.link_digest, contact.link_expires_at = "", None
        contact.save()
        log(write, Action.LINK_REVOKED, contact)


def _take_down_corrections(write: Write, own: Sequence[str], other: Sequence[str], link: Merge, reason: str) -> None:
    """A published note that the other person's fact was wrong was never about this one."""
    displacing = Claim.objects.filter(victim__in=other, superseded_by__victim__in=own).values("superseded_by")
    notes = Correction.objects.filter(settled__in=displacing, written_at__gte=link.merged_at, removed_at=None)
    for id_ in list(notes.values_list("id", flat=True)):
        remove_correction(write.user, id_, reason)


def _restore_claims(write: Write, own: Sequence[str], other: Sequence[str], reason: str) -> None:
    """Take back what reviewers decided only because the other person's sources disagreed."""
    claims = Claim.objects.filter(victim__in=own)
    displaced = list(claims.filter(superseded_by__victim__in=other).values_list("id", flat=True))
    decisions = HistoryEntry.objects.filter(victim__in=[*own, *other], action__in=REVIEWED).order_by("id")
    latest = {id_: entry for entry in decisions for id_ in (entry.detail or {}).get("claims", ())}
    accepted = {
        id_: entry
        for entry in decisions
        if entry.action == Action.ACCEPTED
        for id_ in (entry.detail or {}).get("claims", ())
    }

    def put_back(id_: int, entry: HistoryEntry, state: str) -> None:
        claims.filter(id=id_).update(state=state, superseded_by=None, reviewed_by=entry.actor_id, reviewed_at=entry.at)

    for id_ in displaced:
        if id_ in latest:
            put_back(id_, latest[id_], latest[id_].action)
    # One that had never been reviewed cannot become a proposal again, so it is proposed anew.
    unreviewed = claims.filter(id__in=[id_ for id_ in displaced if id_ not in latest])
    unreviewed.update(state=ClaimState.REJECTED.value, superseded_by=None)
    reopen(write.user, unreviewed.filter(source__retracted_at=None), reason)

    said = list(
        statements_of(Claim.objects.filter(Q(victim__in=own) | Q(victim__in=other)).exclude(state=ClaimState.PROPOSED))
    )
    disputed = [each for id_, each in said if id_ in own and each.state == ClaimState.DISPUTED]
    theirs = [each for id_, each in said if id_ in other]
    for topic in {each.topic for each in disputed}:
        sides = [each for each in disputed if each.topic == topic]
        alone = not any(contradict(one, another) for one in sides for another in sides)
        if alone and any(
            contradict(one, another)
            for one in sides
            for another in theirs
            if latest.get(another.id) == latest.get(one.id)
        ):
            for each in sides:
                put_back(each.id, accepted.get(each.id) or latest[each.id], ClaimState.ACCEPTED.value)
