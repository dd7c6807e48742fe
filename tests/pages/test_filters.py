"""Narrowing and ordering the names, alike on pages, in the API and in the downloads."""

import csv
import io

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import propose
from archive.curation.claims.reviews import accept
from archive.curation.places.links import link_wordings
from archive.curation.places.records import add_place, publish_place
from archive.curation.site.settings import add_own_field
from archive.models import OwnField, PlaceLink, Revision
from archive.values.subjects import About, Subject
from archive.values.types.cohorts import Household, Incident
from archive.values.types.places import PlaceName, Within
from archive.values.wishes import Matter
from tests.admin.conftest import Moderator
from tests.factories import a_relative, a_wish, claims, published, says
from tests.markup import attributes, input_values, texts

ANA, BEA, CAI, DOV = "Ana Oster", "Bea Oster", "Cai Oster", "Dov Oster"
NARROWED = {
    "place=La Brume, Sorn": [ANA],
    "place=la-brume": [ANA],
    "place=Sorn": [ANA, BEA],
    "place=La Brume Sorn": [ANA],
    "place=Nowhere": [],
    "outcome=disappeared": [BEA],
    "years=1973/1976": [ANA, BEA],
    "years=1975/..": [BEA, CAI],
    "years=1976&outcome=disappeared&place=Sorn": [BEA],
    "age=0-17": [ANA, CAI],
    "regiment=Third Foot": [ANA],
    "own.regiment=third-foot&years=1980/1990": [],
    "household=bbbbbbbbb3": [ANA, BEA],
    "event=bbbbbbbbb2": [ANA, BEA],
}


@pytest.fixture
def people(source):
    add_own_field(operator(), "Regiment")
    add_own_field(operator(), "Informant")
    OwnField.objects.filter(key="regiment").update(public=True)
    Revision.advance_public()
    together = {"household": Household("bbbbbbbbb3"), "incident": Incident("bbbbbbbbb2")}
    return [
        published(source, ANA, born="1960", died="1973", home="La Brume, Sorn", regiment="Third Foot", **together),
        published(source, BEA, "disappeared", disappeared="1976", age="40", home="Mar de Brume, Sorn", **together),
        published(source, CAI, died="1990", age="9 months", born_place="Sorn", regiment="Navy", informant="Pell"),
        published(source, DOV),
    ]


def a_place(source, name):
    place, _claims = add_place(operator(), [says(source, "name", PlaceName(name))])
    publish_place(operator(), place)
    return place


def on_page(client, query, address="/people/"):
    return texts(client.get(f"{address}?{query}").text, ".names a, .pages b")


def in_api(client, query):
    answer = client.get(f"/api/v1/people/?{query}").json()
    assert answer["count"] == len(answer["results"]) == client.get(f"/api/v1/totals/?{query}").json()["people"]
    return sorted(each["name"] for each in answer["results"])


def in_download(client, query):
    return sorted(row["name"] for row in csv.DictReader(io.StringIO(client.get(f"/downloads/people.csv?{query}").text)))


@pytest.mark.parametrize("listed", [on_page, in_api, in_download])
def test_each_filter_narrows_alike_everywhere(people, client, listed):
    assert {query: listed(client, query) for query in NARROWED} == NARROWED


def test_a_place_is_known_by_its_id_and_by_names_that_no_wording_has(people, client, source, reviewer):
    region, town = a_place(source, "Upper Averil"), a_place(source, "Brumeville")
    accept(
        operator(), claims(*propose(operator(), [(Subject(About.PLACE, town), says(source, "within", Within(region)))]))
    )
    link_wordings(operator(), [PlaceLink.objects.get(wording="La Brume, Sorn").key], town)
    for query in (f"place={town}", f"place={region}", "place=Brumeville", "place=Sorn, Upper Averil"):
        assert in_api(client, query) == [ANA]
    assert texts(client.get(f"/people/?place={town}").text, "#by-place [selected]") == ["Brumeville"]
    for words in ("Brumeville", "Ana Upper Averil 1973"):
        assert on_page(client, f"q={words}", "/search/") == [ANA]
        assert [each.name for each in Moderator(reviewer).open("people", q=words).context["people"]] == [ANA]


def test_the_form_comes_back_as_it_was_sent_and_leads_to_the_same_download(people, client):
    page = client.get("/people/?place=La Brume, Sorn&from=1970&to=1974&regiment=third foot&order=age").text
    assert texts(page, "option[selected]") == ["La Brume, Sorn", "Third Foot", "Youngest first"]
    assert (input_values(page, "from"), input_values(page, "to")) == (["1970"], ["1974"])
    (downloads,) = attributes(page, ".closing a[href^='/downloads/']", "href")
    (file,) = attributes(client.get(downloads).text, "a[href*='.csv']", "href")
    assert in_download(client, file.partition("?")[2]) == [ANA]


def test_words_that_fit_nobody_stay_out_of_the_heading(people, client):
    assert texts(client.get("/people/?place=Cruel words").text, ".title") == ["Names"]


@pytest.mark.parametrize(
    ("order", "names"),
    [
        ("age", [CAI, ANA, BEA, DOV]),
        ("-age", [BEA, ANA, CAI, DOV]),
        ("date", [ANA, BEA, CAI, DOV]),
        ("-date", [CAI, BEA, ANA, DOV]),
    ],
)
def test_names_can_be_put_in_order_of_age_or_date_with_the_unknown_last(people, client, order, names):
    assert on_page(client, f"order={order}") == on_page(client, f"order={order}", "/book/") == names
    first = client.get(f"/api/v1/people/?order={order}&limit=3").json()
    assert [each["name"] for each in first["results"] + client.get(first["next"]).json()["results"]] == names


def test_a_program_is_told_what_is_wrong_in_words(people, client):
    wrong = {
        "people/?plaec=Sorn": "Did you mean place?",
        "people/?informant=Pell": "no such parameter",
        "people/?outcome=lost": "one of died",
        "people/?years=long ago": "1973/1976",
        "people/?year=1973&year=1976": "only once",
        "people/?order=height": "one of age",
        "totals/?q=Ana": "no such parameter",
        "events/?year=1973": "no such parameter",
        f"people/{people[0]}/?full=1": "takes none",
        "changes/?since=2024-01-01": "cursor of an earlier answer",
    }
    for address, words in wrong.items():
        response = client.get(f"/api/v1/{address}")
        assert (response.status_code, words in response.json()["detail"]) == (400, True), address
    assert client.get("/downloads/people.csv?plaec=Sorn").status_code == 400
    assert client.get("/api/v1/people/?utm_source=letter").status_code == 200


def test_no_filter_tells_of_someone_who_is_in_no_download(people, client):
    a_wish(a_relative(people[1]), Matter.DOWNLOADS, False)
    for query in ("outcome=disappeared", "household=bbbbbbbbb3", "event=bbbbbbbbb2", "years=1976/1976"):
        assert in_api(client, query) == in_download(client, query) == []
