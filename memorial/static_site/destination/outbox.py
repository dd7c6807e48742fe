"""The copy as it is built in the data folder, with a ledger of what the destination has and has yet to be sent.

A file is noted as unsent before it changes, and as sent before it goes. So a kill at any moment leaves nothing at the
destination that the ledger does not know of, with all that it may show.
"""

import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from archive.values.errors import Refused
from memorial.server.copy_settings import WORKSHOP
from memorial.static_site.contents import Doubted
from memorial.static_site.folder import Folder
from memorial.static_site.links import UNLISTED

_TABLES = """
    CREATE TABLE IF NOT EXISTS unsent (path TEXT PRIMARY KEY, showed TEXT, urgent INTEGER DEFAULT 0) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS unsent_urgent ON unsent (path) WHERE urgent;
    CREATE TABLE IF NOT EXISTS sent (path TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS noted (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
"""
_SEND_ALL = "INSERT OR IGNORE INTO unsent (path, showed) SELECT path, words FROM shown"


class Busy(Refused):
    """Another process of this data folder is at work on the copy."""


def _joined(words: str, more: str) -> str:
    return " ".join(dict.fromkeys(f"{words} {more}".split()))


class Outbox(Folder):
    def __init__(self, workshop: Path, ledger: sqlite3.Connection) -> None:
        super().__init__(workshop / "site", ledger, workshop / "drafts")
        ledger.executescript(_TABLES)
        ledger.create_function("joined", 2, _joined)
        if not self.recall("token"):
            self.remember("token", secrets.token_hex(16))
        # By which the archive and the destination know this ledger from any other.
        self.token = self.recall("token")

    def recall(self, name: str) -> str:
        row = self._ledger.execute("SELECT value FROM noted WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else ""

    def remember(self, name: str, value: str) -> None:
        self._ledger.execute("INSERT OR REPLACE INTO noted VALUES (?, ?)", [name, value])
        self._ledger.commit()

    def _changing(self, paths: Iterable[str]) -> None:
        # Until it is sent, the destination may have any earlier version of the file.
        self._ledger.executemany(
            "INSERT INTO unsent (path, showed)"
            " VALUES (:path, coalesce((SELECT words FROM shown WHERE path = :path), ''))"
            " ON CONFLICT DO UPDATE SET showed = joined(showed, excluded.showed)",
            ({"path": each} for each in paths),
        )

    def hurry(self, doubted: Doubted) -> None:
        """Put first each file whose version at the destination may show what is doubted."""
        self._ledger.create_function("doubted", 1, doubted.__contains__)
        self._ledger.execute("UPDATE unsent SET urgent = 1 WHERE path IN sent AND doubted(showed)")
        self._ledger.execute("DELETE FROM unsent WHERE path NOT IN sent AND path NOT IN (SELECT path FROM file)")

    def has_stored_copies(self) -> bool:
        query = f"SELECT 1 FROM {{}} WHERE path GLOB '{UNLISTED}/sources/*/copy.zip' "
        query += f"OR path GLOB '{UNLISTED}/sources/*/recordings/*'"
        return any(self._ledger.execute(query.format(each)).fetchone() for each in ("wanted", "file", "sent"))

    def unsent(self, after: str, most: int, *, urgent: bool) -> list[str]:
        query = f"SELECT path FROM unsent WHERE path > ? {'AND urgent' if urgent else ''} ORDER BY path LIMIT ?"
        return [path for (path,) in self._ledger.execute(query, [after, most])]

    def has(self, path: str) -> bool:
        return os.path.isfile(f"{self.root}/{path}")  # noqa: PTH113

    def was_sent(self, path: str) -> bool:
        """Or may have been. Either way, whatever the destination has there is ours."""
        return bool(self._ledger.execute("SELECT 1 FROM sent WHERE path = ?", [path]).fetchone())

    def is_delivered(self, path: str) -> bool:
        waits = self._ledger.execute("SELECT 1 FROM unsent WHERE path = ?", [path]).fetchone()
        return self.was_sent(path) and not waits

    def has_sent_any(self) -> bool:
        return bool(self._ledger.execute("SELECT 1 FROM sent").fetchone())

    def sending(self, paths: Iterable[str]) -> None:
        self._ledger.executemany("INSERT OR IGNORE INTO sent VALUES (?)", zip(paths))
        self._ledger.commit()

    def delivered(self, written: list[str], deleted: list[str]) -> None:
        self._ledger.executemany("DELETE FROM unsent WHERE path = ?", zip([*written, *deleted]))
        self._ledger.executemany("DELETE FROM sent WHERE path = ?", zip(deleted))
        self._ledger.commit()

    def delivered_all(self) -> None:
        self._ledger.execute("DELETE FROM sent WHERE path IN (SELECT path FROM unsent EXCEPT SELECT path FROM file)")
        self._ledger.execute("DELETE FROM unsent")
        self._ledger.commit()

    def sending_all(self) -> None:
        self._ledger.execute("INSERT OR IGNORE INTO sent SELECT path FROM unsent")
        self._ledger.commit()

    def withheld(self, paths: list[str]) -> None:
        """They were deleted at the destination because they could not be replaced, and can wait their turn."""
        self._ledger.executemany("UPDATE unsent SET urgent = 0, showed = '' WHERE path = ?", zip(paths))
        self._ledger.commit()

    def send_all_again(self) -> None:
        self._ledger.execute(_SEND_ALL)
        self._ledger.commit()

    def forget_the_destination(self) -> None:
        """It is committed by `arrive`, so that the old marker never goes with an empty list."""
        self._ledger.execute("DELETE FROM sent")
        self._ledger.execute("DELETE FROM unsent")
        self._ledger.execute(_SEND_ALL)

    def arrive(self, destination: str, marker: str) -> None:
        """From now on the ledger describes this destination, which holds this marker."""
        noted = {"destination": destination, "marker": marker}
        self._ledger.executemany("INSERT OR REPLACE INTO noted VALUES (?, ?)", noted.items())
        self._ledger.commit()


def cannot_write(why: str) -> Refused:
    return Refused(_("The copy cannot be written in the data folder (%s). Check that its disk has room.") % why)


def workshop() -> Path:
    return Path(settings.MEMORIAL_HOME) / WORKSHOP


@contextmanager
def opened_outbox(patience: float) -> Iterator[Outbox]:
    (folder := workshop()).mkdir(mode=0o700, exist_ok=True)
    # The files are for a web server to read, and an upload command passes their permissions on.
    umask = os.umask(0o022)
    try:
        with FileLock(folder / "lock", timeout=patience), closing(sqlite3.connect(folder / "ledger")) as ledger:
            for name in ("site", "drafts"):
                (folder / name).mkdir(exist_ok=True)
            try:
                yield Outbox(folder, ledger)
            finally:
                # Not the folder itself, which could not be made again on a full disk.
                for draft in (folder / "drafts").iterdir():
                    draft.unlink()
    except Timeout:
        raise Busy(_("The server, or another command, is still at work on the copy.")) from None
    except sqlite3.OperationalError as error:
        raise cannot_write(str(error)) from error
    except sqlite3.DatabaseError as error:
        raise Refused(
            _(
                "The list of the copy’s files is damaged. Delete “static-copy” from the data folder, empty the "
                "destination, and run “memorial update_static --afresh”."
            )
        ) from error
    finally:
        os.umask(umask)
