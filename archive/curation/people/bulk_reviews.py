"""Queue a large set for `reviews.accept` or `publication.publish`, as it stood when the reviewer looked at it.

Those two decide, and say who is held and why. This only feeds them a batch at a time, in the background.
"""

from django.db.models import Q, QuerySet
from django.utils.translation import get_language, override
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import accept, supersede
from archive.curation.duplicates.pairs import compare_if_quick, compare_some
from archive.curation.other_archives.their_review import follow_people, follow_some_records
from archive.curation.transactions import BATCH_SIZE, batches, ids_of, writing
from archive.db.bulk import insert
from archive.models import (
    Ability,
    Action,
    Basis,
    BulkItem,
    BulkReview,
    Claim,
    HistoryEntry,
    Import,
    PersonLabel,
    Revision,
    Source,
    State,
    User,
    Victim,
)
from archive.models.duplicates import group_of
from archive.models.imports import Kind
from archive.values.errors import Refused
from archive.values.facts import ClaimState

from .publication import publish


def prepare(
    user: User, people: QuerySet[Victim], *, publishing: bool, source_id: str | None = None, batch: int | None = None
) -> BulkReview:
    """Fix the set, and change nothing yet. It replaces any that this user prepared and never confirmed."""
    with writing(user, Ability.REVIEW):
        BulkReview.objects.filter(reviewer=user, confirmed_at=None).delete()
        review = BulkReview.objects.create(
            publishing=publishing,
            last_claim=Revision.objects.get().last_claim,
            last_entry=HistoryEntry.latest_id(),
            source=Source.objects.get(id=source_id) if source_id else None,
            batch_id=batch,
            reviewer=user,
        )
    every = ids_of(people)
    # A row for each person is far less work than reviewing one, so many more fit in a transaction.
    for ids in batches(every, 20 * BATCH_SIZE):
        with writing(user, Ability.REVIEW):
            insert(BulkItem, ("review", "victim", "held_because"), [(review.id, id_, "") for id_ in ids])
    review.total = len(every)
    review.save(update_fields=["total"])
    if publishing:
        compare_if_quick()
    return review


def confirm(user: User, review_id: int, basis: Basis | None, *, wait_passed: bool = False) -> None:
    """Set it going, and do the first batch, which for most archives is all of it."""
    with writing(user, Ability.REVIEW) as write:
        waiting = BulkReview.objects.filter(id=review_id, reviewer=user, confirmed_at=None)
        if not waiting.update(confirmed_at=write.now, basis=basis or "", wait_passed=wait_passed):
            raise Refused(_("This has been started already, or was prepared by someone else."))
        if not awaits_comparing(review := BulkReview.objects.get(id=review_id)):
            _step(review)


def _next(review: BulkReview) -> list[str]:
    to_do = review.items.filter(held_because="")
    return list(to_do.order_by("victim").values_list("victim", flat=True)[:BATCH_SIZE])


def awaits_comparing(review: BulkReview) -> bool:
    """Nobody is published in bulk before the look for duplicates has reached them."""
    return review.publishing and PersonLabel.objects.filter(victim__in=_next(review), compared=False).exists()


def continue_some() -> bool:
    """Do one batch of the oldest unfinished review. Returns whether there was one."""
    running = BulkReview.objects.filter(confirmed_at__isnull=False, finished_at=None).order_by("id")
    if not (oldest := running.first()):
        return False
    if awaits_comparing(oldest):
        return compare_some()
    with writing(operator(), Ability.REVIEW):
        if review := running.first():
            _step(review)
    return True


def _step(review: BulkReview) -> None:
    # Why people were held is told to whoever began it, also when the work goes on in the background.
    with override(review.reviewer.language or get_language()), writing(operator(), Ability.REVIEW) as write:
        to_do, ids = review.items.filter(held_because=""), _next(review)
        if review.reviewer.may(Ability.REVIEW):
            if (batch := followed(review)) and follow_some_records(
                review.reviewer, batch, publishing=review.publishing
            ):
                return
            held = _review(review, ids)
        else:
            held = dict.fromkeys(ids, _("The moderator who started this may no longer review."))
        to_do.filter(victim__in=ids).delete()
        insert(BulkItem, ("review", "victim", "held_because"), [(review.id, id_, why) for id_, why in held.items()])
        review.done += len(ids)
        if not to_do.exists():
            review.finished_at = write.now
        review.save()


def _review(review: BulkReview, ids: list[str]) -> dict[str, str]:
    """Returns those who were held, and why."""
    changed = _changed_meanwhile(review, ids)
    held = dict.fromkeys(changed, _("Someone changed their tags, event or source after you looked. Look again."))
    return held | _decide(review, [id_ for id_ in ids if id_ not in changed])


def _changed_meanwhile(review: BulkReview, ids: list[str]) -> set[str]:
    """Those whose page would show something that passes through no review, and that the reviewer has not seen."""
    later = HistoryEntry.objects.filter(id__gt=review.last_entry).exclude(actor=review.reviewer)
    tagged = later.filter(victim__in=ids, action__in=(Action.TAGGED, Action.MERGED)).values_list("victim", flat=True)
    edits = later.filter(action=Action.EDITED)
    sources = list(edits.filter(source__isnull=False).values_list("source", flat=True))
    events = list(edits.filter(event__isnull=False).values_list("event", flat=True))
    resting = Claim.objects.filter(Q(source__in=sources) | Q(linked_event__in=events), victim__in=ids)
    return {*tagged, *resting.values_list("victim", flat=True)}


def _decide(review: BulkReview, ids: list[str]) -> dict[str, str]:
    if batch := followed(review):
        basis = Basis(review.basis) if review.publishing else None
        reviewed, result = follow_people(review.reviewer, batch, ids, basis, wait_passed=review.wait_passed)
        review.changed += result.published if basis else reviewed.changed
        held = {each.id: " ".join(each.reasons) for each in result.held}
        return held if basis else {id_: each.why_left() for id_, each in reviewed.left.items()}
    if review.publishing:
        result = publish(
            review.reviewer,
            Victim.objects.filter(id__in=ids),
            Basis(review.basis),
            accept_proposed=True,
            wait_passed=review.wait_passed,
            last_claim=review.last_claim,
            in_bulk=True,
        )
        review.changed += result.published
        return {each.id: " ".join(each.reasons) for each in result.held}
    claims = Claim.objects.filter(victim__in=group_of(*ids), id__lte=review.last_claim)
    if review.source_id:
        claims = claims.filter(source=review.source_id)
    if review.batch_id:
        claims = claims.filter(batch=review.batch_id)
    claims, left = claims.exclude(victim__state=State.WITHDRAWN), {}
    if accepts_corrections(review):
        corrections = claims.filter(corrects__isnull=False, state=ClaimState.PROPOSED)
        corrected = supersede(review.reviewer, corrections, in_bulk=True)
        review.changed, left = review.changed + corrected.changed, corrected.left
    accepted = accept(review.reviewer, claims)
    review.changed += accepted.changed
    return {id_: each.why_left() for id_, each in (accepted.left | left).items()}


def accepts_corrections(review: BulkReview) -> bool:
    """A moderator meant each correction of a bulk edit or of a spreadsheet. Nobody chose those of a new edition."""
    return not review.publishing and review.batch is not None and review.batch.kind in (Kind.EDIT, Kind.UPDATE)


def followed(review: BulkReview) -> Import | None:
    """The import of another archive, where this review is to decide as that archive did."""
    return review.batch if review.batch and review.batch.kind == Kind.ARCHIVE else None
