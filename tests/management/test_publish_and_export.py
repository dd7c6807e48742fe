import io
import json

import pytest
from django.core.management import CommandError, call_command

from archive.curation.duplicates import pairs
from archive.models import Claim, Pair, PersonLabel, Victim
from tests.factories import draft, published

LIST = """\
id,given,family,fate,began,ended,page
1,Ana Luz,Brisco Vell,Killed,1973-09-12,1973-09-14,159
2,Oriel,Fenhallow,Disappearance,1974-08-01,1974-09-30,160
3,Tomas,Aldequist,Unresolved,1975-01-02,1975-01-03,161
4,Maud,Corrowin,,,,162
"""


def run(*arguments):
    """The exit status, the standard output, and the sentence that it failed with."""
    output = io.StringIO()
    try:
        call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    except CommandError as error:
        return error.returncode, output.getvalue(), str(error)
    return 0, output.getvalue(), ""


def test_a_list_becomes_cited_pages_and_an_export(db, tmp_path, client):
    (tmp_path / "list.csv").write_text(LIST)
    columns = "id=ref given=given_names family=family_name fate=outcome began=disappeared ended=died page=locator"
    meanings = "fate:Killed=died fate:Disappearance=disappeared fate:Unresolved=not-established"
    options = [f"--map={each}" for each in columns.split()] + [f"--value={each}" for each in meanings.split()]
    run("import_list", tmp_path / "list.csv", "--source=A commission’s list", "--event=The years of silence", *options)
    assert client.get("/api/v1/people/").json()["count"] == 0

    status, output, _ = run("publish", "--import", 1, "--basis", "public-record", "--json")
    report = json.loads(output)
    assert (status, report["published"]) == (3, 3)
    (held,) = report["held"]
    assert Victim.objects.get(id=held["id"]).label.name == "Maud Corrowin"
    assert "not recorded" in held["reasons"][0]

    people = [json.loads(line) for line in run("export", "--format", "jsonl")[1].splitlines()]
    assert len({each.pop("exported") for each in people}) == 1
    assert people == client.get("/api/v1/people/").json()["results"]
    said = {
        each["name"]: {fact["field"]: fact["value"] for fact in each["facts"] if fact["field"] not in ("name", "event")}
        for each in people
    }
    assert said == {
        "Ana Luz Brisco Vell": {"outcome": "died", "died": "1973-09-14"},
        "Oriel Fenhallow": {"outcome": "disappeared", "disappeared": "1974-08-01"},
        "Tomas Aldequist": {"outcome": "not-established"},
    }
    (oriel,) = (each for each in people if each["name"] == "Oriel Fenhallow")
    assert {cited["locator"] for fact in oriel["facts"] for cited in fact["citations"]} == {"row 3 (page 160)"}


@pytest.mark.parametrize("large", [False, True])
def test_publishing_straight_after_an_import_holds_those_who_are_plainly_here_twice(
    source, tmp_path, monkeypatch, large
):
    monkeypatch.setattr(pairs, "_SWEPT_AT_ONCE", 0 if large else 5000)
    published(source, "Oriel Fenhallow", born="2 May 1950", died="1974-08-01")
    rows = ["Ines Valderrey,1961-03-14", "Inés Valderey,1961-03-14", "Oriel Fenhallow,1950-05-02"]
    rows += ["Tam Reedling,1920-01-05", "Tam Reedling,1955-07-23"]
    (tmp_path / "list.csv").write_text("name,born,died\n" + "".join(f"{row},1974-08-01\n" for row in rows))
    run("import_list", tmp_path / "list.csv", "--source=A list", *(f"--map={e}={e}" for e in ("name", "born", "died")))
    for newly in (2, 0):
        status, output, _ = run("publish", "--import", 1, "--basis", "public-record", "--json")
        report = json.loads(output)
        assert (status, report["published"]) == (3, newly)
        held = PersonLabel.objects.filter(victim__in=[each["id"] for each in report["held"]])
        assert {each.name for each in held} == {"Ines Valderrey", "Inés Valderey", "Oriel Fenhallow"}
        assert Pair.objects.filter(score__gte=0.99).count() == 2
    assert PersonLabel.objects.filter(compared=False).exists() == large


def test_publishing_again_changes_nothing(source):
    person = draft(source)
    assert run("publish", person, "--basis", "public-record")[:2] == (0, "Published 1 person.\n")
    assert run("publish", person, "--basis", "kin-told")[:2] == (0, "Published 0 people.\nAlready published: 1.\n")
    assert Victim.objects.get().basis == "public-record"


def test_one_unknown_id_refuses_the_whole_command(source):
    status, _, sentence = run("publish", draft(source), "nobody", "--basis", "public-record")
    assert (status, sentence.startswith("No person has the id nobody.")) == (1, True)
    assert not Claim.objects.exclude(state="proposed").exists()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["publish", "--basis", "public-record"], 2),
        (["publish", "someone", "--import", 1, "--basis", "public-record"], 2),
        (["publish", "--import", 1, "--basis", "because"], 2),
        (["publish", "--import", 7, "--basis", "public-record"], 1),
        (["withdraw", "nobody", "--reason", "Asked"], 1),
        (["export", "--format", "jsonl", "--output", "no/such/folder/file"], 1),
    ],
)
def test_bad_arguments_get_one_sentence_and_the_right_status(db, arguments, status):
    result = run(*arguments)
    assert result[:2] == (status, "")
    assert result[2]


def test_a_withdrawal_needs_a_reason(source):
    person = published(source)
    assert run("withdraw", person, "--reason", " ")[0] == 1
    assert run("withdraw", person, "--reason", "Asked", "--json")[:2] == (0, '{"withdrawn": 1}\n')


def test_an_export_to_a_file_is_utf8_and_replaces_the_earlier_one(source, tmp_path):
    published(source, "温白露")
    (tmp_path / "out.jsonl").write_text("an earlier export")
    assert run("export", "--format", "jsonl", "--output", tmp_path / "out.jsonl")[:2] == (0, "")
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["name"] == "温白露"
    assert [each.name for each in tmp_path.iterdir()] == ["out.jsonl"]
