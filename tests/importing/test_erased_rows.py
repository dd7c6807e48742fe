"""A list that still has someone who was erased."""

import pytest
from django.apps import apps

from archive.curation.accounts.setup import operator
from archive.curation.duplicates import lookalikes
from archive.curation.erasure.erasures import erase
from archive.curation.people.publication import publish
from archive.importing import people_of, runner
from archive.importing.undo import undo
from archive.models import Basis, Claim, Import, StoredFile, TombstoneHash, Victim
from archive.preservation.files.stored_files import fault_of, read_stored
from tests.importing.lists import file_of, imported, person_named, planned

pytestmark = pytest.mark.django_db

HER = "Ysolde Vantrecourt"
LIST = f"ref,name,age,born,died\n1,Sol Arbel,60,,1977\n2,{HER},34,1943-02-03,sometime\n3,Nuno Tern,7,,1977\n"


def erase_her(text=LIST):
    imported(text)
    erase(operator(), person_named(HER), "The family asked")


def stored_anywhere(word):
    tables = apps.get_app_config("archive").get_models()
    return [model.__name__ for model in tables if word.lower() in str(list(model.objects.values_list())).lower()]


def test_the_same_file_again_stores_nothing_of_them():
    erase_her()
    plan = planned(LIST, set={"home": "Averil"})
    assert (plan.matching.erased, plan.problems) == ({(3, 0)}, [])
    assert imported(LIST, set={"home": "Averil"}).passed_over == 1
    assert (Victim.objects.count(), stored_anywhere("Vantrecourt"), StoredFile.objects.count()) == (2, [], 1)


def test_of_a_new_edition_only_a_copy_without_their_row_is_kept(django_capture_on_commit_callbacks):
    erase_her()
    text = LIST.replace("1,Sol", "0,Lena Wick,9,,1977\n1,Sol")
    with django_capture_on_commit_callbacks(execute=True):
        batch = imported(text)
    assert (batch.passed_over, Victim.objects.count(), stored_anywhere("Vantrecourt")) == (1, 3, [])
    assert read_stored(batch.file).decode("utf-8-sig").splitlines()[2:] == [
        "1,Sol Arbel,60,,1977",
        "",
        "3,Nuno Tern,7,,1977",
    ]
    assert fault_of(file_of(text).sha256) == "missing"
    assert planned(text).repeats() == batch


def test_an_import_that_is_cut_short_resumes_without_them_or_lets_its_file_go_when_undone(monkeypatch):
    erase_her()
    monkeypatch.setattr(runner, "BATCH_ROWS", 1)
    undo(operator(), runner.begin(planned(LIST + "4,Lena Wick,9,,1977")))
    assert (Import.objects.get(id=2).file, StoredFile.objects.count()) == (None, 1)
    plan = planned(LIST + "4,Lena Wick,9,,1977")
    batch = runner.step(runner.begin(plan).pk, plan)
    batch = runner.run(batch.pk, runner.plan_again(batch, operator()))
    assert not stored_anywhere("Vantrecourt") and b"Vantrecourt" not in read_stored(batch.file)


@pytest.mark.parametrize(
    ("source", "row", "passed_over"),
    [
        ("The harbour list", f"9,{HER},34,,1977", True),
        ("The harbour list", f"2,{HER},,,1977", True),
        ("The harbour list", f"2,{HER},35,,1977", True),
        ("The harbour list", f"2,{HER},71,1906-08-09,1977", False),
        ("The harbour list", f"9,{HER},,,1977", False),
        ("Another list", f"9,{HER},,1943-02-03,1977", True),
        ("Another list", f"2,{HER},34,,1977", False),
    ],
)
def test_a_row_that_may_be_a_namesakes_goes_in_and_is_held(source, row, passed_over):
    erase_her()
    batch = imported(f"ref,name,age,born,died\n{row}", source=source)
    assert (batch.passed_over, Claim.objects.filter(value=HER).exists()) == (passed_over, not passed_over)
    assert not publish(operator(), people_of(batch.pk), Basis.PUBLIC_RECORD, accept_proposed=True).published


def test_a_namesake_in_the_same_list_keeps_their_record_and_a_further_one_is_added():
    text = f"name,died\n{HER},1977\n{HER},1977\n"
    erase(operator(), imported(text).rows.first().victim_id, "The family asked")
    plan = planned(text + f"{HER},1977\n")
    assert (len(plan.matching.erased), plan.results["unchanged"], plan.results["created"]) == (1, 1, 1)


def test_whoever_shares_their_row_is_stored_without_its_wording():
    text = f"name,count,died\n{HER} and Sol Arbel,2,sometime\nNuno Tern,1,1977\n"
    erase_her(text)
    undo(operator(), Import.objects.get())
    assert imported(text).passed_over == 1
    assert person_named("Sol Arbel") and not stored_anywhere("Vantrecourt")


def test_a_list_of_them_alone_is_known_by_its_title():
    erase_her(text := f"name,died\n{HER},1977")
    assert (imported(text).passed_over, stored_anywhere("Vantrecourt")) == (1, [])


@pytest.mark.parametrize("numbered", [True, False])
def test_an_erasure_that_remembered_only_the_name_and_number_still_counts(monkeypatch, numbered):
    monkeypatch.setattr("archive.curation.erasure.erasures.refs_of", lookalikes._numbers)
    erase_her(text := LIST if numbered else f"name,died\nSol Arbel,1977\n{HER},1977\n")
    assert TombstoneHash.objects.exists()
    assert planned(text + "\n" * numbered).matching.erased == {(3, 0)}


def test_neither_a_notice_nor_a_meaning_keeps_their_name():
    erase_her()
    text = LIST.replace("court", "cöurt") + "4,Lena Wick,9,,1977"
    value = {"name": {"Ysolde Vantrecöurt": HER, "Lena Wick": "Lena Wicke"}}
    batch = imported(text.encode("cp1252"), value=value)
    assert (batch.passed_over, stored_anywhere("Vantrec")) == (1, [])
    assert "windows-125" in batch.notices[0] and "Lena Wicke" in batch.mapping and "Lena Wicke" in batch.request


def test_their_row_is_passed_over_though_its_name_cannot_be_read():
    erase_her()
    assert (imported(LIST.replace(HER, f"{HER} (?)")).passed_over, stored_anywhere("Vantrecourt")) == (1, [])
