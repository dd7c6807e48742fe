"""An administrator keeps a copy of a page, confirms its details, checks the archive and downloads a backup."""

from playwright.sync_api import expect

from archive.curation.sources.captures import visit_some
from archive.models import Source
from archive.preservation.backups.bags import open_bag
from tests.browser.conftest import look
from tests.conftest import PASSWORD
from tests.factories import published
from tests.preservation.conftest import home, site, web  # noqa: F401


def test_from_an_address_to_a_backup(open_page, administrator, web):  # noqa: F811
    page = open_page(administrator)
    page.get_by_role("link", name="Add a source").click()
    page.get_by_label("Web address").fill(f"{web.url}/story")
    look(page, "keeping-add")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("A copy is being fetched")).to_be_visible()
    assert visit_some()
    page.get_by_role("link", name="Look again").click()
    look(page, "keeping-source")
    page.get_by_role("link", name="Choose which to use").click()
    look(page, "keeping-offers")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Town names its dead")

    published(Source.objects.get())
    page.goto("/admin/")
    look(page, "keeping-desk")
    page.get_by_role("link", name="Keeping the archive safe").click()
    look(page, "keeping")
    page.get_by_role("button", name="Check now").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Nothing is wrong")
    page.get_by_role("link", name="Back", exact=True).click()
    page.get_by_role("link", name="Download a backup").click()
    page.get_by_label("Your password").fill(PASSWORD)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with open_bag(download.value.path()) as bag:
        assert any(name.startswith("files/") for name in bag.hashes)
