"""Take an import back, a batch at a time. Whatever someone has reviewed or built on is kept, and said to be."""

from collections.abc import Sequence

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.models import (
    Ability,
    Action,
    Claim,
    Event,
    HistoryEntry,
    Import,
    ImportProblem,
    ImportRow,
    LabelWord,
    Merge,
    Source,
    State,
    Tag,
    TaggedVictim,
    User,
    Victim,
)
from archive.models.imports import RowResult, Stage
from archive.public.building.mentions.changes import holders_of_person
from archive.values.errors import Refused
from archive.values.settling import ClaimState

from .importing import may_manage
from .writing import Subject, Write, require, writing

_UNDO_RECORDS = 20
_ABOUT_PAIRS = (Action.MERGED, Action.UNMERGED, Action.PAIR_DIFFERENT, Action.PAIR_UNSURE)
_BY_AN_IMPORT = Q(detail__has_key="import")


class Kept(models.TextChoices):
    PUBLISHED = "published", gettext_lazy("They have been published. Withdraw them, or retract the source.")
    REVIEWED = "reviewed", gettext_lazy("A reviewer has decided on what the list says of them.")
    LATER_IMPORT = "later-import", gettext_lazy("A later import lists them too. Undo that one first.")
    MERGED = "merged", gettext_lazy("They have been merged with someone. Undo the merge first.")
    WORKED_ON = "worked-on", gettext_lazy("Someone has since added to their record, or changed it.")


def _claims_of(number: int) -> QuerySet[Claim]:
    # The sum keeps SQLite off the index of imports, where it would walk the whole list for every batch.
    return Claim.objects.alias(number=F("batch") + 0).filter(number=number)


def must_keep(number: int, rows: QuerySet[ImportRow]) -> dict[str, Kept]:
    """Those of the rows' people from whom the import cannot be taken back, and why."""
    created = rows.filter(result=RowResult.CREATED).values("victim")
    ours = _claims_of(number).filter(victim__in=rows.values("victim"))
    others = Claim.objects.filter(victim__in=rows.values("victim")).exclude(batch=number)
    worked_on = HistoryEntry.objects.filter(victim__in=created).exclude(action__in=_ABOUT_PAIRS)
    # The weightiest reason comes last, and stands.
    reasons = (
        (Kept.WORKED_ON, worked_on.filter(~_BY_AN_IMPORT | Q(detail=None))),
        (Kept.WORKED_ON, others.filter(Q(victim__in=created) | Q(corrects__batch=number))),
        (
            Kept.LATER_IMPORT,
            ImportRow.objects.filter(
                victim__in=rows.exclude(result=RowResult.UNCHANGED).values("victim"), batch__gt=number
            ),
        ),
        (Kept.REVIEWED, ours.exclude(state=ClaimState.PROPOSED)),
    )
    kept = {id_: reason for reason, found in reasons for id_ in found.values_list("victim", flat=True).distinct()}
    for side in ("victim", "into"):
        kept |= dict.fromkeys(
            Merge.objects.filter(**{f"{side}__in": created}).values_list(side, flat=True), Kept.MERGED
        )
    published = Victim.objects.filter(id__in=created, state=State.PUBLISHED)
    return kept | dict.fromkeys(published.values_list("id", flat=True), Kept.PUBLISHED)


def begin_undo(user: User, number: int, *, in_background: bool = False) -> None:
    """From here until the undo ends, the gate holds the import's people. Undoing again retries what was kept."""
    with writing(user, Ability.PROPOSE) as write:
        batch = Import.objects.get(id=number)
        if not may_manage(user, batch):
            require(user, Ability.REVIEW)
        if batch.stage is Stage.UNDONE and not batch.rows.exists():
            raise Refused(_("Import %d has already been undone.") % number)
        if batch.stage is not Stage.UNDOING:
            write.log(Action.IMPORT_UNDONE, source=batch.source_id, detail={"import": number})
            batch.rows.exclude(kept_because="").update(kept_because="")
            Import.objects.filter(id=number).update(total=batch.rows.count(), done=0)
        Import.objects.filter(id=number).update(
            undone_by=user, undone_at=None, finished_at=None, in_background=in_background, stopped_because=""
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
            _take_back(write, number, ImportRow.objects.filter(id__in=ids))
            batch.done += len(ids)
        elif not _delete_unused(number):
            batch.problems.filter(victim=None).delete()
            batch.undone_at = batch.finished_at = write.now
        batch.save()
    return batch


def _take_back(write: Write, number: int, rows: QuerySet[ImportRow]) -> None:
    kept = must_keep(number, rows)
    results = {id_: result for id_, result in rows.values_list("victim", "result") if id_ not in kept}
    created, updated = ([id_ for id_, each in results.items() if each == result] for result in ("created", "updated"))
    # Where a reviewer took one change to an older record and has yet to see another, the other goes.
    partly = list(
        rows.filter(
            result=RowResult.UPDATED, victim__in=[id_ for id_, why in kept.items() if why is Kept.REVIEWED]
        ).values_list("victim", flat=True)
    )
    changed = [*updated, *partly]
    corrected = Claim.objects.filter(victim__in=changed, corrects__isnull=False).values("corrects")
    _claims_of(number).filter(victim__in=changed, state=ClaimState.PROPOSED).exclude(id__in=corrected).delete()
    tag_ids = _untag(number, [*created, *updated])
    for id_ in changed:
        write.log(Action.IMPORT_UNDONE, Subject.person(id_), detail={"import": number})
    ImportProblem.objects.filter(batch=number, victim__in=list(results)).delete()
    rows.filter(victim__in=list(results)).delete()
    write.rebuild_holders(holders_of_person(created))
    LabelWord.objects.filter(person__in=created).delete()
    Claim.objects.filter(victim__in=created).only("id").delete()
    Victim.objects.filter(id__in=created).delete()
    Tag.objects.filter(id__in=tag_ids, public=False, tagged_victims=None, tagged_events=None).delete()
    for reason in set(kept.values()):
        rows.filter(victim__in=[id_ for id_, why in kept.items() if why is reason]).update(kept_because=reason)


def _untag(number: int, people: Sequence[str]) -> set[int]:
    entries = HistoryEntry.objects.filter(victim__in=people, action=Action.TAGGED).values_list("victim", "detail")
    links = {(id_, detail["tag"]) for id_, detail in entries if detail and detail.get("import") == number}
    present = TaggedVictim.objects.filter(content_object__in=people).values_list("id", "content_object", "tag")
    TaggedVictim.objects.filter(id__in=[link for link, id_, tag in present if (id_, tag) in links]).delete()
    return {tag for _id, tag in links}


def _delete_unused(number: int) -> bool:
    """Delete some of the events and further sources that the import made, if nothing else has touched them."""
    made = HistoryEntry.objects.filter(action=Action.IMPORTED, **{"detail__import": number, "detail__made": True})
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
