"""A reviewer imports a later edition, says who its namesakes are, and answers the rest afterwards."""

from playwright.sync_api import expect

from archive.models import Claim, Victim
from tests.importing.lists import TITLE, imported

from .conftest import look
from .test_importing import work

FIRST = (
    "name,age,home,died\nJuan Tern,30,Averil,1977\nJuan Tern,31,Le Quai,1977\nMara Oster,34,,1977\nSol Arbel,60,,1977"
)
SECOND = b"name,age,home,died\nJuan Tern,31,Port Sel,1977\nMara Oster,8,,1977\nSol Arbel,60,,1977"


def test_rows_in_doubt_are_matched_by_hand_before_the_import_and_after_it(open_page, reviewer):
    imported(FIRST)
    page = open_page(reviewer)
    page.goto("/admin/imports/add/")
    page.get_by_label("The list", exact=True).set_input_files(
        {"name": "2.csv", "mimeType": "text/csv", "buffer": SECOND}
    )
    page.get_by_label("The list’s title").fill(TITLE)
    page.get_by_role("button", name="Upload and preview").click()
    look(page, "edition-questions")
    page.get_by_role("group", name="Row 2").get_by_label("Le Quai").check()
    page.get_by_role("button", name="Use these answers").click()
    expect(page.get_by_text("Home: Port Sel (was Le Quai)")).to_be_visible()
    page.get_by_role("button", name="Import as drafts").click()
    work()
    expect(page.get_by_role("heading", name="Finished")).to_be_visible()
    look(page, "edition-result")
    assert (Victim.objects.count(), Claim.objects.get(value="Port Sel", place=None).corrects.value) == (4, "Le Quai")
    page.get_by_role("button", name="Say who they are").click()
    page.get_by_text("Match a row with anyone in the archive").click()
    page.get_by_label("Row of the file").fill("3")
    page.get_by_label("The person’s id").fill("nobody")
    page.get_by_role("button", name="Use these answers").click()
    expect(page.get_by_role("alert")).to_contain_text("No person with the id nobody")
    page.get_by_label("Forget whom I said").check()
    page.get_by_role("button", name="Update the preview").click()
    page.get_by_role("group", name="Row 3").get_by_label("Someone new").check()
    page.get_by_role("button", name="Use these answers").click()
    page.get_by_role("button", name="Import as drafts").click()
    work()
    assert Victim.objects.count() == 5
    page.goto("/admin/imports/2/")
    expect(page.get_by_text("One problem has since been mended.")).to_be_visible()
    page.get_by_role("link", name="Undo this import").click()
    look(page, "edition-undo")
