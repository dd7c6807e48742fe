"""What every command shares: its help, its report, its exit statuses, and one plain sentence when it fails."""

import argparse
import errno
import json
import os
import sys
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser, handle_default_options
from django.db import DatabaseError, InterfaceError, connections

from archive.values.errors import Refused

REFUSED = 1
WRONG_USAGE = 2
DONE_IN_PART = 3
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141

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


class WrongUsage(Exception):
    """The arguments were parsed, but make no sense together."""


class DoneInPart(Exception):
    """The report has been printed, and lists rows or records that need attention."""


def describe_trouble(error: BaseException) -> str | None:
    """One sentence for a failure of the database or the disk. None if the error is a fault of our own.

    The driver's own words are never passed on: they can quote a password or a name.
    """
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return _DISK_FULL
        return f"Cannot use {error.filename}: {str(error.strerror).lower()}." if error.filename else None
    if not isinstance(error, DatabaseError | InterfaceError):
        return None
    cause = error.__cause__
    if code := getattr(cause, "sqlite_errorname", None):
        return _SQLITE_TROUBLE.get("_".join(code.split("_")[:2]))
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
    if 'database "' in message and "does not exist" in message:
        return "PostgreSQL has no database of that name, so create it or check DATABASE_URL."
    return "The database cannot be reached, so check that PostgreSQL is running and that DATABASE_URL is right."


def release() -> str:
    """The version of this program."""
    try:
        return version("memorial-archive")
    except PackageNotFoundError:
        return "(from a checkout)"


class ArchiveCommand(BaseCommand):
    """Set `help` and `example`, set `reports` to get --json, and write `handle`."""

    example = ""
    reports = False

    # The checks are about our code, not the operator's archive, so the test suite runs them.
    requires_system_checks: Any = ()
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }
    _as_json = False

    def get_version(self) -> str:
        return release()

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        kwargs.setdefault("formatter_class", argparse.RawDescriptionHelpFormatter)
        # An abbreviation in someone's script would break on the day that an option is added.
        kwargs.setdefault("allow_abbrev", False)
        parser = super().create_parser("memorial", subcommand, **kwargs)
        parser.description = "\n\n".join(textwrap.fill(part, 79) for part in str(self.help).split("\n\n"))
        if self.example:
            parser.epilog = "example:\n" + textwrap.indent(textwrap.dedent(self.example).strip("\n"), "  ")
        if self.reports:
            parser.add_argument("--json", action="store_true", help="print the report as JSON")
        if not parser.called_from_command_line:
            parser.error = _raise_wrong_usage  # type: ignore[method-assign,assignment]
        return parser

    def check_usage(self, **options: Any) -> None:
        """Raise WrongUsage or Refused here for whatever can be told before the archive is opened or created."""

    def report(self, data: object, text: str) -> None:
        """Print the result: `data` with --json, and otherwise `text`."""
        if self._as_json:
            self.stdout.write(json.dumps(data, ensure_ascii=False))
        elif text:
            self.stdout.write(text)

    def execute(self, *args: Any, **options: Any) -> Any:
        self._as_json = self.reports and bool(options.get("json"))
        with _exit_statuses():
            self.check_usage(**options)
            return super().execute(*args, **options)

    def run_from_argv(self, argv: Sequence[str]) -> None:
        self._called_from_command_line = True
        parser = self.create_parser(argv[0], argv[1])
        options = parser.parse_args(argv[2:])
        handle_default_options(options)
        try:
            try:
                self.execute(*vars(options).pop("args", ()), **vars(options))
            finally:
                sys.stdout.flush()
        except CommandError as error:
            if options.traceback:
                raise
            if error.returncode == WRONG_USAGE:
                parser.error(str(error))
            if str(error):
                print(error, file=sys.stderr)
            sys.exit(error.returncode)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except BrokenPipeError:
            _drop_output()
            sys.exit(PIPE_CLOSED)
        except OSError as error:
            if not (sentence := describe_trouble(error)):
                raise
            _drop_output()
            sys.exit(sentence)
        finally:
            with suppress(DatabaseError, InterfaceError):
                connections.close_all()


def _raise_wrong_usage(message: str) -> None:
    raise CommandError(message, returncode=WRONG_USAGE)


def _drop_output() -> None:
    """Keep Python from trying the failed write again, aloud, as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _exit_statuses() -> Iterator[None]:
    try:
        yield
    except Refused as error:
        raise CommandError(str(error), returncode=REFUSED) from error
    except WrongUsage as error:
        raise CommandError(str(error), returncode=WRONG_USAGE) from error
    except DoneInPart as error:
        raise CommandError(str(error), returncode=DONE_IN_PART) from error
    except (DatabaseError, InterfaceError, OSError) as error:
        if sentence := describe_trouble(error):
            raise CommandError(sentence, returncode=REFUSED) from error
        raise
