"""How soon a withdrawal leaves the static copy that a real server keeps in a folder, beside a pass over the site.

    .venv/bin/python -m benchmarks.copy_removals FOLDER [PEOPLE]

The second withdrawal is made during the pass that follows the first. Times are from the withdrawal's line in the log.
"""

import datetime
import json
import sqlite3
import sys
import time
from contextlib import closing
from itertools import count
from pathlib import Path

from benchmarks.scale import bulk
from benchmarks.scale.archives import Archive

PATIENCE = 4 * 3600


class CopiedArchive(Archive):
    @property
    def environment(self) -> dict[str, str]:
        copy = {"MEMORIAL_COPY_FOLDER": str(self.folder / "www"), "MEMORIAL_COPY_URL": "https://memorial.example.org"}
        return super().environment | copy

    def column(self, query: str) -> list:
        with closing(sqlite3.connect(self.folder / "data/archive.sqlite3", timeout=60)) as database:
            return [row[0] for row in database.execute(query)]

    def wait_until(self, condition: str) -> float:
        """Returns the time at which the updater's report met it."""
        for tries in count():
            if self.column(f"SELECT 1 FROM archive_copystatus WHERE {condition}"):
                break
            assert tries < 20 * PATIENCE, condition
            time.sleep(0.05)
        return time.time()

    def withdraw(self, person: str) -> float:
        """Returns the seconds until the destination was clear."""
        self.command("withdraw", person, "--reason", "Asked")
        self.wait_until("take_down = (SELECT max(id) FROM archive_takedown)")
        asked = json.loads(self.column("SELECT line FROM archive_takedown ORDER BY id DESC")[0])["at"]
        cleared = self.column("SELECT cleared_at || 'Z' FROM archive_copystatus")[0]
        assert not (self.folder / "www/people" / person).exists()
        return (datetime.datetime.fromisoformat(cleared) - datetime.datetime.fromisoformat(asked)).total_seconds()


def main(folder: str, people: str = "2000") -> None:
    archive, current = (
        CopiedArchive(Path(folder).resolve(), int(people)),
        "stamp = (SELECT stamp FROM archive_revision)",
    )
    (archive.folder / "www").mkdir(parents=True)
    bulk.import_list(archive)
    bulk.publish(archive)
    first, second = archive.column("SELECT id FROM archive_publicperson ORDER BY id LIMIT 2")
    with archive.serving():
        began = time.time()
        whole = archive.wait_until(current) - began
        print(f"The first copy: {whole:.0f} s", flush=True)
        for person, when in ((first, "at rest"), (second, "during a pass")):
            seconds = archive.withdraw(person)
            print(f"A withdrawal {when}: {seconds:.1f} s, which is {seconds / whole:.3f} of that", flush=True)
        began = time.time()
        print(f"The pass after it: {archive.wait_until(current) - began:.0f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
