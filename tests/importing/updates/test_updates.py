"""A view goes out to a spreadsheet and comes back, and any list with a column of ids changes those people."""

import csv
import io

import openpyxl
import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import dispute
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.sources.records import SourceDetails, add_source
from archive.exporting.cells import column_labels
from archive.exporting.view_sheets import write_view
from archive.importing import runner
from archive.importing.undo import undo
from archive.models import Claim, HistoryEntry, PersonLabel, Victim
from archive.preservation.files.stored_files import read_stored
from archive.public.build.copies import stored_copies
from archive.values.errors import Refused
from archive.values.fields import BUILT_IN
from archive.values.subjects import About
from tests.factories import add_claim, add_fact, an_event, claims, draft, published
from tests.importing.lists import imported, person_named, planned

EVERY_COLUMN = list(column_labels(BUILT_IN.of(About.PERSON)))


class Spreadsheet:
    def __init__(self, keys=EVERY_COLUMN):
        write_view(operator(), PersonLabel.objects.exclude(state="merged"), keys, file := io.BytesIO())
        self.book = openpyxl.load_workbook(file)
        self.rows = list(self.book["People"].rows)

    def cell(self, person, header):
        row = next(row for row in self.rows if row[0].value == person)
        return row[[cell.value for cell in self.rows[0]].index(header)]

    def type_in(self, person, **cells):
        for header, text in cells.items():
            self.cell(person, header).value = text

    def saved(self):
        self.book.save(file := io.BytesIO())
        return file.getvalue()

    def as_csv(self):
        csv.writer(text := io.StringIO()).writerows([cell.value for cell in row] for row in self.rows)
        return text.getvalue().encode()


def proposed(batch):
    return sorted(batch.claims.values_list("victim", "field", "value", "corrects__value"), key=str)


@pytest.mark.parametrize("form", [Spreadsheet.saved, Spreadsheet.as_csv])
def test_a_spreadsheet_that_comes_back_as_it_went_changes_nothing(source, other_source, form):
    facts = {"age": "6 to 7", "home": "=HYPERLINK(1)", "occupation": "Weaver | spinner", "story": "She sang.\n\nOften."}
    person = published(source, born="about 1950", event=an_event(), **facts)
    dispute(operator(), claims(add_claim(person, other_source, "born", "1940")))
    draft(source, "Tam Reedling", None, died="1977")
    draft(source, None, "missing", count="4")
    sheet = Spreadsheet()
    assert (sheet.cell(person, "home").data_type, sheet.cell(person, "born").value) == ("s", "1950~ | 1940")
    plan = planned(form(sheet))
    assert (+plan.results, plan.problems, plan.reading.notices) == ({"unchanged": 3}, [], [])
    assert HistoryEntry.objects.get(action="exported").detail["people"] == 3


def test_only_changed_cells_are_proposed_as_additions_or_corrections(source):
    ines, tam = published(source, occupation="Weever"), published(source, "Tam Reedling", born="1950", died="1977")
    sheet = Spreadsheet()
    sheet.type_in(ines, born="14 March 1951", occupation="Weaver | Singer", locator="entry 12", tags="choir")
    sheet.type_in(tam, born="1952", died="May 1977", name="Tam Reedling | Tamsin Reedling")
    batch = imported(data := sheet.saved(), source="Parish register")
    expected = [
        *((ines, "born", "1951-03-14", None), (ines, "occupation", "Singer", None)),
        *((ines, "occupation", "Weaver", "Weever"), (tam, "born", "1952", "1950")),
        *((tam, "died", "1977-05", None), (tam, "name", "Tamsin Reedling", None)),
    ]
    assert proposed(batch) == sorted(expected, key=str)
    assert set(batch.claims.values_list("state", "locator")) == {("proposed", "entry 12"), ("proposed", "")}
    assert Victim.objects.get(id=ines).tags.get().name == "choir"
    assert planned(data, source="Parish register").repeats() == batch
    assert not stored_copies(batch.source_id), "readers can never be given a sheet of drafts"
    undo(operator(), batch)
    assert not batch.claims.exists() and Victim.objects.count() == 2


def test_an_emptied_or_unreadable_cell_takes_nothing_away(source):
    person = published(source, born="1950", age="27")
    sheet = Spreadsheet()
    sheet.type_in(person, born=None, age="twenty-ish-ish")
    batch = imported(sheet.saved())
    assert proposed(batch) == [] and sorted(batch.problems.values_list("column", flat=True)) == ["age", "born"]


def test_a_row_whose_person_was_changed_meanwhile_is_a_question(source, other_source):
    ines, tam, mara = (published(source, name) for name in ("Ines Valderrey", "Tam Reedling", "Mara Oster"))
    sheet = Spreadsheet(["name", "born"])
    for person in (ines, tam):
        sheet.type_in(person, born="1951")
    for person in (tam, mara):
        add_fact(person, other_source, "born", "1960")
    batch = imported(data := sheet.saved())
    assert proposed(batch) == [(ines, "born", "1951", None)] and batch.asked == 1
    row = batch.problems.get().row
    with pytest.raises(Refused, match="its own id"):
        planned(data, matches={row: mara})
    assert proposed(imported(data, matches={row: tam})) == [(tam, "born", "1951", "1960")]


def test_a_change_between_the_preview_and_the_import_is_not_overwritten(source, other_source):
    person = published(source)
    (sheet := Spreadsheet(["name", "born"])).type_in(person, born="1951")
    plan = planned(sheet.saved())
    add_fact(person, other_source, "born", "1960")
    batch = runner.run(runner.begin(plan).pk, plan)
    assert proposed(batch) == [] and "Someone has changed" in batch.problems.get().message


def test_ids_that_were_sorted_apart_from_their_rows_change_nobody(source):
    ines, tam = draft(source, born="1950"), draft(source, "Tam Reedling")
    (sheet := Spreadsheet(["name", "born"])).type_in(tam, born="1951")
    sheet.rows[1][0].value, sheet.rows[2][0].value = tam, ines
    batch = imported(sheet.saved())
    assert proposed(batch) == [] and batch.problems.filter(message__contains="another id").count() == 2


def test_any_list_with_ids_adds_what_is_new_as_one_more_source(source):
    ines, tam, twin = published(source, born="1950"), draft(source, "Tam Reedling"), draft(source, "Tam Reedling")
    head = merge(operator(), tam, twin)
    rows = f"who,b\n{ines},1955\nhttps://example.org/people/{twin}/,1960\n{tam},1961\nnobody,1970\n,1980"
    batch = imported(rows, map={"who": "id", "b": "born"})
    assert proposed(batch) == sorted([(ines, "born", "1955", None), (head, "born", "1960", None)], key=str)
    assert list(batch.problems.order_by("row").values_list("row", flat=True)) == [4, 5, 6]
    assert Victim.objects.count() == 3


def test_someone_who_was_erased_does_not_come_back_even_in_the_stored_file(source):
    ines, tam = draft(source), draft(source, "Tam Reedling")
    sheet = Spreadsheet(["name", "born"])
    for person in (ines, tam):
        sheet.type_in(person, born="1951")
    erase(operator(), tam, "Asked")
    batch = imported(sheet.saved())
    assert batch.passed_over == 1 and b"Valderrey" in read_stored(batch.file)
    assert b"Reedling" not in read_stored(batch.file) and not Claim.objects.filter(value__contains="Reedling").exists()


def test_a_spreadsheet_holds_nothing_private_from_a_confidential_source(source):
    person, secret = draft(source), add_source(operator(), SourceDetails("A witness", confidential=True))
    add_fact(person, secret, "cause", "Told in confidence")
    add_fact(person, source, "cause", "In the report")
    assert Spreadsheet().cell(person, "cause").value == "In the report"


def test_places_episodes_and_households_go_out_and_come_back(db):
    imported(
        "name,home,held,held.place,household\nMara Oster,Averil,1976/1977,The fort,a\nTam Oster,Averil,,,a",
        map={each: each for each in ("name", "home", "held", "held.place", "household")},
    )
    mara, tam = map(person_named, ("Mara Oster", "Tam Oster"))
    sheet = Spreadsheet()
    assert planned(sheet.saved(), source="Parish register").problems == []
    sheet.type_in(mara, home="Wrenfield", **{"held.place": f"{sheet.cell(mara, 'held.place').value} | The barracks"})
    sheet.type_in(tam, buried="1980", **{"buried.place": "Averil"})
    batch = imported(sheet.saved(), source="Parish register")
    expected = [(mara, "home", "Wrenfield", "Averil"), (mara, "held.place", "The barracks", None)]
    expected += [(tam, "buried", "1980", None), (tam, "buried.place", "Averil", None)]
    assert (proposed(batch), list(batch.problems.values_list("message"))) == (sorted(expected, key=str), [])


def test_a_spreadsheet_is_known_whatever_the_order_and_the_capitals_of_its_headers(source):
    person, sheet = published(source), Spreadsheet(["name", "born"])
    sheet.type_in(person, born="1951")
    for cell in sheet.rows[0]:
        cell.value = cell.value.upper()
    sheet.rows = [row[::-1] for row in sheet.rows]
    assert proposed(imported(sheet.as_csv())) == [(person, "born", "1951", None)]
    assert planned("id,version,name\n17,2,Tam Reedling", source="Another list").results["created"] == 1


@pytest.mark.parametrize("headers", ["id,name,born,locator", "id,name,born", "ID,Full name,Date of birth"])
def test_a_spreadsheet_without_its_version_still_adds_nobody(source, headers):
    ines, tam = published(source), published(source, "Tam Reedling", born="1950")
    batch = imported(f"{headers}\n{ines},Ines Valderrey,1951\n{tam},Tam Reedling,1950", source="Parish register")
    assert proposed(batch) == [(ines, "born", "1951", None)] and Victim.objects.count() == 2


def test_a_workbook_whose_version_was_deleted_is_read_as_the_desk_wrote_it(source):
    person = published(source, born="about 1950")
    (sheet := Spreadsheet(["name", "born"])).type_in(person, name="Ines Valderrey | Ines Oster")
    sheet.book["People"].delete_cols(2)
    assert proposed(imported(sheet.saved())) == [(person, "name", "Ines Oster", None)]


def test_a_month_that_a_spreadsheet_has_saved_as_its_first_day_is_no_new_fact(source):
    ines, tam = published(source, died="1977-03"), published(source, "Tam Reedling", died="1977-03")
    (sheet := Spreadsheet(["name", "died"])).type_in(ines, died="1977-03-01")
    sheet.type_in(tam, died="1 March 1977")
    batch = imported(sheet.as_csv())
    assert proposed(batch) == [(tam, "died", "1977-03-01", None)]
    assert "may have added the day" in batch.problems.get().message
