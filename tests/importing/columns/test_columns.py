import pytest

from archive.importing.mapping.headers import key_of
from archive.values.errors import Refused
from tests.importing.lists import people, problems, reading


@pytest.mark.parametrize(
    "header",
    [
        "Surname,First name,Date of birth,Place of birth,dateOfDeath,Sex",
        "Apellidos,Nombre,Fecha de nacimiento,Lugar de nacimiento,fecha_de_muerte,Sexo",
        "Nom,Prénom(s),Né(e) le,Lieu de naissance,Date du décès,Sexe",
        "Name,Vorname,Geburtsdatum,Geburtsort,Sterbedatum,Geschlecht",
        "Sobrenome,Nome,Data de nascimento,Local de nascimento,Data do óbito,Gênero",
        "Фамилия,Имя,Дата рождения,Место рождения,Дата смерти,Пол",
        "اسم العائلة,الاسم الأول,تاريخ الميلاد,مكان الولادة,تاريخ الوفاة,الجنس",
    ],
)
def test_columns_are_recognised_from_their_headers(header):
    text = f"{header}\nOster,Mara,1950-03-04,Quay,1977-05-06,f"
    read = people(text, "name", "born", "born.place", "died", "sex")
    assert read == [("Mara Oster", "1950-03-04", "Quay", "1977-05-06", "female")]


@pytest.mark.parametrize(
    "header",
    [
        "Father's name",
        "Name of ship",
        "Date",
        "Place",
        "Country",
        "Fecha de muerte o hallazgo",
        "Group id",
        "Age of mother",
        "Age group code of perpetrator",
    ],
)
def test_a_header_that_could_be_about_something_else_is_left_to_the_user(header):
    assert key_of(header) is None


def test_the_values_tell_a_count_from_a_row_number():
    assert people("No.,name\n1,Mara Oster\n2,Tobias Quillon", "ref", "count") == [("1", None), ("2", None)]
    assert people("number,name\n1,Mara Oster\n14,N.N.\n1,N.N.", "ref", "count")[1] == (None, 14)


def test_with_any_map_only_the_mapped_columns_are_read_and_the_rest_are_listed():
    text = "name,age,DNI\nMara Oster,34,10.234.567\nTobias Quillon,51,11.345.678"
    read = reading(text, map={"name": "name"})
    assert people(text, "age", map={"name": "name"}) == [None, None]
    assert [column.name for column in read.layout.unmapped] == ["age", "DNI"]
    assert sum("identity numbers" in notice for notice in read.notices) == 1


@pytest.mark.parametrize(
    ("mapping", "words"),
    [
        ({"map": {"nom": "name"}}, "no column “nom”. Its columns are: name, fate, 3, 4"),
        ({"map": {"9": "name"}}, "no column “9”"),
        ({"map": {"x": "name"}}, "by its number: 3, 4"),
        ({"map": {"name": "nmae"}}, "did you mean “name”"),
        ({"map": {"name": "name", "3": "age", "4": "age"}}, "takes one value"),
        ({"map": {"name": "name", "3": "died.month"}}, "its year"),
        ({"map": {"3": "age"}}, "no column of names"),
        ({"map": {"name": "name", "fate": "outcome"}, "set": {"outcome": "died"}}, "cannot also be set"),
        ({"set": {"outcome": "perished"}}, "not one of"),
        ({"set": {"died": "1977-02-30"}}, "not a possible date"),
        ({"set": {"colour": "red"}}, "no field called “colour”"),
        ({"value": {"fate": {"Lost": "gone"}}}, "not one of"),
        ({"value": {"3": {"1": "died"}}}, "goes to no field"),
    ],
)
def test_a_mapping_that_cannot_work_is_refused_with_what_to_change(mapping, words):
    with pytest.raises(Refused, match=words):
        people("name,fate,x,x\nMara Oster,Lost,1,2", "name", **mapping)


def test_an_outcome_is_never_guessed_from_a_word_inside_it():
    text = "name,outcome\nMara Oster,Disappeared child - since found\nTobias Quillon,DIED\nInes Valderrey,died?"
    assert people(text, "outcome") == [None, "died", None]
    assert [each.row for each in problems(text)] == [2, 4]
    meanings = {"outcome": {"disappeared child - since found": "found-alive"}}
    assert people(text, "outcome", value=meanings)[0] == "found-alive"


@pytest.mark.parametrize(
    ("cells", "sexes"),
    [
        ("M F", ["male", "female"]),
        ("H M", ["male", "female"]),
        ("H F", ["male", "female"]),
        ("V M", [None, None]),
        ("0 1", [None, None]),
    ],
)
def test_what_m_means_depends_on_its_column(cells, sexes):
    assert people("name,sex\nTobias Quillon,{}\nMara Oster,{}".format(*cells.split()), "sex") == sexes


def test_several_columns_of_one_place_are_joined():
    mapping = {"name": "name", "town": "home", "land": "home"}
    assert people("name,town,land\nMara Oster,Quay,Norland\nTobias Quillon,,Norland", "home", map=mapping) == [
        "Quay, Norland",
        "Norland",
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Name,Surname\nMara,Oster", "Mara Oster"),
        ("Name,Surname\nMara Oster,Oster", "Mara Oster"),
        ("Name,First name\nMara Oster,Mara", "Mara Oster"),
        ("Full name,First name,Surname\nMara L. Oster,Mara,Oster", "Mara L. Oster"),
        ("apellido y nombres,apellido materno\nOSTER  MARA SOL,ARBEL\nQUILLON  TOBIAS,", "Mara Sol Oster Arbel"),
        ("Фамилия,Имя,Отчество\nЗаречин,Иван,Ильич", "Иван Ильич Заречин"),
    ],
)
def test_a_name_is_put_together_from_its_columns(text, name):
    assert people(text, "name")[0] == name


def test_two_scripts_are_two_names_each_with_its_language():
    (row,) = reading("name_ar,name_en\nسليم الوادي,Salim Al-Wadi").rows
    assert [(name.text, name.language) for name in row.people[0].names] == [
        ("سليم الوادي", "ar"),
        ("Salim Al-Wadi", "en"),
    ]
