"""SQLite's log is kept short, and never in a way that can meet its WAL-reset race."""

import sqlite3
from pathlib import Path

import pytest

OURS = ["when_the_log_is_long", "between_batches", "after_an_erasure"]


def test_a_race_that_damages_the_database_under_a_plain_checkpoint_does_nothing_under_ours(on_sqlite):
    on_sqlite.home.mkdir()
    race = Path(__file__).with_name("log_race.py")

    result = on_sqlite.run("unguarded", *OURS, launcher=(race,), DJANGO_SETTINGS_MODULE="memorial.settings")

    plain, *ours = result.stdout.splitlines()
    assert ours == [f"{name} whole" for name in OURS], result.stderr
    version = sqlite3.sqlite_version_info
    mended = version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45)
    assert plain == f"unguarded {'whole' if mended else 'damaged'}"


@pytest.mark.usefixtures("ready_made")
def test_sqlite_makes_no_checkpoint_of_its_own_and_the_log_stays_short_all_the_same(on_sqlite):
    fill = """
from django.db import connection, transaction
from pathlib import Path
log, sizes = Path(f"{connection.settings_dict['NAME']}-wal"), []
run = connection.cursor().execute
run("CREATE TABLE rows (a)")
for _ in range(20):
    with transaction.atomic():
        run("INSERT INTO rows VALUES (zeroblob(1000000))")
    sizes.append(log.stat().st_size)
print(*run("PRAGMA wal_autocheckpoint").fetchone(), max(sizes))
"""
    result = on_sqlite.run("shell", "--no-imports", "--command", fill)

    automatic, longest = map(int, result.stdout.split())
    assert automatic == 0
    assert longest < 6_000_000
