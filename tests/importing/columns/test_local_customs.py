"""Ways of writing that would mean something else in an English list."""

import pytest

from tests.importing.lists import people, problems


def listed(cell):
    return f'name,died\nMara Oster,1977\n"{cell}",1977'


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("Ông Đỗ Văn Liễu", "Đỗ Văn Liễu"),
        ("Ông Văn Liễu", "Ông Văn Liễu"),
        ("LÊ THỊ Y BÌNH", "Lê Thị Y Bình"),
        ("جنين رامي الزرقون", "جنين رامي الزرقون"),
        ("Ong Kim Lian", "Ong Kim Lian"),
        ("陸軍伍長 霧島春人", "霧島春人"),
        ("王門李氏", "王門李氏"),
        ("김OO", "김OO"),
        ("ר' איתן נחלוני", "איתן נחלוני"),
        ("ר. נחלוני", "ר. נחלוני"),
        ("ด.ช.สมชาย ใจงาม", "สมชาย ใจงาม"),
        ("Mara tern", "Mara tern"),
        ("Nije identifikovan", None),
        ("Hindi kilala", None),
        ("অজ্ঞাত", None),
        ("ФИО неизвестно", None),
    ],
)
def test_a_name_is_read_whole(cell, name):
    assert (people(listed(cell), "name")[1], problems(listed(cell))) == (name, [])


@pytest.mark.parametrize(
    "cell",
    ["Ekki vitað", "See notes", "Apelyido Unknown", "נכדו של איתן נחלוני", "Anh họ của Đỗ Văn Liễu", "霧島春人の甥"],
)
def test_a_remark_or_a_relative_is_no_name(cell):
    assert (people(listed(cell), "name")[1], [each.row for each in problems(listed(cell))]) == (None, [3])


def test_brackets_after_an_east_asian_name_hold_that_name_again_or_are_listed():
    text = "name\n김태솔(金泰率)\n霧島 春人（きりしま はると）\n霧島夏子(広島)"
    assert people(text, "name", "more") == [
        ("김태솔", {"name": ["金泰率"]}),
        ("霧島 春人", {"name": ["きりしま はると"]}),
        ("霧島夏子", None),
    ]
    assert [each.row for each in problems(text)] == [4]


@pytest.mark.parametrize(
    ("header", "cells", "sexes"),
    [
        ("Neme", "FN", ["male", "female"]),
        ("Neme", "FM", ["female", "male"]),
        ("Sex", "FN", [None, None]),
        ("JK", "PL", ["female", "male"]),
        ("JK", "PW", [None, None]),
    ],
)
def test_a_letter_for_a_sex_is_read_by_what_stands_beside_it(header, cells, sexes):
    assert people(f"name,{header}\nSol Arbel,{cells[0]}\nNuno Tern,{cells[1]}", "sex") == sexes


@pytest.mark.parametrize("header", ["음양", "비고"])
def test_a_date_that_another_cell_calls_lunar_is_not_taken_for_gregorian(header):
    text = f"성,명,사망일,{header}\n김,태솔,1948.11.13,음\n음,하늬,1948.11.14,양"
    assert (people(text, "died"), [each.row for each in problems(text)]) == ([None, "1948-11-14"], [2])


@pytest.mark.parametrize(
    "cell",
    [
        "S52.3.14",
        "昭52.3.14",
        "1977(昭和52)年3月14日",
        "昭和52(1977)年3月14日",
        "1977年（昭和52年）3月14日",
        "ה-14 למרץ 1977",
        "14.3.1977 (יום ב')",
        "14 tháng Ba 1977",
        "14.03.1977. oko 10 h",
        "ika-14 ng Marso 1977",
    ],
)
def test_a_date_is_read_as_its_country_writes_it(cell):
    text = f'name,died\nMara Oster,"{cell}"'
    assert (people(text, "died"), problems(text)) == (["1977-03-14"], [])


def test_a_year_that_is_given_twice_must_agree():
    assert people("name,died\nMara Oster,1978(昭和52)年3月14日", "died") == [None]


@pytest.mark.parametrize("text", ["성명,인원\n미상,12명", "氏名,人数\n不詳,12名", "Ime i prezime,Broj osoba\nNN,12"])
def test_a_count_may_have_its_unit(text):
    assert people(text, "count") == [12]


def test_a_relative_in_place_of_a_given_name_names_nobody():
    text = "surname,given name\nOster,Wife\n霧島,妻\nZelenkić,supruga\nTran,Son"
    assert people(text, "name") == [None, None, None, "Son Tran"]
    assert [each.row for each in problems(text)] == [2, 3, 4]


def test_a_short_year_among_years_of_an_era_is_given_no_century():
    text = "氏名,死亡年,死亡月,死亡日\n霧島春人,昭和20,8,6\n霧島夏子,20,8,6"
    assert (people(text, "died"), [each.row for each in problems(text)]) == (["1945-08-06", None], [3])


def test_a_date_of_burial_is_not_the_death():
    text = "name,died\nHaso Zelenkić,Pokopan: 14.3.1977\nSead Borovac,Pokopan: 15.3.1977"
    assert people(text, "died", map={"name": "name", "died": "died"}) == [None, None]
