"""Write an import: begin it, add its rows a batch at a time, and finish it. `archive.importing` decides what."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

from django.db import transaction
from django.db.models import Count, ForeignObjectRel, Max
from django.utils.translation import gettext as _

from archive.curation.claims.proposals import Says, add_people, propose
from archive.curation.events.records import add_event
from archive.curation.people.tags import tag_called
from archive.curation.sources.records import SourceDetails, add_source
from archive.curation.transactions import Write, require, writing
from archive.db.bulk import insert
from archive.models import (
    Ability,
    Action,
    Event,
    Import,
    ImportProblem,
    ImportRow,
    Source,
    SourceKind,
    State,
    StoredFile,
    Tag,
    TaggedVictim,
    Upload,
    User,
    Victim,
)
from archive.models.duplicates import heads_of
from archive.models.imports import Kind, RowResult, Stage
from archive.preservation.files import disk_wipe, stored_files
from archive.values.errors import Refused
from archive.values.subjects import Subject


@dataclass(frozen=True, slots=True)
class Problem:
    row: int
    column: str
    value: str
    message: str


@dataclass(frozen=True, slots=True)
class Entry:
    """What one row adds: a new person, or claims about someone from an earlier edition."""

    row: int
    part: int
    ref: str
    digest: str
    person_id: str | None
    says: Sequence[Says]
    tags: Sequence[str]
    remarks: Sequence[Problem] = ()  # What the row no longer says, and what could not be written.
    whole: bool = True
    changed: bool = False  # Otherwise than by what it says.

    @property
    def result(self) -> RowResult:
        if self.person_id is None:
            return RowResult.CREATED
        return RowResult.UPDATED if self.says or self.tags or self.changed else RowResult.UNCHANGED


def source_titled(user: User, title: str) -> Source | None:
    return Source.all_visible_to(user).filter(title=title).order_by("entered_at", "id").first()


def latest_import(source: Source) -> int:
    return source.imports.aggregate(last=Max("id"))["last"] or 0


def begin_import(user: User, source_title: str, details: Import, *, after: int) -> Import:
    """Number and save the import that `details` describes. A source with that title is reused.

    `after` is the source's latest import at the time when the rows were matched with its people.
    """
    with writing(user, Ability.PROPOSE) as write:
        source = source_titled(user, source_title) or add_source(user, SourceDetails(source_title, SourceKind.LIST))
        _check_none_unfinished(source)
        if latest_import(source) != after:
            raise Refused(_("Another list of this source has just been imported. Try again, to compare the two."))
        return begin_batch(write, source, details)


def _check_none_unfinished(source: Source) -> None:
    if unfinished := source.imports.filter(finished_at=None).first():
        raise Refused(_("Import %d of this source has not finished. Resume it or undo it first.") % unfinished.pk)


def begin_batch(write: Write, source: Source, details: Import) -> Import:
    """For an import of any kind."""
    _check_none_unfinished(source)
    details.pk = (Import.objects.aggregate(last=Max("id"))["last"] or 0) + 1
    details.source, details.started_by, details.started_at = source, write.user, write.now
    details.moved_at = write.now
    details.save(force_insert=True)
    action = Action.EDITED_IN_BULK if details.kind == Kind.EDIT else Action.IMPORTED
    write.log(action, source=source.id, detail={"import": details.pk, "file": details.file_id})
    return details


def events_titled(titles: Collection[str]) -> dict[str, str]:
    """The ids of those events that exist. Of namesakes, the oldest."""
    return dict(Event.objects.filter(title__in=titles).order_by("-entered_at").values_list("title", "id"))


def ensure_events(user: User, number: int, titles: Collection[str]) -> dict[str, str]:
    with writing(user, Ability.PROPOSE) as write:
        ids = events_titled(titles)
        for title in sorted(set(titles) - set(ids)):
            ids[title] = add_event(user, title).id
            write.log(Action.IMPORTED, Subject.event(ids[title]), detail={"import": number, "made": True})
    return ids


def sources_at(user: User, urls: Collection[str]) -> dict[str, str]:
    return dict(Source.all_visible_to(user).filter(url__in=urls).order_by("-entered_at").values_list("url", "id"))


def ensure_sources(user: User, number: int, urls: Collection[str]) -> dict[str, str]:
    """The further sources that a list points to. Nothing is known of a new one but its address."""
    if not urls:
        return {}
    with writing(user, Ability.PROPOSE) as write:
        ids = sources_at(user, urls)
        made = [
            Source(title=url.split("://")[-1][:500], url=url, entered_by=user, entered_at=write.now)
            for url in sorted(set(urls) - set(ids))
        ]
        for source in Source.objects.bulk_create(made):
            ids[source.url] = source.id
            write.log(Action.IMPORTED, source=source.id, detail={"import": number, "made": True})
    return ids


def is_next(number: int, start: int) -> bool:
    """Whether the import still waits for the batch that begins here. Ask under the lock: others may be at work."""
    batch = Import.objects.get(id=number)
    return batch.stage is Stage.RUNNING and batch.done == start


def add_rows(
    user: User, number: int, entries: Sequence[Entry], problems: Sequence[Problem], done: int, ids_among: range | None
) -> None:
    """Write one batch, and with it how far the import has come. The last batch finishes it.

    `ids_among` is as for `add_people`, and only for rows that have been shuffled.
    """
    with writing(user, Ability.PROPOSE) as write:
        known = [(Subject.person(each.person_id), says) for each in entries if each.person_id for says in each.says]
        if known:
            propose(user, known, batch=number)
        new_ids = _add_new(user, number, [each for each in entries if not each.person_id], ids_among)
        placed = [(each.person_id or new_ids[each.row, each.part], each) for each in entries]
        insert(
            ImportRow,
            ("batch", "number", "victim", "part", "result", "ref", "digest", "whole", "kept_because"),
            [
                (number, each.row, id_, each.part, each.result.value, each.ref, each.digest, each.whole, "")
                for id_, each in placed
            ],
        )
        people = {each.row: id_ for id_, each in placed if not each.part}
        about = [(people.get(each.row), each) for each in problems]
        about += [(id_, remark) for id_, each in placed for remark in each.remarks]
        insert(
            ImportProblem,
            ("batch", "victim", "row", "column", "value", "message"),
            [(number, id_, each.row, each.column, each.value, each.message) for id_, each in about],
        )
        _tag(write, number, placed)
        Import.objects.filter(id=number).update(done=done, stopped_because="", moved_at=write.now)
        if Import.objects.filter(id=number, total__lte=done).update(finished_at=write.now):
            results = ImportRow.objects.filter(batch=number).values_list("result").annotate(Count("id"))
            Import.objects.filter(id=number).update(results=dict(results))


def _add_new(user: User, number: int, entries: Sequence[Entry], ids_among: range | None) -> dict[tuple[int, int], str]:
    """The new people's ids, by row and part."""

    def add(some: Sequence[Entry], among: range | None) -> dict[tuple[int, int], str]:
        ids = add_people(user, [each.says for each in some], batch=number, ids_among=among) if some else []
        return {(each.row, each.part): id_ for each, id_ in zip(some, ids, strict=True)}

    if not ids_among:
        return add(entries, None)
    # Those who share a row are often one family, which ids that are close together would give away.
    further, first = [each for each in entries if each.part], [each for each in entries if not each.part]
    return add(further, None) | add(first, ids_among)


def _tag(write: Write, number: int, placed: Sequence[tuple[str, Entry]]) -> None:
    """Like `tags.tag`, but many tags at once, and with history entries by which an undo can find them."""
    if not (links := [(id_, name) for id_, each in placed for name in each.tags]):
        return
    names = dict.fromkeys(name for _id, name in links)  # A new tag is spelt as the list first spells it.
    tags = {name: tag_called(name) or Tag.objects.create(name=name) for name in names}
    shown = {id_ for id_, name in links if tags[name].public}
    if past_the_gate(shown):
        require(write.user, Ability.REVIEW)
    insert(TaggedVictim, ("content_object", "tag"), rows := sorted({(id_, tags[name].pk) for id_, name in links}))
    for id_, tag in rows:
        write.log(Action.TAGGED, Subject.person(id_), detail={"tag": tag, "import": number})


def past_the_gate(ids: Collection[str]) -> set[str]:
    """Those whose public tags only a reviewer may change."""
    heads = heads_of(ids)
    past = set(
        Victim.objects.filter(id__in=[*ids, *heads.values()]).exclude(state=State.DRAFT).values_list("id", flat=True)
    )
    return {id_ for id_ in ids if id_ in past or heads[id_] in past}


def replace_file(user: User, number: int, copy: StoredFile | None) -> None:
    """Let go of an import's file, which holds someone who was erased. Its bytes go unless they are in use."""
    with writing(user, Ability.PROPOSE):
        batch = Import.objects.get(id=number)
        name = f"{PurePath(batch.file_name).stem[:200]} (without the erased).csv" if copy else batch.file_name
        Import.objects.filter(id=number).update(file=copy, file_name=name)
        for sha256 in disk_wipe.forget_unused([batch.file_id]):
            transaction.on_commit(partial(stored_files.remove, sha256))


def replace_request(user: User, number: int, request: str) -> None:
    """For an import that will not be resumed, and whose request quoted someone who was erased."""
    with writing(user, Ability.PROPOSE):
        Import.objects.filter(id=number).update(request=request)


def may_manage(user: User, batch: Import) -> bool:
    """A contributor can resume and undo their own imports, and a reviewer anyone's."""
    return user.may(Ability.REVIEW) or (user.may(Ability.PROPOSE) and batch.started_by_id == user.pk)


def resume_in_background(user: User, number: int) -> None:
    """Hand an unfinished import, or undo, to the server's worker, which goes on with this user's rights."""
    with writing(user, Ability.PROPOSE):
        if not may_manage(user, Import.objects.get(id=number)):
            require(user, Ability.REVIEW)
        Import.objects.filter(id=number, finished_at=None).update(
            in_background=True, stopped_because="", resumed_by=user
        )


def stop(user: User, number: int, because: str) -> None:
    """Take work that cannot go on away from the worker, until someone resumes it."""
    with writing(user, Ability.REVIEW):
        Import.objects.filter(id=number, finished_at=None).update(in_background=False, stopped_because=because)


def add_upload(user: User, file: StoredFile, file_name: str, request: str) -> Upload:
    with writing(user, Ability.PROPOSE) as write:
        return Upload.objects.create(file=file, file_name=file_name, request=request, added_by=user, added_at=write.now)


def change_upload(user: User, upload_id: int, request: str) -> None:
    with writing(user, Ability.PROPOSE):
        Upload.objects.filter(id=upload_id, added_by=user).update(request=request)


def drop_upload(user: User, upload: Upload) -> None:
    """Forget the upload, and the record of its file too if nothing else rests on that."""
    with writing(user, Ability.PROPOSE):
        Upload.objects.filter(id=upload.pk, added_by=user).delete()
        unused = StoredFile.objects.filter(sha256=upload.file_id)
        for link in StoredFile._meta.get_fields(include_hidden=True):
            if link.auto_created and isinstance(link, ForeignObjectRel):
                users = link.related_model._default_manager.filter(**{link.field.name: upload.file_id})
                if users.exists():
                    return
        unused.delete()
