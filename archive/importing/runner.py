"""Carry an import out, in short transactions with pauses. It can be killed at any point, and resumed from its file."""

import io
from dataclasses import dataclass

import msgspec
from django.utils.translation import gettext as _

from archive.curation.imports import batches
from archive.curation.pauses import pause
from archive.curation.transactions import require, writing
from archive.models import Ability, Import, User
from archive.models.columns import share_of_ids
from archive.models.imports import Kind, Stage
from archive.preservation.files.stored_files import read_stored, store
from archive.values.errors import Refused
from archive.values.words.text import tidy

from .editions.changes import Known, event_titles, urls
from .editions.matches import Listed, listed_in
from .mapping.request import Request
from .preview import ListFile, Plan, make_plan
from .rows.erased_rows import copy_without, mapping_without, notices_without
from .rows.list_reader import Progress, shape_of
from .rows.people import Row
from .rows.shuffle import new_order_key
from .rows.tables import storable

# A batch ends at whichever comes first, or sooner if the plan's pace says so.
BATCH_ROWS = 1000
_BATCH_NEW_TITLES = 50  # Events and tags, which are made one by one.


def unfinished(user: User, file: ListFile, request: Request) -> Import | None:
    """The import that this very request began and did not finish."""
    source = batches.source_titled(user, tidy(request.source))
    running = Import.of_file(file.sha256).filter(source=source, finished_at=None, undone_by=None)
    return next((each for each in running if Request.decode(each.request) == request), None) if source else None


def begin(plan: Plan, *, in_background: bool = False) -> Import:
    """Keep the file and number the import. No row is written yet."""
    require(plan.user, Ability.PROPOSE)
    assert not plan.reading.is_sample
    plan.reading.check_ready()
    if plan.source and (other := plan.source.imports.filter(finished_at=None).first()):
        raise Refused(_("Import %d of this source has not finished. Resume it or undo it first.") % other.pk)
    # A file that the archive holds already was listed when they were erased, and nothing new is stored with it.
    held = Import.objects.filter(file=plan.file.sha256, original="").exists()
    table, erased = plan.reading.table, plan.erased_rows
    details = Import(
        kind=plan.kind,
        original=plan.file.sha256 if plan.matching.erased and not held else "",
        file=store(io.BytesIO(plan.file.data), plan.user),
        file_name=storable(plan.file.name)[-255:],
        sheet=table.grid.sheet,
        request=plan.request.encode(),
        mapping=mapping_without(plan.mapping_used(), table, erased).as_file().decode(),
        headers=shape_of(table),
        notices=[storable(notice) for notice in notices_without(plan.reading.notices, table, erased)],
        total=len(plan.reading.rows),
        order_key=new_order_key(len(plan.reading.rows)),
        absent=len(plan.matching.absent),
        asked=len(plan.matching.asked),
        passed_over=len(plan.matching.erased),
        in_background=in_background,
    )
    return batches.begin_import(plan.user, tidy(plan.request.source), details, after=plan.editions_seen)


def plan_again(batch: Import, user: User, progress: Progress | None = None) -> Plan:
    if batch.kind in (Kind.EDIT, Kind.ARCHIVE):
        raise Refused(_("Import %d is not of a list. Resume it at the desk, or in the way it was begun.") % batch.pk)
    if not batch.file:
        raise Refused(_("Import %d has no file to resume from. Undo it.") % batch.pk)
    file = ListFile(batch.file_name, read_stored(batch.file))
    plan = make_plan(user, file, Request.decode(batch.request), resuming=batch, progress=progress)
    if len(plan.reading.rows) != batch.total:
        raise Refused(_("The file of import %d no longer reads as it did. Undo it, and import it again.") % batch.pk)
    return plan


@dataclass(frozen=True, slots=True)
class _Batch:
    start: int
    rows: list[Row]
    listed: list[Listed]


def step(number: int, plan: Plan) -> Import:
    """Write the next batch, unless someone else just has. Returns the import as it then stands."""
    batch = Import.objects.get(id=number)
    return _write(batch, plan, _next_batch(plan, batch)) if batch.stage is Stage.RUNNING else batch


def _next_batch(plan: Plan, batch: Import) -> _Batch:
    rows, claims, start, titles = [], 0, batch.done, plan.titles_met
    most_titles = len(titles) + _BATCH_NEW_TITLES
    for index in plan.order(batch.order_key)[start : start + BATCH_ROWS]:
        rows.append(row := plan.row(index))
        for part, person in enumerate(row.people):
            # A change to someone already here costs more than a new draft: their page may have to be rebuilt.
            claims += len(person.said) * (3 if (row.number, part) in plan.matching.found else 1) + 5 * len(person.urls)
            titles.update(value.words() for value in person.values("event"))
            titles.update(person.tags)
        if claims >= plan.pace.size or len(titles) >= most_titles:
            break
    return _Batch(start, rows, [each for each in listed_in(rows) if not plan.matching.leaves_out(each.place)])


def _write(batch: Import, plan: Plan, part: _Batch) -> Import:
    number, listed, done = batch.pk, part.listed, part.start + len(part.rows)
    # Made before the lock is taken, since it is as long as the list.
    copy = copy_without(plan.reading.table, plan.erased_rows) if batch.original and done >= batch.total else None
    cohorts = plan.cohorts.in_import(batch)
    with plan.pace.batch(), writing(plan.user, Ability.PROPOSE):
        if batches.is_next(number, part.start):
            known = Known(
                batch.source_id,
                batches.ensure_events(plan.user, number, event_titles(listed)),
                batches.ensure_sources(plan.user, number, urls(listed)),
                cohorts,
            )
            entries = plan.entries(listed, known)
            problems = [problem for row in part.rows for problem in row.problems]
            ids_among = share_of_ids(part.start, done, batch.total) if batch.order_key else None
            batches.add_rows(plan.user, number, entries, problems, done, ids_among)
            if plan.erased_rows and done >= batch.total:
                mapping = mapping_without(plan.request.mapping, plan.reading.table, plan.erased_rows)
                request = msgspec.structs.replace(plan.request, mapping=mapping)
                batches.replace_request(plan.user, number, request.encode())
            if copy is not None:
                batches.replace_file(plan.user, number, store(io.BytesIO(copy), plan.user))
    return Import.objects.get(id=number)


def run(number: int, plan: Plan, progress: Progress | None = None) -> Import:
    batch = step(number, plan)
    while True:
        if progress:
            progress(batch.done, batch.total)
        if batch.stage is not Stage.RUNNING:
            return batch
        part = _next_batch(plan, batch)
        pause()
        batch = _write(batch, plan, part)
