"""A folder of files that we wrote, with a ledger of which they are.

The ledger names a file before it exists and until it is gone, so a build that is killed leaves none that the next
would not know for its own. Nothing that the ledger does not name is ever replaced or deleted.
"""

# Paths are joined as text: with `pathlib`, that takes longer than writing the file.
# ruff: noqa: PTH103, PTH105, PTH114, PTH116, PTH120, PTH123

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from archive.values.errors import Refused

OWN = ".memorial-copy"
_FILES_AT_ONCE = 500
_TABLES = """
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS file (path TEXT PRIMARY KEY, owner TEXT, digest TEXT, size INTEGER) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS file_owner ON file (owner);
    CREATE TABLE IF NOT EXISTS made_from (owner TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID;
    CREATE TEMP TABLE wanted (path TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TEMP TABLE newly_made (owner TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID;
"""


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class Folder:
    """Files may have an `owner`: a record, from which they were all made, and with which they can be kept unread."""

    def __init__(self, root: Path, ledger: sqlite3.Connection) -> None:
        self.root, self._ledger, self._drafts = root, ledger, f"{root}/{OWN}/drafts"
        self._waiting: list[tuple[str, str, str, int]] = []
        self.written = self.removed = 0
        self.in_the_way: set[str] = set()

    def want(self, path: str) -> bool:
        """Note that the copy is to have this file. Returns whether that is news."""
        return bool(self._ledger.execute("INSERT OR IGNORE INTO wanted VALUES (?)", [path]).rowcount)

    def forgo(self, path: str) -> None:
        self._ledger.execute("DELETE FROM wanted WHERE path = ?", [path])

    def keep(self, owner: str, made_from: str) -> bool:
        """Want an owner's files as they are, if they were made from the same and are all still there."""
        if not self._ledger.execute(
            "SELECT 1 FROM made_from WHERE (owner, digest) = (?, ?)", [owner, made_from]
        ).fetchone():
            self._ledger.execute("DELETE FROM made_from WHERE owner = ?", [owner])
            return False
        files = self._ledger.execute("SELECT path, size FROM file WHERE owner = ?", [owner]).fetchall()
        if not all(self._is_there(path, size) for path, size in files):
            return False
        self._ledger.execute("INSERT OR IGNORE INTO wanted SELECT path FROM file WHERE owner = ?", [owner])
        return True

    def made(self, owner: str, made_from: str) -> None:
        """It enters the ledger with the sweep, for until then the owner may have files that it should not."""
        self._ledger.execute("INSERT OR REPLACE INTO newly_made VALUES (?, ?)", [owner, made_from])

    def put(self, path: str, content: bytes, owner: str = "", *, digest: str = "") -> None:
        """Write it unless it is there. Contents with the same `digest` count as the same."""
        self.want(path)
        if not self._is_current(path, digest := digest or digest_of(content)) and self._may_write(path):
            with open(self._next_draft(), "wb") as file:
                file.write(content)
            self._enlist(path, owner, digest, len(content))

    def put_large(self, path: str, chunks: Iterable[bytes], owner: str = "") -> None:
        self.want(path)
        if not self._may_write(path):
            return
        with open(self._next_draft(), "w+b") as file:
            file.writelines(chunks)
            size = file.tell()
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        if not self._is_current(path, digest):
            self._enlist(path, owner, digest, size)

    def _may_write(self, path: str) -> bool:
        known = self._ledger.execute("SELECT 1 FROM file WHERE path = ?", [path]).fetchone()
        if not self._is_inside(path) or (not known and os.path.lexists(f"{self.root}/{path}")):
            self.in_the_way.add(path)
            return False
        return True

    def _next_draft(self) -> str:
        return f"{self._drafts}/{len(self._waiting)}"

    def _enlist(self, path: str, owner: str, digest: str, size: int) -> None:
        self._waiting.append((path, owner, digest, size))
        if len(self._waiting) >= _FILES_AT_ONCE:
            self._place()

    def _place(self) -> None:
        enter = "INSERT OR REPLACE INTO file VALUES (?, ?, ?, ?)"
        self._ledger.executemany(enter, [(path, owner, "", -1) for path, owner, _, _ in self._waiting])
        self._ledger.commit()
        for number, (path, *_) in enumerate(self._waiting):
            os.makedirs(os.path.dirname(target := f"{self.root}/{path}"), exist_ok=True)
            os.replace(f"{self._drafts}/{number}", target)
        self._ledger.executemany(enter, self._waiting)
        self.written += len(self._waiting)
        self._waiting.clear()

    def sweep(self) -> None:
        """Finish writing, and delete each file of ours that has not been wanted since the last sweep."""
        self._place()
        unwanted = "FROM file WHERE path NOT IN wanted"
        self._ledger.execute(f"DELETE FROM made_from WHERE owner IN (SELECT owner {unwanted})")
        for (path,) in self._ledger.execute(f"SELECT path {unwanted}"):
            if self._is_inside(path):
                self._delete(Path(path))
        self._ledger.execute(f"DELETE {unwanted}")
        self._ledger.execute("INSERT OR REPLACE INTO made_from SELECT * FROM newly_made")
        self._ledger.execute("DELETE FROM newly_made")
        self._ledger.execute("DELETE FROM wanted")
        self._ledger.commit()

    def _delete(self, path: Path) -> None:
        with suppress(FileNotFoundError):
            (self.root / path).unlink()
            self.removed += 1
        # A folder's name may be the id of someone who was withdrawn.
        for parent in path.parents[:-1]:
            with suppress(OSError):
                (self.root / parent).rmdir()

    def count(self) -> int:
        return int(self._ledger.execute("SELECT count(*) FROM file").fetchone()[0])

    def _is_current(self, path: str, digest: str) -> bool:
        row = self._ledger.execute("SELECT size FROM file WHERE (path, digest) = (?, ?)", [path, digest]).fetchone()
        return bool(row) and self._is_there(path, row[0])

    def _is_there(self, path: str, size: int) -> bool:
        try:
            return os.stat(f"{self.root}/{path}").st_size == size
        except FileNotFoundError:
            return False

    def _is_inside(self, path: str) -> bool:
        """Not by way of a link to somewhere else."""
        folder = str(self.root)
        return not any(
            name in ("", "..") or os.path.islink(folder := f"{folder}/{name}") for name in path.split("/")[:-1]
        )


@contextmanager
def opened(root: Path) -> Iterator[Folder]:
    own = (root := root.resolve()) / OWN
    if not (own / "ledger").exists() and any((root / name).exists() for name in ("index.html", "people")):
        raise Refused(
            f"{root} holds a site that this command has no record of, so it could not remove anyone from it. "
            "Choose an empty folder."
        )
    own.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(own / "lock", timeout=0), closing(sqlite3.connect(own / "ledger")) as ledger:
            ledger.executescript(_TABLES)
            (own / "drafts").mkdir(exist_ok=True)
            try:
                yield Folder(root, ledger)
            finally:
                shutil.rmtree(own / "drafts", ignore_errors=True)
    except Timeout:
        raise Refused(f"Another copy is being written to {root}.") from None
    except sqlite3.OperationalError as error:
        raise Refused(f"The copy could not be written to {root}: {error}. Do not upload it as it is.") from error
    except sqlite3.DatabaseError as error:
        raise Refused(f"The list of files in {own} is damaged. Choose an empty folder.") from error
