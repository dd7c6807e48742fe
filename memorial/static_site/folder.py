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
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from archive.values.errors import Refused

from .contents import Contents, Doubted
from .digests import digest_of

OWN = ".memorial-copy"
_FILES_AT_ONCE = 500
_PRIVATE = (
    *("archive.sqlite3", "removals*.jsonl", "manage.py"),
    *("memorial-*.zip.age", "memorial-[0-9]*.zip", "before-upgrade-*"),
)
_TABLES = """
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS file (path TEXT PRIMARY KEY, owner TEXT, digest TEXT, size INTEGER) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS file_owner ON file (owner);
    CREATE TABLE IF NOT EXISTS made_from (owner TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS shown (path TEXT PRIMARY KEY, address TEXT, words TEXT);
    CREATE TEMP TABLE doubted (path TEXT PRIMARY KEY, owner TEXT, address TEXT) WITHOUT ROWID;
    CREATE TEMP TABLE wanted (path TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TEMP TABLE newly_made (owner TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID;
"""
_NOTE_CONTENTS = """
    INSERT INTO shown VALUES (?, ?, ?)
    ON CONFLICT DO UPDATE SET address = excluded.address, words = excluded.words WHERE words != excluded.words
"""
_NOTHING = Contents()


def holds_private_files(root: Path) -> bool:
    """An archive, its backups or its program, which would be published along with the copy."""
    return any(any(root.glob(pattern)) for pattern in _PRIVATE)


def is_inside(root: Path, path: str) -> bool:
    """Not by way of a link to somewhere else."""
    folder = str(root)
    return not any(name in ("", "..") or os.path.islink(folder := f"{folder}/{name}") for name in path.split("/")[:-1])


def delete_file(root: Path, path: str) -> bool:
    """Returns whether it was there."""
    if not is_inside(root, path):
        return False
    was_there = False
    with suppress(FileNotFoundError):
        (root / path).unlink()
        was_there = True
    # A folder's name may be the id of someone who was withdrawn.
    for parent in Path(path).parents[:-1]:
        with suppress(OSError):
            (root / parent).rmdir()
    return was_there


class Folder:
    """Files may have an `owner`: a record, from which they were all made, and with which they can be kept unread."""

    def __init__(self, root: Path, ledger: sqlite3.Connection, drafts: Path) -> None:
        ledger.executescript(_TABLES)
        self.root, self._ledger, self._drafts = root, ledger, str(drafts)
        self._waiting: list[tuple[str, str, str, int, Contents]] = []
        # It may raise, to stop the work.
        self.before_each_file: Callable[[], None] = lambda: None
        self.written = self.removed = 0
        self.in_the_way: set[str] = set()

    def compact(self) -> None:
        """SQLite's secure_delete misses the old copies of rows that it has moved between pages."""
        self._ledger.commit()
        self._ledger.execute("VACUUM")

    def want(self, path: str) -> bool:
        """Note that the copy is to have this file. Returns whether that is news."""
        self.before_each_file()
        return bool(self._ledger.execute("INSERT OR IGNORE INTO wanted VALUES (?)", [path]).rowcount)

    def forgo(self, path: str) -> None:
        self._ledger.execute("DELETE FROM wanted WHERE path = ?", [path])

    def keep(self, owner: str, made_from: str) -> bool:
        """Want an owner's files as they are, if they were made from the same and are all still there."""
        self.before_each_file()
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
        """It enters the ledger once the owner's files are in place, and those that they no longer have are gone."""
        self._ledger.execute("INSERT OR REPLACE INTO newly_made VALUES (?, ?)", [owner, made_from])

    def put(
        self, path: str, content: bytes, owner: str = "", *, digest: str = "", contents: Contents = _NOTHING
    ) -> None:
        """Write it unless it is there. Two with the same `digest` count as the same."""
        self.want(path)
        if self._is_current(path, digest := digest or digest_of(content)):
            self._ledger.execute(_NOTE_CONTENTS, [path, *contents])
        elif self._may_write(path):
            with open(self._next_draft(), "wb") as file:
                file.write(content)
            self._enlist(path, owner, digest, len(content), contents)

    def put_large(self, path: str, chunks: Iterable[bytes], owner: str, contents: Contents) -> None:
        self.want(path)
        if not self._may_write(path):
            return
        with open(self._next_draft(), "w+b") as file:
            for chunk in chunks:
                self.before_each_file()
                file.write(chunk)
            size = file.tell()
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        if self._is_current(path, digest):
            self._ledger.execute(_NOTE_CONTENTS, [path, *contents])
        else:
            self._enlist(path, owner, digest, size, contents)

    def _may_write(self, path: str) -> bool:
        known = self._ledger.execute("SELECT 1 FROM file WHERE path = ?", [path]).fetchone()
        if not is_inside(self.root, path) or (not known and os.path.lexists(f"{self.root}/{path}")):
            self.in_the_way.add(path)
            return False
        return True

    def _next_draft(self) -> str:
        return f"{self._drafts}/{len(self._waiting)}"

    def _enlist(self, path: str, owner: str, digest: str, size: int, contents: Contents) -> None:
        self._waiting.append((path, owner, digest, size, contents))
        if len(self._waiting) >= _FILES_AT_ONCE:
            self._place()

    def _changing(self, paths: Iterable[str]) -> None:
        """These files are about to be written or deleted. It is for a folder that is sent on elsewhere."""

    def _place(self) -> None:
        enter = "INSERT OR REPLACE INTO file VALUES (?, ?, ?, ?)"
        self._changing(path for path, *_ in self._waiting)
        self._ledger.executemany(enter, [(path, owner, "", -1) for path, owner, *_ in self._waiting])
        self._ledger.executemany(_NOTE_CONTENTS, [(each[0], *each[4]) for each in self._waiting])
        self._ledger.commit()
        for number, (path, *_) in enumerate(self._waiting):
            os.makedirs(os.path.dirname(target := f"{self.root}/{path}"), exist_ok=True)
            os.replace(f"{self._drafts}/{number}", target)
        self._ledger.executemany(enter, [each[:4] for each in self._waiting])
        self.written += len(self._waiting)
        self._waiting.clear()
        # Now, and not at the end, so that a build that is stopped goes on from here.
        self._delete("owner IN (SELECT owner FROM newly_made)")
        self._ledger.execute("INSERT OR REPLACE INTO made_from SELECT * FROM newly_made")
        self._ledger.execute("DELETE FROM newly_made")
        self._ledger.commit()

    def sweep(self) -> None:
        """Finish writing, and delete each file of ours that has not been wanted since the last sweep."""
        self._sweep("TRUE")

    def _sweep(self, among: str) -> None:
        self._place()
        self._delete(among)
        self._ledger.execute("DELETE FROM wanted")
        self._ledger.commit()

    def _delete(self, among: str) -> None:
        """Those of the files that are not wanted."""
        unwanted = self._ledger.execute(f"SELECT path, owner FROM file WHERE {among} AND path NOT IN wanted").fetchall()
        paths = [path for path, _owner in unwanted]
        self._changing(paths)
        self._ledger.executemany("DELETE FROM made_from WHERE owner = ?", {(owner,) for _path, owner in unwanted})
        self.removed += sum(delete_file(self.root, each) for each in paths)
        for table in ("file", "shown"):
            self._ledger.executemany(f"DELETE FROM {table} WHERE path = ?", zip(paths))

    def doubt(self, doubted: Doubted) -> None:
        """Find the files that may show it. Of one whose writing was cut short, nothing is known."""
        self._ledger.create_function("in_doubt", 1, doubted.__contains__)
        self._ledger.execute("DELETE FROM doubted")
        self._ledger.execute(
            "INSERT INTO doubted SELECT path, owner, address FROM file JOIN shown USING (path) WHERE path IN"
            " (SELECT path FROM shown WHERE in_doubt(words) UNION SELECT path FROM file WHERE digest = '')"
        )
        self._ledger.execute("DELETE FROM made_from WHERE owner IN (SELECT owner FROM doubted)")

    def doubted_addresses(self) -> list[str]:
        """Of the files that have no owner, the nearest to the home page first."""
        query = "SELECT address FROM doubted WHERE owner = '' AND address != '' ORDER BY length(address), address"
        return [address for (address,) in self._ledger.execute(query)]

    def doubted_owners(self) -> list[str]:
        return [owner for (owner,) in self._ledger.execute("SELECT DISTINCT owner FROM doubted WHERE owner != ''")]

    def sweep_the_doubted(self) -> None:
        """Finish writing, and delete each doubted file that has not been made again."""
        self._sweep("path IN (SELECT path FROM doubted)")

    def paths_in(self, folder: str) -> list[str]:
        return [path for (path,) in self._ledger.execute("SELECT path FROM file WHERE path GLOB ?", [f"{folder}/*"])]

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
            (own / "drafts").mkdir(exist_ok=True)
            try:
                yield Folder(root, ledger, own / "drafts")
            finally:
                shutil.rmtree(own / "drafts", ignore_errors=True)
    except Timeout:
        raise Refused(f"Another copy is being written to {root}.") from None
    except sqlite3.OperationalError as error:
        raise Refused(f"The copy could not be written to {root}: {error}. Do not upload it as it is.") from error
    except sqlite3.DatabaseError as error:
        raise Refused(f"The list of files in {own} is damaged. Choose an empty folder.") from error
