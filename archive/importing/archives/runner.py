"""Carry the import of a working export out, in short transactions. It can be killed at any point, and resumed."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec
from django.utils.translation import gettext as _

from archive.curation.imports.batches import Problem, is_next
from archive.curation.other_archives import batches
from archive.curation.other_archives.differences import Comparison
from archive.curation.other_archives.incoming import Incoming
from archive.curation.other_archives.records import add_empty, write_records
from archive.curation.other_archives.sources import Contents, compare_sources, write_sources
from archive.curation.pauses import pause
from archive.curation.transactions import Write, writing
from archive.db.disk_reserve import NoRoom, require_room
from archive.importing.rows.list_reader import Progress
from archive.models import Ability, Import, PortraitImage, StoredFile, Tombstone, User
from archive.models.imports import Stage
from archive.preservation.files.stored_files import open_stored, store
from archive.preservation.images.uploads import MEGABYTE_LIMIT, Picture, read_picture
from archive.values.errors import Refused
from archive.values.subjects import About
from archive.values.working_tables import FileRow, TextRow

from .packages import LARGEST_FILE, LARGEST_TEXT, WorkingExport
from .plans import Part, Phase, Plan, by_subject


def unfinished(export: WorkingExport) -> Import | None:
    """The import of this very export that was cut short."""
    return Import.objects.filter(
        archive=export.origin.archive, original=export.sha256, finished_at=None, undone_by=None
    ).first()


def latest(export: WorkingExport) -> Import | None:
    """The last import from the same archive that stands."""
    standing = Import.objects.filter(archive=export.origin.archive, undone_by=None).exclude(finished_at=None)
    return standing.order_by("id").last()


def begin(plan: Plan, name: str, file: StoredFile | None = None) -> Import:
    """With the `file` that holds the export, the server's worker carries it on."""
    plan.check_order()
    details = Import(
        file=file,
        file_name="".join(filter(str.isprintable, name))[-255:],
        original=plan.export.sha256,
        request=msgspec.json.encode(plan.export.origin).decode(),
        total=plan.total,
        passed_over=len(plan.passed_over),
        in_background=bool(file),
    )
    return batches.begin(plan.terms, details)


def plan_again(batch: Import, user: User) -> Plan:
    if not batch.file:
        raise Refused(_("Import %d was begun at the command line. Run that command again, or undo it.") % batch.pk)
    return Plan(user, WorkingExport(open_stored(batch.file)))


def step(number: int, plan: Plan) -> Import:
    """Write the next batch, unless someone else just has. Returns the import as it then stands."""
    if (batch := Import.objects.get(id=number)).stage is not Stage.RUNNING:
        return batch
    part, terms = plan.part(batch.done, plan.pace.size), plan.terms
    incoming = [] if part.phase in (Phase.ERASURES, Phase.SOURCES) else plan.records(part)
    # Files take long to read, so that is done before the lock is taken.
    contents, pictures = _contents(plan, part), _pictures(plan.export, incoming)
    with plan.pace.batch(), writing(terms.user, Ability.ADMINISTER) as write:
        if is_next(number, part.start):
            problems: list[Problem] = []
            if part.phase is Phase.ERASURES:
                problems = batches.honour_erasures(write, terms, number, part.numbers)
            elif part.phase is Phase.SOURCES:
                problems = write_sources(write, terms, number, compare_sources(terms, plan.sources(part)), contents)
            elif part.phase in (Phase.NEW_EVENTS, Phase.NEW_PLACES):
                add_empty(write, number, part.phase.about, incoming)
            else:
                problems = _write_records(write, plan, number, part.phase.about, incoming, pictures)
            batches.advance(write, batch, part.end, problems)
    return Import.objects.get(id=number)


def _write_records(
    write: Write, plan: Plan, number: int, about: About, incoming: Sequence[Incoming], pictures: dict[str, Picture]
) -> list[Problem]:
    # Someone may have been erased since the plan was made.
    ids = [id_ for each in incoming for id_ in each.records]
    erased = set(Tombstone.objects.filter(id__in=ids).values_list("id", flat=True))
    comparison = Comparison(plan.terms, about, [each for each in incoming if erased.isdisjoint(each.records)])
    # An event or a place that is not here has been deleted since its turn.
    differences = [each for each in comparison if each.is_here or about is About.PERSON]
    write_records(write, plan.terms, number, differences, pictures)
    if about is About.PERSON:
        batches.add_rows(number, by_subject(differences))
    return [*comparison.problems_of_nobody, *(problem for each in differences for problem in each.problems)]


def _contents(plan: Plan, part: Part) -> Contents:
    stored, texts, times, export = {}, {}, {}, plan.export
    differences = compare_sources(plan.terms, plan.sources(part)) if part.phase is Phase.SOURCES else []
    for item in (one for each in differences for one in each.to_do.values() if one):
        try:
            if path := item.path if isinstance(item, FileRow) else item.copy:
                with export.open_checked(path, LARGEST_FILE) as file:
                    require_room()
                    stored[path] = store(file, plan.terms.user)
            if isinstance(item, TextRow) and item.path:
                with export.open_checked(item.path, LARGEST_TEXT) as file:
                    texts[item.path] = file.read().decode().replace("\x00", "")
            if isinstance(item, TextRow) and item.times:
                with export.open_checked(item.times, LARGEST_TEXT) as file:
                    times[item.times] = msgspec.json.decode(file.read(), type=list[tuple[int, int]])
        except NoRoom:
            raise
        except (Refused, ValueError):
            continue  # It is listed as a problem when it is found to be missing.
    return Contents(stored, texts, times)


def _pictures(export: WorkingExport, incoming: Sequence[Incoming]) -> dict[str, Picture]:
    """Each is decoded anew, as an upload is: readers are never served another archive's bytes."""
    rows, found = [row for each in incoming for row in each.portraits], {}
    here = set(PortraitImage.objects.filter(id__in=[each.id for each in rows]).values_list("id", flat=True))
    for row in (each for each in rows if each.id not in here):
        with suppress(Refused), export.open_checked(row.path, MEGABYTE_LIMIT << 20) as file:
            found[row.id] = read_picture(io.BytesIO(file.read()))
            if row.original:
                with export.open_checked(row.original, MEGABYTE_LIMIT << 20) as original:
                    extension = row.original.partition(".")[2] or found[row.id].extension
                    found[row.id] = replace(found[row.id], original=original.read(), extension=extension)
    return found


def run(number: int, plan: Plan, progress: Progress | None = None) -> Import:
    while (batch := step(number, plan)).stage is Stage.RUNNING:
        if progress:
            progress(batch.done, batch.total)
        pause()
    if progress:
        progress(batch.total, batch.total)
    return batch
