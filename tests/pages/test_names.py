import datetime
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from archive.curation.people.tags import set_tag_public, tag
from archive.models import PublicPerson, Revision, Tag
from archive.public import read
from archive.values.groups import age_group, ages_of
from archive.values.names.collation import initial_of, order_key
from archive.values.subjects import About
from archive.values.types.ages import Age
from archive.values.types.base import NOT_KNOWN, WITHHELD
from archive.values.types.names import Name
from memorial.pages.lists import filters, pagination
from tests.factories import add_fact, an_event
from tests.markup import attributes, select, texts
from tests.pages.factories import crowd, published
from tests.pages.test_pages import names, words


@pytest.fixture
def short_pages(monkeypatch):
    monkeypatch.setattr(pagination, "NAMES_PER_PAGE", 4)
    monkeypatch.setattr(pagination, "LETTERS_FROM", 2)


def named(source, everyone, **facts):
    return crowd(source, [{"name": name, **facts} for name in everyone])


@pytest.mark.parametrize("start", ["/people/", "/es/people/", "/events/{}/names/", "/people/?event={}"])
def test_paging_meets_everyone_once_in_order_and_each_letter_leads_to_its_place(client, source, short_pages, start):
    event, everyone = an_event(), ["Ábrel", "abrel Cota", "Pell", "Pell", "Pell", "Quell", "Яна", "سمير", "温白露"]
    named(source, [NOT_KNOWN, *reversed(everyone)], event=event)
    if "{}" in start:
        published(source, "Of No Event")
    pages = [client.get(start.format(event.id))]
    while onward := attributes(pages[-1].text, "[rel=next]", "href"):
        pages.append(client.get(onward[0]))
    assert [name for page in pages for name in names(page)][:-1] == everyone
    assert names(client.get(attributes(pages[-1].text, "[rel=prev]", "href")[0])) == names(pages[-2])
    letters = [each for each in select(pages[0].text, ".letters a") if len(each.text()) == 1]
    index = {each.text(): each.attributes["href"].split("#") for each in letters}
    assert list(index) == ["A", "P", "Q", "Я", "س", "温"]
    address, anchor = index["Я"]
    heading, first, *_others = texts(client.get(address).text, f"#{anchor} h2.initial, #{anchor} li > a")
    assert (heading, first[:3]) == ("Я", "Яна")


def test_a_page_that_the_list_does_not_have_is_not_found(client, source):
    published(source)
    assert [client.get(f"/people/page/{number}/").status_code for number in (0, 1, 2, 10**30)] == [404, 200, 404, 404]


def test_the_index_has_each_letter_once_where_its_first_name_stands(source):
    everyone = [
        "N",
        "N Oriel",
        "Nuza",
        "Nz",
        "Ñ",
        "Ñandel",
        "Ñu",
        "O",
        "Ива",
        "Іван",
        "Їжак",
        "Йосип",
        "Кора",
        "가은",
        "고운",
        "나래",
    ]
    named(source, [*everyone, NOT_KNOWN])
    name_list = read.name_list(read.People(), "es", read.site())
    assert name_list.letters == {0: "N", 4: "Ñ", 7: "O", 8: "И", 9: "І", 10: "Ї", 11: "Й", 12: "К", 13: "ㄱ", 15: "ㄴ"}
    assert (name_list.named, len(name_list)) == (16, 17)


def test_a_late_page_asks_the_database_no_more_than_the_first(client, source, short_pages):
    named(source, [f"Pell {letter}" for letter in "abcdefghijkl"])
    client.get("/people/page/2/")
    asked = []
    for address in ("/people/", "/people/page/3/"):
        with CaptureQueriesContext(connection) as queries:
            assert len(names(client.get(address))) == 4
        asked.append([re.sub(r"\b[a-z0-9]{10}\b", "ID", each["sql"]) for each in queries])
    assert asked[0] == asked[1]


def test_each_language_has_its_own_order_and_its_own_script_first(client, source):
    named(source, ["Nuza", "Ñandel", "Oriel"])
    add_fact(published(source, "Samir Darwazi"), source, "name", "سمير دروزي")
    assert names(client.get("/people/")) == ["Ñandel", "Nuza", "Oriel", "Samir Darwazi"]
    assert names(client.get("/es/people/")) == ["Nuza", "Ñandel", "Oriel", "Samir Darwazi"]
    assert names(client.get("/ar/people/")) == ["سمير دروزي", "Ñandel", "Nuza", "Oriel"]


@pytest.mark.parametrize(
    ("in_order", "letters"),
    [
        ("Гуля Ґанна Дан Ежен Ёлка Єва Ирина Іван Їра Йосип Кира", "Г Ґ Д Е Е Є И І Ї Й К"),
        ("أحمد إسراء بيان پروين تالا كريم گلنار ليلى", "ا ا ب پ ت ك گ ل"),
        ("김하늘 나래 박솔", "ㄱ ㄴ ㅂ"),
        ("あおい カナ きよ", "あ か き"),
        ("Άννα Βάσω Ωρίων", "Α Β Ω"),
    ],
)
def test_other_alphabets_keep_their_order_and_their_letters(in_order, letters):
    keys = [order_key(name, "en") for name in in_order.split()]
    assert keys == sorted(keys)
    assert [initial_of(key) for key in keys] == letters.split()


def group_of(age):
    return age_group(ages_of([("age", age)]))


def test_an_age_is_in_a_group_only_if_all_of_it_is():
    for years in range(126):
        first, last = map(int, group_of(Age(years)).split("-"))
        assert first <= years <= last
    assert [group_of(each) for each in (Age(9, unit="m"), Age(band="child"), Age(25, 35), Age(band="teenager"))] == [
        *("0-17", "0-17", "", "")
    ]


@pytest.fixture
def town(source, reviewer):
    event = an_event()
    ids = crowd(
        source,
        [
            {"name": "Ada", "died": "11 November 1994", "age": "7", "home": "Quay Street, Port Averil", "event": event},
            {"name": "Bo", "died": "1994", "age": "41", "died_place": "PORT AVÉRIL"},
            {"name": "Cy", "outcome": "disappeared", "detained": "1977", "age": "9 months"},
        ],
    )
    tag(reviewer, About.PERSON, ids[:2], "The choir")
    tag(reviewer, About.PERSON, ids, "Informants")
    set_tag_public(reviewer, Tag.objects.get(name="The choir").id, True)
    return event


def test_the_names_are_narrowed_by_event_year_place_age_and_public_tag(client, town):
    for query, expected in {
        f"event={town.id}": ["Ada"],
        "year=1994": ["Ada", "Bo"],
        "year=1977": ["Cy"],
        "place=Port+Averil": ["Ada", "Bo"],
        "age=0-17": ["Ada", "Cy"],
        "tag=the-choir": ["Ada", "Bo"],
        "day=11-11": ["Ada"],
        "year=1994&age=30-44&place=port-averil&tag=the-choir": ["Bo"],
        "tag=informants": [],
    }.items():
        assert names(client.get(f"/people/?{query}")) == expected, query
        assert sorted(each["name"] for each in client.get(f"/api/v1/people/?{query}").json()["results"]) == expected
    assert "Informants" not in client.get("/people/").text
    assert "We found nobody who fits all of that" in client.get("/people/?year=1").text


def test_where_places_are_too_many_for_a_menu_one_can_be_typed(client, town, monkeypatch):
    assert '<select id="by-place"' in client.get("/people/").text
    monkeypatch.setattr(filters, "MENU_LIMIT", 1)
    Revision.advance_public()
    assert select(client.get("/people/?place=quay+street").text, 'input#by-place[name=place][value="Quay Street"]')


def test_what_only_a_stale_record_says_is_neither_listed_nor_offered(client, town):
    PublicPerson.objects.filter(sort_key="ada").update(stale=True)
    Revision.advance_public()
    response = client.get("/people/")
    assert names(response) == ["Bo", "Cy"]
    assert "Quay" not in response.text
    assert "Some names are being brought up to date" in response.text


def test_the_totals_agree_on_the_names_the_event_the_downloads_and_the_api(client, source):
    event = an_event()
    crowd(
        source,
        [
            {"event": event} | each
            for each in ({"name": "Pell"}, {"name": WITHHELD}, {"name": NOT_KNOWN, "count": "1200"})
        ],
    )
    for address in ("/people/", f"/events/{event.id}/", "/downloads/"):
        assert re.search("Named:? 1.{1,3}Name not known:? 1,200.{1,3}Name withheld:? 1", words(client.get(address)))
    totals = client.get("/api/v1/totals/").json()
    assert [totals[key] for key in ("people", "named", "unnamed", "withheld")] == [1202, 1, 1200, 1]
    assert "1.202 personas" in words(client.get("/es/people/"))


def on(monkeypatch, *day):
    monkeypatch.setattr(timezone, "now", lambda: datetime.datetime(*day, 12, tzinfo=datetime.UTC))


def test_a_large_archive_opens_on_those_whose_anniversary_it_is(client, source, short_pages, monkeypatch):
    days = {
        "Ada": "11 November 1994",
        "Bo": "1994-11-11~",
        "Cy": "November 1994",
        "Di": "29 February 1996",
        "Ed": "1990",
    }
    crowd(source, [{"name": name, "died": died} for name, died in days.items()])
    on(monkeypatch, 2031, 11, 11)
    first = client.get("/")
    assert (names(first), "Remembered on 11 November" in first.text) == (["Ada"], True)
    on(monkeypatch, 2031, 2, 28)
    assert names(client.get("/", headers={"If-None-Match": first["ETag"]})) == ["Di"]
    shown = []
    for day in range(1, 6):
        on(monkeypatch, 2031, 6, day)
        shown += names(client.get("/"))
    assert sorted(shown) == list(days)


def test_an_archive_of_one_event_opens_on_it(client, source):
    event = an_event(source, account="The hall burned.")
    published(source, event=event)
    assert "The hall burned." in client.get("/").text
    published(source, "Pell")
    assert ("The hall burned." in (home := client.get("/")).text, names(home)) == (False, ["Ines Valderrey", "Pell"])


def test_the_list_for_reading_aloud_gives_pronunciations_and_says_who_did_not_die(client, source):
    crowd(
        source,
        [{"name": Name("Ines", pronunciation="ee-NESS")}, {"name": "Pell", "outcome": "missing"}, {"name": NOT_KNOWN}],
    )
    assert "Ines ee-NESS Pell Missing and one person who is not named here" in words(client.get("/aloud/"))
