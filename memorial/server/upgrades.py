"""Makes the archive ready for this release: creates it, or backs it up and upgrades it, or refuses it."""

import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import Error, ProgrammingError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from archive.db import disk_reserve
from archive.values.errors import Refused

from . import data_folder, environment

_ADVISORY_LOCK = int.from_bytes(b"memorial")


def open_archive(*, create: bool) -> None:
    """Afterwards the data folder, the secret and every table exist. Safe to call from many processes at once."""
    folder: Path = settings.MEMORIAL_HOME
    if connection.vendor == "postgresql":
        # First, so that a database that is down leaves no new folder behind.
        _connect()
    if not (create or _holds_archive()):
        where = folder if connection.vendor == "sqlite" else "the database that DATABASE_URL names"
        raise Refused(
            f"There is no archive in {where}, so check MEMORIAL_HOME and DATABASE_URL, "
            "or begin one with `memorial serve`."
        )
    with data_folder.locked(folder), _database_lock():
        disk_reserve.free_a_little()
        if connection.vendor == "sqlite" and not (file := Path(connection.settings_dict["NAME"])).exists():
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


def _connect() -> None:
    try:
        connection.ensure_connection()
    except ProgrammingError as error:
        raise Refused("DATABASE_URL has an option, after its question mark, that PostgreSQL does not know.") from error


@contextmanager
def _database_lock() -> Iterator[None]:
    """Servers that share a PostgreSQL database do not share a folder, so the file lock is not enough."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
    try:
        yield
    finally:
        # A connection that was lost has let go of the lock already.
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])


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
    if executor.migration_plan(loader.graph.leaf_nodes()):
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
    return _dump_postgresql(folder / f"{stem}.dump")


def _copy_sqlite(path: Path) -> Path:
    data_folder.make_private_folder(path.parent)
    with (
        data_folder.whole_file(path) as partial,
        connection.wrap_database_errors,
        closing(sqlite3.connect(partial)) as copy,
    ):
        connection.connection.backup(copy)
    return path


def _dump_postgresql(path: Path) -> Path:
    from psycopg.conninfo import make_conninfo

    otherwise = "or back the database up yourself and run this again with MEMORIAL_SKIP_BACKUP=1."
    if not (program := shutil.which("pg_dump")):
        raise Refused(f"The archive must be backed up before it is upgraded, so install pg_dump, {otherwise}")
    database = connection.settings_dict
    parts = {"dbname": database["NAME"], "user": database["USER"], "host": database["HOST"], "port": database["PORT"]}
    parts |= database["OPTIONS"]
    # Anyone on the machine can read a program's arguments, but not its environment.
    password = parts.pop("password", database["PASSWORD"])
    target = make_conninfo(**{key: value for key, value in parts.items() if value})
    data_folder.make_private_folder(path.parent)
    with data_folder.whole_file(path) as partial:
        dump = subprocess.run(
            [program, "--format=custom", "--no-password", f"--file={partial}", f"--dbname={target}"],
            env=dict(os.environ) | ({"PGPASSWORD": str(password)} if password else {}),
            capture_output=True,
        )
        if dump.returncode:
            raise Refused(
                "pg_dump could not back the archive up before its upgrade, so check that the disk has room and that "
                f"pg_dump is as new as the server, {otherwise}"
            )
    return path
