"""A contributor uploads a list, puts its reading right, imports it, watches it finish, and takes it back."""

from playwright.sync_api import expect

from archive.models import Claim, Victim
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


def test_the_encoding_the_calendar_and_a_place_after_the_date_are_chosen_in_the_preview(open_page, contributor):
    text = "Nom;Décès\nInès Quillon;1 mars 1890, Le Quai\nTobias Oster;2 mars 1890, Port Averil\n"
    page = open_page(contributor)
    page.goto("/admin/imports/add/")
    page.get_by_label("The list", exact=True).set_input_files(
        {"name": "port.csv", "mimeType": "text/csv", "buffer": text.encode("utf-16-le")}
    )
    page.get_by_label("The list’s title").fill("Registre du port")
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("alert")).to_contain_text("encoding")
    look(page, "import-no-encoding")
    page.get_by_label("Encoding").select_option("utf-16-le")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("“Le Quai” stands after the date")).to_be_visible()
    page.get_by_label("Calendar").select_option("julian")
    page.get_by_label("Words after the date").select_option("yes")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("13 March 1890 (Julian calendar:")).to_be_visible()
    look(page, "import-calendar")
    page.get_by_role("button", name="Import as drafts").click()
    expect(page.get_by_text("0 of 2 rows")).to_be_visible()
    work()
    said = set(Claim.objects.filter(field__startswith="died").values_list("value", flat=True))
    assert said == {"1890-03-13", "1890-03-14", "Le Quai", "Port Averil"}
