"""Make what was deleted leave the disk: unused files, copies made before upgrades, and SQLite's free pages and log."""

from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from django.db import OperationalError, connection, models

from archive.db import checkpoints
from archive.db.disk_reserve import require_room, room_to_rewrite
from archive.db.write_lock import take_down_waits, urgent_write_waits
from archive.models import StoredFile, Tombstone

from . import stored_files

_STEPS_BETWEEN_LOOKS = 10_000  # Of SQLite's machine: about a millisecond.


def references_to(model: type[models.Model]) -> list[models.ManyToOneRel]:
    found = model._meta.get_fields(include_hidden=True)
    return [each for each in found if isinstance(each, models.ManyToOneRel | models.OneToOneRel)]


def is_unused(model: type[models.Model], pk: object) -> bool:
    return not any(
        each.field.model._default_manager.filter(**{each.field.name: pk}).exists() for each in references_to(model)
    )


def forget_unused(hashes: Iterable[str | None]) -> list[str]:
    """Delete the records of those files that nothing refers to. Remove their bytes once that has committed."""
    unused = sorted(each for each in set(hashes) if each and is_unused(StoredFile, each))
    StoredFile.objects.filter(sha256__in=unused).delete()
    return unused


def upgrade_copies() -> list[Path]:
    return sorted(Path(settings.MEMORIAL_HOME).glob("backups/before-upgrade-*"))


def drop_outdated_copies() -> None:
    """Delete the copies from before the last erasure, which may have been made through another server."""
    if (copies := upgrade_copies()) and (last := Tombstone.objects.aggregate(at=models.Max("erased_at"))["at"]):
        for copy in copies:
            if copy.name < f"before-upgrade-{last:%Y%m%d-%H%M%S-%f}":
                copy.unlink(missing_ok=True)


def compact(*, overdue: bool = False) -> bool:
    """Wipe the places where what was just erased still lies. In SQLite's file it does until that is written afresh.

    That holds the lock, so it stops for an urgent write, or once overdue only for a take-down. It then returns False,
    and must begin again.
    """
    for copy in upgrade_copies():
        copy.unlink(missing_ok=True)
    stored_files.remove_hidden()
    if connection.vendor != "sqlite":
        return True
    require_room(room_to_rewrite())
    with connection.cursor() as cursor:
        connection.connection.set_progress_handler(
            take_down_waits if overdue else urgent_write_waits, _STEPS_BETWEEN_LOOKS
        )
        try:
            cursor.execute("VACUUM")
        except OperationalError as error:
            if getattr(error.__cause__, "sqlite_errorname", "") != "SQLITE_INTERRUPT":
                raise
            return False
        finally:
            connection.connection.set_progress_handler(None, 0)
    return True


def empty_log() -> bool:
    """Move SQLite's log into its file and cut it to nothing. False while a reader still needs the old pages."""
    return connection.vendor != "sqlite" or checkpoints.empty_log()
