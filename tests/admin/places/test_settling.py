"""Settling places and wordings by groups, and taking offers from the gazetteer."""

from archive.curation.places.proposals import propose_all
from archive.public import read
from tests.factories import published
from tests.markup import attributes, input_values, texts
from tests.places import link_of, names_at, place_called, placed, public_places, sited


def ticked(page):
    names, values = (attributes(page, "[type=radio][checked]", each) for each in ("name", "value"))
    return dict(zip(names, (each or "" for each in values), strict=True)) | {"group": input_values(page, "group")}


def test_a_slip_of_spelling_comes_ticked_and_a_settled_group_does_not_come_back(as_reviewer):
    rows = ("A Ash,Harbour Institute", "B Ash,Harbour Institute", "C Ash,Harbour Institue", "D Ash,Harbour Institution")
    sited(*(f"{each},10,20" for each in rows[:3]), f"{rows[3]},10.01,20", "E Ash,Harbour Institute,14,20")
    page = as_reviewer.text("places_settle")
    assert sorted(texts(page, "legend a")) == ["Harbour Institue", "Harbour Institution"]
    as_reviewer.submit("places_settle", **ticked(page))
    assert public_places() == ["Harbour Institute", "Harbour Institute", "Harbour Institution"]
    assert "nothing more to settle" in as_reviewer.text("places_settle")


def test_a_place_named_in_another_is_offered_as_what_contains_it(as_reviewer, client):
    sited("Ines Valderrey,Averil,10,20", "Maud Oster,Averil police station,10.01,20")
    town, station = place_called("Averil"), place_called("Averil police station")
    page = as_reviewer.text("places_settle", stage="parts")
    as_reviewer.confirmed(
        as_reviewer.post("/admin/places/settle/?stage=parts", ticked(page) | {f"{town}-{station}": "part"})
    )
    assert names_at(town) == ["Ines Valderrey", "Maud Oster"]
    assert "(inferred)" in texts(client.get(f"/places/{station}/").text, ".title p")[0]


def test_a_common_noun_is_not_offered_as_what_contains_places(as_reviewer):
    sited(
        "A Ash,Police station,10,20",
        *(f"{e} Ash,{e}ton police station,{10 + 2 * at},20.1" for at, e in enumerate("BCD")),
    )
    assert "nothing more to settle" in as_reviewer.text("places_settle", stage="parts")


def test_wordings_from_before_are_linked_together_and_those_in_doubt_by_groups(as_reviewer, source, other_source):
    published(source, home="Averil")
    propose_all()
    assert "ready to be linked: 1" in as_reviewer.text("index")
    as_reviewer.submit("wordings_accept")
    placed(other_source, "Maud Oster", home="Averil")
    as_reviewer.submit("wordings", **{f"link-{link_of('Averil', state='doubtful').key}": place_called("Averil")})
    assert names_at(place_called("Averil")) == ["Ines Valderrey", "Maud Oster"]


def test_a_place_entered_by_hand_has_a_page_once_it_is_published(as_reviewer, source):
    as_reviewer.submit(
        "place_add", how="picked", source=source.id, fact_name="The garden", fact_coordinates="10.126, 20"
    )
    assert public_places() == []
    as_reviewer.submit("place_publish", garden := place_called("The garden"))
    assert read.place(garden)[0].spot == (10.13, 20)


def test_the_gazetteer_offers_a_town_and_its_country_and_is_credited(as_reviewer, source, client):
    placed(source, home="Akureyri")
    as_reviewer.submit("gazetteer", seen="", **ticked(as_reviewer.text("gazetteer", country="Iceland")))
    document, bundle = read.place(place_called("Akureyri"))
    assert (round(document.spot.lat), bundle.places[document.parent].title) == (66, "Iceland")
    assert "GeoNames" in " ".join(texts(client.get("/places/").text, "figcaption"))
