"""Saves that wait for the lock keep no reader waiting, and no take-down or sign-in from asking for it."""

import fcntl
import http.client
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from .program import eventually
from .visitor import Visitor


def is_held(path):
    if not path.exists():
        return False
    handle = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(handle)
    return False


def begin_save(moderator, title):
    client = http.client.HTTPConnection("127.0.0.1", moderator.port, timeout=30)
    token = moderator.cookies["csrftoken"].value
    headers = {
        "Cookie": "; ".join(f"{name}={each.value}" for name, each in moderator.cookies.items()),
        "Content-Type": "application/x-www-form-urlencoded",
    }
    client.request("POST", "/admin/sources/add/", f"csrfmiddlewaretoken={token}&title={title}", headers)
    return client


@pytest.mark.usefixtures("ready_made")
def test_waiting_saves_hold_up_neither_a_reader_nor_a_screen_nor_a_take_down(on_sqlite):
    program = on_sqlite
    server = program.serve()
    moderator = Visitor(server.port)
    moderator.set_up(server.setup_path)
    source = moderator.submit("/admin/sources/add/", title="Mistaken").headers["Location"]
    moderator.get(source)
    with ThreadPoolExecutor() as meanwhile, closing(sqlite3.connect(program.home / "archive.sqlite3")) as long_work:
        long_work.execute("BEGIN IMMEDIATE")
        saves = [begin_save(moderator, number) for number in range(8)]
        assert eventually(lambda: is_held(program.home))

        assert (server.get("/people/").status, moderator.get(source).status) == (200, 200)
        take_down = meanwhile.submit(moderator.submit, f"{source}retract/", reason="It was wrong")
        assert eventually(lambda: is_held(program.home / "lock-take-down"))
    take_down.result()
    for each in saves:
        with closing(each):
            assert each.getresponse().status == 302
