"""Puts a failure of the database or the disk into one sentence for the operator."""

import errno

from django.db import DatabaseError, InterfaceError

_DISK_FULL = "The disk is full, so free some space and try again."
_BUSY = "The archive is busy with other work, so try again in a moment."
_READ_ONLY = "The database cannot be written to, so check its permissions and try again."
_DAMAGED = "The database file is damaged or is not an archive, so restore it from a backup."
_SQLITE_TROUBLE = {
    "SQLITE_FULL": _DISK_FULL,
    "SQLITE_BUSY": _BUSY,
    "SQLITE_LOCKED": _BUSY,
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": _DAMAGED,
    "SQLITE_CANTOPEN": "The database file cannot be opened, so check the permissions of MEMORIAL_HOME.",
    "SQLITE_IOERR": "The database file cannot be read or written, so check that the disk is sound and not full.",
}
_POSTGRESQL_TROUBLE = {
    "53100": _DISK_FULL,
    "55P03": _BUSY,
    "40P01": _BUSY,
    "40001": _BUSY,
    "57014": _BUSY,
    "25006": _READ_ONLY,
    "42501": "The user in DATABASE_URL lacks a permission, so make that user the owner of the database.",
}


def describe_trouble(error: BaseException) -> str | None:
    """One sentence for a failure of the database or the disk. None if the error is a fault of our own.

    The driver's own words are never passed on: they can quote a password or a name.
    """
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return _DISK_FULL
        if error.errno == errno.EFBIG:
            return "A file has reached the largest size that this disk or account allows."
        return f"Cannot use {error.filename}: {str(error.strerror).lower()}." if error.filename else None
    if not isinstance(error, DatabaseError | InterfaceError):
        return None
    cause = error.__cause__
    if code := getattr(cause, "sqlite_errorname", None):
        return _SQLITE_TROUBLE.get("_".join(code.split("_")[:2]))
    if "statement pooling mode" in str(error):
        return "The pooler in front of PostgreSQL allows no transactions, so set its pool_mode to transaction."
    state = getattr(cause, "sqlstate", None)
    if state in _POSTGRESQL_TROUBLE:
        return _POSTGRESQL_TROUBLE[state]
    if type(cause).__module__.startswith("psycopg") and type(error).__name__ in ("OperationalError", "InterfaceError"):
        return _describe_no_connection(str(error))
    return _BUSY if "database is locked" in str(error) else None


def _describe_no_connection(message: str) -> str:
    # A failure to connect carries no SQLSTATE, only words.
    if "authentication failed" in message or "no password" in message or 'role "' in message:
        return "PostgreSQL did not accept the user or password, so check DATABASE_URL."
    if "unsupported startup parameter" in message:
        return "DATABASE_URL has an option that the pooler does not pass on, so set it with ALTER ROLE instead."
    if 'database "' in message and "does not exist" in message:
        return "PostgreSQL has no database of that name, so create it or check DATABASE_URL."
    return "The database cannot be reached, so check that PostgreSQL is running and that DATABASE_URL is right."
