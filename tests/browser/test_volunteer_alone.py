from playwright.sync_api import expect

from archive.curation.accounts.setup import first_administrator_token
from tests.browser.conftest import look
from tests.conftest import PASSWORD


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def test_a_volunteer_goes_from_the_first_link_to_a_page_then_corrects_it_and_withdraws_it(open_page):
    page, reader = open_page(), open_page(java_script_enabled=False)
    page.goto(f"/admin/setup/{first_administrator_token()}/")
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("The password again").fill(PASSWORD)
    press(page, "Create the account")
    look(page, "backup-key")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save the key as a file").click()
    page.get_by_label("The file that you saved").set_input_files(download.value.path())
    press(page, "Encrypt backups with this key")
    expect(page.get_by_text("every backup is encrypted")).to_be_visible()
    look(page, "desk-empty")

    follow(page, "Add the first person")
    page.get_by_label("Name", exact=True).fill("Ines Valderrey")
    page.get_by_label("Born", exact=True).fill("about march 1961")
    expect(page.get_by_text("Understood as about March 1961")).to_be_visible()
    page.get_by_label("Died", exact=True).fill("31 November 1994")
    page.get_by_label("A new event").check()
    page.get_by_label("What is the event called?").fill("The fire at the harbour school")
    page.get_by_label("Title", exact=True).fill("Town names its dead")
    page.get_by_label("Where in it").fill("page 2")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("not a possible date")
    expect(page.get_by_label("Title", exact=True)).to_have_value("Town names its dead")
    look(page, "person-form")
    page.get_by_label("Died", exact=True).fill("11 November 1994")
    press(page, "Save")

    expect(page.locator(".checklist .failed")).to_have_text(
        ["To do: Record why it is right to name this person in public."]
    )
    look(page, "person-draft")
    public = page.url.replace("/admin", "")
    assert reader.goto(public).status == 404
    page.get_by_label("Why is it right to name them").select_option(label="Next of kin were told")
    press(page, "Publish")
    expect(page.locator(".report")).to_contain_text("This page will be public.")
    look(page, "publish-confirm")
    press(page, "Confirm")
    expect(page.get_by_role("status")).to_have_text("Published.")

    reader.goto("/")
    follow(reader, "Ines Valderrey")
    expect(reader.locator(".facts")).to_contain_text("11 November 1994")
    reader.locator(".facts").get_by_role("link", name="Source 1").last.click()
    expect(reader.locator(":target")).to_contain_text("Town names its dead, page 2")

    follow(page, "Correct: Died")
    page.get_by_label("Died", exact=True).fill("12 November 1994")
    page.get_by_label("A new source").check()
    page.get_by_label("Title", exact=True).fill("Report of the inquiry")
    page.get_by_label("Why is it being corrected?").fill("She died in hospital after midnight.")
    look(page, "correction-form")
    press(page, "Save")
    press(page, "Go back to the form")
    expect(page.get_by_label("Title", exact=True)).to_have_value("Report of the inquiry")
    press(page, "Save")
    press(page, "Confirm")
    expect(page.get_by_text("No longer shows")).to_be_in_viewport()
    expect(page.locator(".history")).to_contain_text("11 November 1994 → 12 November 1994")
    look(page, "person-published")
    reader.goto(public)
    expect(reader.locator("main")).to_contain_text("12 November 1994")
    expect(reader.locator("main")).not_to_contain_text("11 November")

    follow(page, "Withdraw")
    page.get_by_label("Why?").fill("Her sister asked.")
    look(page, "withdraw")
    press(page, "Withdraw")
    expect(page.get_by_role("status")).to_contain_text("Withdrawn.")
    assert reader.goto(public).status == 410
    expect(reader.locator("html")).not_to_contain_text("Valderrey")
    assert reader.context.cookies() == []
