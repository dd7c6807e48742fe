"""A take-down has the lock next, never gives up waiting for it, and is not refused for want of room."""

import io
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.erasure.wipes import wipe_some
from archive.curation.events.records import withdraw_events
from archive.curation.families.wishes import state_wishes
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import withdraw
from archive.curation.people.safeguards import place_hold, record_consent
from archive.curation.sources.records import retract_source
from archive.curation.transactions import writing
from archive.db import disk_reserve, write_lock
from archive.db.statements import fetch
from archive.models import Ability, Event, PublicPerson, Tombstone
from archive.preservation.files import disk_wipe
from archive.values.errors import Refused
from archive.values.wishes import Matter
from tests.admin.accounts.sign_in import is_in, sign_in
from tests.admin.conftest import Moderator
from tests.factories import a_letter, a_relative, an_event, draft, published, them
from tests.server.program import eventually

pytestmark = pytest.mark.django_db(transaction=True)
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's files are not ours to rewrite")


def started(work):
    def run():
        try:
            work()
        finally:
            connection.close()

    (thread := threading.Thread(target=run, daemon=True)).start()
    return thread


def waiting(writers, take_downs):
    if connection.vendor == "sqlite":
        return write_lock.urgent_write_waits() if take_downs else write_lock.someone_waits()
    here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    return fetch(f"SELECT count(*) FROM pg_locks WHERE NOT granted AND {here}") == [(writers + take_downs,)]


def test_a_withdrawal_goes_ahead_of_writers_who_were_waiting_before_it(source):
    person, still_shown = published(source), []

    def save():
        with writing(operator(), Ability.REVIEW):
            still_shown.append(PublicPerson.objects.exists())

    with writing(operator(), Ability.REVIEW):
        threads = [started(save) for _each in range(4)]
        assert eventually(lambda: waiting(4, 0))
        threads.append(started(lambda: withdraw(operator(), them(person), "Asked")))
        assert eventually(lambda: waiting(4, 1))
    for each in threads:
        each.join()
    assert still_shown == [False] * 4


def test_a_withdrawal_waits_on_where_another_write_would_give_up(source):
    person = published(source)

    def impatiently():
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA busy_timeout = 1" if connection.vendor == "sqlite" else "SET lock_timeout = 1")
        withdraw(operator(), them(person), "Asked")

    with writing(operator(), Ability.REVIEW):
        (thread := started(impatiently)).join(0.3)
    thread.join()
    assert not PublicPerson.objects.exists()


def test_signing_in_waits_on_where_another_write_would_give_up(administrator):
    client = Client()

    def impatiently():
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA busy_timeout = 1" if connection.vendor == "sqlite" else "SET lock_timeout = 1")
        sign_in(administrator.username, client=client)

    with writing(operator(), Ability.REVIEW):
        thread = started(impatiently)
        assert eventually(lambda: not thread.is_alive() or waiting(0, 1))
        thread.join(0.1)
    thread.join()
    assert is_in(client)


@on_sqlite
@pytest.mark.parametrize(
    ("write", "minutes", "wiped"),
    [
        ("request", 0, False),
        ("request", 11, True),
        ("sign-in", 0, False),
        ("sign-in", 11, True),
        ("withdrawal", 0, False),
        ("withdrawal", 11, False),
        ("session", 11, False),
    ],
)
def test_wiping_always_stops_for_a_take_down_and_for_strangers_only_at_first(
    source, administrator, monkeypatch, write, minutes, wiped
):
    person, client, threads, done = published(source), Client(), [], []
    client.force_login(administrator)
    work = {
        "request": lambda: a_letter(kind="removal"),
        "sign-in": lambda: sign_in(administrator.username),
        "withdrawal": lambda: withdraw(operator(), them(person), "Asked"),
        "session": client.session.save,
    }[write]
    then = timezone.now() - timedelta(minutes=minutes)
    Tombstone.objects.create(id="gone", key="00", reason="Asked", erased_by=operator(), erased_at=then)

    def arriving_meanwhile(look):
        def looked():
            if not threads:
                threads.append(started(lambda: done.append(work())))
                eventually(write_lock.urgent_write_waits, 5)
                threads[0].join(0.05)
            return look()

        return looked

    # SQLite's first steps come before it takes the lock.
    monkeypatch.setattr(disk_wipe, "_STEPS_BETWEEN_LOOKS", 500)
    for name in ("take_down_waits", "urgent_write_waits"):
        monkeypatch.setattr(disk_wipe, name, arriving_meanwhile(getattr(write_lock, name)))
    wipe_some()
    threads[0].join()
    assert (Tombstone.objects.get().compacted, len(done)) == (wiped, 1)


@on_sqlite
def test_a_screen_does_not_wait_for_the_lock_to_try_its_save(source, administrator):
    pair, desk, screens = sorted([draft(source), draft(source)]), Moderator(administrator), []
    with writing(operator(), Ability.REVIEW):
        threads = [started(lambda: draft(source, "Mara Oster"))]
        assert eventually(write_lock.someone_waits)
        threads.append(started(lambda: screens.append(desk.text("pair", *pair))))
        assert eventually(lambda: screens, 10)
    for each in threads:
        each.join()


def test_with_little_room_left_only_take_downs_are_saved(source, administrator, monkeypatch):
    people = [published(source, name) for name in ("Ines Valderrey", "Mara Oster", "Tobit Quell", "Pell Arrow")]
    event, relative, user, desk = an_event(), a_relative(people[2]), operator(), Moderator(administrator)
    assert "disk" not in desk.text("index")
    monkeypatch.setattr(disk_reserve, "_free", lambda: 2 * disk_reserve.SIZE - 1)
    for refused in (lambda: draft(source), lambda: state_wishes(user, relative.id, {Matter.PAGE: True})):
        with pytest.raises(disk_reserve.NoRoom):
            refused()
    withdraw(user, them(people[0]), "Asked")
    place_hold(user, them(people[1]), "Asked")
    state_wishes(user, relative.id, {Matter.PAGE: False})
    assert PublicPerson.objects.count() == 1
    # The desk first lets a page catch up with an earlier, wide change.
    them(people[3]).update(stale=True)
    PublicPerson.objects.update(stale=True)
    desk.submit("person_withdraw", people[3], reason="Asked")
    assert PublicPerson.objects.count() == 0
    record_consent(user, people[3], False, "She wrote")
    protect_names(user, event.id, ["Corvin Marrowgate"])
    withdraw_events(user, Event.objects.all(), "Asked")
    retract_source(user, source.id, "It was wrong")


def test_on_a_full_disk_a_request_to_remove_is_kept_until_half_the_reserve_is_gone(home, monkeypatch):
    operator()
    monkeypatch.setattr(disk_reserve, "spare", lambda: 0)
    with pytest.raises(disk_reserve.NoRoom):
        a_letter()
    with pytest.raises(Refused, match="send your letter without it"):
        a_letter(kind="removal", file=io.BytesIO(b"Her papers"))
    assert a_letter(kind="removal", text="Please take her page down.").text == "Please take her page down."
    # Anyone can send one, and strangers must not use up what the take-downs themselves need.
    monkeypatch.setattr(disk_reserve, "spare", lambda: -disk_reserve.SIZE // 2 - 1)
    with pytest.raises(disk_reserve.NoRoom):
        a_letter(kind="removal")
