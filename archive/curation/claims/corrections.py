"""Publish a dated note that a fact was put right, or take one down."""

from django.utils.translation import gettext as _

from archive.curation.transactions import need_reason, writing
from archive.models import Ability, Action, Claim, Correction, User
from archive.public.build.rules import may_show
from archive.public.build.subjects import BUILDERS
from archive.values.errors import Refused
from archive.values.facts import ClaimState
from archive.values.subjects import Subject
from archive.values.words.text import required

NOTE_LIMIT = 1000


def publish_correction(user: User, claim_id: int, text: str) -> Correction:
    """The page gives the claim's fact first, then the note. If that fact leaves the page, so does the note."""
    with writing(user, Ability.REVIEW) as write:
        claim = Claim.objects.get(id=claim_id)
        subject = Subject.of(claim)
        (data,) = BUILDERS[subject.about].load([subject.id])
        settled = data.by_id()[claim_id]
        if not (settled.stands and settled.state == ClaimState.ACCEPTED and may_show(settled)):
            raise Refused(_("A correction leads with the settled fact, so that must be accepted, and public."))
        correction = Correction.objects.create(
            **{f"{subject.about.column}_id": subject.id},
            field=claim.field,
            settled=claim,
            text=required(text, NOTE_LIMIT),
            written_by=user,
            written_at=write.now,
        )
        write.log(Action.CORRECTION_PUBLISHED, subject, detail={"claims": [claim_id]})
    return correction


def remove_correction(user: User, correction_id: int, reason: str) -> None:
    with writing(user, Ability.REVIEW) as write:
        claim = Correction.objects.get(id=correction_id).settled
        if Correction.objects.filter(id=correction_id, removed_at=None).update(removed_at=write.now):
            detail = {"claims": [claim.id]}
            write.log(Action.CORRECTION_REMOVED, Subject.of(claim), reason=need_reason(reason), detail=detail)
