"""The plain statements do what the ORM's would, on both databases."""

import pytest
from django.db import connection

from archive.db.bulk import delete, insert, select, select_flat, time_of, update
from archive.models import Gone, PublicListing, Victim
from tests.factories import draft

COLUMNS = ("id", "kind", "revision")


@pytest.mark.parametrize("count", [1, 2, 99, 100, 101, 250])
def test_each_row_is_inserted_once_whichever_columns_repeat(db, count):
    rows = [(f"id{number:03}", "person", number // 100) for number in range(count)]
    insert(Gone, COLUMNS, rows)
    assert list(Gone.objects.order_by("id").values_list(*COLUMNS)) == rows == sorted(select(Gone, *COLUMNS))


def test_conditions_narrow_a_reading_a_change_and_a_deletion(db):
    odd = 'a"\\,{ %s'
    insert(Gone, COLUMNS, [(odd, "person", 1), ("b", "person", 2), ("c", "event", 2)])
    assert select_flat(Gone, "id", id=[odd, "c"], kind="person") == {odd}
    update(Gone, {"revision": 3}, revision=2, kind={"event"})
    delete(Gone, revision=[2])
    assert dict(select(Gone, "id", "revision")) == {odd: 1, "c": 3}


def test_no_row_is_among_nothing(db):
    insert(Gone, COLUMNS, [("a", "person", 1)])
    update(Gone, {"revision": 2}, id=[])
    delete(Gone, id=set(), kind="person")
    assert select(Gone, "id", id=()) == [] and select(Gone, "revision") == [(1,)]


def test_truths_empty_columns_and_times_are_read_as_they_were_written(source):
    person = Victim.objects.get(id=draft(source))
    ((entered,),) = select(Victim, "entered_at", stale=False, first_published_at=None)
    assert time_of(entered) == person.entered_at
    assert select(Victim, "id", stale=True) == select(Victim, "id", entered_at=None) == []


def test_sqlite_files_a_table_under_its_composite_key(db):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite numbers its rows.")
    with connection.cursor() as cursor:
        cursor.execute("SELECT sql FROM sqlite_master WHERE tbl_name = %s", [PublicListing._meta.db_table])
        table, index = (sql for (sql,) in cursor.fetchall())
    assert table.endswith("WITHOUT ROWID") and "public_listing" in index
