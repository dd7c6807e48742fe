import time

from archive.curation.accounts import setup
from archive.models import User
from tests.conftest import PASSWORD

FORM = {"name": "Ada", "username": "ada", "password": PASSWORD, "again": PASSWORD}


def link():
    return f"/admin/setup/{setup.first_administrator_token()}/"


def test_the_link_creates_one_administrator_and_then_stops_working(db, client):
    address = link()
    assert "no-store" in client.get(address)["Cache-Control"]
    assert not User.objects.people().exists()
    assert client.post(address, FORM).url == "/admin/keeping/key/"
    assert client.post(address, FORM | {"username": "second"}).status_code == 404
    assert [(each.username, each.role) for each in User.objects.people()] == [("ada", "administrator")]
    assert setup.first_administrator_token() is None


def test_an_altered_or_old_link_does_nothing(db, client, monkeypatch):
    address = link()
    assert client.post(address.replace("first", "firsu"), FORM).status_code == 404
    later = time.time() + setup.SETUP_LINK_HOURS * 3600 + 5
    monkeypatch.setattr(time, "time", lambda: later)
    assert client.post(address, FORM).status_code == 404


def test_a_weak_password_is_refused(db, client):
    assert "too short" in client.post(link(), FORM | {"password": "rowan", "again": "rowan"}).text
    assert not User.objects.people().exists()


def test_nobody_can_sign_in_as_the_operator(db):
    assert not setup.operator().has_usable_password()
    assert not setup.operator().is_staff
