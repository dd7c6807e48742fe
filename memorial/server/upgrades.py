"""Makes the archive ready for this release: creates it, or backs it up and upgrades it, or refuses it."""

import os
import sqlite3
import sys
from contextlib import closing, nullcontext
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from archive.db import disk_reserve
from archive.values.errors import Refused

from . import data_folder, environment, postgresql
from .new_tables import create_tables


def open_archive(*, create: bool) -> None:
    """Afterwards the data folder, the secret and every table exist. Safe to call from many processes at once."""
    folder: Path = settings.MEMORIAL_HOME
    on_sqlite = connection.vendor == "sqlite"
    disk_reserve.free_a_little()  # Even reading SQLite takes some room.
    # Whatever can be refused comes first, so that it leaves no new folder behind.
    if not on_sqlite:
        postgresql.connect()
    if not (create or _holds_archive()):
        where = folder if on_sqlite else "the database that DATABASE_URL names"
        raise Refused(
            f"There is no archive in {where}, so check MEMORIAL_HOME and DATABASE_URL, "
            "or begin one with `memorial serve`."
        )
    if not (on_sqlite or _holds_archive()):
        postgresql.require_utf8()
    with data_folder.locked(folder), nullcontext() if on_sqlite else postgresql.locked():
        if on_sqlite and not (file := Path(connection.settings_dict["NAME"])).exists():
            # SQLite would let everyone read it. Its journals take these permissions too.
            file.touch(mode=0o600)
        _bring_up_to_date(folder)
        settings.SECRET_KEY = environment.secret() or data_folder.keep_secret(folder)
        _catch_up_with_the_log()
        disk_reserve.set_aside()


def _holds_archive() -> bool:
    if connection.vendor == "sqlite":
        # Connecting would create the file, or write to an empty one.
        file = Path(connection.settings_dict["NAME"])
        if not (file.exists() and file.stat().st_size):
            return False
    return any(app == "archive" for app, _name in MigrationRecorder(connection).applied_migrations())


def _catch_up_with_the_log() -> None:
    """A command may have been killed between a take-down and the copying of its line."""
    # Imported late: this module is loaded before the models can be.
    from archive.preservation.take_downs.log_copies import catch_up

    catch_up(quietly=True)


def _bring_up_to_date(folder: Path) -> None:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    applied = set(loader.applied_migrations)
    known = set(loader.disk_migrations).union(*(squashed.replaces for squashed in loader.replacements.values()))
    holds_archive = _holds_archive()
    if applied - known:
        if not holds_archive:
            raise Refused("The database belongs to another program, so give the archive an empty one of its own.")
        raise Refused("This archive was written by a newer release of Memorial, so upgrade Memorial to open it.")
    # It outlasts a kill, so that an upgrade which was cut short is finished by the next command.
    unfinished = folder / "upgrading"
    if not applied:
        create_tables(loader)
    elif executor.migration_plan(loader.graph.leaf_nodes()):
        if holds_archive:
            if os.environ.get("MEMORIAL_SKIP_BACKUP") != "1":
                copy = _back_up(folder / "backups")
                print(f"Upgrading the archive. A copy of it as it was is in {copy}", file=sys.stderr)
            unfinished.touch(mode=0o600)
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    if unfinished.exists():
        _rebuild()
        unfinished.unlink()


def _rebuild() -> None:
    """A new release may derive other things, or the same things differently."""
    # Imported late: this module is loaded before the models can be.
    from archive.curation.accounts.setup import operator
    from archive.curation.derived_tables import replace_derived
    from archive.curation.take_downs.log import catch_up_with_history

    replace_derived(operator())
    catch_up_with_history()


def _back_up(folder: Path) -> Path:
    stem = f"before-upgrade-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    if connection.vendor == "sqlite":
        return _copy_sqlite(folder / f"{stem}.sqlite3")
    return postgresql.dump(folder / f"{stem}.dump")


def _copy_sqlite(path: Path) -> Path:
    data_folder.make_private_folder(path.parent)
    with (
        data_folder.whole_file(path) as partial,
        connection.wrap_database_errors,
        closing(sqlite3.connect(partial)) as copy,
    ):
        connection.connection.backup(copy)
    return path
