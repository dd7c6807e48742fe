"""Promise 5. What any release stored opens whole in this one, and what this one stores will open in the next.

The folders beside this file were written by bin/freeze. If a migration changes a column on purpose, say so in CHANGED.
"""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.databases import SERVER
from tests.server.conftest import on_postgresql, on_sqlite, program  # noqa: F401
from tests.server.program import ROOT

RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/backup.zip"))
# Tables, and "table.column", that need not come back as they were. A restore is itself noted, and is a new revision.
CHANGED = {"archive.upkeep", "archive.revision"}

# ruff: noqa: F811

once = pytest.mark.skipif(bool(SERVER), reason="it uses SQLite, whichever database the suite is run on")


def contents(backup):
    """Each table's rows, and each stored file's bytes."""
    with zipfile.ZipFile(backup) as bag:
        tables = {
            Path(name).stem: [json.loads(line) for line in bag.read(name).splitlines()]
            for name in bag.namelist()
            if "/data/tables/" in name
        }
        files = {name: bag.read(name) for name in bag.namelist() if "/data/files/" in name}
    return {name: rows for name, rows in tables.items() if name not in CHANGED}, files


def facts(export):
    return {
        person["id"]: {
            (fact["field"], str(fact["value"]), each["source"])
            for fact in person["facts"]
            for each in fact["citations"]
        }
        for person in map(json.loads, export.splitlines())
    }


def succeed(program, *commands, **variables):
    """All in one process, because starting it takes longer than they do."""
    calls = "; ".join(f"call_command(*{list(map(str, words))})" for words in commands)
    script = f"from django.core.management import call_command; {calls}"
    result = program.run("shell", "--no-imports", "--command", script, **variables)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def assert_whole(program, release, *first):
    succeed(program, *first, ["verify"], ["backup", "now.zip"], ["export", "--format=jsonl", "--output=now.jsonl"])
    (then, files_then), (now, files_now) = contents(release / "backup.zip"), contents(program.folder / "now.zip")
    assert files_then.items() <= files_now.items()
    for table, rows in then.items():
        columns = [name for name in (rows[0] if rows else ()) if f"{table}.{name}" not in CHANGED]
        assert [[row[name] for name in columns] for row in now[table]] == [
            [row[name] for name in columns] for row in rows
        ]
    public = facts((program.folder / "now.jsonl").read_text(encoding="utf-8"))
    assert public == facts((release / "people.jsonl").read_text(encoding="utf-8")) != {}
    assert ("only", "masked") in program.sql("SELECT ground, effect FROM archive_mention")


@once
@pytest.mark.parametrize("release", RELEASES, ids=lambda each: each.name)
def test_a_releases_archive_opens_whole(on_sqlite, release):
    shutil.unpack_archive(release / "archive.zip", on_sqlite.home)
    assert_whole(on_sqlite, release)


@pytest.mark.parametrize("release", RELEASES, ids=lambda each: each.name)
def test_a_releases_backup_restores_whole(program, release):
    assert_whole(program, release, ["restore", release / "backup.zip"])


@once
def test_what_an_earlier_release_took_down_is_logged_by_the_upgrade(on_sqlite):
    """That release logged no wish about the downloads. This one stands for a wish made after its backup."""
    release, folder = RELEASES[0], on_sqlite.folder
    shutil.unpack_archive(release / "archive.zip", on_sqlite.home)
    ((contact,),) = on_sqlite.sql("SELECT contact_id FROM archive_wish WHERE matter = 'born' AND state = 'in-force'")
    with closing(sqlite3.connect(on_sqlite.home / "archive.sqlite3")) as database, database:
        database.execute(
            "UPDATE archive_wish SET matter = 'downloads' WHERE matter = 'born' AND contact_id = ?", [contact]
        )
    export = ["export", "--format=jsonl"]
    later = succeed(on_sqlite, export)
    assert facts(later).keys() < facts((release / "people.jsonl").read_text(encoding="utf-8")).keys()
    succeed(
        on_sqlite, ["restore", release / "backup.zip", "--removals", on_sqlite.home], MEMORIAL_HOME=str(folder / "b")
    )
    assert succeed(on_sqlite, export, MEMORIAL_HOME=str(folder / "b")) == later


def test_from_sqlite_to_postgresql_and_back_the_data_is_identical(on_postgresql):
    first, sqlite = RELEASES[-1] / "backup.zip", {"DATABASE_URL": "", "MEMORIAL_HOME": "back"}
    succeed(on_postgresql, ["restore", first], ["backup", "there.zip"])
    succeed(on_postgresql, ["restore", "there.zip"], ["backup", "back.zip"], **sqlite)
    assert contents(on_postgresql.folder / "there.zip") == contents(on_postgresql.folder / "back.zip")


LATER_MIGRATION = """
from django.db import migrations

def mark(apps, editor):
    apps.get_model("archive", "Source").objects.update(publisher="Set by a later release")

class Migration(migrations.Migration):
    dependencies = [("archive", "{last}")]
    operations = [migrations.RenameField("Upkeep", "problems", "faults"), migrations.RunPython(mark)]
"""


@pytest.fixture
def later(tmp_path):
    """A copy of the program with one more migration, which renames a column, changes data and cannot be reversed."""
    root = tmp_path / "later"
    for package in ("archive", "memorial"):
        shutil.copytree(ROOT / package, root / package)
    shutil.copy(ROOT / "manage.py", root)
    last = max(root.glob("archive/migrations/0*.py")).stem
    (root / "archive/migrations/9000_later.py").write_text(LATER_MIGRATION.format(last=last))
    for file, old, new in (
        ("models/backups.py", "problems =", "faults ="),
        ("curation/backups/upkeep.py", "problems=", "faults="),
    ):
        path = root / "archive" / file
        path.write_text(path.read_text().replace(old, new))
    return {"launcher": [root / "manage.py"]}


def test_a_later_release_migrates_a_backup_as_it_restores_it(program, later):
    succeed(program, ["restore", RELEASES[-1] / "backup.zip"], ["verify"], **later)
    chores = program.sql("SELECT chore FROM archive_upkeep WHERE faults = 0 ORDER BY id")
    assert chores == [("verification",), ("restore",), ("verification",)]
    assert program.sql("SELECT DISTINCT publisher FROM archive_source") == [("Set by a later release",)]


@once
def test_an_upgrade_rebuilds_what_is_derived(on_sqlite, later):
    shutil.unpack_archive(RELEASES[-1] / "archive.zip", on_sqlite.home)
    assert "Set by a later release" in succeed(on_sqlite, ["export", "--format=jsonl"], **later)


def test_a_new_archive_has_the_very_tables_that_the_migrations_make(program):
    script = f"import runpy; describe = runpy.run_path({str(Path(__file__).with_name('schema.py'))!r})['describe']"
    restore = f"call_command('restore', {str(RELEASES[0] / 'backup.zip')!r})"
    steps = (
        f"from django.core.management import call_command; {script}; describe('new'); {restore}; describe('migrated')"
    )
    assert program.run("let_in").returncode == 0
    result = program.run("shell", "--no-imports", "--command", steps)
    assert result.returncode == 0, result.stderr
    new, migrated = (json.loads((program.folder / each).read_text()) for each in ("new", "migrated"))
    assert new == migrated
    assert new["triggers"]
