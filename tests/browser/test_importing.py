"""A contributor uploads a list, puts its reading right, imports it, watches it finish, and takes it back."""

from playwright.sync_api import expect

from archive.models import Victim
from archive.tasks import run_due

from .conftest import look

LIST = """Victimes de l'incendie du port
N°;Nom;Prénom;Né(e) le;à;Date du décès;Âge;Sort;Passeport
1;QUILLON;Tobias;14/03/1901;Le Quai;05/06/1944;quarante-trois ans;décédé;AB1234567
2;OSTER;Mara;vers 1920;;07/06/1944;1994;perdue en mer;AB7654321
3;Épouse de Tobias Quillon;;;;juin 1944;;décédée;
"""


def work():
    while run_due():
        pass


def test_a_list_goes_from_upload_to_undo(open_page, contributor):
    page = open_page(contributor)
    page.goto("/admin/imports/add/")
    page.get_by_label("The list", exact=True).set_input_files(
        {"name": "port.csv", "mimeType": "text/csv", "buffer": LIST.encode("cp1252")}
    )
    page.get_by_label("The list’s title").fill("Registre du port")
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("alert")).to_contain_text("question about dates")
    page.locator("#order-6").select_option("dmy")
    page.get_by_label("perdue en mer").select_option("missing")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("5 June 1944")).to_be_visible()
    look(page, "import-preview")
    page.get_by_role("button", name="Import as drafts").click()
    expect(page.get_by_text("0 of 3 rows")).to_be_visible()
    look(page, "import-progress")
    work()
    expect(page.get_by_role("heading", name="Finished")).to_be_visible()
    look(page, "import-result")
    assert Victim.objects.count() == 3
    page.get_by_role("link", name="Undo this import").click()
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_role("heading", name="Undoing")).to_be_visible()
    work()
    expect(page.get_by_text("Everything that it added has been taken back.")).to_be_visible()
    assert not Victim.objects.exists()
