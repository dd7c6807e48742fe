"""The showing of names for a hall, on the live site and from a static copy on a disk."""

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from archive.curation.accounts.setup import operator
from archive.curation.people.publication import withdraw
from memorial.pages.people import printed
from tests.browser.conftest import look
from tests.factories import published, them
from tests.images import give_portrait


@pytest.fixture
def people(transactional_db, source, monkeypatch):
    monkeypatch.setitem(printed.NAMES_IN_A_PART, "screen", 2)
    ids = [published(source, name, died="1994") for name in ("Ada Bell", "Ines Valderrey", "Tam Reedling", "Una Yew")]
    give_portrait(ids[2], source)
    return ids


def watch(page, *names):
    """A page's own clock is run on, so that nobody waits."""
    for name in names:
        page.clock.run_for(11_000)
        if name.startswith("Tam"):
            page.clock.run_for(1_000)
        expect(page.locator(".shown")).to_contain_text(name)


def test_the_names_come_in_turn_and_one_withdrawn_meanwhile_does_not(people, open_page):
    page = open_page()
    page.clock.install()
    page.goto("/screen/")
    look(page, "screen")
    page.get_by_role("button", name="Begin").click()
    watch(page, "Ada Bell")
    page.keyboard.press("Space")
    page.clock.run_for(60_000)
    expect(page.locator(".shown")).to_contain_text("Ada Bell")
    page.keyboard.press("Space")
    withdraw(operator(), them(people[3]), "Asked.")
    watch(page, "Ines Valderrey", "Tam Reedling")
    assert "Una Yew" not in page.content() and page.url.endswith("/screen/")
    page.wait_for_function("document.querySelector('.shown img').naturalWidth > 0")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Begin")).to_be_visible()


def test_it_goes_on_from_part_to_part_in_a_copy_on_a_disk(people, open_page, tmp_path):
    call_command("build_static", tmp_path / "site")
    page = open_page()
    page.clock.install()
    page.goto((tmp_path / "site/screen/index.html").as_uri())
    page.get_by_role("button", name="Begin").click()
    watch(page, "Ada Bell", "Ines Valderrey", "Tam Reedling")
    page.wait_for_function("document.querySelector('.shown img').naturalWidth > 0")


def test_with_no_script_every_name_can_be_read(people, open_page):
    page = open_page(java_script_enabled=False)
    page.goto("/screen/")
    expect(page.get_by_role("heading", name="Ines Valderrey")).to_be_visible()
    expect(page.get_by_role("button", name="Begin")).to_be_hidden()
