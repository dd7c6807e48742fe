"""One box takes a name, a place, a date, an age and an event. Everyone here is invented."""

import re

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.visibility import set_shown
from archive.curation.erasure.erasures import erase
from archive.curation.people.publication import withdraw
from archive.models import Claim, LabelTerm, PublicPerson, PublicTerm
from archive.models.name_index import inquiries
from archive.public import read
from archive.values.wishes import Matter
from tests.admin.conftest import Moderator
from tests.factories import a_relative, a_wish, add_fact, draft, public_event, published, them
from tests.markup import texts

MARIA, OSTER, THOS, KELD, ANTONIO, JUAN = (
    *("María Valderrey", "Maria Oster", "Thos. Reedling", "Ana Keld", "Juan Antonio Fenhallow", "Juan Yarrowby"),
)
REMEMBERED = {
    "Keld": [KELD, OSTER, MARIA],
    "Maria Keld": [OSTER, MARIA],
    "Maria Keld 1973": [MARIA],
    "1973 keld maria": [MARIA],
    "Maria de Keld, aged 33": [OSTER],
    "Maria 16": [MARIA],
    "Maria 7 October 1973": [MARIA],
    "Maria 1974-1976": [OSTER],
    "Keld Sorn": [MARIA],
    "La Brume": [THOS],
    "Mar de Brume": [KELD],
    "Thomas mill fire": [THOS],
    "Thomas Reedling": [THOS],
    "Juan San Antonio": [JUAN],
    "Averil 38": [ANTONIO],
    "南京": [JUAN],
}


def remembered_people(source):
    fire = public_event(source, title="The fire at the mill")
    maria = published(source, MARIA, born="2 May 1957", died="7 October 1973", died_place="found near Keld, Sorn")
    oster = published(source, OSTER, "disappeared", disappeared="1975", age="33", home="Keld")
    add_fact(oster, source, "name", "Maud Lindqvarn")
    published(source, THOS, event=fire, home="La Brume")
    published(source, KELD, home="Mar de Brume")
    published(source, ANTONIO, home="San Oriel", died_place="Averil 38")
    published(source, JUAN, home="San Antonio", born_place="南京市")
    return maria


@pytest.fixture
def maria(source):
    return remembered_people(source)


def plain(text):
    return re.sub("[\u2068\u2069]", "", text)


def sections(query, size=50, offset=0):
    found = read.search(read.People(), query, read.site(), size, offset)
    return [
        (each.closeness, plain(read.reading_words(each.reading)), [person.names[0] for person in each.people])
        for each in found.parts
    ]


def matches(query):
    return [name for closeness, _words, names in sections(query) if closeness == "match" for name in names]


@pytest.mark.parametrize("most_read", [100, 0])
def test_any_mix_of_what_is_remembered_finds_those_who_fit_it_all(maria, reviewer, monkeypatch, most_read):
    monkeypatch.setattr(inquiries, "_MOST_READ", most_read)
    assert {query: matches(query) for query in REMEMBERED} == REMEMBERED
    desk = Moderator(reviewer)
    for query in ("Keld", "Maria Keld 1973", "Thomas mill fire"):
        listed = desk.open("people", q=query).context["people"]
        assert sorted(each.name for each in listed) == sorted(REMEMBERED[query])


def test_a_word_that_is_a_name_and_a_place_is_read_both_ways_and_pages_run_on(maria):
    assert sections("Keld") == [("match", "the name “Keld”", [KELD]), ("match", "the place “Keld”", [OSTER, MARIA])]
    assert [[names for *_, names in sections("Keld", 2, at)] for at in (0, 2, 3)] == [[[KELD], [OSTER]], [[MARIA]], []]


def test_the_page_the_api_and_the_desk_say_how_the_words_were_understood(maria, client, reviewer):
    page, words = (
        plain(client.get("/search/?q=Maria Keld 1973").text),
        "the name “Maria”, the place “Keld”, the year 1973",
    )
    assert texts(page, ".understood") == [f"We found one person. We looked for {words}."]
    assert "Place of death: found near Keld, Sorn" in texts(page, ".names span")
    (reading,) = client.get("/api/v1/people/?q=Maria Keld 1973").json()["understood"]
    assert (reading["name"], reading["places"], reading["dates"], reading["count"]) == ("Maria", ["Keld"], ["1973"], 1)
    assert words in plain(Moderator(reviewer).text("people", q="Maria Keld 1973"))
    assert "el lugar" in client.get("/es/search/?q=Maria Keld").text


def test_one_thing_that_is_wrong_does_not_hide_them(maria):
    assert sections("Zebedee Valderrey") == [("partial", "the name “Valderrey”", [MARIA])]
    assert sections("my aunt Zelda Valderrey") == [("partial", "the name “Valderrey”", [MARIA])]
    assert sections("Maria Valderrey 1972") == [
        ("partial", "the name “Maria Valderrey”, the years 1971 to 1973", [MARIA])
    ]
    assert sections("Maria Valderey 1900")[0] == ("partial", "the name “Maria Valderey”", [MARIA])
    assert sections("Marya Sorn") == [("similar", "the name “Marya”, the place “Sorn”", [MARIA])]
    assert sections("my aunt Maria of Sorn") == [("partial", "the name “Maria”, the place “Sorn”", [MARIA])]
    assert sections("Juan Averill")[0] == ("partial", "the name “Juan”, the place “Averil”", [ANTONIO])


def test_a_whole_name_that_is_found_is_not_also_read_as_a_place_and_a_name(maria, source):
    published(source, "Keld Oster")
    assert (matches("Keld Oster"), matches("Oster, Keld")) == (["Keld Oster"], ["Keld Oster", OSTER])


def test_a_misspelt_name_that_spells_a_place_is_still_offered(maria, source):
    published(source, "Maria Sorne")
    assert sections("Maria Sorn") == [
        ("match", "the name “Maria”, the place “Sorn”", [MARIA]),
        ("similar", "the name “Maria Sorn”", ["Maria Sorne"]),
    ]


def test_a_word_may_be_a_month_or_a_given_name(maria, source):
    published(source, "Julio Oster", died="1973")
    published(source, "Pell Oster", died="4 July 1973")
    assert [each[1:] for each in sections("Julio 1973")][:2] == [
        ("the name “Julio”, the year 1973", ["Julio Oster"]),
        ("the date July 1973", ["Pell Oster"]),
    ]


@pytest.mark.parametrize(
    ("short", "full"), [("Wm.", "William"), ("Chas", "Charles"), ("Geo.", "George"), ("Jas.", "James")]
)
def test_a_given_name_and_its_abbreviation_find_each_other(source, short, full):
    published(source, f"{short} Oster")
    published(source, f"{full} Reedling")
    assert (matches(f"{full} Oster"), len(matches(full))) == ([f"{short} Oster"], 2)
    assert sections(f"{short} Reedling")[0][2] == [f"{full} Reedling"]


def test_results_show_the_spelling_that_matched(maria, client):
    def lines(query):
        return texts(plain(client.get("/search/", {"q": query}).text), ".names span")

    assert "Also written: Maud Lindqvarn" in lines("Lindkvarn")
    assert "Also written: Maud Lindqvarn" not in lines("Oster")


@pytest.mark.parametrize("way", ["wish", "private", "stale", "withdrawn"])
def test_a_place_that_is_not_shown_finds_nobody(maria, source, way):
    draft(source, "Maria Draft", home="Sorn")
    {
        "wish": lambda: a_wish(a_relative(maria), Matter.CIRCUMSTANCES, False),
        "private": lambda: set_shown(operator(), Claim.objects.filter(victim=maria, field="died.place"), False),
        "stale": lambda: PublicPerson.objects.filter(id=maria).update(stale=True),
        "withdrawn": lambda: withdraw(operator(), them(maria), "Asked"),
    }[way]()
    assert [words for query in ("Sorn", "Maria Sorn") for _, words, _ in sections(query) if "place" in words] == []


def test_an_erasure_leaves_no_term(source):
    erase(operator(), published(source, home="Sorn", died="1973"), "Asked")
    assert (PublicTerm.objects.count(), LabelTerm.objects.count()) == (0, 0)


def test_odd_searches_are_answered(maria, client):
    odd = (
        "0",
        "99999",
        "1973/",
        "0000-0000",
        "31 February 1973",
        "١٩٧٣",
        "²",
        "de la",
        ", ,",
        "Keld " * 40,
        "<b> 12 %",
        "\\",
    )
    for query in (*odd, "Keld Sorn Brume Averil San Antonio mill fire Keld Sorn", "in 1973 1974 33 34"):
        assert client.get("/search/", {"q": query}).status_code == 200, query
