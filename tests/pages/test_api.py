import pytest
from pydantic import TypeAdapter

from archive.example import ensure_example
from archive.values.facts import Citation
from memorial.api.shapes import Event, Person, Source
from tests.factories import an_event
from tests.pages.factories import published
from tests.pages.test_pages import names


def test_a_person_has_the_promised_shape(client, source, settings):
    event = an_event()
    person = published(Citation(source.id, "row 12"), died="March 1977", age="33", event=event)
    data = client.get(f"/api/v1/people/{person}/").json()
    assert (data["id"], data["name"]) == (person, "Ines Valderrey")
    assert data["url"] == f"{settings.MEMORIAL_URL}/people/{person}/"
    facts = {fact["field"]: fact for fact in data["facts"]}
    assert facts["died"] == {
        "field": "died",
        "value": "1977-03",
        "text": "March 1977",
        "status": "accepted",
        "citations": [{"source": source.id, "locator": "row 12"}],
    }
    assert [facts[key]["value"] for key in ("name", "outcome", "age", "event")] == [
        "Ines Valderrey",
        "died",
        33,
        event.id,
    ]
    assert facts["event"]["text"] == event.title
    assert client.get("/api/v1/people/").json() == {"count": 1, "next": None, "results": [data]}


def follow(client, address):
    results = []
    while address:
        page = client.get(address).json()
        results, address = results + page["results"], page["next"]
        assert page["results"]
    assert page["count"] == len(results)
    return results


def test_next_leads_through_everyone_of_an_event_once(client, source):
    event = an_event()
    inside = [published(source, event=event) for _ in range(4)]
    published(source)
    assert [each["id"] for each in follow(client, f"/api/v1/people/?event={event.id}&limit=2")] == sorted(inside)


def test_a_search_comes_in_the_order_of_the_search_page(client, source):
    for name in ("Anabel Aard", "Pell", "Zoe Ana", "Ana Zell", "Anatol Brisco"):
        published(source, name)
    found = [each["name"] for each in follow(client, "/api/v1/people/?q=ana&limit=3")]
    assert found == names(client.get("/search/?q=ana")) == ["Ana Zell", "Zoe Ana", "Anabel Aard", "Anatol Brisco"]


@pytest.mark.parametrize("limit", ["0", "1001", "many"])
def test_a_bad_limit_is_named(client, db, limit):
    response = client.get("/api/v1/people/", {"limit": limit})
    assert (response.status_code, response.json()["detail"][:6]) == (400, "limit:")


def test_what_the_api_sends_is_what_its_description_declares(client, db):
    ensure_example()
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    for folder, shape in (("people", Person), ("events", Event), ("sources", Source)):
        assert f"/api/v1/{folder}/" in paths
        declared = TypeAdapter(shape)
        for record in follow(client, f"/api/v1/{folder}/?limit=1"):
            assert declared.validate_python(record, strict=True) == record
            assert client.get(f"/api/v1/{folder}/{record['id']}/").json() == record


def test_the_api_is_read_only(client, db):
    assert client.post("/api/v1/people/").status_code == 405


def test_a_program_that_asks_for_no_such_address_is_answered_in_json(client, db):
    response = client.get("/api/v1/persons/")
    assert (response.status_code, "openapi.json" in response.json()["detail"]) == (404, True)
