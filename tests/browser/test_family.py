from playwright.sync_api import expect

from tests.browser.conftest import look, sign_in
from tests.browser.test_volunteer_alone import follow, press
from tests.factories import an_event, published


def test_a_sister_writes_is_confirmed_and_has_her_say_and_at_last_asks_for_erasure(open_page, administrator, source):
    event = an_event(source, account="Corvin Marrowgate set the fire.")
    person = published(source, born="3 March 1961", died="11 November 1994", story="She kept bees.", event=event)
    public = f"/people/{person}/"
    sister, desk = open_page(java_script_enabled=False), open_page(administrator)

    sister.goto(public)
    follow(sister, "Write to us")
    sister.get_by_label("Your words", exact=True).fill("I am her sister. Nobody asked us.")
    press(sister, "Send")
    expect(sister.get_by_role("alert")).to_contain_text("Please choose one.")
    sister.get_by_label("Please take something down").check()
    sister.get_by_label("Your name").fill("Rosa Valderrey")
    press(sister, "Send")
    expect(sister.locator("main")).to_contain_text("waiting for a moderator")
    receipt = sister.url

    desk.goto("/admin/")
    look(desk, "desk-with-a-letter")
    follow(desk, "A request to remove")
    look(desk, "letter")
    press(desk, "Hide the page while we check")
    press(desk, "Confirm")
    assert sister.goto(public).status == 410
    follow(desk, "Record the sender as a family contact")
    desk.get_by_label("How are they related?").fill("Her sister")
    desk.get_by_label("How did you confirm").fill("I rang the number that the funeral director gave us.")
    press(desk, "Save")
    press(desk, "Make a private link")
    link = desk.locator("#link").inner_text().split("/", 3)[3]
    look(desk, "family-link")

    sister.goto(f"/{link}")
    sister.get_by_role("group", name="Their date of birth").get_by_label("No").check()
    sister.get_by_label("The name that leads the page").fill("Nessa Valderrey")
    press(sister, "Save my wishes")
    follow(sister, "See the page")
    expect(sister.locator("main")).to_contain_text("She kept bees.")
    expect(sister.locator("main")).not_to_contain_text("1961")

    # The checks for accessibility need JavaScript.
    checked = open_page()
    for name, address in {"write": f"/write/?person={person}", "receipt": receipt, "family": f"/{link}"}.items():
        checked.goto(address)
        look(checked, name)

    follow(desk, "Back to the family")
    look(desk, "family-and-wishes")
    follow(desk, "Decide")
    desk.get_by_label("Do as they wish").check()
    look(desk, "wish")
    press(desk, "Save")
    look(desk, "person-with-a-family")
    follow(desk, "Lift the hold")
    desk.get_by_label("How was it settled?").fill("She is content with the page.")
    press(desk, "Lift the hold")
    sister.goto(public)
    expect(sister.get_by_role("heading", level=1)).to_have_text("Nessa Valderrey")

    desk.goto(f"/admin/events/{event.id}/protect/")
    desk.get_by_label("Names").fill("Corvin Marrowgate")
    press(desk, "Protect")
    expect(desk.locator(".report")).to_contain_text("[name withheld] set the fire.")
    press(desk, "Confirm")
    look(desk, "protected")

    sister.goto(f"/{link}")
    press(sister, "Take the page down now")
    assert sister.goto(public).status == 410
    assert sister.context.cookies() == []

    desk.goto(f"/admin{public}erase/")
    desk.get_by_label("Why?").fill("Her sister asked.")
    desk.get_by_label("I understand").check()
    look(desk, "erase")
    press(desk, "Erase for good")
    look(desk, "erased")
    assert sister.goto(f"/{link}").status == 404


def test_what_a_moderator_has_typed_survives_being_signed_out_and_a_stray_click(open_page, reviewer, source):
    person = published(source)
    desk = open_page(reviewer)
    desk.clock.install()
    desk.goto(f"/admin/people/{person}/")
    note = desk.get_by_role("textbox", name="Note")
    note.click()
    note.press_sequentially("Ask her sister")
    with desk.expect_event("dialog") as asked:
        desk.once("dialog", lambda dialog: dialog.dismiss())
        desk.get_by_role("link", name="Events").click(no_wait_after=True)
    assert asked.value.type == "beforeunload"

    desk.context.clear_cookies(name="sessionid")
    desk.clock.fast_forward("05:00")
    press(desk, "Leave a note")
    with desk.context.expect_page() as opened:
        desk.get_by_role("alert").get_by_role("link", name="Sign in").click()
    sign_in(opened.value, reviewer)
    press(desk, "Leave a note")
    expect(desk.get_by_role("status")).to_have_text("Your note has been saved.")
