"""Kill commands at random moments, or let them run out of disk, and check that the archive is whole each time.

    .venv/bin/python benchmarks/mishaps.py FOLDER [--kills 50] [--full-disks 12] [--people 150] [--seed 1]

An archive of invented people is made under FOLDER, on SQLite or on the empty database in DATABASE_URL. A full disk is
a limit on the size of the command's own files. With --small-disk, FOLDER must be on a file system of its own, of at
most 512 MB, and that is really filled.

After each mishap `verify` must pass, every change that a command ever reported as done must still be there, and the
command must succeed when it is run again. To try another command, add it to OPERATIONS.
"""

import argparse
import json
import os
import random
import select
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg

ROOT = Path(__file__).resolve().parent.parent

# Runs a command, and says on a pipe when its own work begins and ends, so that no kill is wasted on starting Python.
# Batches are made small, so that a short list takes several transactions, as a long one does.
LAUNCHER = """
import os, resource, sys
from django.core.management.base import BaseCommand
from memorial.cli import main
pipe, largest, execute = int(sys.argv.pop(1)), int(sys.argv.pop(1)), BaseCommand.execute
def announced(command, /, *args, **options):
    if command.__module__.endswith(".migrate"):
        return execute(command, *args, **options)
    import archive.curation.writing
    archive.curation.writing.BATCH_SIZE = 100
    if largest:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest, largest))
    os.write(pipe, b"<")
    try:
        return execute(command, *args, **options)
    finally:
        os.write(pipe, b">")
BaseCommand.execute = announced
main()
"""
LARGEST_SMALL_DISK = 512 * 2**20


@dataclass
class Ran:
    status: int
    output: str
    errors: str
    seconds: float  # Of the command's own work.


class Archive:
    def __init__(self, folder: Path, people: int, seed: int, database_url: str = "") -> None:
        self.folder, self.people, self.database_url = folder, people, database_url
        self.chance = random.Random(seed)
        self.lists = 0
        self.taken: set[str] = set()

    def run(self, *words: object, kill_after: float | None = None, largest_file: int = 0) -> Ran:
        variables = {name: value for name, value in os.environ.items() if not name.startswith("MEMORIAL_")}
        variables |= {"MEMORIAL_HOME": "archive", "DATABASE_URL": self.database_url, "PYTHONPATH": str(ROOT)}
        listening, speaking = os.pipe()
        command = [sys.executable, "-c", LAUNCHER, *map(str, (speaking, largest_file, *words))]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "pass_fds": [speaking]}
        with subprocess.Popen(command, cwd=self.folder, env=variables, text=True, **pipes) as process:
            os.close(speaking)
            os.read(listening, 1)
            began = time.monotonic()
            if not select.select([listening], [], [], 600 if kill_after is None else kill_after)[0]:
                process.kill()
            seconds = time.monotonic() - began
            try:
                output, errors = process.communicate(timeout=600)
            finally:
                process.kill()
                os.close(listening)
        return Ran(process.returncode, output, errors, seconds)

    def must(self, *words: object) -> Ran:
        ran = self.run(*words)
        assert ran.status == 0, f"{words} gave {ran.status}: {ran.output} {ran.errors}"
        return ran

    def column(self, query: str) -> list:
        url = self.database_url
        with closing(psycopg.connect(url) if url else sqlite3.connect(self.folder / "archive/archive.sqlite3")) as db:
            return [row[0] for row in db.execute(query).fetchall()]

    def new_list(self) -> list[object]:
        """The command that imports a further list."""
        self.lists += 1
        words = ("".join(self.chance.choices("bdfgklmnprst", k=4)) for _ in range(2 * self.people))
        names = [f"{'a'.join(word)}or".title() for word in words]
        rows = [f"{names.pop()} {names.pop()},{self.chance.randint(1950, 1990)}\n" for _ in range(self.people)]
        (self.folder / f"list-{self.lists}.csv").write_text("".join(["name,died\n", *rows]))
        return ["import_list", f"list-{self.lists}.csv", "--source", f"List {self.lists}"]

    def someone(self) -> str:
        """A published person whom no other operation has been about."""
        free = set(self.column("SELECT id FROM archive_publicperson")) - self.taken
        self.taken.add(chosen := self.chance.choice(sorted(free)))
        return chosen


@dataclass
class Step:
    words: list[object]
    # True from when the command has reported success, for ever.
    is_done: Callable[[], bool]


def calling(module: str, function: str, *arguments: object) -> list[object]:
    """The words that call a function of `archive.curation` as the Operator, for an operation that has no command."""
    script = (
        f"from archive.curation import accounts, {module}; from archive.management.base import exit_statuses\n"
        f"with exit_statuses(): {module}.{function}(accounts.operator(), *{arguments!r})"
    )
    return ["shell", "--no-imports", "--command", script]


def _state_of(archive: Archive, title: str) -> dict[str, str]:
    """Each person of a list, by id."""
    rows = archive.column(
        "SELECT v.id || ' ' || v.state FROM archive_importrow r JOIN archive_victim v ON v.id = r.victim_id "
        "JOIN archive_import i ON i.id = r.batch_id JOIN archive_source s ON s.id = i.source_id "
        f"WHERE s.title = '{title}'"
    )
    return dict(row.split() for row in rows)


def importing(archive: Archive) -> Step:
    words = archive.new_list()
    return Step(words, lambda: len(_state_of(archive, str(words[-1]))) == archive.people)


def publishing(archive: Archive) -> Step:
    number = json.loads(archive.must(*(words := archive.new_list()), "--json").output)["import"]
    people = set(_state_of(archive, str(words[-1])))
    return Step(
        ["publish", "--import", number, "--basis", "public-record"],
        lambda: people - archive.taken <= set(archive.column("SELECT id FROM archive_publicperson")),
    )


def withdrawing(archive: Archive) -> Step:
    person = archive.someone()
    return Step(
        ["withdraw", person, "--reason", "Asked"],
        lambda: archive.column(f"SELECT state FROM archive_victim WHERE id = '{person}'") == ["withdrawn"],
    )


def retracting(archive: Archive) -> Step:
    """A wide change, which leaves its people stale."""
    step = publishing(archive)
    archive.must(*step.words)
    query = f"FROM archive_source WHERE title = 'List {archive.lists}'"
    (source,) = archive.column(f"SELECT id {query}")
    archive.taken.update(_state_of(archive, f"List {archive.lists}"))
    return Step(
        calling("sources", "retract_source", source, "It was wrong"),
        lambda: archive.column(f"SELECT retracted_at {query}") != [None],
    )


def merging(archive: Archive) -> Step:
    two = archive.someone(), archive.someone()
    query = f"SELECT victim_id FROM archive_merge WHERE victim_id IN {two}"
    return Step(calling("merging", "merge", *two, "The same person"), lambda: len(archive.column(query)) == 1)


def erasing(archive: Archive) -> Step:
    person = archive.someone()
    return Step(
        ["erase", person, "--reason", "Asked", "--yes"],
        lambda: (
            archive.column(f"SELECT id FROM archive_tombstone WHERE id = '{person}'") == [person]
            and not archive.column(f"SELECT id FROM archive_claim WHERE victim_id = '{person}'")
        ),
    )


def backing_up(archive: Archive) -> Step:
    """Always to the same name, so a mishap must leave the backup before it whole."""

    def is_whole() -> bool:
        with zipfile.ZipFile(archive.folder / "backup.zip") as backup:
            return backup.testzip() is None and "memorial-backup/tagmanifest-sha256.txt" in backup.namelist()

    return Step(["backup", "backup.zip"], is_whole)


def rebuilding(archive: Archive) -> Step:
    return Step(["verify", "--rebuild"], lambda: True)  # It changes nothing, and `verify` is its whole check.


# Each makes ready, and gives a command. Publishing is first, because others need someone who is public.
OPERATIONS: dict[str, Callable[[Archive], Step]] = {
    "publish": publishing,
    "import": importing,
    "withdraw": withdrawing,
    "retract": retracting,
    "merge": merging,
    "erase": erasing,
    "backup": backing_up,
    "rebuild": rebuilding,
}


class Trial:
    def __init__(self, archive: Archive, operations: list[str]) -> None:
        self.archive, self.operations = archive, operations
        self.acknowledged: list[Step] = []
        self.seconds: dict[str, float] = {}
        for name in operations:
            step = OPERATIONS[name](archive)
            self.seconds[name] = archive.must(*step.words).seconds
            self.acknowledged.append(step)

    def repeat(self, mishap: Callable[[str, Step], bool], times: int) -> Counter[str]:
        """Take the operations in turn. One that got through untouched does not count, and is tried again."""
        struck: Counter[str] = Counter()
        for _try in range(4 * times + 4):
            if struck.total() == times:
                return struck
            name = self.operations[struck.total() % len(self.operations)]
            step = OPERATIONS[name](self.archive)
            if mishap(name, step):
                struck[name] += 1
                self.check()
                # Work that was committed but not yet reported may be refused as done already.
                again = self.archive.run(*step.words)
                assert again.status == 0 or step.is_done(), f"{step.words} failed when run again: {again.errors}"
            assert step.is_done(), f"{step.words} reported work that was not done"
            self.acknowledged.append(step)
        raise AssertionError(f"Only {struck.total()} of {times} mishaps struck.")

    def check(self) -> None:
        self.archive.must("verify")
        lost = [step.words for step in self.acknowledged if not step.is_done()]
        assert not lost, f"Acknowledged and then lost: {lost}"

    def kill(self, name: str, step: Step) -> bool:
        ran = self.archive.run(*step.words, kill_after=self.archive.chance.uniform(0, self.seconds[name]))
        assert ran.status in (0, -signal.SIGKILL), ran.errors
        if ran.status == 0:
            self.seconds[name] = ran.seconds
        return ran.status != 0

    def limit_files(self, name: str, step: Step) -> bool:
        return _refused_plainly(self.archive.run(*step.words, largest_file=self._room()))

    def fill_disk(self, name: str, step: Step) -> bool:
        ballast = self.archive.folder / "ballast"
        disk = shutil.disk_usage(self.archive.folder)
        assert disk.total <= LARGEST_SMALL_DISK, "This is not a small file system, so it will not be filled."
        try:
            with ballast.open("wb") as file, suppress(OSError):
                os.posix_fallocate(file.fileno(), 0, max(1, disk.free - self._room()))
            return _refused_plainly(self.archive.run(*step.words))
        finally:
            ballast.unlink()

    def _room(self) -> int:
        """Bytes, from almost none to about what a list takes, so that work fails at its start and part of the way."""
        return int(4096 * (self.archive.people / 2) ** self.archive.chance.random())


def _refused_plainly(ran: Ran) -> bool:
    if ran.status:
        lines = ran.errors.splitlines()
        assert ran.status in (1, 3) and "Traceback" not in ran.errors and "disk" in lines[-1], ran.errors
    return ran.status != 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    for option, default in (("--kills", 50), ("--full-disks", 12), ("--people", 150), ("--seed", 1)):
        parser.add_argument(option, type=int, default=default)
    parser.add_argument("--small-disk", action="store_true")
    parser.add_argument("--only", nargs="+", choices=OPERATIONS, default=list(OPERATIONS))
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    archive = Archive(options.folder, options.people, options.seed, os.environ.get("DATABASE_URL", ""))
    trial = Trial(archive, [name for name in OPERATIONS if name in ("publish", *options.only)])
    print("Kills:", dict(trial.repeat(trial.kill, options.kills)), flush=True)
    # A PostgreSQL server's disk is not ours to fill.
    if not archive.database_url:
        mishap = trial.fill_disk if options.small_disk else trial.limit_files
        print("Full disks:", dict(trial.repeat(mishap, options.full_disks)))
    print(f"The archive was whole after each, and all {len(trial.acknowledged)} acknowledged changes are there.")


if __name__ == "__main__":
    main()
