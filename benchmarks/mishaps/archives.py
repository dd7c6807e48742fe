"""An archive of invented people, and work done on it in a process that can be killed or kept short of disk.

Each process is forked from this one, which has loaded the program and never opens an archive itself.
"""

import os
import random
import resource
import select
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, NoReturn

import psycopg
from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from archive.management.base import exit_statuses
from memorial import cli
from memorial.server.upgrades import open_archive

# A command's words, or a function for what has no command.
Work = Sequence[object] | Callable[[], object]

_PATIENCE = 900  # Seconds.
_numbers = count(1)


@dataclass
class Ran:
    status: int
    output: str
    errors: str
    seconds: float  # Of the work itself.


class Archive:
    def __init__(self, folder: Path, people: int, chance: random.Random, name: str = "archive") -> None:
        """On PostgreSQL, its database is named after the one in DATABASE_URL."""
        self.folder, self.people, self.chance, self.home = folder, people, chance, folder / name
        self.database = f"{connection.settings_dict['NAME']}_{name}" if connection.vendor == "postgresql" else ""
        self.taken: set[str] = set()
        self.unopened = False  # Opening it is then part of the work.

    def _postgresql(self, name: str) -> psycopg.Connection:
        return psycopg.connect(os.environ["DATABASE_URL"], dbname=name, autocommit=True)

    def on_server(self, statement: str) -> None:
        with self._postgresql(connection.settings_dict["NAME"]) as server:
            server.execute(statement.encode())

    def another(self, name: str) -> "Archive":
        """An empty one beside this, in place of any of that name. All but the first are copies, which is quicker."""
        fresh, empty = (Archive(self.folder, self.people, self.chance, each) for each in (name, "empty"))
        if not empty.home.exists():
            if empty.database:
                self.on_server(f"CREATE DATABASE {empty.database}")
            empty.must(lambda: None)
            (empty.home / "reserve").unlink()
        shutil.rmtree(fresh.home, ignore_errors=True)
        shutil.copytree(empty.home, fresh.home)
        if fresh.database:
            self.on_server(f"DROP DATABASE IF EXISTS {fresh.database} WITH (FORCE)")
            self.on_server(f"CREATE DATABASE {fresh.database} TEMPLATE {empty.database}")
        return fresh

    def run(
        self,
        work: Work,
        *,
        kill_after: float = _PATIENCE,
        largest_file: int = 0,
        until: Callable[[], bool] | None = None,
    ) -> Ran:
        """A server is stopped in good order once `until` is true."""
        listening, speaking = os.pipe()
        sys.stdout.flush()
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            if not (child := os.fork()):
                self._be_the_child(work, speaking, (output, errors), largest_file)
            os.close(speaking)
            try:
                os.read(listening, 1)
                began = time.monotonic()
                # The pipe closes as the child ends.
                while (left := began + kill_after - time.monotonic()) > 0:
                    if select.select([listening], [], [], min(left, 0.2))[0]:
                        break
                    if until and until():
                        os.kill(child, signal.SIGTERM)
                        kill_after, until = _PATIENCE, None
                seconds = time.monotonic() - began
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(child, signal.SIGKILL)
                os.close(listening)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            for file in (output, errors):
                file.seek(0)
            return Ran(status, output.read(), errors.read(), seconds)

    def _be_the_child(self, work: Work, pipe: int, streams: Sequence[IO[str]], largest_file: int) -> NoReturn:
        def open_and_say_so(*, create: bool = True) -> None:
            if not self.unopened:
                open_archive(create=create)
            if largest_file:
                resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
            os.write(pipe, b"<")
            if self.unopened:
                open_archive(create=create)

        status = 0
        try:
            os.setsid()
            for number, stream in enumerate(streams, start=1):
                os.dup2(stream.fileno(), number)
            self._point_settings_here()
            if callable(work):
                with exit_statuses():
                    open_and_say_so()
                    work()
            else:
                cli.open_archive, sys.argv = open_and_say_so, ["memorial", *map(str, work)]
                cli.main()
        except SystemExit as stop:
            if isinstance(stop.code, str):
                print(stop.code, file=sys.stderr)
            status = stop.code if isinstance(stop.code, int) else 1
        except CommandError as error:
            print(error, file=sys.stderr)
            status = error.returncode
        except BaseException:
            traceback.print_exc()
            status = 70
        finally:
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(status)

    def _point_settings_here(self) -> None:
        """And the environment, from which a server's web processes read theirs."""
        os.chdir(self.folder)
        settings.MEMORIAL_HOME, os.environ["MEMORIAL_HOME"] = self.home, str(self.home)
        if self.database:
            url = os.environ["DATABASE_URL"].rsplit(f"/{connection.settings_dict['NAME']}", 1)
            os.environ["DATABASE_URL"] = f"/{self.database}".join(url)
        connection.settings_dict["NAME"] = self.database or self.home / "archive.sqlite3"

    def must(self, work: Work) -> Ran:
        ran = self.run(work)
        assert ran.status == 0, f"{work} gave {ran.status}: {ran.output} {ran.errors}"
        return ran

    def column(self, query: str) -> list:
        file = self.home / "archive.sqlite3"
        with closing(self._postgresql(self.database) if self.database else sqlite3.connect(file)) as database:
            return [row[0] for row in database.execute(query).fetchall()]

    def has(self, rows: str) -> bool:
        """`rows` is what follows "FROM archive_" in a query."""
        return bool(self.column(f"SELECT 1 FROM archive_{rows}"))

    def new_name(self) -> str:
        return " ".join(f"{'a'.join(self.chance.choices('bdfgklmnprst', k=4))}or".title() for _word in range(2))

    def new_list(self) -> tuple[Path, str]:
        """Its file, and its source's title."""
        path = self.folder / f"list-{(number := next(_numbers))}.csv"
        rows = [f"{self.new_name()},{self.chance.randint(1950, 1990)}\n" for _ in range(self.people)]
        path.write_text("".join(["name,died\n", *rows]))
        return path, f"List {number}"

    def someone(self) -> str:
        """A published person whom no other operation has been about."""
        free = set(self.column("SELECT id FROM archive_publicperson")) - self.taken
        self.taken.add(chosen := self.chance.choice(sorted(free)))
        return chosen
