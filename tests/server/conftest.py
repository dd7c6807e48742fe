"""The real program, in processes of its own, on a scratch folder and whichever database the suite is run on."""

import shutil
import socket
from contextlib import closing

import pytest

from tests.databases import SERVER, program_on_postgresql

from .program import Program


@pytest.fixture
def ready_made():
    """Creating an archive takes seconds, so a test that is about something else starts from a copy of an empty one."""


@pytest.fixture
def on_sqlite(request, tmp_path):
    with closing(Program(tmp_path)) as program:
        if "ready_made" in request.fixturenames:
            program.home.mkdir(mode=0o700)
            shutil.copy(request.getfixturevalue("empty_sqlite"), program.home / "archive.sqlite3")
        yield program


@pytest.fixture
def on_postgresql(request, tmp_path):
    if not SERVER:
        pytest.skip("needs TEST_DATABASE_URL")
    template = request.getfixturevalue("empty_postgresql") if "ready_made" in request.fixturenames else "template1"
    with program_on_postgresql(tmp_path, template) as program:
        yield program


@pytest.fixture
def program(request):
    return request.getfixturevalue("on_postgresql" if SERVER else "on_sqlite")


@pytest.fixture
def silent_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
