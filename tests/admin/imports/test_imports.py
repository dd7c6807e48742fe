import errno
import io
from types import SimpleNamespace

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from archive.models import Import, Source, StoredFile, Upload, Victim
from archive.tasks import run_due
from tests.importing.lists import TITLE, imported, person_named, said_of, workbook
from tests.markup import figures

LIST = b"Name,Age,Fate,Ticket\nMara Oster,34,Lost,A1\nTobias Quillon,1994,died,A2\n"


def untouched(html):
    """What a browser would send of a page's inputs."""
    page, data = LexborHTMLParser(html), {}
    for node in page.css("input:not([type=checkbox]), input[checked]"):
        given = node.attributes
        data[given["name"]] = given.get("value", "on" if "checked" in given else "") or ""
    for select in page.css("select"):
        chosen = select.css_first("option[selected]") or select.css_first("option")
        data[select.attributes["name"]] = chosen.attributes["value"] or ""
    return data


def upload(client, data=LIST):
    form = {"file": SimpleUploadedFile("list.csv", data), "source": TITLE}
    return client.post(reverse("admin:import_add"), form, follow=True)


def press(client, page, button, **changes):
    data = untouched(page.text) | {name.replace("_", "-"): value for name, value in changes.items()}
    return client.post(page.request["PATH_INFO"], {**data, button: ""}, follow=True)


def work():
    while run_due():
        pass


def test_a_list_is_previewed_put_right_confirmed_and_imported_in_the_background(as_contributor):
    page = upload(as_contributor)
    assert "Mara Oster" in page.text
    assert "1994 is not a possible age" in page.text
    assert not Source.objects.exists()
    page = press(as_contributor, page, "update", means_3_1="missing", means_2_1="about 30", column_4="ref")
    page = press(as_contributor, page, "confirm")
    assert "0 of 2 rows" in page.text
    work()
    assert "Finished" in as_contributor.text("import", 1)
    assert said_of("Mara Oster", "outcome") + said_of("Tobias Quillon", "age") + said_of("Mara Oster", "ref") == [
        "missing",
        "30~",
        "A1",
    ]
    assert not Upload.objects.exists()


def test_an_untouched_preview_is_confirmed_at_once(as_contributor):
    press(as_contributor, upload(as_contributor), "confirm")
    assert Import.objects.count() == 1


def test_a_change_that_has_not_been_previewed_is_not_imported(as_contributor):
    page = press(as_contributor, upload(as_contributor), "confirm", column_4="home")
    assert "nothing was imported yet" in page.text
    assert not Import.objects.exists()


def test_dates_in_doubt_are_asked_about_before_anything_can_be_confirmed(as_contributor):
    page = upload(as_contributor, b"name,died\nMara Oster,03/04/1977")
    assert "the day or the month first" in page.text
    press(as_contributor, page, "confirm")
    assert not Import.objects.exists()
    assert "3 April 1977" in press(as_contributor, page, "update", order_2="dmy").text


def test_a_mapping_that_cannot_work_can_be_put_right(as_contributor):
    page = press(as_contributor, upload(as_contributor), "update", set_outcome="died")
    assert "cannot also be set" in page.text
    assert 'name="confirm"' in press(as_contributor, page, "update", column_3="").text


def test_a_sheet_is_chosen_in_the_preview(as_contributor):
    page = upload(as_contributor, workbook(Crew=[["name"], ["Mara Oster"]], Guests=[["name"], ["Sol Arbel"]]))
    assert "several sheets. Choose one: " in page.text
    assert "Sol Arbel" in press(as_contributor, page, "update", sheet="Guests").text


def test_the_next_list_of_the_same_shape_is_read_as_the_last_was(as_contributor):
    imported(LIST, value={"Fate": {"Lost": "missing"}}, set={"home": "Quay"})
    page = upload(as_contributor, b"Name,Age,Fate,Ticket\nSol Arbel,60,Lost,A3\n")
    assert "as they were in import 1" in page.text
    press(as_contributor, page, "confirm")
    work()
    assert (said_of("Sol Arbel", "outcome"), said_of("Sol Arbel", "home")) == (["missing"], [])


def test_a_new_edition_shows_its_matches_changes_and_absences(as_contributor):
    imported("name,age\nMara Oster,34\nSol Arbel,60")
    page = upload(as_contributor, b"name,age\nMara Oster,35")
    assert "Are these the same people?" in page.text
    page = press(as_contributor, page, "update", match_2=person_named("Mara Oster"))
    assert "Changed in this edition" in page.text
    assert "Sol Arbel" in page.text
    press(as_contributor, page, "confirm")
    work()
    assert said_of("Mara Oster", "age") == ["34", "35"]


def test_what_is_not_a_table_is_refused_and_not_kept(as_contributor):
    assert "a PDF, not a table" in upload(as_contributor, b"%PDF-1.7").text
    assert not StoredFile.objects.exists()


def test_an_upload_is_its_owners_alone_and_leaves_nothing_when_discarded(as_contributor, as_reviewer):
    upload(as_contributor)
    number = Upload.objects.get().pk
    assert as_reviewer.open("import_preview", number).status_code == 404
    as_contributor.post(reverse("admin:import_discard", args=[number]))
    assert not StoredFile.objects.exists()


def test_a_lists_words_are_shown_as_text(as_contributor):
    assert "<script>x" not in upload(as_contributor, b"name,<script>x,age\nMara Oster,<script>x,<script>x").text


def test_the_problems_the_mapping_and_the_file_can_be_downloaded(as_reviewer):
    imported(LIST)
    sheet = openpyxl.load_workbook(io.BytesIO(as_reviewer.open("import_problems", 1).content)).active
    assert [row[:3] for row in sheet.values][1:] == [(2, "Fate", "Lost"), (3, "Age", "1994")]
    assert as_reviewer.open("import_mapping", 1).json()["map"]["Fate"] == "outcome"
    assert as_reviewer.open("import_file", 1).content == LIST


def test_an_import_of_a_confidential_source_is_hidden_from_those_who_may_not_see_it(as_reviewer):
    imported(LIST)
    Source.objects.update(confidential=True)
    assert TITLE not in as_reviewer.text("imports")
    for route in ("import", "import_problems", "import_file", "import_mapping", "import_undo"):
        assert as_reviewer.open(route, 1).status_code == 404


def test_an_undo_shows_what_it_will_touch_and_then_runs_in_the_background(as_reviewer):
    imported(LIST)
    assert figures(as_reviewer.text("import_undo", 1))["Drafts that will be removed"] == "2"
    assert "Undoing" in as_reviewer.submit("import_undo", 1).text
    work()
    assert "has been taken back" in as_reviewer.text("import", 1)
    assert not Victim.objects.exists()


def test_a_long_list_is_previewed_from_a_sample_and_imported_whole(as_contributor, monkeypatch):
    monkeypatch.setattr("archive.admin.imports.uploads._READ_IN_FULL", 2)
    monkeypatch.setattr("archive.admin.imports.uploads._SAMPLE", 2)
    data = b"Name,Age,Died\nMara Oster,34,05/06/1977\nTobias Quillon,1994,14/06/1977\nSol Arbel,9,\n"
    page = upload(as_contributor, data)
    assert "5 June 1977" in page.text  # The order comes from a row outside the sample.
    assert "1994 is not a possible age" not in page.text
    assert "1994 is not a possible age" in press(as_contributor, page, "all").text
    press(as_contributor, page, "confirm")
    work()
    assert Victim.objects.count() == 3

    page = upload(as_contributor, data.replace(b"Sol Arbel", b"Ines Valderrey"))
    assert "Import as drafts" not in page.text
    assert "No longer listed" in press(as_contributor, page, "confirm").text
    assert Import.objects.count() == 1


def test_a_full_temporary_folder_is_named_and_the_upload_is_kept(as_reviewer, monkeypatch):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    preview = upload(as_reviewer)
    monkeypatch.setattr("archive.values.spool.BLOCK", 1)
    with monkeypatch.context() as full:
        full.setattr("archive.values.spool.tempfile", SimpleNamespace(TemporaryFile=Full))
        for page in (upload(as_reviewer), as_reviewer.get(preview.request["PATH_INFO"])):
            assert "TMPDIR" in page.text
    assert "Mara Oster" in as_reviewer.get(preview.request["PATH_INFO"]).text
