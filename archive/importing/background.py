"""Carry on the imports and undos that were begun in the admin, one batch at a time."""

from django.db import InterfaceError, OperationalError
from django.utils import translation
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.bulk_edits.edits import edit_some
from archive.curation.imports.batches import stop
from archive.curation.pace import Pace
from archive.curation.transactions import BATCH_SIZE
from archive.db.disk_reserve import NoRoom
from archive.models import Import, Tombstone
from archive.models.imports import Kind
from archive.values.errors import Refused

from .archives import runner as archive_runner
from .archives.plans import Plan as ArchivePlan
from .preview import Plan
from .runner import plan_again, step
from .undo import UNDO_ROWS, undo_step

# The list in hand, so that its file is read once and not for every batch. It can always be made again.
_plans: dict[tuple[object, ...], Plan] = {}
_exports: dict[tuple[object, ...], ArchivePlan] = {}
_undo_pace, _edit_pace = Pace(UNDO_ROWS), Pace(BATCH_SIZE)


def import_some() -> bool:
    """Returns whether there was anything to do."""
    batch = Import.objects.filter(finished_at=None, in_background=True).order_by("id").first()
    if batch is None:
        _let_go()
        return False
    # What it has to say about the list is for whoever began it.
    with translation.override(batch.run_by.language or "en"):
        _carry_on(batch)
    return True


def _carry_on(batch: Import) -> None:
    try:
        if batch.undone_by:
            undo_step(batch.run_by, batch.pk, _undo_pace)
        elif batch.kind == Kind.EDIT:
            with _edit_pace.batch():
                edit_some(batch.run_by, batch.pk, _edit_pace.size)
        elif batch.kind == Kind.ARCHIVE:
            archive_runner.step(batch.pk, _export_of(batch))
        else:
            step(batch.pk, _plan_of(batch))
    except (InterfaceError, OperationalError, NoRoom):
        raise  # The database is busy, away or short of room, and the worker will try again.
    except Exception as error:
        # Left to be tried again for ever, it would keep every other import waiting.
        _let_go()
        why = str(error) if isinstance(error, Refused) else _("Something went wrong. The server's log says what.")
        stop(operator(), batch.pk, why)
        if not isinstance(error, Refused):
            raise


def _plan_of(batch: Import) -> Plan:
    # Whoever is erased meanwhile must not be written from a plan that was made before.
    key = batch.pk, batch.started_at, Tombstone.objects.count()
    if key not in _plans:
        _let_go()
        _plans[key] = plan_again(batch, batch.run_by)
    _plans[key].user = batch.run_by
    return _plans[key]


def _export_of(batch: Import) -> ArchivePlan:
    key = batch.pk, batch.started_at, batch.run_by.pk, Tombstone.objects.count()
    if key not in _exports:
        _let_go()
        _exports[key] = archive_runner.plan_again(batch, batch.run_by)
    return _exports[key]


def _let_go() -> None:
    _plans.clear()
    _exports.clear()
