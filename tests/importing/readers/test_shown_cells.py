"""A workbook is read as the person who typed it saw it."""

import datetime
import io

import pytest
import xlsxwriter

from tests.importing.lists import old_workbook, people, problems
from tests.importing.readers.test_files import ods_with

DAY = datetime.date(1977, 3, 14)


def xlsx(*cells, **options):
    """Each cell is a number or a day, with its format."""
    with xlsxwriter.Workbook(output := io.BytesIO(), options) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "died"])
        for at, (value, number_format) in enumerate(cells, start=1):
            sheet.write(at, 0, "Mara Oster")
            sheet.write(at, 1, value, book.add_format({"num_format": number_format}))
    return output.getvalue()


@pytest.mark.parametrize(
    ("number_format", "shown", "read"),
    [
        ("mmmm yyyy", "March 1977", "1977-03"),
        ("mm/yy", "03/77", "1977-03"),
        ('yyyy"年"m"月"', "1977年3月", "1977-03"),
        ("yyyy", "1977", "1977"),
        ("d-mmm", "14-Mar", None),
        ("dd/mm", "14/03", None),
        ("mmmm", "March", None),
        ("dddd d mmmm yyyy hh:mm", "Monday 14 March 1977 00:00", "1977-03-14"),
        ("d-mmm-yy", "14-Mar-77", "1977-03-14"),
    ],
)
def test_only_what_the_format_shows_of_a_date_is_read(number_format, shown, read):
    cell = f'<table:table-cell office:value-type="date" office:date-value="{DAY}"><text:p>{shown}</text:p>'
    for data in (
        xlsx((DAY, number_format)),
        old_workbook([["name", "died"], ["Mara Oster", DAY]], number_format),
        ods_with([["name", "died"], ["Mara Oster", "X"]], cell),
    ):
        mapped = {"map": {"1": "name", "2": "died"}}
        assert people(data, "died", **mapped) == [read]
        assert ["no year" in each.value for each in problems(data, **mapped)] == ([] if read else [True])


def test_dates_before_1900_and_in_the_1904_system_are_read():
    assert people(xlsx((-5000, "yyyy-mm-dd"), (-5000, "mmm yyyy")), "died") == ["1886-04-22", "1886-04"]
    data = xlsx((DAY, "yyyy-mm-dd"), (DAY, "mmm yyyy"), (26736, "0"), (-1, "yyyy-mm-dd"), date_1904=True)
    assert people(data, "died") == ["1977-03-14", "1977-03", "1977-03-14", "1903-12-31"]


@pytest.mark.parametrize("from_1904", [False, True])
@pytest.mark.parametrize("number_format", ["dd/mm/yyyy", "yyyy"])
def test_a_year_typed_into_a_date_cell_is_a_problem(from_1904, number_format):
    data = xlsx((DAY, "dd/mm/yyyy"), (1976, number_format), date_1904=from_1904)
    assert people(data, "died") == ["1977-03-14", None]
    assert "spreadsheet" in problems(data)[0].message


def test_a_comment_in_an_ods_is_no_part_of_its_cell():
    note = "<office:annotation><text:p>Ask her aunt, 12 May 2020</text:p></office:annotation>"
    text = f'<table:table-cell office:value-type="string">{note}<text:p>Mara<text:s/>Oster</text:p>'
    date = f'<table:table-cell office:value-type="date" office:date-value="{DAY}">{note}<text:p>1977</text:p>'
    assert people(ods_with([["name"], ["X"]], text), "name") == ["Mara Oster"]
    assert people(ods_with([["name", "died"], ["Mara Oster", "X"]], date), "died") == ["1977"]
