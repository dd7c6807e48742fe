import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archive.values.errors import BadValue
from archive.values.names.habits import NameHabits
from archive.values.names.parser import joined, read_name, read_name_part
from archive.values.types.base import NOT_KNOWN, WITHHELD
from archive.values.words.text import fold


def names(text, **habits):
    return [(name.text, name.kind) for name in read_name(text, NameHabits(**habits)).names()]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ines Valderrey", "Ines Valderrey"),
        ("Valderrey, Ines", "Ines Valderrey"),
        ("Quillon, Mr. Tobias Ansel", "Tobias Ansel Quillon"),
        ("Quillon, Master. Tobias", "Tobias Quillon"),
        ("Quillon, Mr. Tobias Jr", "Tobias Quillon Jr"),
        ("Tobias Quillon, Jr.", "Tobias Quillon Jr."),
        ("Lt. Col. Tobias Quillon", "Tobias Quillon"),
        ("Private Tobias Quillon", "Tobias Quillon"),
        ("Major Quillon", "Major Quillon"),
        ("Don Quillon Reyes", "Don Quillon Reyes"),
        ("M.S. Quillon", "M.S. Quillon"),
        ("N.N. Zarechin", "N.N. Zarechin"),
        ("Mrs. Tobias Quillon", "Mrs. Tobias Quillon"),
        ("INES DE LA VALDERREY Y MCQUILLON", "Ines de la Valderrey y McQuillon"),
        ("O'QUILLON-D'ARBEL, JEAN-LUC", "Jean-Luc O'Quillon-D'Arbel"),
        ("Ines VALDERREY", "Ines Valderrey"),
        ("ЗАРЕЧИН ИВАН ИЛЬИЧ", "Заречин Иван Ильич"),
        ("Ines Valderrey (identified by her sister)", "Ines Valderrey"),
        ("Tobias Unknown", "Tobias"),
        ("Tobias 0 Quillon", "Tobias Quillon"),
        ("Mann", "Mann"),
        ("12. Mara Oster", "Mara Oster"),
        ("S. D.", "S. D."),
        ("Quillon, Mr. Tobias II", "Tobias Quillon II"),
        ("Mara Oster †", "Mara Oster"),
        ("Young Man Quillon", "Young Man Quillon"),
        ("Nan Null", "Nan Null"),
    ],
)
def test_a_name_is_read_without_what_stands_around_it(text, name):
    assert names(text) == [(name, "full")]


def test_a_surname_first_gives_the_sort_form():
    assert (
        read_name("de Arbel Ruiz, Ines Sol", NameHabits(comma=True)).names()[0].sort_form == "de Arbel Ruiz, Ines Sol"
    )


@pytest.mark.parametrize(
    "cells", [["VALDERREY RUIZ  INES SOL", "QUILLON  TOBIAS"], ["VALDERREY RUIZ Ines Sol", "QUILLON Tobias"]]
)
def test_a_column_shows_where_its_surnames_end(cells):
    assert read_name(cells[0], NameHabits.of(cells)).names()[0].text == "Ines Sol Valderrey Ruiz"


def test_one_stray_double_space_does_not_turn_a_name_round():
    cells = ["Ines  Valderrey", "Tobias Quillon", "Mara Oster"]
    assert read_name(cells[0], NameHabits.of(cells)).names()[0].text == "Ines Valderrey"


def test_a_married_woman_is_led_by_her_own_name():
    assert names("Quillon, Mrs. Tobias (Mara Oster)") == [("Mara Oster", "full"), ("Mrs. Tobias Quillon", "married")]
    assert names("Quillon, Mrs. Tobias (Mara)", wives=True)[0] == ("Mara Quillon", "full")
    assert names("Quillon, Mrs. (Mara Oster)")[0] == ("Mara Oster", "full")


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Mara Quillon (née Oster)", ("Oster", "birth")),
        ("Mara Quillon geb. Oster", ("Oster", "birth")),
        ("Quillon, Mara, née Oster", ("Oster", "birth")),
        ('Mara "Mimi" Quillon', ("Mimi", "nickname")),
        ('Quillon, Miss. Mara ("Mimi")', ("Mimi", "nickname")),
        ("Mara Quillon alias Mimi", ("Mimi", "nickname")),
        ("Mara Quillon (Oster)", ("Mara Quillon (Oster)", "as-printed")),
    ],
)
def test_other_names_in_the_cell_are_kept_for_what_they_are(text, other):
    assert names(text) == [("Mara Quillon", "full"), other]


@pytest.mark.parametrize(
    ("text", "sex", "age"),
    [
        ("Mara Oster (woman, 34)", "female", "34"),
        ("Mara Oster (w, ±30)", "female", "30~"),
        ("Mara Oster (girl, twin, 6 months)", "female", "6m"),
        ("Mara Oster, woman, 34", "female", "34"),
        ("Mara Oster, 34", None, "34"),
        ("Mara Oster (baby)", None, "infant"),
        ("Mara Oster (F)", "female", None),
    ],
)
def test_sex_and_age_are_read_from_the_names_cell(text, sex, age):
    cell = read_name(text, NameHabits())
    found = cell.description
    assert [name.text for name in cell.names()] == ["Mara Oster"]
    assert (found.sex and found.sex.key, found.age and found.age.store().text) == (sex, age)


@pytest.mark.parametrize(
    "text",
    [
        *("N.N.", "NN", "N. N. (man, 20)", "Unknown", "UNKNOWN MALE #3", "Unidentified woman", "John Doe", "?", "baby"),
        *("Desconocido", "NN masculino", "Inconnue", "Unbekannter Soldat", "não identificado", "Неизвестный солдат"),
        *(
            "مجهول",
            "مجهول مجهول .... مجهول",
            "مجهول الهوية",
            "name unknown",
            "Unknown, Unknown",
            "(unknown)",
            "Unknown 12",
        ),
        *("Woman", "A man", "Baby girl", "Unknown woman, about 30"),
    ],
)
def test_a_placeholder_is_never_a_name(text):
    cell = read_name(text, NameHabits())
    assert (cell.absent, cell.names(), cell.description.people) == (NOT_KNOWN, [], 1)


def test_a_footnote_or_a_namesakes_number_is_not_an_age():
    cells = ["Mara Oster (1)", "Mara Oster (2)", "Tobias Quillon [14]"]
    assert [read_name(cell, NameHabits.of(cells)).description.age for cell in cells] == [None] * 3


def test_a_withheld_name_differs_from_an_unknown_one():
    assert read_name("Name withheld", NameHabits()).absent == WITHHELD


@pytest.mark.parametrize(
    ("text", "people"), [("3 unknown men", 3), ("N.N. (1 woman; 2 men)", 3), ("N.N. (boy, 6 months)", 1)]
)
def test_a_placeholder_can_count_its_people(text, people):
    assert read_name(text, NameHabits()).description.people == people


@pytest.mark.parametrize(
    "text",
    [
        "Mara Oster and Tobias Quillon",
        "Mara Oster, Tobias Quillon",
        "12345",
        "Mara Oster (survived)",
        "Mara Oster (?)",
        "mara@example.org",
        "Unknown, perhaps Mara",
    ],
)
def test_what_may_not_be_one_persons_name_is_refused(text):
    with pytest.raises(BadValue):
        names(text)


@pytest.mark.parametrize(
    ("given", "family", "name"),
    [
        (["Dr. INES"], ["VALDERREY", "DE ARBEL"], "Ines Valderrey de Arbel"),
        (["Unknown"], ["Valderrey"], "Valderrey"),
        (["Ines"], ["Valderrey", "(apellido es materno)"], "Ines Valderrey"),
        (["하늘"], ["남궁"], "남궁하늘"),
        (["N."], ["N."], None),
        (["John"], ["Doe"], None),
        (["Unknown"], ["Male"], None),
    ],
)
def test_parts_are_joined_into_one_name(given, family, name):
    cell = joined(
        [read_name_part(each, given=True) for each in given], [read_name_part(each, given=False) for each in family]
    )
    assert [each.text for each in cell.names()] == ([name] if name else [])


WORDS = "Mara OSTER Mrs. Dr Jr née alias unknown N.N. man 34 de مجهول"
PIECES = [*WORDS.split(), *",()\"'.-; ", " ", " ", "  "]


@given(
    st.lists(st.sampled_from(PIECES), max_size=9).map("".join),
    st.builds(NameHabits, **dict.fromkeys(NameHabits.__slots__, st.booleans())),
)
def test_reading_a_name_invents_no_word(text, habits):
    with contextlib.suppress(BadValue):
        for name in read_name(text, habits).names():
            assert all(word in fold(text) for word in fold(name.text).split())


@given(st.text(max_size=40))
def test_no_text_does_worse_than_be_refused(text):
    with contextlib.suppress(BadValue):
        assert all(name == name.checked() for name in read_name(text, NameHabits()).names())
