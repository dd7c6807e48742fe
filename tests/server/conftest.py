"""The real program, in processes of its own, on a scratch folder and whichever database the suite is run on."""

import os
import secrets
import shutil
import socket
from contextlib import closing
from urllib.parse import urlsplit

import psycopg
import pytest

from .program import Program

SERVER = os.environ.get("TEST_DATABASE_URL")


@pytest.fixture
def on_sqlite(tmp_path):
    with closing(Program(tmp_path)) as program:
        yield program


@pytest.fixture(scope="session")
def _made_once(tmp_path_factory):
    with closing(Program(tmp_path_factory.mktemp("made"))) as program:
        assert program.open().returncode == 0
    return program.home


@pytest.fixture
def ready_made(on_sqlite, _made_once):
    """Creating an archive takes seconds, so a test that is about something else starts from a copy of an empty one."""
    shutil.copytree(_made_once, on_sqlite.home)


@pytest.fixture
def on_postgresql(tmp_path):
    if not SERVER:
        pytest.skip("needs TEST_DATABASE_URL")
    name = f"test_running_{secrets.token_hex(6)}"
    with psycopg.connect(SERVER, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        with closing(Program(tmp_path, urlsplit(SERVER)._replace(path=f"/{name}").geturl())) as program:
            yield program
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def program(request):
    return request.getfixturevalue("on_postgresql" if SERVER else "on_sqlite")


@pytest.fixture
def silent_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
