"""A reviewer settles places, and a reader finds them on a map."""

from tests.browser.conftest import look
from tests.places import names_at, place_called, sited


def test_a_reviewer_gathers_a_towns_parts_and_a_reader_sees_them_on_its_map(open_page, reviewer):
    sited("Ines Valderrey,Averil,10,20", "Maud Oster,Averil mill,10.02,20", "Tam Reed,Averil school,10,20.03")
    page = open_page(reviewer)
    page.get_by_role("link", name="Places", exact=True).click()
    look(page, "desk-places")
    page.get_by_role("link", name="Settle spellings").click()
    page.get_by_role("link", name="Which lie within another?").click()
    page.get_by_role("button", name="They are all part of it").click()
    look(page, "desk-places-settle")
    page.get_by_role("button", name="Save").click()
    page.locator("form .save button").first.click()
    page.get_by_text("There is nothing more to settle here.").wait_for()
    town = place_called("Averil")
    assert len(names_at(town)) == 3
    for name, address in (
        ("desk-place", f"/admin/places/{town}/"),
        ("places", "/places/"),
        ("place", f"/ar/places/{town}/"),
    ):
        page.goto(address)
        look(page, name)
    assert page.locator(".map .whole text").all_text_contents()[:3] == ["Averil", "Averil mill", "Averil school"]
