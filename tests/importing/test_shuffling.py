"""A long list is written in a secret order, with rising ids. Here a short list is taken for a long one."""

import re
from itertools import pairwise

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.backups.fixity import verify
from archive.importing import runner
from archive.importing.reports import problems_of
from archive.importing.rows import shuffle
from archive.importing.rows.shuffle import order_of
from archive.models import Claim, Event, Import, Revision
from archive.models.columns import EVERY_ID, new_id, share_of_ids

from .lists import imported, planned

pytestmark = pytest.mark.django_db

ROWS = 60
LIST = "ref,name,died\n" + "".join(f"{n},Pell Oster,{1900 + n if n % 4 else 'soon'}\n" for n in range(ROWS))
COLUMNS = {"ref": "ref", "name": "name", "died": "died"}


@pytest.fixture(autouse=True)
def _as_if_long(monkeypatch):
    monkeypatch.setattr(shuffle, "SHUFFLED_FROM", 10)
    monkeypatch.setattr(runner, "BATCH_ROWS", 25)
    monkeypatch.setattr("archive.values.spool.BLOCK", 7)


def written(batch, column):
    return list(batch.rows.order_by("id").values_list(column, flat=True))


def test_a_key_gives_the_same_order_in_every_release():
    assert list(order_of(8, "a key")) == [2, 6, 5, 0, 3, 7, 1, 4]
    assert list(order_of(8, "")) == list(range(8))


def test_every_order_can_come_up():
    assert len({tuple(order_of(4, f"key {n}")) for n in range(300)}) == 24


def test_ids_sort_as_their_places_do():
    assert (new_id(EVERY_ID[:1]), new_id(EVERY_ID[-1:])) == ("b222222222", "zzzzzzzzzz")
    ids = [new_id(share_of_ids(n, n + 1, 5000)) for n in range(5000)]
    assert ids == sorted(ids)
    assert all(re.fullmatch("[b-z][b-z2-9]{9}", each) for each in ids)


def test_ids_rise_as_they_are_written_and_do_not_follow_the_rows():
    batch = imported(LIST, map=COLUMNS)
    ids, numbers = written(batch, "victim"), written(batch, "number")
    assert ids == sorted(ids)
    assert numbers != sorted(numbers) == list(range(2, ROWS + 2))
    assert sum(abs(one - other) == 1 for one, other in pairwise(numbers)) < ROWS / 3
    assert verify(operator()).problems == []


def test_each_import_has_an_order_of_its_own():
    first, second = imported(LIST, map=COLUMNS), imported(LIST + "60,Sol Arbel,\n", source="Another", map=COLUMNS)
    assert written(first, "number") != [each for each in written(second, "number") if each < ROWS + 2]


def test_a_shuffled_import_resumes_with_every_row_once_and_its_own_facts():
    plan = planned(LIST, map=COLUMNS)
    batch = runner.step(runner.begin(plan).pk, plan)
    assert batch.done == 25
    batch = runner.run(batch.pk, runner.plan_again(Import.objects.get(), operator()))
    refs = Claim.objects.filter(field="ref").values_list("victim__import_rows__number", "value", "locator")
    assert sorted(refs) == [(n + 2, str(n), f"row {n + 2}") for n in range(ROWS)]


def test_problems_are_listed_by_row():
    assert [each.row for each in problems_of(imported(LIST, map=COLUMNS))] == list(range(2, ROWS + 2, 4))


def test_a_new_edition_finds_its_people_whatever_the_order():
    imported(LIST, map=COLUMNS)
    again = imported(LIST.replace("1901", "1901-03") + "60,Sol Arbel,1977\n", map=COLUMNS)
    assert again.results == {"unchanged": ROWS - 1, "updated": 1, "created": 1}


def test_those_who_share_a_row_do_not_have_neighbouring_ids():
    rows = "".join(f"Mara Oster and Tobias Oster,2,{1900 + n}\n" for n in range(ROWS))
    batch = imported("name,count,died\n" + rows, map={"name": "name", "count": "count", "died": "died"})
    numbers = list(batch.rows.order_by("victim").values_list("number", flat=True))
    assert len(numbers) == 2 * ROWS
    assert sum(one == other for one, other in pairwise(numbers)) < ROWS / 3
    assert verify(operator()).problems == []


def test_events_that_were_met_before_do_not_cut_a_batch_short(monkeypatch):
    monkeypatch.setattr(runner, "_BATCH_NEW_TITLES", 2)
    rows = "".join(f"Pell Oster,The fire at quay {n // 15}\n" for n in range(ROWS))
    plan = planned("name,event\n" + rows, map={"name": "name", "event": "event"})
    number, before = runner.begin(plan).pk, Revision.objects.get().written
    runner.run(number, plan)
    assert Event.objects.count() == 4
    assert Revision.objects.get().written - before <= 5
