"""Forces SQLite's WAL-reset race on each checkpoint that is named, and prints whether the database is still whole.

A checkpoint that finds the log changed unmaps the database's file, just after it has read the log's header. SQLite lets
a test replace that system call, which is where the other writer is made to commit.
"""

import _sqlite3
import ctypes
import sqlite3
import sys
from contextlib import closing

import django
from django.conf import settings
from django.db import connection

Unmap = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)


class FileSystem(ctypes.Structure):
    """sqlite3_vfs, as far as xSetSystemCall."""

    _fields_ = (
        ("numbers", ctypes.c_int * 3),
        ("pointers", ctypes.c_void_p * 16),
        ("set_system_call", ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_char_p, Unmap)),
    )


connect = sqlite3.connect
steps, written = [], []


def write(rows):
    other.execute("BEGIN IMMEDIATE")
    other.executemany("INSERT INTO rows VALUES (zeroblob(3000))", [()] * rows)
    other.execute("COMMIT")
    written.append(rows)


def as_a_statement_begins(statement):
    if "wal_checkpoint" in statement and not steps:
        write(200)
        other.execute("PRAGMA wal_checkpoint(PASSIVE)")
        steps.append("the log is all in the file")


@Unmap
def unmap(address, length):
    if len(steps) == 1:
        steps.append("a write that may begin the log again")
        write(1)
    return Unmap(("munmap", ctypes.CDLL(None)))(address, length)


def watched(*arguments, **options):
    made = connect(*arguments, **options)
    made.execute("PRAGMA mmap_size = 100000000")
    made.execute("SELECT * FROM mapped").fetchall()
    made.set_trace_callback(as_a_statement_begins)
    return made


def unguarded():
    connection.cursor().execute("PRAGMA wal_checkpoint(PASSIVE)")


def between_batches():
    from archive.curation.pauses import pause
    from archive.db import checkpoints

    checkpoints._LOG_OF_A_LONG_JOB = -1
    pause()


def after_an_erasure():
    from archive.preservation.files.disk_wipe import empty_log

    empty_log()


def when_the_log_is_long():
    write(1500)
    connection.cursor().execute("DELETE FROM mapped")


django.setup()
library = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
library.sqlite3_vfs_find.restype = ctypes.POINTER(FileSystem)
files = library.sqlite3_vfs_find(None)
assert files.contents.set_system_call(files, b"munmap", unmap) == 0
sqlite3.connect = sqlite3.dbapi2.connect = watched

for name in sys.argv[1:]:
    file = connection.settings_dict["NAME"] = settings.MEMORIAL_HOME / f"{name}.sqlite3"
    with closing(connect(file, isolation_level=None)) as other:
        other.executescript(
            "CREATE TABLE mapped (a); CREATE TABLE rows (a); PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0"
        )
        connection.ensure_connection()
        globals()[name]()
        assert len(steps) == 2, f"{name} made no checkpoint."
        connection.close()
        try:
            write(3000)
            other.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            with closing(connect(file)) as afresh:
                whole = afresh.execute("SELECT (SELECT count(*) FROM rows), * FROM pragma_integrity_check").fetchall()
        except sqlite3.DatabaseError:
            whole = None
    print(name, "whole" if whole == [(sum(written), "ok")] else "damaged")
    steps.clear(), written.clear()
