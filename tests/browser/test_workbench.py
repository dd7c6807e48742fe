"""A team works on many people at once: through a spreadsheet, by a bulk edit, and with questions."""

import zipfile

from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from archive.models import Claim, Import
from tests.conftest import PASSWORD
from tests.factories import published, shown
from tests.importing.lists import workbook

from .conftest import look
from .test_importing import work

MENDED = {"Ilse Brandt": "1958", "Mara Oster": "4 March 1961", "مريم الحداد": "c. 1940"}


def names_in(page):
    return page.get_by_role("rowheader").get_by_role("link")


def lacking_a_date_of_birth(page):
    page.goto("/admin/people/")
    page.get_by_text("Add a filter").click()
    page.get_by_label("Field").select_option("born")
    page.get_by_label("Condition").select_option("lacks")
    page.get_by_role("button", name="Filter").click()


def confirm_if_asked(page):
    page.wait_for_load_state()
    if (button := page.get_by_role("button", name="Confirm")).count():
        button.click()


def download(page, button):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=button).click()
    return waiting.value.path()


def test_those_who_lack_a_date_of_birth_are_mended_in_a_spreadsheet_or_asked_about(
    open_page, reviewer, contributor, source
):
    people = {name: published(source, name, died="1994", home="Averil") for name in (*MENDED, "Tam Reedling")}
    published(source, "Sol Arbel", born="1950")
    page = open_page(reviewer)
    lacking_a_date_of_birth(page)
    expect(names_in(page)).to_have_count(4)
    assert set(names_in(page).all_inner_texts()) == set(people)
    page.get_by_role("link", name="Save this view").click()
    page.get_by_label("Name of the view").fill("No date of birth")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Choose the columns").click()
    look(page, "table")

    with download(page, "Download as a spreadsheet").open("rb") as file:
        header, *rows = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0).to_python()
    for row in rows:
        row[header.index("born")] = MENDED.get(row[header.index("name")], "")
    page.goto("/admin/imports/add/")
    mended = {"name": "people.xlsx", "mimeType": "application/zip", "buffer": workbook(people=[header, *rows])}
    page.get_by_label("The list", exact=True).set_input_files(mended)
    page.get_by_label("The list’s title").fill("The parish register")
    page.get_by_role("button", name="Upload and preview").click()
    look(page, "sheet-preview")
    page.get_by_role("button", name="Propose these changes").click()
    work()
    expect(page.get_by_role("heading", name="Finished")).to_be_visible()
    look(page, "sheet-result")
    page.get_by_role("link", name="See what waits for review").click()
    page.get_by_role("button", name="Accept what is waiting").click()
    page.get_by_role("button", name="Accept", exact=True).click()
    confirm_if_asked(page)
    expect(page.get_by_role("heading", name="Finished")).to_be_visible()
    assert [shown(people[name], "born") for name in MENDED] == [["1958"], ["4 March 1961"], ["about 1940"]]
    assert Claim.objects.filter(source__title="The parish register").count() == 3

    page.goto("/admin/people/")
    page.get_by_role("link", name="No date of birth").click()
    expect(names_in(page)).to_have_text(["Tam Reedling"])
    names_in(page).click()
    page.get_by_role("link", name="Ask a question").click()
    page.get_by_label("What is to be found out?").fill("Ask the parish for the burial entry")
    page.get_by_label("Assigned to").select_option(str(contributor.pk))
    page.get_by_role("button", name="Ask").click()
    look(page, "question-asked")

    theirs = open_page(contributor)
    theirs.get_by_role("link", name="Questions", exact=True).click()
    expect(theirs.get_by_role("link", name="Mine")).to_have_attribute("aria-current", "page")
    look(theirs, "questions-mine")
    theirs.get_by_role("link", name="Ask the parish for the burial entry").click()
    theirs.get_by_label("Reply").fill("The register for that year was lost")
    theirs.get_by_role("button", name="Save and close it").click()
    expect(theirs.get_by_text("The question is closed.")).to_be_visible()
    look(theirs, "question")


def test_a_bulk_edit_is_previewed_made_and_undone_and_the_record_is_handed_on(open_page, administrator, source):
    people = [published(source, name, home="Averil") for name in MENDED]
    page = open_page(administrator)
    page.goto("/admin/people/")
    page.get_by_label("Ilse Brandt").check()
    page.get_by_label("Mara Oster").check()
    page.get_by_role("button", name="Change a field").click()
    page.get_by_label("Field").select_option("occupation")
    page.get_by_label("Set: add").check()
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Work", exact=True).fill("Net mender")
    page.locator("#id_source").select_option(source.id)
    page.get_by_label("Why?").fill("The guild’s roll has them both")
    page.get_by_role("button", name="Preview").click()
    look(page, "bulk-edit-preview")
    page.get_by_role("button", name="Change 2 people").click()
    confirm_if_asked(page)
    look(page, "bulk-edit-result")
    assert [shown(each, "occupation") for each in people] == [["Net mender"], ["Net mender"], []]
    page.get_by_role("link", name="Undo this edit").click()
    page.get_by_role("button", name="Undo this edit").click()
    page.wait_for_url(f"**/imports/{Import.objects.get().pk}/")
    work()
    assert not any(shown(each, "occupation") for each in people)

    page.goto(f"/admin/people/{people[0]}/")
    page.get_by_role("link", name="Make a case file").click()
    with zipfile.ZipFile(download(page, "Download the case file")) as bundle:
        printed = page.context.new_page()
        printed.set_content(bundle.read("index.html").decode())
    expect(printed.get_by_role("heading", name="Ilse Brandt")).to_be_visible()
    look(printed, "case-file")
    page.goto("/admin/exports/")
    page.get_by_label("Your password").fill(PASSWORD)
    look(page, "exports")
    export = download(page, "Download")
    page.goto("/admin/imports/archive/")
    page.get_by_label("Its working export").set_input_files(export)
    page.get_by_role("button", name="Preview").click()
    look(page, "archive-preview")
