"""A relative searches, and a reviewer works through the duplicates and takes a merge back."""

from playwright.sync_api import expect

from archive.curation.duplicates.pairs import compare_all
from tests.browser.conftest import look
from tests.factories import an_event, draft, published


def test_from_a_search_to_a_merge_and_back(open_page, reviewer, source, other_source):
    event = an_event(source)
    published(source, "Ines Valderrey", born="1950-03-04", home="Saltmere", died="2011-03-02", event=event)
    published(other_source, "Инес Вальдеррей", born="1950-03-04", died="2011-03-03", event=event)
    for each in (source, other_source):
        draft(each, "Oriel Fenhallow", born="1961-07-09")
    compare_all()
    page = open_page(reviewer)
    page.goto("/search/?q=Ines+Valderrey")
    expect(page.get_by_role("region", name="Similar names")).to_contain_text("Инес Вальдеррей")
    look(page, "search")
    page.goto("/admin/duplicates/")
    look(page, "duplicates")
    page.get_by_role("link", name="Confirm the sure pairs").click()
    look(page, "duplicates-sure")
    page.get_by_label("I have looked at each pair").check()
    page.get_by_role("button", name="Merge this pair").click()
    page.get_by_role("link", name="Compare").click()
    look(page, "duplicates-pair")
    page.get_by_role("button", name="The same person").click()
    expect(page.get_by_role("link", name="Choose this one")).to_have_count(2)
    look(page, "merged")
    page.get_by_role("link", name="Undo the merge").click()
    page.get_by_label("They are not the same").check()
    page.get_by_label("Why?").fill("They were cousins")
    page.get_by_role("button", name="Undo the merge").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("status")).to_contain_text("two people again")
