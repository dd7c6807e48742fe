"""Dates in other calendars are converted, and readers see them as they were written too."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.people.publication import publish
from archive.importing import people_of
from archive.models import Basis
from tests.importing.lists import imported, people, person_named, problems


def column(*cells, header="died"):
    return f"name\t{header}\n" + "".join(f"Mara Oster\t{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        ("1 March 1890 (Julian)", "1890-03-13"),
        ("29 February 1900 O.S.", "1900-03-13"),
        ("25.10.1917 ст. ст.", "1917-11-07"),
        ("25 октября (7 ноября) 1917 г.", "1917-11-07"),
        ("7 November 1917 N.S.", "1917-11-07"),
        ("22 رمضان 1445", "2024-04-01"),
        ("1 Muharram 1300", "1882-11-12"),
        ("1445 AH", "2023-07-19/2024-07-06"),
        ("۲۲ بهمن ۱۳۵۷", "1979-02-11"),
        ("1403/12/30 SH", "2025-03-20"),
        ("ה׳ באייר תש״ח", "1948-05-14"),
        ('י"ז בתמוז תש"ד', "1944-07-08"),
        ("14 Adar II 5703", "1943-03-21"),
        ("14 Nisan 5703 (19 April 1943)", "1943-04-19"),
        ("14 Nisan 1977", "1977-04-14"),
        ("昭和二十年三月十日", "1945-03-10"),
        ("民國36年3月8日", "1947-03-08"),
        ("6 ตุลาคม พ.ศ. 2519", "1976-10-06"),
    ],
)
def test_a_date_that_names_its_calendar_is_converted(cell, date):
    assert (people(column(cell), "died"), problems(column(cell))) == ([date], [])


@pytest.mark.parametrize(
    ("calendar", "cell", "date"),
    [
        ("julian", "1890-03-01", "1890-03-13"),
        ("julian", "about 1-2 March 1890", "1890-03-13~/1890-03-14~"),
        ("julian", "March 1890", "1890-03-13/1890-04-12"),
        ("hijri", "22/09/1445", "2024-04-01"),
        ("persian", "1357/11/22", "1979-02-11"),
        ("persian", "11 February 1979", "1979-02-11"),
        ("hebrew", "5703", "1942-09-12/1943-09-29"),
        ("gregorian", "14/03/1349", "1349-03-14"),
    ],
)
def test_a_list_can_be_said_to_be_in_a_calendar(calendar, cell, date):
    assert people(column(cell), "died", calendar=calendar) == [date]


@pytest.mark.parametrize(
    ("calendar", "cell", "words"),
    [
        ("persian", "14/03/1977", "not a possible date in the Persian"),
        ("persian", "1402/12/30", "not a possible date in the Persian"),
        ("hebrew", "5 Adar 5703", "Adar I or Adar II"),
        ("hebrew", "5703-01-15", "Name the month"),
        ("julian", "Monday 9 January 1905", "day of the week"),
        ("julian", "9 (23) January 1905", "could not be read"),
    ],
)
def test_a_date_that_does_not_fit_its_calendar_is_a_problem(calendar, cell, words):
    assert people(column(cell), "died", calendar=calendar) == [None]
    assert words in problems(column(cell), calendar=calendar)[0].message


def test_a_calendar_can_be_one_columns_by_an_option_or_by_its_header():
    text = "name,born,death year,death month,death day\nMara Oster,1950-03-04,1357,11,22"
    assert people(text, "born", "died", calendar={"death year": "persian"}) == [("1950-03-04", "1979-02-11")]
    assert people(column("1357/11/22", header="تاریخ فوت (شمسی)"), "died") == ["1979-02-11"]
    assert people(column("1948.11.20", header="사망일(음력)"), "died") == [None]


def test_readers_see_the_date_as_written_and_nothing_else_from_its_cell(db, client):
    batch = imported(column("killed 1 March 1890, Cholera"), calendar="julian")
    publish(operator(), people_of(batch.pk), Basis.PUBLIC_RECORD, accept_proposed=True)
    person = person_named("Mara Oster")
    page = client.get(f"/people/{person}/").text
    assert "13 March 1890 (Julian calendar: \u20681 March 1890\u2069)" in page
    assert "Cholera" not in page
    (died,) = [each for each in client.get(f"/api/v1/people/{person}/").json()["facts"] if each["field"] == "died"]
    assert (died["value"], died["detail"]) == ("1890-03-13", {"calendar": "julian", "written": "1 March 1890"})
