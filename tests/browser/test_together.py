"""A moderator records a household, and a relative finds it from a given name and a village."""

from archive.curation.accounts.setup import operator
from archive.curation.people.relatives import relate
from archive.values.facts import Citation
from archive.values.types.relatives import Relative
from tests.browser.conftest import look
from tests.factories import published


def test_a_household_is_recorded_at_the_desk_and_found_by_a_reader(open_page, reviewer, source):
    names = ("Maud Valderrey", "Ines Valderrey", "Tam Valderrey")
    mother, ines, tam = (published(source, name, home="Quay Street, Keld", died="1973") for name in names)
    for child in (ines, tam):
        relate(operator(), mother, Relative(child, "child"), Citation(source.id))
    page = open_page(reviewer)
    page.goto(f"/admin/people/{ines}/")
    look(page, "ties-that-follow")
    page.get_by_role("link", name="Add: Household").click()
    page.get_by_label("The other person’s name").fill("Tam Keld")
    page.get_by_role("button", name="Find them").click()
    page.get_by_label("in a new group of the two of them").check()
    page.get_by_label("I knew this person").check()
    look(page, "household-form")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Confirm").click()
    page.get_by_role("link", name="Ines Valderrey; Tam Valderrey", exact=True).click()
    look(page, "household-at-the-desk")

    page = open_page(bypass_csp=True)
    page.goto("/search/?q=Ines+Keld+1973")
    look(page, "search-understood")
    page.get_by_role("link", name="Ines Valderrey").click()
    page.get_by_role("link", name="The household’s page").click()
    look(page, "household")
    assert page.locator(".names a").all_inner_texts() == ["Ines Valderrey", "Tam Valderrey"]
