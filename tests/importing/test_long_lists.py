"""A long list is read in pieces and written in batches. Here the pieces are made small, and not the list long."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from archive.curation.accounts.setup import operator
from archive.curation.backups.fixity import verify
from archive.curation.people.publication import publish
from archive.importing import people_of, runner
from archive.importing.readers import read_grids
from archive.importing.reports import problems_of
from archive.models import Basis
from archive.values.errors import Refused

from .lists import imported, planned, reading, said_of

VARIED = """\
no,name,born,died,age,sex,home,tags,count
1,"Oster, Mara (née Quillon)",about 1940,14 March 1977,37,F,Port Averil,"crew; harbour",
2,سليم الوادي,unknown,1977-03/1977-05,6 months,M,withheld,,
3,N.N.,,1977,adult,,,,4
4,Tobias Quillon,1990,1977,,x,"Quay Street
Port Averil",crew,
2,Ines Valderrey,,1977?,30-35,F,,,
Total,5,,,,,,,
"""


@pytest.fixture
def in_pieces(monkeypatch):
    def shrink():
        monkeypatch.setattr("archive.values.spool.BLOCK", 1)
        monkeypatch.setattr("archive.importing.readers.encodings.PIECE", 7)

    return shrink


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("frame", ["{}", "sep=,\n{}\x1a", "```csv\n{}```"])
def test_a_list_reads_the_same_in_pieces(in_pieces, encoding, ending, frame):
    data = frame.format(VARIED).replace("\n", ending).encode(encoding)
    whole = list(reading(data).rows)
    in_pieces()
    assert len(whole) == 6
    assert list(reading(data).rows) == whole


def test_a_fault_far_into_a_file_is_reported_by_its_line(in_pieces):
    in_pieces()
    with pytest.raises(Refused, match="Line 3 "):
        read_grids("name\nInés Quillón\n".encode() + b"Jos\xe9", "utf-8")
    with pytest.raises(Refused, match="not an encoding"):
        read_grids(VARIED.encode(), "hex")


def test_rows_that_are_far_apart_are_still_compared(db, in_pieces, monkeypatch):
    in_pieces()
    monkeypatch.setattr(runner, "BATCH_ROWS", 2)
    batch = imported(VARIED, map={"no": "ref", "name": "name", "died": "died"})
    assert [each.row for each in problems_of(batch) if "same number" in each.message] == [3, 6]
    again = imported(VARIED.replace("1977?", "1978"), map={"no": "ref", "name": "name", "died": "died"})
    assert again.rows.filter(result="unchanged").count() == 4


def test_what_an_import_and_its_publishing_derive_is_what_a_rebuild_gives(db, in_pieces):
    in_pieces()
    batch = imported(VARIED, event="The harbour fire")
    assert said_of("Mara Oster", "died") == ["1977-03-14"]
    assert verify(operator()).problems == []
    assert publish(operator(), people_of(batch.pk), Basis.PUBLIC_RECORD, accept_proposed=True).published == 4
    assert verify(operator()).problems == []


def test_a_batch_takes_as_many_queries_however_many_rows_it_has(db):
    def queries(rows):
        text = "ref,name,died,home\n" + "".join(f"{n},Pell Oster,{1700 + n},Quay {n}\n" for n in range(rows))
        plan = planned(text, source=f"A list of {rows}", event="The harbour fire")
        number = runner.begin(plan).pk
        plan.pace.size = 3000
        with CaptureQueriesContext(connection) as importing:
            assert runner.step(number, plan).done == rows
        people = people_of(number)
        with CaptureQueriesContext(connection) as publishing:
            assert publish(operator(), people, Basis.PUBLIC_RECORD, accept_proposed=True).published == rows
        return len(importing), len(publishing)

    queries(1)  # The first list adds the event, and its name's words to the indexes.
    few, many = queries(3), queries(250)
    assert few == many
    assert few[0] <= 60 and few[1] <= 100


def test_a_rows_digest_is_the_same_in_every_release():
    (row,) = reading('ref,name,born,home,tags\n1,"O\'Oster, Mara",about 1940,withheld,crew\n').rows
    assert row.people[0].digest() == "4e7d70245c23bdf0690524d99cd09e2f"
