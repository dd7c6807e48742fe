import pytest
from playwright.sync_api import expect

from archive.example import ensure_example
from archive.models import PersonLabel
from tests.browser.conftest import look
from tests.images import HEIC, give_portrait, photograph


def loaded_sizes(page):
    page.wait_for_load_state()
    return page.locator("img").evaluate_all("all => all.map(each => each.naturalWidth && [each.width, each.height])")


@pytest.fixture
def named(transactional_db):
    ensure_example()
    return lambda name: PersonLabel.objects.get(name=name).pk


def test_a_childs_portrait_goes_from_a_phone_to_the_page_once_there_is_consent(named, reviewer, open_page):
    page, reader, maud = open_page(reviewer), open_page(), named("Maud Corrowin")
    page.goto(f"/admin/people/{maud}/")
    page.get_by_role("link", name="Add: Portrait").click()
    picture = page.get_by_label("Picture", exact=True)
    picture.set_input_files({"name": "maud.jpg", "mimeType": "image/jpeg", "buffer": photograph()[:300]})
    page.get_by_label("What does it show?").fill("Four squares that Maud painted")
    page.get_by_label("Credit").fill("From her family")
    page.get_by_label("Rights").fill("By permission")
    page.get_by_label("Title").fill("Family album")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("up to 30 MB")
    look(page, "portrait-refused")
    picture.set_input_files(HEIC)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("needs the family’s consent")).to_be_visible()
    look(page, "portrait-held")
    reader.goto(f"/people/{maud}/")
    assert loaded_sizes(reader) == []

    page.get_by_role("link", name="Record consent").click()
    page.get_by_label("They agree to this picture being shown").check()
    page.get_by_label("Who told you, how and when?").fill("Her father, by letter, in May.")
    look(page, "portrait-consent")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#field-portrait")).to_contain_text("On the page")
    reader.reload()
    assert loaded_sizes(reader) == [[64, 128]]
    page.goto(f"/admin/preview/person/{maud}/")
    assert loaded_sizes(page) == [[64, 128]]

    page.goto(f"/admin/people/{maud}/")
    page.get_by_role("link", name="Correct: Portrait").click()
    page.get_by_label("Turn", exact=True).select_option(label="To the right")
    page.locator("canvas").hover(position={"x": 0, "y": 0})
    page.mouse.down()
    box = page.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 210)
    page.mouse.up()
    page.get_by_label("The same source").check()
    page.get_by_label("Why is it being corrected?").fill("It lay on its side.")
    look(page, "portrait-framing")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".report")).to_contain_text("Now says")
    reader.reload()
    assert loaded_sizes(reader) == [[64, 64]]


def test_portraits_keep_their_proportions_on_a_desktop_and_on_a_phone(named, source, open_page):
    page, ines = open_page(), named("Ines Valderrey")
    page.goto(f"/people/{ines}/")
    look(page, "portrait-public")
    give_portrait(ines, source, photograph((1400, 700)))
    give_portrait(ines, source, photograph((700, 1400)))
    page.reload()
    assert loaded_sizes(page) == [[320, 400], [280, 140], [140, 280]]
    look(page, "portrait-several")
    page.set_viewport_size({"width": 320, "height": 640})
    assert loaded_sizes(page) == [[280, 350], [280, 140], [140, 280]]
