"""Tables in web pages and Word files."""

import io

import docx
import pytest

from archive.values.errors import Refused
from tests.importing.lists import people, problems


def word_file(*tables, change=lambda table: None):
    document = docx.Document()
    document.add_paragraph("The harbour list")
    for rows in tables:
        table = document.add_table(len(rows), len(rows[0]))
        for row, texts in zip(table.rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
        change(table)
    document.save(output := io.BytesIO())
    return output.getvalue()


def test_a_pages_table_is_read_as_it_is_seen():
    page = """<!doctype html><style>td {}</style><table><tr><td><table><thead><tr><th>Name<th>Died<th>Home</thead>
        <tr><td><span style="display: none">Oster</span><a href="/m">Mara</a>&nbsp;Oster<sup>[3]</sup>
            <td rowspan=2>14<sup>th</sup> March
            1977<td>Quay<br>Norland
        <tr><td>Tobias <b>Q</b>uillon<td>
        <tr><td colspan=3>Upper Quay
        <tr><td>In&eacute;s Arbel<td>1978<td></table></table>"""
    assert people(page, "name", "died", "home", "row") == [
        ("Mara Oster", "1977-03-14", "Quay Norland", 2),
        ("Tobias Quillon", "1977-03-14", None, 3),
        ("Inés Arbel", "1978", None, 5),
    ]
    assert [each.value for each in problems(page)] == ["Upper Quay"]


def test_a_page_is_read_in_the_encoding_that_it_declares():
    page = '<meta charset="iso-8859-2"><table><tr><th>Name<tr><td>Ana Šarbel</table>'
    assert people(page.encode("iso-8859-2"), "name") == people(page.encode(), "name") == ["Ana Šarbel"]


def test_tables_with_the_same_headers_are_one_list_and_others_are_like_sheets():
    first, second = [["Name", "Age"], ["Mara Oster", "34"]], [["Name", "Age"], ["Tobias Quillon", "51"]]
    data = word_file([["Ship", "Port"], ["Tern", "Quay"]], first, second)
    assert people(data, "name", "locator") == [
        ("Mara Oster", "row 2, sheet Table 2"),
        ("Tobias Quillon", "row 4, sheet Table 2"),
    ]
    with pytest.raises(Refused, match="“Table 1”, “Table 2”"):
        people(word_file(first, [["Name", "Born"], ["Sol Arbel", "1950"]]), "name")


def test_cells_merged_in_a_word_table_are_read_as_they_look():
    def merge(table):
        table.cell(1, 1).merge(table.cell(2, 1))
        table.cell(3, 0).merge(table.cell(3, 2))

    rows = [["Name", "Died", "Age"], ["Mara Oster", "1977", "3"], ["Sol Arbel", "", "4"], ["Upper Quay", "", ""]]
    data = word_file([*rows, ["Tobias Quillon", "1978", "5"]], change=merge)
    assert people(data, "died", "age") == [("1977", 3), ("1977", 4), ("1978", 5)]


def test_a_document_with_tracked_changes_or_no_table_is_refused():
    def track(table):
        paragraph = table.cell(1, 0).paragraphs[0]._p
        paragraph.append(paragraph.makeelement(docx.oxml.ns.qn("w:ins"), {docx.oxml.ns.qn("w:id"): "1"}))

    with pytest.raises(Refused, match="tracked changes"):
        people(word_file([["Name"], ["Mara"]], change=track), "name")
    with pytest.raises(Refused, match="no table"):
        people(word_file(), "name")


def test_what_a_page_strikes_out_is_not_joined_to_what_replaces_it():
    page = "<table><tr><th>Name<th>Age<tr><td>Mara Oster<td><del>3</del>4<tr><td><s>Sol</s> Nuno Tern<td>7</table>"
    assert people(page, "name", "age") == [("Mara Oster", None), (None, 7)]
    assert ["struck out" in each.message for each in problems(page)] == [True, True]


def test_a_cell_that_a_word_file_strikes_out_is_a_problem():
    def strike(table):
        table.cell(1, 1).paragraphs[0].runs[0].font.strike = True

    data = word_file([["Name", "Age"], ["Mara Oster", "34"], ["Nuno Tern", "7"]], change=strike)
    assert (people(data, "age"), [each.row for each in problems(data)]) == ([None, 7], [2])
