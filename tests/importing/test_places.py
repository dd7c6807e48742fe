"""A list's places, episodes and coordinates."""

import pytest

from archive.values.errors import BadValue, Refused
from archive.values.types.coordinates import Coordinates
from tests.importing.lists import problems, reading


def said(contents, field, **columns):
    read = reading(contents, map={"name": "name", **columns})
    return [[value.store() for value in row.people[0].values(field)] for row in read.people_rows]


def test_a_number_keeps_an_episodes_columns_together():
    rows = "name,a,b,c,d,e\nInes Valderrey,The fort,1976-07,The mill,Averil,\nMaud Oster,,1976-08,,,1977"
    columns = {"a": "held.1.place", "b": "held.1", "c": "held.2.place", "d": "held.2.place", "e": "held.2"}
    assert said(rows, "held.place", **columns) == [
        [("The fort", {"date": "1976-07"}), ("The mill, Averil", {"levels": "1 1"})],
        [],
    ]
    assert said(rows, "held", **columns) == [[], [("1976-08", {}), ("1977", {})]]


def test_two_columns_for_one_episode_are_its_start_and_its_end():
    rows = "name,from,to\nInes Valderrey,1976-07,1976-09\nMaud Oster,1976-07,\nTam Reed,1977,1976"
    assert said(rows, "held", **{"from": "held", "to": "held"}) == [[("1976-07/1976-09", {})], [("1976-07/", {})], []]


def test_numbered_headers_sent_to_one_key_are_episodes_and_others_are_one_place():
    rows = "name,Place 1,Place 2\nInes Valderrey,The mill,Averil"
    assert said(rows, "scene.place", **dict.fromkeys(("Place 1", "Place 2"), "scene.place")) == [
        [("The mill", {}), ("Averil", {})]
    ]
    assert said(rows, "home", **dict.fromkeys(("Place 1", "Place 2"), "home")) == [
        [("The mill, Averil", {"levels": "1 1"})]
    ]


def test_coordinates_that_cannot_be_read_lose_nothing_else():
    rows = "name;at;y;x\nA Ash;Mill;-33,5;70°30′W\nB Ash;Mill;95;10\nC Ash;Mill;10;\nD Ash;Mill;0;0\nE Ash;;10;20"
    columns = {"at": "home", "y": "home.lat", "x": "home.lon"}
    assert said(rows, "home", **columns) == [[("Mill", {"spot": "-33.5, -70.5"})], *[[("Mill", {})]] * 3, []]
    assert {each.row for each in problems(rows, map={"name": "name", **columns})} == {3, 4}
    assert said(rows, "note", **columns)[4][0].text.endswith("10, 20")


@pytest.mark.parametrize(
    "columns", [{"a": "home.lat", "b": "home"}, {"a": "home.lat", "b": "home.lon"}, {"a": "died.2.place"}]
)
def test_keys_that_cannot_give_a_place_are_refused(columns):
    with pytest.raises(Refused):
        said("name,a,b\nInes Valderrey,1,2", "home", **columns)


def test_a_disappearance_is_kept_for_someone_whose_remains_were_identified():
    rows = "name,fate,lost,known\nInes Valderrey,died,1976,2009\nMaud Oster,died,1976,"
    assert said(rows, "disappeared", fate="outcome", lost="disappeared", known="identified") == [[("1976", {})], []]


@pytest.mark.parametrize(
    "text", ["-33.5, -70.5", "-33,5; -70,5", "33°30′S 70°30′W", "33.5 S, 70.5 W", "(-33.5,-70.5)", "−33.5 −70.5"]
)
def test_coordinates_are_read_as_people_type_them(text):
    assert Coordinates.read(text).spot == (-33.5, -70.5)


@pytest.mark.parametrize("text", ["33.5", "0, 0", "100, 20", "33 E, 70 N", "nan, 1", "-33,5,-70,5"])
def test_what_is_no_spot_is_refused(text):
    with pytest.raises(BadValue):
        Coordinates.read(text)


@pytest.mark.parametrize(
    ("header", "cells", "key"),
    [
        ("Buried", ("3 May 1980", "1981"), "buried"),
        ("Buried", ("Averil churchyard", "The quay"), "buried.place"),
        ("Place of burial", ("Averil", "Gantry"), "buried.place"),
        ("Held at", ("The fort", "The mill"), "held.place"),
        ("Lugar de reclusión", ("El fuerte", "El molino"), "held.place"),
        ("Buried", ("yes", "no"), None),
        ("Buried by", ("Her sister", "The parish"), None),
    ],
)
def test_columns_of_burial_and_captivity_are_recognised_by_their_headers_and_cells(header, cells, key):
    read = reading(f"Name,{header}\nInes Valderrey,{cells[0]}\nMaud Oster,{cells[1]}")
    assert dict(read.layout.pairs()).get(header) == key
