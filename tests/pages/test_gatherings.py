"""The screen, the plaques and the book of lives show no more than each person's page."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.families.wishes import state_wishes
from archive.curation.people.publication import publish, withdraw
from archive.curation.people.safeguards import record_consent
from archive.models import Basis
from archive.values.types.base import NOT_KNOWN
from archive.values.wishes import Matter
from memorial.pages.people import printed
from memorial.server.copy_settings import CopySettings
from tests.factories import a_relative, add_fact, draft, public_event, published, them
from tests.images import give_portrait
from tests.markup import attributes, select, texts

HOST = "https://quay.example"


@pytest.fixture(autouse=True)
def _a_public_address(settings):
    settings.MEMORIAL_URL = HOST


def test_each_has_an_events_people_and_nobody_else(source, client):
    event = public_event(source)
    published(source, event=event, born="1985", died="1994")
    published(source, "Tam Reedling")
    for form in ("screen", "plaques", "book/lives"):
        assert texts(client.get(f"/{form}/").text, "main h2:not(#sources)") == ["Ines Valderrey", "Tam Reedling"]
        page = client.get(f"/events/{event.id}/{form}/").text
        assert texts(page, "main h2:not(#sources), .years") == ["Ines Valderrey", "1985 – 1994"]


def test_wishes_and_a_withdrawal_reach_each(source, client):
    give_portrait(person := published(source, born="1955-02-03", died="1994"), source)
    add_fact(person, source, "story", "She kept bees.")
    book = client.get("/book/lives/").text
    assert "She kept bees." in book and source.title in texts(book, ".sources li")[0]
    assert len(select(book, ".life img")) == len(select(client.get("/screen/").text, ".slide img")) == 1

    refused = dict.fromkeys((Matter.PORTRAIT, Matter.STORY, Matter.BORN), False)
    state_wishes(operator(), a_relative(person).id, refused)
    for form in ("screen", "plaques", "book/lives"):
        page = client.get(f"/{form}/").text
        assert "Valderrey" in page and not any(each in page for each in ("/portraits/", "bees", "1955 "))
    withdraw(operator(), them(person), "Asked.")
    assert not any("Valderrey" in client.get(f"/{form}/").text for form in ("screen", "plaques", "book/lives"))


def test_the_screen_ends_with_the_unnamed_and_leads_back_to_its_start(source, client, monkeypatch):
    monkeypatch.setitem(printed.NAMES_IN_A_PART, "screen", 1)
    for name in ("Ines Valderrey", "Tam Reedling", NOT_KNOWN):
        published(source, name)
    first, last = (client.get(each).text for each in ("/screen/", "/screen/page/2/"))
    assert attributes(first, "#then", "href") == ["/screen/page/2/"] and not select(first, ".not-named")
    assert attributes(last, "#then", "href") == ["/screen/"]
    assert texts(last, ".not-named") == ["One person is not named here."]


def test_only_the_screen_may_run_a_script(source, client):
    published(source)
    assert "script-src 'self'" in client.get("/screen/")["Content-Security-Policy"]
    assert "script-src" not in client.get("/plaques/")["Content-Security-Policy"]


def test_the_living_have_no_plaque(source, client):
    died = published(source)
    record_consent(operator(), tam := draft(source, "Tam Reedling", "survived"), True, "He told us.")
    publish(operator(), them(tam), Basis.PUBLIC_RECORD, accept_proposed=True)
    assert "Tam Reedling" in client.get("/screen/").text
    page = client.get("/es/plaques/").text
    assert attributes(page, ".cut-out a", "href") == [f"{HOST}/people/{died}/"]


def test_no_plaque_leads_to_an_address_that_opens_on_one_computer(source, client, settings, tmp_path):
    person = published(source)
    settings.MEMORIAL_URL = "http://127.0.0.1:8000"
    page = client.get("/plaques/").text
    assert "no public address" in page and not select(page, "main svg")
    settings.MEMORIAL_COPY = CopySettings(f"{HOST}/memorial", folder=tmp_path)
    page = client.get("/es/plaques/").text
    assert attributes(page, ".cut-out a", "href") == [f"{HOST}/memorial/people/{person}/"]
