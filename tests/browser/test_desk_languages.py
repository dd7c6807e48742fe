import pytest
from django.utils import translation
from playwright.sync_api import expect

from archive.curation.accounts.setup import first_administrator_token
from tests.browser.conftest import look
from tests.conftest import PASSWORD
from tests.desk_words import untranslated

SPANISH = {
    "moderator": "Adela",
    "memorial": "Memorial de Puerto Averil",
    "source": "El pueblo nombra a sus muertos",
    "person": "Inés Valderrey",
    "event": "El incendio de la escuela del puerto",
    "born": "hacia marzo de 1961",
    "impossible": "31 de noviembre de 1994",
    "died": "11 de noviembre de 1994",
}
ARABIC = {
    "moderator": "سلمى",
    "memorial": "ذاكرة ميناء أفريل",
    "source": "البلدة تسمّي موتاها",
    "person": "إيناس الوادي",
    "event": "حريق مدرسة الميناء",
    "born": "حوالي مارس 1961",
    "impossible": "31 نوفمبر 1994",
    "died": "11 نوفمبر 1994",
}


@pytest.mark.parametrize(
    ("language", "browsers", "direction", "typed"), [("es", "es-MX", "ltr", SPANISH), ("ar", "en-GB", "rtl", ARABIC)]
)
def test_a_memorial_is_set_up_and_a_person_published_with_no_english(open_page, language, browsers, direction, typed):
    page, _ = open_page(locale=browsers), translation.override(language)(translation.gettext)

    def fill(label, text):
        page.get_by_label(_(label), exact=True).fill(text)

    def press(name):
        page.get_by_role("button", name=_(name), exact=True).click()

    def follow(name):
        page.get_by_role("link", name=_(name)).first.click()

    def check(name):
        look(page, f"{language}-{name}")
        assert page.evaluate("[document.documentElement.lang, document.dir]") == [language, direction]
        assert untranslated(page.content(), language, typed.values()) == [], name

    page.goto(f"/admin/setup/{first_administrator_token()}/")
    if language == "ar":  # A borrowed computer, whose browser asks for English.
        page.get_by_role("button", name="العربية").click()
    fill("Your name", typed["moderator"])
    fill("Username", typed["moderator"])
    fill("Password", "1234")
    fill("The password again", "1234")
    page.get_by_label(_("A disaster")).check()
    press("Create the account")
    expect(page.get_by_role("alert")).to_be_visible()
    check("set-up")
    fill("Password", PASSWORD)
    fill("The password again", PASSWORD)
    press("Create the account")
    check("backup-key")
    with page.expect_download() as download:
        follow("Save the key as a file")
    page.get_by_label(_("The file that you saved")).set_input_files(download.value.path())
    press("Encrypt backups with this key")
    check("desk")

    follow("Name the memorial")
    fill("Name of the memorial", typed["memorial"])
    check("settings")
    press("Save")
    if page.get_by_role("button", name=_("Confirm"), exact=True).count():
        press("Confirm")
    follow("Sources")
    follow("Add a source")
    fill("Title", typed["source"])
    check("source-form")
    press("Save")
    check("source")

    follow("Add a person from it")
    fill("Name", typed["person"])
    fill("Born", typed["born"])
    expect(page.get_by_text(_("Understood as %s") % "").first).to_contain_text("1961")
    fill("Died", typed["impossible"])
    page.get_by_label(_("A new event")).check()
    fill("What is the event called?", typed["event"])
    press("Save")
    expect(page.get_by_role("alert")).to_contain_text(_("“%s” is not a possible date.") % typed["impossible"])
    check("person-form")
    fill("Died", typed["died"])
    press("Save")
    check("draft")
    page.get_by_label(_("Why is it right to name them in public?")).select_option(label=_("Next of kin were told"))
    press("Publish")
    expect(page.locator(".report")).to_contain_text(_("This page will be public."))
    check("confirm")
    press("Confirm")
    expect(page.get_by_role("status")).to_have_text(_("Published."))
    check("published")

    page.goto("/")
    page.get_by_role("link", name=typed["person"]).first.click()
    expect(page.locator("main")).to_contain_text(typed["died"])
    check("public")
