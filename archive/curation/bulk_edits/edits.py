"""Choose the people of a bulk edit, begin it, and carry it out a batch at a time."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.claims.review_results import Reviewed
from archive.curation.claims.reviews import accept, needs_second_person, reject, supersede
from archive.curation.imports.batches import Entry, Problem, add_rows, begin_batch
from archive.curation.people.standing_claims import unseen_sources
from archive.curation.transactions import BATCH_SIZE, Write, batches, ids_of, need_reason, require, writing
from archive.db.bulk import id_list, insert
from archive.models import (
    Ability,
    Action,
    Claim,
    Import,
    ImportProblem,
    OwnField,
    Selected,
    Selection,
    Source,
    User,
    Victim,
)
from archive.models.duplicates import heads_of
from archive.models.imports import Kind, Stage
from archive.values.errors import Refused
from archive.values.facts import ClaimState
from archive.values.fields import Field
from archive.values.subjects import About, Subject
from archive.values.types.registry import restore

from .changes import Change, Edit, Effect, Operation, changes_for


def choose(user: User, people: QuerySet[Victim]) -> Selection:
    """Fix the set, and change nothing yet. It replaces any that this user chose and never confirmed."""
    every = ids_of(people)
    if not every:
        raise Refused(_("There is nobody here to change."))
    with writing(user, Ability.PROPOSE) as write:
        Selection.objects.filter(chosen_by=user, batch=None).delete()
        selection = Selection.objects.create(chosen_by=user, chosen_at=write.now)
    for ids in batches(every, 20 * BATCH_SIZE):
        with writing(user, Ability.PROPOSE):
            present = Victim.objects.filter(id__in=id_list(ids)).values_list("id", flat=True)
            insert(Selected, ("selection", "victim"), [(selection.pk, id_) for id_ in present])
    return selection


def field_of(edit: Edit) -> Field:
    """Refuses an edit that could never be made."""
    field = OwnField.registry().get(About.PERSON, edit.field)
    if not field.kind.is_typed_in():
        raise Refused(_("“%s” cannot be changed for many people at once.") % field.label)
    if (edit.value is None) != (edit.operation == Operation.REJECT):
        raise Refused(_("Give the value."))
    if edit.operation == Operation.CORRECT and field.many and not edit.only:
        raise Refused(_("A person can have several of “%s”. Say which value is to be corrected.") % field.label)
    return field


def reasons_of(edits: QuerySet[Import]) -> set[str]:
    """A bulk edit's reason is also that of each rejection in it, which cites no source."""
    requests = edits.filter(kind=Kind.EDIT).values_list("request", flat=True)
    return {need_reason(Edit.decode(each).reason) for each in requests}


def begin_edit(user: User, selection_id: int, edit: Edit) -> Import:
    """Number the edit as an import. The server's worker carries it on."""
    with writing(user, Ability.REVIEW if edit.operation == Operation.REJECT else Ability.PROPOSE) as write:
        field = field_of(edit)
        need_reason(edit.reason)
        if edit.value:
            field.check(restore(field.type, *edit.value), write.now.date())
        if not (selection := Selection.objects.filter(id=selection_id, chosen_by=user, batch=None).first()):
            raise Refused(_("This edit has been started already, or you have since chosen other people."))
        if not (source := Source.objects.get(id=edit.citation.source_id)).visible_to(user):
            require(user, Ability.SEE_CONFIDENTIAL)
        details = Import(kind=Kind.EDIT, request=edit.encode(), total=selection.people.count(), in_background=True)
        selection.batch = begin_batch(write, source, details)
        selection.save()
    return details


def edit_some(user: User, number: int, size: int) -> Import:
    """Change the next few people. Returns the import as it then stands."""
    with writing(user, Ability.PROPOSE) as write:
        batch = Import.objects.get(id=number)
        if batch.stage is not Stage.RUNNING:
            return batch
        edit, left = Edit.decode(batch.request), batch.selection.people.order_by("victim")
        ids = list(left.values_list("victim", flat=True)[:size])
        field, since = field_of(edit), batch.selection.chosen_at
        # Two who have been merged since they were chosen are one person, who may have been reached already.
        reached = batch.rows.filter(victim__in=id_list(heads := set(heads_of(ids).values())))
        heads -= set(reached.values_list("victim", flat=True))
        changes = list(changes_for(edit, field, heads, unseen_sources(user), since))
        left.filter(victim__in=id_list(ids)).delete()
        done = batch.done + len(ids) if left.exists() else batch.total
        add_rows(user, number, list(_entries(changes, batch.done + 1, field)), [], done, None)
        _decide(write, batch, edit, field, changes)
        if done == batch.total:
            batch.selection.delete()
    return Import.objects.get(id=number)


def _entries(changes: Sequence[Change], first: int, field: Field) -> Iterable[Entry]:
    for row, change in enumerate(changes, first):
        for part, id_ in enumerate([*change.says, *change.rejected] or [change.person_id]):
            says = [change.says[id_]] if change.says else []
            words = _("This was changed after you chose these people, so it was left as it is.")
            remarks = [Problem(row, str(field.label), "", words)] * (change.effect is Effect.MEANWHILE)
            yield Entry(row, part, "", "", id_, says, [], remarks, changed=bool(change.rejected))


def _decide(write: Write, batch: Import, edit: Edit, field: Field, changes: Sequence[Change]) -> None:
    """As when one fact is entered in a form: a reviewer's own is accepted, unless a second person must see it."""
    user, rejected = write.user, {id_: ids for change in changes for id_, ids in change.rejected.items()}
    records = [id_ for change in changes for id_ in change.says]
    for id_ in (*records, *rejected):
        detail = {"import": batch.pk} | ({"rejected": rejected[id_]} if id_ in rejected else {})
        write.log(Action.EDITED_IN_BULK, Subject.person(id_), reason=edit.reason, detail=detail)
    if rejected:
        going = [claim for ids in rejected.values() for claim in ids]
        reject(user, Claim.objects.filter(id__in=id_list(going)), edit.reason)
    elif records and user.may(Ability.REVIEW) and not needs_second_person(user):
        theirs = Claim.objects.filter(victim__in=id_list(records), state=ClaimState.PROPOSED).values_list("id", "batch")
        ours = Claim.objects.filter(id__in=id_list([id_ for id_, number in theirs if number == batch.pk]))
        result = supersede(user, ours.exclude(corrects=None), edit.reason, in_bulk=True)
        result.left |= accept(user, ours.filter(corrects=None)).left
        _note_what_waits(batch, field, changes, result)


def _note_what_waits(batch: Import, field: Field, changes: Sequence[Change], result: Reviewed) -> None:
    rows = [
        (batch.pk, each.person_id, row, str(field.label), "", result.left[each.person_id].why_left())
        for row, each in enumerate(changes, batch.done + 1)
        if each.person_id in result.left
    ]
    insert(ImportProblem, ("batch", "victim", "row", "column", "value", "message"), rows)
