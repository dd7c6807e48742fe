import io
import json

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from archive.curation.accounts.setup import operator
from archive.importing import runner
from archive.models import Claim, Event, HistoryEntry, Import, Source, StoredFile, Victim
from tests.importing.lists import TITLE, planned

pytestmark = pytest.mark.django_db

LIST = "Who,Years,When,Fate: as told\nMara Oster,34,14/03/1977,Lost\nTobias Quillon,9 months,March 1977,Killed\n"
OPTIONS = [
    *("--map", "Who=name", "--map", "2=age", "--map", "When=died", "--map", "When=disappeared"),
    *("--map", "Fate: as told=outcome", "--value", "Fate: as told:Lost=missing", "--value", "4:Killed=died"),
]


def command(*words):
    """The exit status, and the report or else the sentence."""
    output = io.StringIO()
    try:
        call_command(*map(str, words), stdout=output, stderr=io.StringIO())
    except CommandError as error:
        return error.returncode, output.getvalue() or str(error)
    return 0, output.getvalue()


@pytest.fixture
def run(tmp_path):
    def import_list(*options, text=LIST):
        (tmp_path / "list.csv").write_text(text, encoding="utf-8")
        status, output = command("import_list", tmp_path / "list.csv", "--source", TITLE, *options)
        return status, json.loads(output) if "--json" in options else output

    return import_list


def anything_written():
    return any(model.objects.exists() for model in (Import, Source, Event, Victim, StoredFile, HistoryEntry))


def test_a_dry_run_gives_the_people_as_read_and_changes_nothing(run):
    status, report = run(*OPTIONS, "--set", "home=Quay", "--event", "The fire", "--dry-run", "--json")
    assert (status, report["import"], report["rows"], report["created"]) == (0, None, 2, 2)
    keys = ("name", "age", "outcome", "died", "disappeared", "home")
    assert [tuple(map(person.get, keys)) for person in report["people"]] == [
        ("Mara Oster", 34, "missing", None, "1977-03-14", "Quay"),
        ("Tobias Quillon", "9m", "died", "1977-03", None, "Quay"),
    ]
    assert not anything_written()


@pytest.mark.parametrize(
    "options",
    [
        ["--map", "Nobody=name"],
        ["--map", "Who=nom"],
        [*OPTIONS, "--set", "born=soon"],
        ["--mapping", "no-such-file"],
        [*OPTIONS, "--source", " "],
        [*OPTIONS, "--encoding", "morse"],
    ],
)
def test_a_refusal_is_one_line_leaves_nothing_and_takes_no_number(run, options):
    status, sentence = run("--event", "The fire", *options)
    assert (status, sentence.count("\n")) == (1, 0)
    assert not anything_written()
    assert run(*OPTIONS, "--json")[1]["import"] == 1


@pytest.mark.parametrize(
    "options", [["--map", "Who"], ["--value", "Lost=missing"], ["--date-order", "ymd"], ["--resume", "1"]]
)
def test_options_that_make_no_sense_are_wrong_usage(run, options):
    assert run(*options)[0] == 2


def test_a_missing_file_is_named(tmp_path):
    assert command("import_list", tmp_path / "gone.csv", "--source", TITLE) == (
        1,
        f"Cannot read {tmp_path / 'gone.csv'} (no such file or directory).",
    )


def test_problems_are_listed_and_can_be_saved_as_a_spreadsheet_of_plain_text(run, tmp_path):
    status, report = run("--json", "--problems", tmp_path / "problems.xlsx", text="name,age\nMara Oster,=1+1")
    assert (status, report["created"], report["cells"]) == (3, 1, {"age": {"filled": 1, "unread": 1}})
    assert [list(each.values())[:3] for each in report["problems"]] == [[2, "age", "=1+1"]]
    cell = openpyxl.load_workbook(tmp_path / "problems.xlsx").active["C2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_the_same_file_again_changes_nothing(run):
    run(*OPTIONS, "--event", "The fire")
    before = Claim.objects.count(), HistoryEntry.objects.count()
    report = run(*OPTIONS, "--event", "The fire", "--json")[1]
    assert (report["import"], report["created"], report["updated"], report["unchanged"]) == (1, 0, 0, 2)
    assert (Claim.objects.count(), HistoryEntry.objects.count()) == before


def test_a_source_and_an_event_with_the_same_title_are_reused(run):
    run("--event", "The fire", text="name\nMara Oster")
    run("--event", "The fire", text="name\nTobias Quillon")
    assert (Source.objects.count(), Event.objects.count(), Victim.objects.count()) == (1, 1, 2)


def test_a_saved_mapping_reads_the_list_as_the_options_did(run, tmp_path):
    first = run(*OPTIONS, "--save-mapping", tmp_path / "map.json", "--dry-run", "--json")
    assert run("--mapping", tmp_path / "map.json", "--dry-run", "--json") == first


@pytest.mark.parametrize("by_number", [False, True])
def test_an_import_that_was_cut_short_is_resumed(run, monkeypatch, by_number):
    monkeypatch.setattr(runner, "BATCH_ROWS", 1)
    text = "name\nMara Oster\nTobias Quillon"
    plan = planned(text, by=operator())
    runner.step(runner.begin(plan).pk, plan)
    status, output = command("import_list", "--resume", 1) if by_number else run(text=text)
    assert (status, output.splitlines()[0]) == (0, "Import 1: 2 rows read; 2 added, 0 changed, 0 unchanged.")
    assert Victim.objects.count() == 2


def test_undo_reports_what_went_and_what_had_to_stay(run):
    run(*OPTIONS)
    kept = Claim.objects.get(value="Mara Oster").victim_id
    command("publish", kept, "--basis", "public-record")
    status, output = command("undo_import", 1, "--json")
    report = json.loads(output)
    assert (status, report["removed"], [each["id"] for each in report["kept"]]) == (3, 1, [kept])
    assert command("undo_import", 7) == (1, "There is no import 7.")
