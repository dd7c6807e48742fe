import pytest

from archive.values.errors import Refused
from tests.importing.lists import people, problems


def listing(*dates, column="died"):
    return f"name\t{column}\n" + "".join(f"Mara Oster\t{date}\n" for date in dates)


def read(*dates, **mapping):
    return people(listing(*dates), "died", map={"name": "name", "died": "died"}, **mapping)


def test_one_cell_can_show_the_order_of_the_whole_column():
    assert read("03/04/1977", "25/04/1977") == ["1977-04-03", "1977-04-25"]
    assert read("03/04/1977", "04/25/1977") == ["1977-03-04", "1977-04-25"]


@pytest.mark.parametrize("dates", [["03/04/1977", "1977-04-25"], ["03/04/1977", "25/04/1977", "04/25/1977"]])
def test_with_no_evidence_or_with_both_the_order_is_asked_for(dates):
    with pytest.raises(Refused, match=r"“died”.*--date-order"):
        read(*dates)
    assert read(*dates, date_order="mdy")[0] == "1977-03-04"


def test_a_stray_cell_in_the_other_order_is_a_problem_and_is_not_turned_round():
    assert read(*(f"{day}/04/1977" for day in range(13, 25)), "04/25/1977")[-2:] == ["1977-04-24", None]


@pytest.mark.parametrize(
    ("dates", "years"),
    [
        (["14/03/77"], ["1977"]),
        (["14/03/93", "14/03/99", "14/03/18"], ["1993", "1999", "2018"]),
        (["14/03/16", "14/03/1917"], ["1916", "1917"]),
        (["14/03/77", "1878"], ["1877", "1878"]),
        (["14/03/17", "14/03/41", "14/03/44"], ["1917", "1941", "1944"]),
        (["Sep 93", "Mar 03"], ["1993", "2003"]),
        (["77-03-14", "78-11-02"], ["1977", "1978"]),
    ],
)
def test_a_two_digit_year_goes_where_the_columns_other_years_are(dates, years):
    assert [date[:4] for date in read(*dates)] == years


@pytest.mark.parametrize("dates", [["14/03/16", "15/03/17"], ["14/03/16", "14/03/30", "14/03/99"]])
def test_a_century_in_doubt_is_asked_about(dates):
    with pytest.raises(Refused, match=r"century.*--years-from"):
        read(*dates)
    assert read(*dates, years_from=1900)[0] == "1916-03-14"


def test_a_two_digit_year_is_never_put_in_the_future():
    assert read("14/03/45", "14/03/16", years_from=2000) == ["1945-03-14", "2016-03-14"]


def test_a_month_and_a_day_with_no_year_are_not_taken_for_a_month_and_a_year():
    assert read("March 14", "15 March 1977") == [None, "1977-03-15"]


def test_a_spreadsheets_day_numbers_are_read_but_one_slip_among_years_is_not():
    assert read("28198", "28199.5", "1977") == ["1977-03-14", "1977-03-15", "1977"]
    assert read("1976", "1977", "19777") == ["1976", "1977", None]


def test_dates_padded_to_the_first_of_the_month_are_read_as_months():
    assert read(*(f"1977-0{month}-01" for month in range(1, 8)))[2] == "1977-03"


def test_a_date_split_over_columns_is_as_precise_as_its_parts():
    text = "name,death day,death month,death year\nA Oster,14,3,1977\nB Oster,,marzo,1977\n"
    text += "C Oster,14,,1977\nD Oster,31,2,1977\nE Oster,14,3,"
    assert people(text, "died") == ["1977-03-14", "1977-03", "1977", None, None]
    assert [each.row for each in problems(text)] == [5, 6]


def test_a_place_after_a_date_is_read_only_from_a_column_of_dates_and_places():
    cells = ["14/03/1977   PUERTO ALTO  COSTA", "15/03/1977, Entre Molinos", "16/03/1977 (Cholera)", "17/03/1977"]
    dates = [f"1977-03-{day}" for day in range(14, 18)]
    assert people(listing(*cells), "died", "died.place") == [(date, None) for date in dates]
    assert [(each.row, "send it to both" in each.message) for each in problems(listing(*cells))] == [
        (2, True),
        (3, True),
        (4, False),
    ]
    with_places = list(zip(dates, ["PUERTO ALTO, COSTA", "Entre Molinos", None, None], strict=True))
    for header, keys in (("died", ["died", "died.place"]), ("Date and place of death", "died")):
        text, mapped = listing(*cells, column=header), {"1": "name", "2": keys}
        assert people(text, "died", "died.place", map=mapped) == with_places
        assert [each.row for each in problems(text, map=mapped)] == [4]
    assert people(listing(*cells, column="Lieu et date du décès"), "died", "died.place") == with_places


@pytest.mark.parametrize("cell", ["31/02/1977", "born 1950", "2090-01-01", "1899-12-30", "#REF!", "in the spring"])
def test_a_date_that_cannot_be_right_is_a_problem_and_the_rest_of_the_row_goes_in(cell):
    text = f"name,died,age\nMara Oster,{cell},34\nTobias Quillon,25/03/1977,51"
    assert people(text, "name", "died", "age", "outcome")[0] == ("Mara Oster", None, 34, None)
    assert [(each.row, each.column, each.value) for each in problems(text)] == [(2, "died", cell)]


def test_a_year_far_from_all_the_others_is_a_problem():
    assert read(*(f"1977-03-{day:02}" for day in range(1, 26)), "1077-03-14")[-1] is None


def test_a_death_before_a_birth_is_reported_and_neither_is_recorded():
    text = "name,born,died\nMara Oster,1980,1977-03-14"
    assert people(text, "born", "died") == [(None, None)]
    assert "before the birth" in problems(text)[0].message
