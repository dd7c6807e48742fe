"""The desk's alarm about the static copy, on the very screen that followed a take-down."""

import pytest
from django.core.management import CommandError
from playwright.sync_api import expect

from archive.curation.people.publication import withdraw
from memorial.server.copy_settings import CopySettings
from tests.factories import published, them
from tests.static_site.destination.copies import URL, only_remove, update

from .conftest import look


def test_a_failure_appears_without_another_screen_being_loaded(open_page, source, reviewer, settings, tmp_path):
    settings.MEMORIAL_HOME, www = tmp_path / "home", tmp_path / "www"
    settings.MEMORIAL_COPY = CopySettings(URL, folder=www)
    for each in (settings.MEMORIAL_HOME, www):
        each.mkdir()
    liesl = published(source, "Liesl Thornaby")
    only_remove()
    page = open_page(reviewer)
    withdraw(reviewer, them(liesl), "Her parents asked.")
    page.goto(f"/admin/people/{liesl}/")
    expect(page.get_by_role("alert")).to_have_count(0)

    www.rename(tmp_path / "away")
    with pytest.raises(CommandError):
        update()
    expect(page.get_by_role("alert")).to_contain_text("The copy’s folder is not there", timeout=20_000)
    look(page, "copy-alarm")
