"""Columns of incidents and households."""

from collections import defaultdict

import pytest

from archive.curation.accounts.setup import operator
from archive.importing import runner, undo
from archive.models import Claim
from archive.values.errors import Refused
from tests.importing.lists import imported, person_named, planned, reading, said_of
from tests.importing.updates.test_updates import Spreadsheet

MAP = {"map": {"ref": "ref", "name": "name", "group": "incident"}}
NAMES = ("Ines Valderrey", "Tam Reedling", "Mara Oster", "Anton Yarrowby", "Wen Bailu", "Oriel Fenhallow")


def listing(*groups):
    return "ref,name,group\n" + "".join(f"r{at},{NAMES[at]},{group}\n" for at, group in enumerate(groups))


def groups():
    """The rows' places in each, by what was last said of them."""
    found = defaultdict(list)
    for at, name in enumerate(NAMES):
        if Claim.objects.filter(value=name).exists() and (said := said_of(name, "incident")):
            found[said[-1]].append(at)
    return sorted(found.values())


def test_rows_with_the_same_value_are_together_and_a_value_alone_makes_no_group(db):
    imported(listing("Mill", "mill ", "7", "7.0", "9", "unknown"), **MAP)
    assert groups() == [[0, 1], [2, 3]]
    assert set(Claim.objects.filter(field="incident").values_list("wording", flat=True)) == {"Mill", "mill", "7", "7.0"}


def test_blanks_and_skipped_values_group_nobody(db):
    imported(listing("", "", "unknown", "unknown", "0", "0"), value={"group": {"0": "skip"}}, **MAP)
    assert groups() == []


def test_the_preview_says_what_a_column_groups():
    assert "Groups made from “group”: 2. The largest has 3 rows." in reading(listing(1, 1, 1, 2, 2, 3), **MAP).notices


def test_two_columns_of_one_kind_are_refused():
    with pytest.raises(Refused, match="takes one value"):
        reading(listing(1, 1), map={"name": "name", "group": "incident", "ref": "incident"})


def test_a_group_stays_one_when_an_import_is_resumed(db, monkeypatch):
    monkeypatch.setattr(runner, "BATCH_ROWS", 1)
    batch = runner.begin(plan := planned(listing(1, 1, 1), **MAP))
    runner.run(batch.pk, runner.plan_again(runner.step(batch.pk, plan), operator()))
    assert groups() == [[0, 1, 2]]


def test_two_sources_with_the_same_values_share_no_group(db):
    imported(listing(1, 1), **MAP)
    imported(listing(1, 1) + "\n", source="Another list", **MAP)
    assert Claim.objects.filter(field="incident").values("value").distinct().count() == 2


def test_an_edition_that_numbers_its_groups_afresh_changes_nothing(db):
    imported(listing(1, 1, 2, 2), **MAP)
    assert planned(listing(2, 2, 1, 1), **MAP).results["unchanged"] == 4


def test_an_edition_moves_people_by_corrections_and_undoing_it_moves_them_back(db):
    imported(listing(1, 1, 1, 2, 2), **MAP)
    edition = imported(listing(5, 5, 6, 6, 6, 5), **MAP)
    assert groups() == [[0, 1, 5], [2, 3, 4]]
    assert Claim.objects.filter(batch=edition, field="incident", corrects__isnull=False).count() == 1
    undo.undo(operator(), edition)
    assert groups() == [[0, 1, 2], [3, 4]]


def test_in_the_desks_spreadsheet_an_id_joins_that_group_and_a_new_word_begins_one(db):
    imported(listing(1, 1, "", "", ""), **MAP)
    sheet, people = Spreadsheet(["name", "incident"]), [person_named(each) for each in NAMES[:5]]
    sheet.type_in(people[2], incident=sheet.cell(people[0], "incident").value)
    for each in people[3:]:
        sheet.type_in(each, incident="The mill")
    assert imported(sheet.saved(), source="A letter").claims.count() == 3
    assert groups() == [[0, 1, 2], [3, 4]]
