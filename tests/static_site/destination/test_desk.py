"""What moderators are told, and when the server tries again."""

import datetime
import time
from itertools import pairwise

import pytest
from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.duplicates.merges import merge
from archive.curation.families import mail_notices
from archive.curation.people.publication import withdraw
from archive.curation.site.copy_status import standing, warn_by_mail
from archive.models import Notice
from memorial.static_site.builder import Pass
from memorial.static_site.destination.folders import FolderDestination
from memorial.static_site.destination.updater import Updater
from tests.curation.families.test_mail import mail_server, port  # noqa: F401
from tests.factories import published, them

from .copies import alarm, only_remove, update


@pytest.fixture
def later(monkeypatch):
    now = timezone.now
    return lambda **time: monkeypatch.setattr(timezone, "now", lambda: now() + datetime.timedelta(**time))


def test_every_moderator_is_told_on_every_screen_but_not_of_the_ordinary_lag(source, www, contributor, client, later):
    liesl, twice = published(source, "Liesl Thornaby"), [published(source) for _ in range(2)]
    update()
    client.force_login(contributor)
    published(source, "Maud Arden")
    later(hours=1)
    assert alarm(client) == "" and "data-ask-again" not in client.get("/admin/").text

    withdraw(operator(), them(liesl), "Asked.")
    when = standing().removal_waits_since
    assert alarm(client) == "" and "data-ask-again" in client.get("/admin/").text
    # The updater has died, and reports nothing.
    later(hours=2)
    for screen in ("/admin/", "/admin/sources/", "/admin/keeping/copy-alarm/"):
        told = alarm(client, screen)
        assert "still shows something" in told and f"{when:%H:%M} UTC" in told and "may be stopped" in told
    only_remove()
    assert alarm(client) == ""

    merge(operator(), *twice)
    assert alarm(client) == ""
    later(hours=3)
    assert "still shows" in alarm(client)
    client.logout()
    assert alarm(client, "/admin/login/") == ""


def test_a_failure_is_told_at_once_and_tried_again_ever_more_slowly(
    source, www, administrator, client, settings, monkeypatch
):
    liesl, maud = published(source, "Liesl Thornaby"), published(source, "Maud Arden")
    updater, clock, tries = Updater(settings.MEMORIAL_COPY), [time.monotonic()], []
    updater.work()
    client.force_login(administrator)
    assert "Up to date" in client.get("/admin/keeping/").text
    marker = FolderDestination.marker
    monkeypatch.setattr(FolderDestination, "marker", lambda self: tries.append(clock[0]) or marker(self))
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def wait(seconds):
        for _ in range(seconds // 5):
            updater.work()
            clock[0] += 5.001

    wait(20)
    assert tries == []
    away = www.rename(www.with_name("away"))
    withdraw(operator(), them(liesl), "Asked.")
    wait(200)
    assert [round(after - before) for before, after in pairwise(tries)] == [5, 10, 20, 40, 60, 60]
    assert "folder is not there" in alarm(client)

    # Another take-down does not wait for the pause to end.
    away.rename(www)
    withdraw(operator(), them(maud), "Asked.")
    updater.work()
    assert not (www / "people" / liesl).exists() and not (www / "people" / maud).exists()
    assert alarm(client) == "" and "Up to date" in client.get("/admin/keeping/").text


def test_moderators_get_one_mail_a_day_for_as_long_as_it_lasts(source, www, port, later):  # noqa: F811
    liesl = published(source, "Liesl Thornaby")
    only_remove()
    withdraw(operator(), them(liesl), "Asked.")
    with mail_server(port) as inbox:
        for minutes, sent in [(1, 0), (6, 0), (8, 1), (600, 1), (1500, 1), (1502, 2)]:
            later(minutes=minutes)
            warn_by_mail()
            mail_notices.send_some()
            assert len(inbox) == sent
    assert "has not reached the copy" in inbox[0][1]["Subject"] and "Thornaby" not in inbox[0][1].as_string()
    only_remove()
    later(days=3)
    warn_by_mail()
    assert not Notice.objects.exists()


def test_someone_elses_file_does_not_cause_a_pass_at_each_look(www, settings, monkeypatch):
    (www / "robots.txt").write_text("Theirs")
    updater, clock, passes = Updater(settings.MEMORIAL_COPY), time.monotonic, []
    updater.work()
    run = Pass.run
    monkeypatch.setattr(Pass, "run", lambda self: passes.append(run(self)))
    monkeypatch.setattr(time, "monotonic", lambda: clock() + 400)
    updater.work()
    assert passes == []

    (www / "index.html").unlink()
    monkeypatch.setattr(time, "monotonic", lambda: clock() + 800)
    updater.work()
    assert (www / "index.html").exists()
