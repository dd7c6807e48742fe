"""Invented lists in the shapes and languages in which archives keep them, and what must not be misread in them."""

import pytest

from archive.values.errors import Refused
from tests.importing.lists import people, problems, reading, workbook


def column(header, cells):
    return f"name;{header}\n" + "\n".join(f"Mara Oster;{cell}" for cell in cells)


@pytest.mark.parametrize(
    ("header", "row", "name"),
    [
        ("Nom;Prénom;Né le;à;Décédé le;Sexe", "OSTER;Mara;14/03/1901;Quay;15 juin 1944;F", "Mara Oster"),
        ("Name;Vorname;geb. am;geb. in;gest. am;Geschl.", "Oster;Mara;14.3.1901;Quay;15.6.1944;w", "Mara Oster"),
        ("Nome;Apelido;Nascimento;Naturalidade;Óbito;Sexo", "Mara;Oster;14/3/1901;Quay;15/6/1944;F", "Mara Oster"),
        (
            "Nazwisko;Imiona;Data urodzenia;Miejsce urodzenia;Data zgonu;Płeć",
            "Oster;Mara;14 III 1901;Quay;15 cze 1944 r.;K",
            "Mara Oster",
        ),
        (
            "Adı;Soyadı;Doğum Tarihi;Doğum Yeri;Ölüm Tarihi;Cinsiyet",
            "ELİF;KIYI;14 Mart 1901;Quay;15 Haz 1944;K",
            "Elif Kıyı",
        ),
        (
            "Фамилия;Отчество;Имя;Дата рожд.;Место рожд.;Дата гибели;Пол",
            "Заречина;Ильинична;Анна;14.03.1901;Quay;15.06.1944;ж",
            "Анна Ильинична Заречина",
        ),
        (
            "الاسم;اسم الأب;اسم الجد;العائلة;تاريخ الميلاد;مكان الميلاد;تاريخ الوفاة;الجنس",
            "جنين;سليم;نور;الوادي;١٤/٣/١٩٠١;Quay;١٥/٦/١٩٤٤;أنثى",
            "جنين سليم نور الوادي",
        ),
    ],
)
def test_a_list_is_read_in_its_own_language(header, row, name):
    read = people(f"{header}\n{row}", "name", "born", "born.place", "died", "sex")
    assert read == [(name, "1901-03-14", "Quay", "1944-06-15", "female")]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Last name,Middle name,First name\nOster,Sol,Mara", ["Mara Sol Oster"]),
        ("Name,Middle name,Surname\nMara,Sol,Oster", ["Mara Sol Oster"]),
        ("Name,Middle name,Surname\nMara Sol Oster,Sol,Oster", ["Mara Sol Oster"]),
        ("Segundo apellido,Primer apellido,Nombre\nArbel,Oster,Mara", ["Mara Oster Arbel"]),
        ("Surname,First name,Фамилия,Имя\nZarechin,Ivan,Заречин,Иван", ["Ivan Zarechin", "Иван Заречин"]),
        ("name\nIvan Zarechin / Иван Заречин", ["Ivan Zarechin", "Иван Заречин"]),
        ("Nome,Apelido\nMara Sol Oster,Mimi", ["Mara Sol Oster", "Mimi"]),
        ('[{"name": {"first": "Mara", "last": "Oster"}}]', ["Mara Oster"]),
        ('["Mara Oster"]', ["Mara Oster"]),
        ("name\nMIHAI ŞERBEL", ["Mihai Şerbel"]),
        ("name\nMara Oster épouse Quillon", ["Mara Oster", "Quillon"]),
        ("name\nMara Oster z d. Arbel", ["Mara Oster", "Arbel"]),
        ("name\nMara Oster (Wife of Tobias Quillon)", ["Mara Oster"]),
        ("Perpetrator,Murdered\nRex Harrow,Mara Oster", ["Mara Oster"]),
    ],
)
def test_names_are_put_together_in_their_own_order(text, names):
    assert [name.text for name in reading(text).rows[0].people[0].names] == names


@pytest.mark.parametrize("header", ["Perpetrator,Age", "Village,Age", "Betroffener,Beteiligter"])
def test_other_names_are_never_guessed_to_be_the_victims(header):
    with pytest.raises(Refused, match="no column of names"):
        people(f"{header}\nRex Harrow,Mara Oster\nUpper Quay,Sol Arbel", "name", header_row=1)


@pytest.mark.parametrize(
    "text",
    [
        *("Wife of Tobias Quillon", "Mara Oster's daughter", "his wife", "Hijo de Mara Oster", "Fille d'Ines Arbel"),
        *("Ehefrau des Tobias Quillon", "жена Ивана Заречина", "زوجة سليم الوادي", "żona Jana Ostera", "Ali'nin eşi"),
    ],
)
def test_someone_known_only_by_a_relative_is_unnamed_and_listed(text):
    (row,) = reading(f"name,age\n{text},34").rows
    assert (row.people[0].names, row.people[0].said[0].wording) == ([], text)
    assert "only a relative" in row.problems[0].message


@pytest.mark.parametrize(
    "text", ["Mae de Quillon", "Nina de Arbel", "Son Oster", "Una Mann", "Una Day", "Sol Oster y Arbel"]
)
def test_a_name_that_looks_like_a_description_is_a_name(text):
    assert people(f"name\n{text}", "name") == [text]


@pytest.mark.parametrize(
    ("text", "count"),
    [("Un inconnu", None), ("Ein unbekannter Mann", None), ("Kimliği belirsiz", None), ("Three unknown men", 3)],
)
def test_more_words_for_the_unnamed(text, count):
    assert people(f"name\n{text}", "name", "count") == [(None, count)]


@pytest.mark.parametrize(
    "text",
    ["Oster family", "Famille Oster", "Tobias et Mara Oster", '"Tobias Oster\nMara Oster"', "Tobias y Mara Oster"],
)
def test_several_people_with_no_count_are_held(text):
    (row,) = reading(f"name\n{text}").rows
    assert (row.people[0].values("name"), len(row.problems)) == ([], 1)


@pytest.mark.parametrize(
    "text",
    [
        "14/03/1445",
        "1367/05/14",
        "2013 EC",
        "1948년 11월 13일(음)",
        "19/6/1972 âm lịch",
        "农历1948年3月5日",
        "明治3年8月6日",
    ],
)
def test_a_date_that_cannot_be_converted_is_a_problem_that_says_so(text):
    assert people(column("died", [text]), "died") == [None]
    assert "calendar" in problems(column("died", [text]))[0].message


def test_a_calendar_is_told_from_a_header_or_from_its_years():
    assert people(column("died (E.C.)", ["14/03/2013"]), "died", map={"1": "name", "2": "died"}) == [None]
    assert people(column("died", ["5704", "5705"]), "died") == [None, None]
    assert people(column("died", ["14/03/1349"]), "died", years_from=1300) == ["1349-03-14"]


@pytest.mark.parametrize(
    ("header", "cells", "read"),
    [
        ("died", ["14 listopada 1943", "3 paź 1943"], ["1943-11-14", "1943-10-03"]),
        ("died", ["14. listopada 1991.", "3. rujna 1991."], ["1991-10-14", "1991-09-03"]),
        ("died", ["14 listopada 1943", "1943"], [None, "1943"]),
        ("Data śmierci", ["14 listopada 1943"], ["1943-11-14"]),
        ("died", ["nuit du 14 au 15 mars 1944", "Winter 1941/42"], ["1944-03-14/1944-03-15", "1941/1942"]),
        ("died (mm/dd/yyyy)", ["04/03/2013"], ["2013-04-03"]),
        ("died", ["1901-1944", "1943-1944"], [None, "1943/1944"]),
        ("died", ["1944-03-14", "1905-04-27"], ["1944-03-14", None]),
        ("died", ["1944 (Burial)", "1944 KIA", "1944 in Quay vermisst", "1944 bei Quay"], [None, "1944", None, "1944"]),
        ("died", [f"01/0{month}/1977" for month in range(1, 8)], [f"1977-0{month}" for month in range(1, 8)]),
    ],
)
def test_dates_are_read_rightly_or_not_at_all(header, cells, read):
    order = {} if "mm" in header else {"date_order": "dmy"}
    assert people(column(header, cells), "died", **order) == read


def test_dates_that_a_spreadsheet_converted_the_wrong_way_round_are_problems():
    cells = ["1977-05-03", "1977-11-02", "1977-04-04", "14/03/1977", "25/03/1977", "30/04/1977"]
    assert people(column("died", cells), "died")[:4] == [None, None, "1977-04-04", "1977-03-14"]


def test_a_birth_after_every_death_puts_the_century_in_doubt():
    text = "name,born,died\nTobias Quillon,14/03/88,14/07/1916"
    with pytest.raises(Refused, match="which century"):
        people(text, "born")
    assert people(text, "born", years_from={"born": 1850}) == ["1888-03-14"]


def test_one_column_can_hold_both_ends_of_a_life():
    text = column("Lebensdaten", ["1901-1944", "* 14.3.1901 † 15.6.1944", "?-1944", "1944"])
    assert people(text, "born", "died") == [
        ("1901", "1944"),
        ("1901-03-14", "1944-06-15"),
        (None, "1944"),
        (None, None),
    ]
    assert [each.row for each in problems(text)] == [5]


@pytest.mark.parametrize(
    ("header", "cells", "age"),
    [
        ("Age (months)", "14", "14m"),
        ("Age today", "54", None),
        ("Age group", "3", None),
        ("Age at arrest;Age at death", "14;20", 20),
    ],
)
def test_a_header_says_what_kind_of_age_it_is(header, cells, age):
    assert people(column(header, [cells]), "age") == [age]


def test_a_zero_that_stands_for_not_known_is_not_a_baby():
    assert people(column("age", [*[0] * 5, *range(20, 30)]), "age")[4:6] == [None, 20]
    assert people(column("age", [*[0] * 5, *range(1, 30)]), "age")[0] == 0


def test_an_age_that_does_not_fit_the_dates_is_reported():
    text = "name,born,died,age\nMara Oster,1901,1944,12\nSol Arbel,1901,1944,42"
    assert [(each.row, each.column) for each in problems(text)] == [(2, "age")]


def test_headings_within_a_list_are_not_people():
    rows = [["name", "age", "sex"], ["Upper Quay"], ["Mara Oster", 3, "f"], ["Civilians"], ["Q"], ["Sol Arbel", 4, "f"]]
    data = workbook(merge=["A2:C2"], List=[*rows, ["Tobias Quillon"]])
    assert people(data, "name") == ["Mara Oster", "Sol Arbel", "Tobias Quillon"]


def test_problems_do_not_quote_the_columns_that_are_not_read():
    text = "name,age,informant,DNI\nMara Oster,3,,\n,,Ines Valderrey,10234567\nSol,Arbel,4,,11.345.678\n"
    quoted = " ".join(each.value for each in problems(text))
    assert "Arbel" in quoted
    assert not any(secret in quoted for secret in ("Valderrey", "10234567", "345"))


def test_a_column_that_readers_will_see_as_a_citation_is_pointed_out():
    assert any("informant" in each for each in reading("name,source\nMara Oster,told by her aunt").notices)
