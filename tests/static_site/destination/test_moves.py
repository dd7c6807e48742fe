"""The operator names another destination, or none, and perhaps the first one again."""

import shutil

import pytest
from django.core.management import CommandError

from archive.curation.accounts.setup import operator
from archive.curation.people.publication import withdraw
from archive.curation.site.copy_status import standing
from archive.models import Action, HistoryEntry
from memorial.server.copy_settings import CopySettings
from memorial.static_site.destination.outbox import Outbox
from tests.factories import published, them
from tests.promises.public_outputs import where

from .copies import URL, alarm, files_in, only_remove, update

ACKNOWLEDGE = "/admin/keeping/old-copy/"
ELSEWHERE = "https://elsewhere.example"


@pytest.fixture
def liesl(source, www):
    person = published(source, "Liesl Thornaby")
    update()
    return person


def move_to(settings, folder):
    folder.mkdir(exist_ok=True)
    settings.MEMORIAL_COPY = CopySettings(ELSEWHERE, folder=folder)


def test_the_desk_tells_of_each_copy_left_behind_until_an_administrator_answers(
    liesl, settings, tmp_path, client, contributor, administrator
):
    client.force_login(contributor)
    assert alarm(client) == ""
    move_to(settings, tmp_path / "new")
    only_remove()
    assert URL in alarm(client) and ELSEWHERE not in alarm(client) and not standing().current
    settings.MEMORIAL_COPY = None
    assert client.post(ACKNOWLEDGE, {"sure": "on"}).status_code == 403
    assert URL in alarm(client) and ELSEWHERE in alarm(client)

    client.force_login(administrator)
    client.post(ACKNOWLEDGE, {})
    assert URL in alarm(client)
    client.post(ACKNOWLEDGE, {"sure": "on"})
    assert alarm(client) == "" and HistoryEntry.objects.get(action=Action.COPY_ABANDONED).actor == administrator

    move_to(settings, tmp_path / "new")
    only_remove()
    assert alarm(client) == ""
    settings.MEMORIAL_COPY = None
    assert ELSEWHERE in alarm(client)


@pytest.mark.parametrize("copied", [False, True], ids=["an empty folder", "a copy of the first"])
def test_a_destination_that_missed_a_take_down_is_not_taken_for_current(liesl, www, settings, tmp_path, copied):
    first = settings.MEMORIAL_COPY
    if copied:
        shutil.copytree(www, tmp_path / "new")
    move_to(settings, tmp_path / "new")
    withdraw(operator(), them(liesl), "Asked.")
    assert update()["current"] and where("Thornaby", files_in(tmp_path / "new")) == []

    settings.MEMORIAL_COPY = first
    with pytest.raises(CommandError, match="Empty the destination"):
        update()


def test_a_destination_that_was_refused_does_not_cost_the_first_its_list(liesl, www, settings, tmp_path):
    first = settings.MEMORIAL_COPY
    move_to(settings, tmp_path / "backups")
    (tmp_path / "backups/memorial-20300101.zip.age").touch()
    with pytest.raises(CommandError, match="its backups"):
        update()

    settings.MEMORIAL_COPY = first
    withdraw(operator(), them(liesl), "Asked.")
    only_remove()
    assert where("Thornaby", files_in(www)) == []


def test_a_move_that_is_cut_short_goes_on(liesl, www, settings, tmp_path, monkeypatch):
    moved = www.rename(tmp_path / "moved")
    withdraw(operator(), them(liesl), "Asked.")
    for folder in (moved, tmp_path / "empty"):
        move_to(settings, folder)
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(Outbox, "arrive", lambda *_: 1 / 0)
            only_remove()
        only_remove()
    assert where("Thornaby", files_in(moved)) == []
