"""What opening an archive takes on PostgreSQL: a server that will do, a lock among servers, and pg_dump."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.db import Error, NotSupportedError, ProgrammingError, connection, connections

from archive.db.statements import fetch
from archive.values.errors import Refused

from . import data_folder

_ADVISORY_LOCK = int.from_bytes(b"memorial")
_OTHERWISE = "or back the database up yourself and run this again with MEMORIAL_SKIP_BACKUP=1."


def connect() -> None:
    try:
        connection.ensure_connection()
    except ProgrammingError as error:
        raise Refused("DATABASE_URL has an option, after its question mark, that PostgreSQL does not know.") from error
    except NotSupportedError as error:
        oldest = (connection.features.minimum_database_version or ())[0]
        raise Refused(f"Memorial needs PostgreSQL {oldest} or newer, so upgrade the database server.") from error


def require_utf8() -> None:
    """Any other encoding cannot hold every name, or counts and compares its bytes and not its letters."""
    if fetch("SHOW server_encoding") != [("UTF8",)]:
        raise Refused("The database is not in UTF-8, so make one with `createdb --encoding UTF8 --template template0`.")


@contextmanager
def locked() -> Iterator[None]:
    """Servers that share a database do not share a folder, so the file lock is not enough.

    The lock is a transaction's, on a second connection: behind a pooler, a session's could never be let go of.
    """
    with closing(connections.create_connection("default")) as holder, holder.cursor() as cursor:
        while True:
            cursor.execute("BEGIN")
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_ADVISORY_LOCK])
            if cursor.fetchone()[0]:
                break
            # Waiting in the database would take one of the pooler's connections from whoever has the lock.
            cursor.execute("ROLLBACK")
            time.sleep(0.1)
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        try:
            yield
        finally:
            # A connection that was lost has let go of the lock already.
            with suppress(Error):
                cursor.execute("ROLLBACK")


def _is_pooled() -> bool:
    """A pooler gives its client a process number of its own making."""
    return fetch("SELECT pg_backend_pid()") != [(connection.connection.info.backend_pid,)]


def dump(path: Path) -> Path:
    from psycopg.conninfo import make_conninfo

    # pg_dump empties its session's search path, and a pooler would hand that session on to the upgrade and the site.
    if _is_pooled():
        raise Refused(
            "The archive must be backed up before it is upgraded, which cannot be done through a pooler, so run this "
            f"once with a DATABASE_URL that leads straight to PostgreSQL, {_OTHERWISE}"
        )
    if not (program := shutil.which("pg_dump")):
        raise Refused(f"The archive must be backed up before it is upgraded, so install pg_dump, {_OTHERWISE}")
    database = connection.settings_dict
    parts = {"dbname": database["NAME"], "user": database["USER"], "host": database["HOST"], "port": database["PORT"]}
    parts |= database["OPTIONS"]
    # Anyone on the machine can read a program's arguments, but not its environment.
    password = parts.pop("password", database["PASSWORD"])
    target = make_conninfo(**{key: value for key, value in parts.items() if value})
    data_folder.make_private_folder(path.parent)
    with data_folder.whole_file(path) as partial:
        ran = subprocess.run(
            [program, "--format=custom", "--no-password", f"--file={partial}", f"--dbname={target}"],
            env=dict(os.environ) | ({"PGPASSWORD": str(password)} if password else {}),
            capture_output=True,
        )
        if ran.returncode:
            raise Refused(
                "pg_dump could not back the archive up before its upgrade, so check that the disk has room and that "
                f"pg_dump is as new as the server, {_OTHERWISE}"
            )
    return path
