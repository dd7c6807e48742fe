"""Take an import back, a batch at a time. Whatever someone has built on is kept, and said to be."""

from collections.abc import Sequence

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.curation.events.records import withdraw_events
from archive.curation.other_archives import undo as arrivals
from archive.curation.places.wordings import forget_wordings
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import Write, chunks, require, writing
from archive.models import (
    Ability,
    Action,
    Claim,
    Event,
    HistoryEntry,
    Import,
    ImportProblem,
    ImportRow,
    LabelTerm,
    LabelWord,
    Merge,
    Selection,
    Source,
    State,
    Tag,
    TaggedVictim,
    User,
    Victim,
)
from archive.models.imports import Kind, RowResult, Stage
from archive.public.build.mentions.changes import holders_of_person
from archive.values.errors import Refused
from archive.values.facts import OPEN, ClaimState
from archive.values.subjects import Subject

from .batches import may_manage, past_the_gate, replace_file
from .rejection_undo import restore_rejected
from .review_undo import revert

_UNDO_RECORDS = 20
_ABOUT_PAIRS = (Action.MERGED, Action.UNMERGED, Action.PAIR_DIFFERENT, Action.PAIR_UNSURE)
_BY_ID = (Kind.EDIT, Kind.UPDATE)
_BY_AN_IMPORT = Q(detail__has_key="import")
# What accepting and publishing a whole import does to each of its people.
_IN_BULK = (Action.ACCEPTED, Action.SUPERSEDED, Action.BASIS_RECORDED, Action.WAIT_PASSED, Action.PUBLISHED)
# In `kept_because`: an edition added them and they were reviewed, so they stay as a draft of which nothing stands.
SET_ASIDE = "set-aside"


class Kept(models.TextChoices):
    PUBLISHED = "published", gettext_lazy("They have been published. Withdraw them, or retract the source.")
    REVIEWED = "reviewed", gettext_lazy("A reviewer has decided on what the list says of them.")
    FOR_A_REVIEWER = "for-a-reviewer", gettext_lazy("Only a reviewer can take back what has been accepted or shown.")
    LATER_IMPORT = "later-import", gettext_lazy("A later import lists them too. Undo that one first.")
    MERGED = "merged", gettext_lazy("They have been merged with someone. Undo the merge first.")
    WORKED_ON = "worked-on", gettext_lazy("Someone has since added to their record, or changed it.")


def _claims_of(number: int) -> QuerySet[Claim]:
    # The sum keeps SQLite off the index of imports, where it would walk the whole list for every batch.
    return Claim.objects.alias(number=F("batch") + 0).filter(number=number)


def must_keep(user: User, batch: Import, rows: QuerySet[ImportRow]) -> dict[str, Kept]:
    """Those of the rows' people from whom this user cannot take the import back, and why.

    To undo an edition is to go back to the one before. To undo a first import would leave nothing, and so it stops at
    whoever has been reviewed.
    """
    number, reviews = batch.pk, user.may(Ability.REVIEW)
    going_back = reviews and batch.is_edition
    created = rows.filter(result=RowResult.CREATED).values("victim")
    reviewed = _claims_of(number).filter(victim__in=rows.values("victim")).exclude(state=ClaimState.PROPOSED)
    others = Claim.objects.filter(victim__in=rows.values("victim")).exclude(batch=number)
    # What an undone edition left of its own is nobody's work.
    others = others.exclude(batch__undone_by__isnull=False, state=ClaimState.REJECTED)
    worked_on = HistoryEntry.objects.filter(victim__in=created).exclude(action__in=_ABOUT_PAIRS)
    worked_on = worked_on.filter(~_BY_AN_IMPORT | Q(detail=None)).exclude(action__in=_IN_BULK if going_back else ())
    changed = rows.exclude(result=RowResult.UNCHANGED).values("victim")
    later = ImportRow.objects.filter(victim__in=changed, batch__gt=number).exclude(kept_because=SET_ASIDE)
    # An edition builds on the one before. What was changed by id builds on nothing, and is as if done by hand.
    later = later.none() if batch.kind in _BY_ID else later.exclude(batch__kind__in=_BY_ID)
    rejecting = HistoryEntry.objects.filter(
        victim__in=changed, action=Action.EDITED_IN_BULK, detail__has_key="rejected", **{"detail__import": number}
    )
    # The weightiest reason comes last, and stands.
    reasons = (
        (Kept.FOR_A_REVIEWER, others.none() if reviews else others.filter(corrects__batch=number)),
        (Kept.FOR_A_REVIEWER, reviewed.none() if reviews else reviewed.filter(state__in=OPEN)),
        (Kept.FOR_A_REVIEWER, rejecting.none() if reviews or batch.kind != Kind.EDIT else rejecting),
        (Kept.WORKED_ON, worked_on),
        (Kept.WORKED_ON, others.filter(victim__in=created)),
        (Kept.LATER_IMPORT, later),
        (Kept.REVIEWED, reviewed.none() if going_back else reviewed.filter(victim__in=created)),
    )
    kept = {} if reviews else dict.fromkeys(_publicly_tagged(number, rows), Kept.FOR_A_REVIEWER)
    kept |= {id_: reason for reason, found in reasons for id_ in found.values_list("victim", flat=True).distinct()}
    for side in ("victim", "into"):
        kept |= dict.fromkeys(
            Merge.objects.filter(**{f"{side}__in": created}).values_list(side, flat=True), Kept.MERGED
        )
    published = Victim.objects.filter(id__in=created, state=State.PUBLISHED).values_list("id", flat=True)
    return kept | dict.fromkeys([] if going_back else published, Kept.PUBLISHED)


def _publicly_tagged(number: int, rows: QuerySet[ImportRow]) -> set[str]:
    people = chunks(list(rows.filter(result=RowResult.UPDATED).values_list("victim", flat=True)))
    links = (_tags_given(number, some).filter(tag__public=True) for some in people)
    return {id_ for some in links for id_ in past_the_gate(set(some.values_list("content_object", flat=True)))}


def rows_left(batch: Import) -> QuerySet[ImportRow]:
    """Those that no undo has taken back."""
    return batch.rows.exclude(kept_because=SET_ASIDE)


def begin_undo(user: User, number: int, *, in_background: bool = False) -> None:
    """From here until the undo ends, the gate holds the import's people. Undoing again retries what was kept."""
    with writing(user, Ability.PROPOSE) as write:
        batch = Import.objects.get(id=number)
        if not may_manage(user, batch):
            require(user, Ability.REVIEW)
        if batch.stage is Stage.UNDONE and not rows_left(batch).exists():
            raise Refused(_("Import %d has already been undone.") % number)
        if batch.stage is not Stage.UNDOING:
            Selection.objects.filter(batch=number).delete()
            write.log(Action.IMPORT_UNDONE, source=batch.source_id, detail={"import": number})
            rows_left(batch).exclude(kept_because="").update(kept_because="")
            Import.objects.filter(id=number).update(total=rows_left(batch).count(), done=0)
        Import.objects.filter(id=number).update(
            undone_by=user,
            resumed_by=None,
            moved_at=write.now,
            undone_at=None,
            finished_at=None,
            in_background=in_background,
            stopped_because="",
        )


def undo_some(user: User, number: int, rows: int) -> Import:
    """Take back one batch. Returns the import as it then stands."""
    with writing(user, Ability.PROPOSE) as write:
        batch = Import.objects.get(id=number)
        if batch.stage is not Stage.UNDOING:
            return batch
        # In the order in which they were written, so that what is deleted together lies together.
        waiting = batch.rows.filter(kept_because="").order_by("id")
        if ids := list(waiting.values_list("id", flat=True)[:rows]):
            _take_back(write, batch, ImportRow.objects.filter(id__in=ids))
            batch.done += len(ids)
        elif not (arrivals.take_back_some(write, batch) if batch.kind == Kind.ARCHIVE else _delete_unused(number)):
            _withdraw_unused_events(user, batch)
            batch.problems.filter(victim=None).delete()
            batch.undone_at = batch.finished_at = write.now
        batch.moved_at = write.now
        batch.save()
        if batch.undone_at and batch.original and (batch.original == batch.file_id or batch.kind == Kind.ARCHIVE):
            replace_file(user, number, None)
    return batch


def _take_back(write: Write, batch: Import, rows: QuerySet[ImportRow]) -> None:
    number, kept = batch.pk, must_keep(write.user, batch, rows)
    results = {id_: result for id_, result in rows.values_list("victim", "result") if id_ not in kept}
    created, updated = ([id_ for id_, each in results.items() if each == result] for result in ("created", "updated"))
    reviewed = Claim.objects.filter(victim__in=created).exclude(state=ClaimState.PROPOSED)
    set_aside = set(reviewed.values_list("victim", flat=True))
    deleted, changed = [id_ for id_ in created if id_ not in set_aside], [*updated, *set_aside]
    # Where a reviewer must take one change back and has yet to see another, the other goes now.
    partly = rows.filter(result=RowResult.UPDATED, victim__in=[id_ for id_ in kept if kept[id_] is Kept.FOR_A_REVIEWER])
    unseen = [*changed, *partly.values_list("victim", flat=True)]
    corrected = Claim.objects.filter(victim__in=unseen, corrects__isnull=False).values("corrects")
    wordings = list(Claim.objects.filter(victim__in=[*unseen, *deleted]).values_list("link_key", flat=True))
    _claims_of(number).filter(victim__in=unseen, state=ClaimState.PROPOSED).exclude(id__in=corrected).delete()
    if standing := list(_claims_of(number).filter(victim__in=changed, state__in=OPEN).values_list("victim", "id")):
        revert(write, number, [(str(person), id_) for person, id_ in standing])
    if batch.kind == Kind.EDIT:
        restore_rejected(write, number, changed)
    emptied = Victim.objects.filter(id__in=changed, state=State.PUBLISHED, merge=None)
    said = Claim.objects.filter(victim=OuterRef("id"), state__in=OPEN)
    emptied.exclude(Exists(said) | Exists(Merge.objects.filter(head=OuterRef("id")))).update(state=State.DRAFT)
    links = _tags_given(number, [*created, *updated])
    tagged = list(links.values_list("content_object", "tag"))
    links.delete()
    for id_, tag in tagged:
        if results[id_] == RowResult.UPDATED or id_ in set_aside:
            write.log(Action.UNTAGGED, Subject.person(id_), detail={"tag": tag, "import": number})
    for id_ in unseen:
        write.log(Action.IMPORT_UNDONE, Subject.person(id_), detail={"import": number})
    ImportProblem.objects.filter(batch=number, victim__in=list(results)).delete()
    pictures = arrivals.forget_people(batch, results, created) if batch.kind == Kind.ARCHIVE else set()
    rows.filter(victim__in=set_aside).update(kept_because=SET_ASIDE)
    rows.filter(victim__in=results.keys() - set_aside).delete()
    write.rebuild_holders(holders_of_person(created))
    LabelTerm.objects.filter(person__in=deleted).delete()
    LabelWord.objects.filter(person__in=deleted).delete()
    Claim.objects.filter(victim__in=deleted).only("id").delete()
    Victim.objects.filter(id__in=deleted).delete()
    arrivals.remove_unused(pictures)
    forget_wordings(wordings)
    unused = Tag.objects.filter(id__in={tag for _id, tag in tagged}, tagged_victims=None, tagged_events=None)
    unused.filter(public=False).delete()
    for reason in set(kept.values()):
        rows.filter(victim__in=[id_ for id_, why in kept.items() if why is reason]).update(kept_because=reason)


def _tags_given(number: int, people: Sequence[str]) -> QuerySet[TaggedVictim]:
    """Those that the import gave, unless someone has given them again since."""
    entries = HistoryEntry.objects.filter(victim__in=people, action=Action.TAGGED).order_by("id")
    giver = {(id_, each["tag"]): each.get("import") for id_, each in entries.values_list("victim", "detail") if each}
    present = TaggedVictim.objects.filter(content_object__in=people).values_list("id", "content_object", "tag")
    links: QuerySet[TaggedVictim] = TaggedVictim.objects.all()
    return links.filter(id__in=[link for link, id_, tag in present if giver.get((id_, tag)) == number])


def _made_by(number: int) -> QuerySet[HistoryEntry]:
    return HistoryEntry.objects.filter(action=Action.IMPORTED, **{"detail__import": number, "detail__made": True})


def _withdraw_unused_events(user: User, batch: Import) -> None:
    """Those that an edition made, and that were published only because its people were."""
    if not (batch.is_edition and user.may(Ability.REVIEW)):
        return
    touched = HistoryEntry.objects.exclude(action__in=(Action.ADDED, Action.IMPORTED, Action.PUBLISHED))
    events = Event.objects.filter(id__in=_made_by(batch.pk).values("event"), state=State.PUBLISHED).exclude(
        Exists(touched.filter(event=OuterRef("id")))
        | Exists(Claim.objects.filter(linked_event=OuterRef("id"), state__in=OPEN))
        | Exists(Event.objects.filter(parent=OuterRef("id")))
    )
    withdraw_events(user, events, archive_gettext("Import %d was undone.") % batch.pk)


def _delete_unused(number: int) -> bool:
    """Delete some of the events and further sources that the import made, if nothing else has touched them."""
    made = _made_by(number)
    touched = HistoryEntry.objects.exclude(action__in=(Action.ADDED, Action.IMPORTED))
    events = Event.objects.filter(id__in=made.filter(event__isnull=False).values("event"), state=State.DRAFT).exclude(
        Exists(touched.filter(event=OuterRef("id")))
        | Exists(Claim.objects.filter(linked_event=OuterRef("id")))
        | Exists(Event.objects.filter(parent=OuterRef("id")))
    )
    sources = Source.objects.filter(id__in=made.filter(source__isnull=False).values("source")).exclude(
        Exists(touched.filter(source=OuterRef("id")))
        | Exists(Claim.objects.filter(source=OuterRef("id")))
        | Exists(Source.objects.filter(derives_from=OuterRef("id")))
        | Exists(Import.objects.filter(source=OuterRef("id")))
    )
    event_ids = list(events.values_list("id", flat=True)[:_UNDO_RECORDS])
    source_ids = list(sources.values_list("id", flat=True)[: 10 * _UNDO_RECORDS])
    Event.objects.filter(id__in=event_ids).delete()
    Source.objects.filter(id__in=source_ids).delete()
    return bool(event_ids or source_ids)
