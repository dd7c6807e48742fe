"""A long job leaves SQLite's lock free for whoever waits, and otherwise goes straight on."""

import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection, transaction

from archive.curation import pauses
from archive.curation.accounts.setup import operator
from archive.curation.transactions import writing
from archive.db.snapshots import snapshot
from archive.db.statements import fetch_many
from archive.db.write_lock import someone_waits
from archive.models import Ability, Revision

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL queues its writers"),
]


@pytest.fixture
def clock(monkeypatch):
    """It stands still, just after a pause, and notes each sleep."""
    sleeps = []
    clock = SimpleNamespace(now=0.0, sleeps=sleeps, sleep=sleeps.append, monotonic=lambda: clock.now)
    monkeypatch.setattr(pauses, "time", clock)
    pauses.pause(always=True)
    sleeps.clear()
    return clock


def a_moderators_save():
    with writing(operator(), Ability.REVIEW):
        pass


def a_lone_statement():
    Revision.objects.update(written=7)


def a_session():
    SessionStore().create()


@contextmanager
def kept_waiting(write):
    def run():
        try:
            write()
        finally:
            connection.close()

    other = threading.Thread(target=run)
    with transaction.atomic():
        other.start()
        until = time.monotonic() + 10
        while not someone_waits() and time.monotonic() < until:
            time.sleep(0.05)
        yield
    other.join()


@pytest.mark.parametrize("write", [a_moderators_save, a_lone_statement, a_session])
def test_every_kind_of_writer_is_seen_for_as_long_as_it_waits(write):
    operator()
    assert not someone_waits()
    with kept_waiting(write):
        assert someone_waits()
    assert not someone_waits()


def test_a_reader_is_never_taken_for_a_writer_who_waits(monkeypatch):
    locks = []
    monkeypatch.setattr("archive.db.write_lock.fcntl.flock", lambda *asked: locks.append(asked))
    with snapshot():
        pass
    assert (fetch_many(1, "SELECT 7"), locks) == ([(7,)], [])


def test_a_job_pauses_only_for_someone_who_waits(clock, monkeypatch):
    pauses.pause()
    assert clock.sleeps == []
    monkeypatch.setattr(pauses, "someone_waits", lambda: True)
    pauses.pause()
    assert clock.sleeps == [pauses.SQLITE_PAUSE]


def test_a_job_pauses_now_and_then_for_programs_that_do_not_say_that_they_wait(clock):
    clock.now += pauses.SECONDS_BETWEEN_PAUSES
    pauses.pause()
    pauses.pause()
    assert clock.sleeps == [pytest.approx(pauses.SQLITE_PAUSE)]


def test_where_the_folder_cannot_be_locked_writes_go_on_and_a_job_always_pauses(clock, monkeypatch):
    def refuse(*arguments):
        raise OSError("No locks available")

    monkeypatch.setattr("archive.db.write_lock.fcntl.flock", refuse)
    a_moderators_save()
    pauses.pause()
    assert clock.sleeps == [pauses.SQLITE_PAUSE]
