"""Creating, upgrading and refusing an archive."""

import sqlite3
import subprocess
from contextlib import closing

import pytest

from .program import refusal

SESSIONS = "SELECT name FROM django_migrations WHERE app = 'sessions'"


def mode(path):
    return path.stat().st_mode & 0o777


def make_older(program):
    """An archive that has yet to get one of our tables."""
    assert program.run("migrate", "sessions", "zero").returncode == 0


def note_migration(program, app, name):
    program.sql(f"INSERT INTO django_migrations (app, name, applied) VALUES ('{app}', '{name}', '2030-01-01')")


def test_commands_that_start_together_on_an_empty_folder_make_one_private_archive(program):
    show_secret = "from django.conf import settings; print(settings.SECRET_KEY)"
    processes = [program.start("shell", "--no-imports", "--command", show_secret) for _ in range(3)]

    results = {process.communicate(timeout=90) for process in processes}

    secret = (program.home / "secret").read_text()
    assert {output for output, _ in results} == {secret}
    assert {errors for _, errors in results} <= {
        "",
        "Waiting for another memorial command to finish preparing the archive.\n",
    }
    assert len(secret) > 50
    assert mode(program.home) == 0o700
    assert {mode(file) for file in program.home.iterdir()} == {0o600}
    assert len(program.sql(SESSIONS)) == 1


def test_servers_with_folders_of_their_own_can_create_one_database_together(on_postgresql):
    processes = [on_postgresql.start("migrate", MEMORIAL_HOME=name) for name in ("one", "two", "three")]

    assert [process.communicate(timeout=90)[1] for process in processes] == ["", "", ""]
    assert len(on_postgresql.sql(SESSIONS)) == 1


@pytest.mark.usefixtures("ready_made")
def test_an_older_archive_is_backed_up_and_then_upgraded_once(program):
    make_older(program)
    secret = (program.home / "secret").read_text()

    first, second = program.open(), program.open()

    (copy,) = (program.home / "backups").iterdir()
    assert (first.returncode, first.stdout, second.stderr) == (0, "", "")
    assert str(copy) in first.stderr
    assert mode(copy) == 0o600
    assert program.sql(SESSIONS)
    assert (program.home / "secret").read_text() == secret
    if program.database_url:
        held = subprocess.check_output(["pg_restore", "--list", copy], text=True)
    else:
        with closing(sqlite3.connect(copy)) as database:
            held = "".join(database.iterdump())
    assert "archive_victim" in held
    assert "django_session" not in held


@pytest.mark.usefixtures("ready_made")
def test_without_pg_dump_an_upgrade_waits_for_the_operators_own_backup(on_postgresql):
    make_older(on_postgresql)

    assert "install pg_dump" in refusal(on_postgresql.open(PATH="nowhere"))
    assert not on_postgresql.sql(SESSIONS)

    assert on_postgresql.open(PATH="nowhere", MEMORIAL_SKIP_BACKUP="1").returncode == 0
    assert on_postgresql.sql(SESSIONS)


@pytest.mark.usefixtures("ready_made")
def test_an_archive_from_a_newer_release_is_refused_and_left_as_it_is(program):
    make_older(program)
    note_migration(program, "archive", "9999_from_the_future")

    assert "newer release" in refusal(program.run("serve", "--port", 0))
    assert not program.sql(SESSIONS)
    assert not (program.home / "backups").exists()


def test_the_database_of_another_program_is_refused(on_postgresql):
    on_postgresql.sql("CREATE TABLE django_migrations (id serial, app text, name text, applied timestamptz)")
    note_migration(on_postgresql, "shop", "0001_initial")

    assert "another program" in refusal(on_postgresql.open())


def test_a_damaged_database_file_is_refused_and_left_as_it_is(on_sqlite):
    on_sqlite.home.mkdir()
    file = on_sqlite.home / "archive.sqlite3"
    file.write_text("not a database " * 100)

    assert "damaged" in refusal(on_sqlite.open())
    assert file.read_text() == "not a database " * 100


def test_a_data_folder_that_cannot_be_made_gets_one_sentence(on_sqlite):
    (on_sqlite.folder / "file").touch()

    assert "MEMORIAL_HOME" in refusal(on_sqlite.open(MEMORIAL_HOME="file/data"))


def test_a_database_that_is_down_gets_one_sentence_without_the_password(on_sqlite, silent_port):
    result = on_sqlite.run("serve", "--port", 0, DATABASE_URL=f"postgres://ana:lantern@127.0.0.1:{silent_port}/names")

    assert "cannot be reached" in refusal(result)
    assert "lantern" not in result.stderr
    assert not on_sqlite.home.exists()


def test_a_wrong_user_database_or_option_is_each_named(on_postgresql):
    url = on_postgresql.database_url
    joiner = "&" if "?" in url else "?"

    assert "password" in refusal(on_postgresql.open(DATABASE_URL=url.replace("://", "://not_")))
    assert "no database" in refusal(on_postgresql.open(DATABASE_URL=url.replace("test_running", "test_absent")))
    assert "option" in refusal(on_postgresql.open(DATABASE_URL=f"{url}{joiner}colour=blue"))
    assert not on_postgresql.home.exists()


def test_another_wsgi_server_finds_the_archive_created(on_sqlite):
    result = on_sqlite.run(launcher=("-c", "from memorial.wsgi import application"))

    assert (result.returncode, result.stderr) == (0, "")
    assert on_sqlite.sql(SESSIONS)
