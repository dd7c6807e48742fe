"""sqlite-utils loads the same list into one table, and Datasette serves it with its faster settings."""

import subprocess
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from .archives import Archive
from .processes import Cost, Server, run, serving

PACKAGES = ("datasette==0.65.7", "sqlite-utils==4.4", "uvloop", "httptools")
_INDEXES = (("name",), ("died",), ("event", "name"), ("died_place", "name"))


@dataclass(frozen=True)
class Peers:
    """In a virtual environment of their own."""

    folder: Path

    def _program(self, name: str) -> Path:
        if not (program := self.folder / "bin" / name).exists():
            subprocess.run([sys.executable, "-m", "venv", self.folder], check=True)
            subprocess.run([self.folder / "bin/pip", "install", "--quiet", *PACKAGES], check=True, stdout=sys.stderr)
        return program

    def load(
        self,
        archive: Archive,
        key: str | None = "ref",
        names: Sequence[str] = ("name", "other_name"),
        indexes: Sequence[Sequence[str]] = _INDEXES,
    ) -> Cost:
        tool, database = self._program("sqlite-utils"), archive.folder / "peer.db"
        database.unlink(missing_ok=True)
        cost = run(
            [tool, "insert", database, "people", archive.list, "--csv", "--silent", *(["--pk", key] if key else [])]
        )
        cost += run([tool, "enable-fts", database, "people", *names])
        for columns in indexes:
            cost += run([tool, "create-index", database, "people", *columns])
        return cost

    def serving(self, archive: Archive) -> AbstractContextManager[Server]:
        """Immutable, with its counts worked out beforehand, and with no facets."""
        datasette, database, counts = (
            self._program("datasette"),
            archive.folder / "peer.db",
            archive.folder / "peer.json",
        )
        run([datasette, "inspect", database, "--inspect-file", counts])
        settings = ("--setting", "suggest_facets", "off", "--setting", "allow_facet", "off")
        patience = ("--setting", "sql_time_limit_ms", 60_000)
        line = [datasette, "serve", "--immutable", database, "--inspect-file", counts, *settings, *patience]
        return serving(line, archive.folder / "peer.log")
