import io
import json
import zipfile

import frictionless
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import reject
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.doubts import settle
from archive.curation.erasure.erasures import erase
from archive.curation.people.publication import withdraw
from archive.curation.people.safeguards import place_hold
from archive.curation.people.tags import tag
from archive.curation.questions.discussions import ask
from archive.curation.site.settings import add_own_field
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.example import ensure_example
from archive.exporting import working
from archive.models import Action, ErasureDoubt, FamilyContact, HistoryEntry, Role, SourceFile, StoredFile
from archive.preservation.files import scratch, stored_files
from archive.preservation.files.held_files import sweep_held
from archive.values.errors import Refused
from archive.values.facts import Citation
from archive.values.subjects import About
from archive.values.wishes import Matter
from archive.values.working_tables import guarded, unguarded
from tests.admin.conftest import Moderator
from tests.conftest import PASSWORD, make_user
from tests.curation.bulk_edits.edits import edited
from tests.factories import a_relative, a_wish, add_claim, add_fact, an_event, claims, draft, published, them
from tests.importing.lists import imported, person_named
from tests.preservation.test_verifying import elsewhere, run
from tests.recordings import a_recording

from .exports import a_witness, all_text, exported, table

FORMULAS = ['=HYPERLINK("http://x.example")', "+1 boat", "-", "@home", "'=already", "a;=1+1"]


def faults(folder):
    return frictionless.Package(str(folder / "datapackage.json")).validate().flatten(["type", "message"])


def sheets(folder):
    book = CalamineWorkbook.from_path(folder / "archive.xlsx")
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


@pytest.mark.parametrize("more", [(), ("--confidential",)])
def test_frictionless_finds_the_export_valid(tmp_path, more):
    ensure_example()
    imported('name,died,home,household\nMara Oster,1994,"Lower Quay, Averil",a\nMara Oster,1994,Averil,a\nTam,,,')
    source = add_source(operator(), SourceDetails("A notice; =1"))
    person = published(source, note='Two lines,\nand a "quotation"')
    add_fact(person, a_witness(), "occupation", "Teacher")
    a_wish(a_relative(person), Matter.STORY, False)
    place_hold(operator(), them(person), "An objection")
    merge(operator(), draft(source, "Tam Reedling"), draft(source, "Tam Reedling"))
    erase(operator(), draft(source, "Corvin Marrowgate"), "Asked")
    assert faults(exported(tmp_path / "out", *more)) == []


def test_the_export_of_an_empty_archive_is_valid_too(tmp_path):
    assert faults(exported(tmp_path / "out")) == []


def test_it_has_drafts_rejected_claims_and_who_decided_why(tmp_path, source):
    person = draft(source)
    wrong = add_claim(person, Citation(source.id, "p. 4", "born in 1961"), "born", "1961")
    reject(operator(), claims(wrong), "That is her sister")
    folder = exported(tmp_path / "out")
    (row,), claim = table(folder, "people"), table(folder, "claims")[-1]
    assert (row["id"], row["state"], row["name"], row["born"]) == (person, "draft", "Ines Valderrey", "")
    assert claim | {"state": "rejected", "locator": "p. 4", "quotation": "born in 1961", "lowest": "19610101"} == claim
    decision = next(each for each in table(folder, "decisions") if each["action"] == "rejected")
    assert (decision["claims"], decision["reason"]) == (str(wrong), "That is her sister")


def test_the_codebook_and_the_workbook_have_every_table_and_column(tmp_path, source):
    published(source)
    folder = exported(tmp_path / "out")
    codebook, book = (folder / "codebook.md").read_text(), sheets(folder)
    for resource in json.loads((folder / "datapackage.json").read_text())["resources"]:
        columns = [each["name"] for each in resource["schema"]["fields"]]
        assert book[resource["name"]][0] == columns
        assert len(book[resource["name"]]) == len(table(folder, resource["name"])) + 1
        assert all(f"| `{each}` |" in codebook for each in columns)


def test_no_cell_is_run_as_a_formula(tmp_path, source):
    person = draft(source)
    for each in FORMULAS:
        add_claim(person, Citation(source.id, quotation=each), "occupation", "Teacher")
    folder = exported(tmp_path / "out")
    assert [each["quotation"] for each in table(folder, "claims")][2:] == FORMULAS
    written = (folder / "claims.csv").read_text()
    assert not any(f"{before}{sign}" in written for before in (",", ',"', ";") for sign in "=+@")
    assert set(FORMULAS) <= {cell for row in sheets(folder)["claims"] for cell in row}
    with zipfile.ZipFile(folder / "archive.xlsx") as book:
        assert not any(b"<f>" in book.read(name) for name in book.namelist())


@given(st.text("'\"=+-@;\t\ra "))
def test_the_guard_against_formulas_loses_nothing(text):
    assert unguarded(guarded(text)) == text


def test_the_table_of_lists_says_which_name_each_person(tmp_path, source):
    parish = imported("name,died\nMara Oster,1994-11-17\nTam Reedling,1995", source="The parish").source_id
    police = imported("name\nM. Oster\nIlse Brandt", source="The police").source_id
    copy = add_source(operator(), SourceDetails("A reprint", "list", derives_from_id=parish))
    mara = merge(operator(), person_named("Mara Oster"), person_named("M. Oster"))
    add_claim(ilse := person_named("Ilse Brandt"), copy, "name", "Ilse Brandt")
    unlisted = draft(source)
    rows = {each["id"]: each for each in table(exported(tmp_path / "out"), "lists")}
    marks = {id_: each[f"in_{parish}"] + each[f"in_{police}"] for id_, each in rows.items()}
    assert marks == {mara: "11", person_named("Tam Reedling"): "10", ilse: "11", unlisted: "00"}
    assert (rows[mara]["year"], rows[mara]["lists"]) == ("1994", "2")
    assert f"in_{copy.id}" not in rows[mara]


def with_secrets(source):
    witness, person = a_witness(), published(source)
    add_text(operator(), witness.id, "Her own account", io.BytesIO(b"Her own account"), "odile.txt")
    add_fact(person, Citation(witness.id, "second tape", "She taught us sums"), "occupation", "Teacher")
    add_fact(person, witness, "note", "Hid in the boathouse")
    add_claim(person, witness, "home", "Wrenfield")
    a_wish(a_relative(person), Matter.STORY, False)
    place_hold(operator(), them(draft(source, "Tam Reedling")), "An objection")
    add_fact(person, source, "note", "Write to rosa@family.example first")
    return [witness.id, "Odile", "own account", "second tape", "us sums", "boathouse", "Wrenfield", "rosa@", "Rosa V"]


def test_confidential_sources_and_contacts_stay_out_unless_asked_for(tmp_path, source):
    secrets = with_secrets(source)
    plain = exported(tmp_path / "plain")
    assert [each for each in secrets if each in all_text(plain) + str(sheets(plain))] == []
    assert "Teacher" in all_text(plain)  # The public reads that.
    assert [each["matter"] for each in table(plain, "wishes")] == ["story"]
    whole = all_text(exported(tmp_path / "whole", "--confidential"))
    assert [each for each in secrets if each not in whole] == []


def test_questions_and_the_erased_are_in_no_export(tmp_path, source):
    ask(operator(), "person", draft(source), "Ask the sexton")
    erase(operator(), gone := draft(source, "Corvin Marrowgate"), "Asked")
    folder = exported(tmp_path / "out", "--confidential")
    assert "sexton" not in all_text(folder) and "Marrowgate" not in all_text(folder)
    assert [each["id"] for each in table(folder, "erased")] == [gone]


def test_at_the_desk_it_takes_the_password_and_the_right_and_is_entered_in_the_history(source):
    with_secrets(source)
    for sees in (False, True):
        desk = Moderator(user := make_user(f"keeper{sees}", Role.ADMINISTRATOR, sees_confidential=sees))
        assert not desk.send("exports", password="wrong").streaming
        response = desk.send("exports", password=PASSWORD, confidential="on")
        with zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content))) as bundle:
            assert ("contacts.csv" in bundle.namelist()) == (b"Odile" in bundle.read("sources.csv")) == sees
        assert HistoryEntry.objects.get(action=Action.EXPORTED, actor=user).detail.get("confidential", False) == sees
        assert str(user) in desk.text("exports")
    with pytest.raises(Refused):
        working.export_to_zip(make_user("other", Role.ADMINISTRATOR), io.BytesIO(), confidential=True)


def test_it_replaces_an_earlier_export_and_nothing_else(tmp_path, source):
    person = draft(source)
    folder = exported(tmp_path / "out")
    erase(operator(), person, "Asked")
    assert "Valderrey" not in all_text(exported(folder))
    (folder / "thesis.txt").write_text("Years of work")
    assert run("export_working", str(folder))[0] == 1
    assert (folder / "thesis.txt").exists()


def test_a_damaged_file_is_left_out_and_said_to_be(tmp_path, source):
    add_text(operator(), source.id, "Words", io.BytesIO(b"The cutting"), "cutting.txt")
    stored_files.current_store().save(stored_files.name_of(sha256 := StoredFile.objects.get().pk), io.BytesIO(b"Rot"))
    status, report = run("export_working", str(tmp_path / "out"))
    assert (status, report["unsound_files"]) == (3, [sha256])
    assert sha256 in (tmp_path / "out/codebook.md").read_text()


def meanwhile(monkeypatch, work):
    real = working.add_sources
    monkeypatch.setattr(working, "add_sources", lambda *given: (elsewhere(work), real(*given)))


def test_a_withdrawal_does_not_wait_for_an_export(tmp_path, source, monkeypatch):
    person = published(source)
    meanwhile(monkeypatch, lambda: withdraw(operator(), them(person), "Asked"))
    exported(tmp_path / "out")


def test_an_export_during_which_someone_is_erased_is_thrown_away(tmp_path, source, monkeypatch):
    person = published(source)
    monkeypatch.setattr(working.Package, "finish", lambda *_: erase(operator(), person, "Asked"))
    assert "erased while" in run("export_working", str(tmp_path / "out"))[1]
    assert [each.name for each in tmp_path.iterdir()] == ["home"]


def test_what_a_killed_export_left_in_the_data_folder_is_swept_away():
    (left := scratch.new_path()).mkdir()
    (left / "people.csv").write_text("Ines Valderrey")
    assert not sweep_held()
    assert sweep_held(0) and not left.exists()


@pytest.mark.parametrize("change", [("set", "cause", "Drowned"), ("reject", "born")])
def test_the_reason_of_a_bulk_edit_is_as_confidential_as_its_source(tmp_path, source, change):
    edited([published(source, born="1950")], a_witness(), *change)
    assert "The register says so" not in all_text(exported(tmp_path / "plain"))
    assert "The register says so" in all_text(exported(tmp_path / "whole", "--confidential"))


def test_a_recording_that_may_name_the_erased_stays_until_that_is_answered(tmp_path, source, other_source):
    a_recording(other_source)
    a_recording(other_source, "[0:01] The tide was out.", b"Another tape")
    erase(operator(), draft(source), "Asked")
    everything = all_text(exported(tmp_path / "out"))
    assert [each in everything for each in ("Valderrey", "The original", "Another tape")] == [False, False, True]


@pytest.mark.parametrize("more", [(), ("--confidential",)])
def test_words_that_may_name_the_erased_stay_until_that_is_answered(tmp_path, source, more):
    widow, gone = draft(source, "Tam Reedling"), draft(source, "Corvin Marrowgate")
    draft(source, "Corvin Marrowgate")
    add_fact(widow, source, "story", "She sailed with Corvin Marrowgate.")
    add_fact(widow, source, "occupation", "Clerk to Corvin Marrowgate")
    place_hold(operator(), them(widow), "Ask Corvin Marrowgate")
    add_source(operator(), SourceDetails("The diary of Corvin Marrowgate"))
    an_event(source, "The trial of Corvin Marrowgate")
    erase(operator(), gone, "Asked")
    before = all_text(exported(tmp_path / "before", *more))
    settle(operator(), ErasureDoubt.objects.values_list("id", flat=True), theirs=False)
    after = all_text(exported(tmp_path / "after", *more))
    for words in ("sailed with", "Clerk to", "Ask", "diary of", "trial of"):
        assert f"{words} Corvin" not in before and f"{words} [name withheld]" in before and f"{words} Corvin" in after


def test_labels_lists_files_and_contacts_that_may_name_the_erased_are_masked_too(tmp_path, source):
    name, gone = "Corvin Marrowgate", draft(source, "Corvin Marrowgate")
    draft(source, name)
    widow = draft(source, "Tam Reedling", event=an_event(source, f"The trial of {name}"))
    add_fact(widow, source, add_own_field(operator(), f"Sailed with {name}").key, "Twice")
    tag(operator(), About.PERSON, [widow], f"Crew of {name}")
    crew = add_source(operator(), SourceDetails(f"The list of {name}", kind="list"))
    add_text(operator(), crew.id, "Eleven sailed.", io.BytesIO(b"Eleven sailed."), f"Notes of {name}.txt")
    SourceFile.objects.filter(id=a_recording(crew, "[0:01] The tide.").id).update(file_name=f"Tape of {name}.wav")
    FamilyContact.objects.filter(id=a_relative(widow).id).update(relation=f"Wife of {name}")
    erase(operator(), gone, "Asked")
    everything = all_text(exported(tmp_path / "out", "--confidential"))
    for words in ("trial of", "Sailed with", "Crew of", "list of", "Tape of", "Wife of"):
        assert f"{words} Corvin" not in everything and f"{words} [name withheld]" in everything, words
    assert "Notes of Corvin" not in everything and "corvin_marrowgate" not in everything
    assert faults(tmp_path / "out") == []
