"""An archive of invented people, and commands run on it that can be killed or kept short of disk."""

import os
import random
import select
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import psycopg

ROOT = Path(__file__).resolve().parents[2]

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
    import archive.curation.transactions
    archive.curation.transactions.BATCH_SIZE = 100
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
