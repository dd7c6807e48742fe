"""A long job leaves SQLite's lock free for whoever waits, and otherwise goes straight on."""

import threading
import time
from contextlib import contextmanager
from contextvars import ContextVar
from types import SimpleNamespace

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection, transaction

from archive.curation import pauses
from archive.curation.accounts.setup import operator
from archive.curation.pace import Pace
from archive.curation.transactions import writing
from archive.db.snapshots import snapshot
from archive.db.statements import fetch_many
from archive.db.write_lock import someone_waits, urgently
from archive.models import Ability, Revision

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL queues its writers"),
]


@pytest.fixture
def clock(monkeypatch):
    """It moves only by sleeping, and nobody has waited yet."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(pauses, "time", clock)
    monkeypatch.setattr(pauses, "_last_wait", ContextVar("last_wait", default=float("-inf")))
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


def test_a_job_pauses_only_for_as_long_as_someone_waits(clock, monkeypatch):
    pauses.pause()
    assert clock.now == 0
    monkeypatch.setattr(pauses, "someone_waits", lambda: clock.now < 0.2)
    pauses.pause()
    assert 0.2 <= clock.now < 0.25


def test_batches_are_short_for_a_while_after_someone_has_waited(clock, monkeypatch):
    def size_after_half_a_second():
        (pace := Pace(most=16_000)).learn(0.5)
        return pace.size

    assert size_after_half_a_second() == 2000
    monkeypatch.setattr(pauses, "someone_waits", lambda: clock.now == 0)
    pauses.pause()
    assert size_after_half_a_second() == 640
    clock.now += 100
    assert size_after_half_a_second() == 2000


def test_where_the_folder_cannot_be_locked_writes_go_on_and_a_job_always_pauses(clock, monkeypatch):
    def refuse(*arguments):
        raise OSError("No locks available")

    monkeypatch.setattr("archive.db.write_lock.fcntl.flock", refuse)
    a_moderators_save()
    pauses.pause()
    assert clock.now == pytest.approx(pauses.LONGEST_PAUSE, abs=0.02)


def test_a_take_down_begins_with_a_large_batch_and_keeps_it_when_others_wait(clock, monkeypatch):
    monkeypatch.setattr(pauses, "someone_waits", lambda: True)
    with urgently():
        pace = Pace(most=1000)
        assert pace.size == 250
        pace.learn(0.5)
    assert pace.size == 500
