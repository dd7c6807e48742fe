"""A limit is applied while the file is read, and not once all of it is in memory."""

import tracemalloc

import pytest

from archive.importing import limits
from archive.importing.readers import read_grids, surveys, workbooks
from archive.values.errors import Refused
from benchmarks.endless_lists import KINDS

SIZE = 16 << 20


@pytest.mark.parametrize("kind", KINDS)
def test_an_endless_row_or_cell_is_refused_in_little_memory(kind, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 20_000)
    monkeypatch.setattr(limits, "CELLS", 200_000)
    # These take memory that Python does not see.
    monkeypatch.setattr(workbooks, "_sheets", None)
    monkeypatch.setattr("selectolax.lexbor.LexborHTMLParser", None)
    data = KINDS[kind](SIZE)
    monkeypatch.setattr("docx.Document", None)
    tracemalloc.start()
    try:
        with pytest.raises(Refused, match="limit"):
            read_grids(data)
        assert tracemalloc.get_traced_memory()[1] < (3 * SIZE if kind == "docx-row" else SIZE)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("cut", range(1, 24))
def test_what_json_has_inside_its_strings_is_not_counted_wherever_it_is_cut(cut, monkeypatch):
    text = r'["a\\", "b\",,,[[[", "c"]'
    monkeypatch.setattr(limits, "CELLS", 6)
    surveys.check_json([text[:cut], text[cut:]])
    monkeypatch.setattr(limits, "CELLS", 5)
    with pytest.raises(Refused):
        surveys.check_json([text[:cut], text[cut:]])


def test_json_and_a_page_may_be_one_line_longer_than_a_row(monkeypatch):
    monkeypatch.setattr(limits, "ROW_LENGTH", 50_000)
    monkeypatch.setattr("archive.importing.readers.encodings.PIECE", 30_000)
    for text in ("[" + '["Zoë Oster", "1977"],' * 5000 + "[]]", "<table>" + "<tr><td>Zoë Oster<td>1977" * 5000):
        assert list(read_grids(text.encode())[0].rows).count(["Zoë Oster", "1977"]) == 5000
