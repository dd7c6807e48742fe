"""Where a test's database comes from, and which tests are worth running again on PostgreSQL."""

import hashlib
import os
import secrets
import shutil
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest
from django.conf import settings
from django.db import transaction
from django.test import override_settings
from filelock import FileLock

from tests.server.program import ROOT, Program

SERVER = os.environ.get("TEST_DATABASE_URL")

# All that an empty database is made from.
_SCHEMA = ("archive/migrations/*.py", "archive/models/**/*.py", "archive/db/*.py", "requirements.txt")
_DATABASE_FIXTURES = {"django_db_setup", "live_server", "program", "on_postgresql"}
_IS_DATABASE_TEST = pytest.StashKey[bool]()


def pytest_addoption(parser):
    parser.addoption("--database-tests", action="store_true", help="run only what depends on the choice of database")


def _uses_the_chosen_database(test):
    """Whatever is skipped on one database is counted in, since it may be meant for the other."""
    asked_for = _DATABASE_FIXTURES.intersection(test.fixturenames)
    return bool(asked_for or test.get_closest_marker("django_db") or test.get_closest_marker("skipif"))


def pytest_collection_modifyitems(config, items):
    for test in items:
        test.stash[_IS_DATABASE_TEST] = _uses_the_chosen_database(test)
    if config.getoption("database_tests"):
        # What a browser adds to the desk's and the pages' own tests is the same on either database.
        wanted = {test for test in items if test.stash[_IS_DATABASE_TEST] and test.path.parent.name != "browser"}
        config.hook.pytest_deselected(items=[test for test in items if test not in wanted])
        items[:] = [test for test in items if test in wanted]


@pytest.fixture(autouse=True)
def _no_database_test_is_missed(request):
    """pytest-django bars the database to a test without its fixtures. This finds one that asks for them late."""
    yield
    if _DATABASE_FIXTURES.intersection(request.fixturenames):
        assert request.node.stash[_IS_DATABASE_TEST], "Name `db` among its arguments, or PostgreSQL will not run it."


@pytest.fixture(scope="session")
def empty_sqlite(tmp_path_factory):
    """The file of a new archive. Migrating takes seconds, so it is stored in build/ until the schema changes."""
    sources = sorted(path for pattern in _SCHEMA for path in ROOT.glob(pattern))
    digest = hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in sources)).hexdigest()
    file = ROOT / f"build/tests/{digest}.sqlite3"
    with FileLock(file.with_name("lock")):
        if not file.exists():
            with closing(Program(tmp_path_factory.mktemp("empty"))) as program:
                opened = program.open()
            assert opened.returncode == 0, opened.stderr
            assert not (program.home / "archive.sqlite3-wal").exists()
            shutil.copy(program.home / "archive.sqlite3", file.with_name("partial"))
            file.with_name("partial").rename(file)
    return file


@contextmanager
def program_on_postgresql(folder, template="template1"):
    name = f"test_running_{secrets.token_hex(6)}"
    with psycopg.connect(SERVER, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        with closing(Program(folder, urlsplit(SERVER)._replace(path=f"/{name}").geturl())) as program:
            yield program
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def empty_postgresql(tmp_path_factory):
    """The name of a new archive's database, to use as a template."""
    with program_on_postgresql(tmp_path_factory.mktemp("empty")) as program:
        opened = program.open()
        assert opened.returncode == 0, opened.stderr
        yield urlsplit(program.database_url).path.removeprefix("/")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix, request):
    """Django starts from a copy of an empty archive, and finds nothing left to migrate."""
    test_database = settings.DATABASES["default"]["TEST"]
    if SERVER:
        test_database["TEMPLATE"] = request.getfixturevalue("empty_postgresql")
    else:
        shutil.copy(request.getfixturevalue("empty_sqlite"), test_database["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Otherwise Django would delete SQLite's copy before using it. It goes with the scratch data folder."""
    return not SERVER


@pytest.fixture(scope="class")
def shared_archive(django_db_setup, django_db_blocker, tmp_path_factory):
    """For a class's fixture that is slow to fill the archive. Each test's changes to the database are rolled back."""
    home = override_settings(MEMORIAL_HOME=tmp_path_factory.mktemp("shared"))
    with django_db_blocker.unblock(), home, transaction.atomic():
        yield settings.MEMORIAL_HOME
        transaction.set_rollback(True)
