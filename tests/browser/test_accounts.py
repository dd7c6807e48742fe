import base64

from playwright.sync_api import expect

from tests.admin.accounts.sign_in import NEW_PASSWORD, code_for
from tests.browser.conftest import look


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def from_the_menu(page, name):
    page.locator(".menu summary").click()
    page.locator(".menu").get_by_text(name).click()


def test_someone_invited_joins_sets_up_two_factor_and_signs_in_with_a_code(
    open_page, administrator, live_server, settings
):
    settings.MEMORIAL_URL = live_server.url
    desk, page = open_page(administrator, permissions=["clipboard-read", "clipboard-write"]), open_page()
    from_the_menu(desk, "Accounts")
    desk.get_by_role("link", name="Invite someone").click()
    desk.get_by_label("Who is it for?").fill("Noor Halvane")
    desk.get_by_label("Reviewer Also").check()
    look(desk, "accounts-invite")
    press(desk, "Make the link")
    press(desk, "Copy the link")
    expect(desk.get_by_role("button", name="Copied")).to_be_visible()
    look(desk, "accounts-link")

    page.goto(desk.evaluate("navigator.clipboard.readText()"))
    page.get_by_label("Username").fill("noor")
    page.get_by_label("Password", exact=True).fill(NEW_PASSWORD)
    page.get_by_label("The password again").fill(NEW_PASSWORD)
    press(page, "Create the account")

    from_the_menu(page, "Two-factor sign-in")
    page.get_by_role("link", name="Set it up").click()
    key = base64.b32decode(page.locator("#key").inner_text().replace(" ", ""))
    look(page, "two-factor-set-up")
    page.get_by_label("The six digits").fill(code_for(key))
    press(page, "Turn it on")
    expect(page.locator("#codes li")).to_have_count(10)
    look(page, "two-factor-codes")

    from_the_menu(page, "Sign out")
    page.get_by_label("Username").fill("noor")
    page.get_by_label("Password").fill(NEW_PASSWORD)
    press(page, "Sign in")
    page.get_by_label("Code").fill(code_for(key, ahead=1))
    press(page, "Sign in")
    expect(page.get_by_role("heading", name="The desk")).to_be_visible()

    desk.get_by_role("link", name="Back to the accounts").click()
    expect(desk.get_by_role("listitem").filter(has_text="Noor Halvane")).to_contain_text("Two-factor")
    look(desk, "accounts")
