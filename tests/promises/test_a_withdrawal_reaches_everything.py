"""Promise 3. Nothing runs between the withdrawal and the look: no task, and no clearing of any cache."""

import pytest
from django.core.management import call_command

from archive.curation.events.records import choose_leading_toll
from archive.curation.people.publication import withdraw
from archive.curation.sources.records import SourceDetails, add_source
from archive.models import Claim
from archive.values.facts import Citation
from archive.values.types.counts import Toll
from tests.admin.conftest import Moderator
from tests.factories import add_event_fact, add_fact, an_event, draft, published, them
from tests.images import give_portrait, image_address
from tests.promises import public_outputs

TRACES = ("Liesl", "Thornaby", "Lieschen", "paper boats")


@pytest.fixture
def liesl(source, reviewer):
    event = an_event()
    add_event_fact(event, source, "toll", Toll(3, 3, "people who died"))
    choose_leading_toll(reviewer, event.id, "people who died")
    published(source, "Pell", event=event)
    person = published(Citation(source.id, quotation="Liesl Thornaby, six"), "Liesl Thornaby", event=event)
    obituary = add_source(reviewer, SourceDetails("In memory of Liesl Thornaby", url="https://paper.example/thornaby"))
    add_fact(person, obituary, "name", "Lieschen")
    add_fact(person, obituary, "story", "She made paper boats.")
    give_portrait(person, obituary, alt="Liesl Thornaby with her paper boats")
    return person


@pytest.mark.parametrize("way", ["function", "command", "admin"])
def test_no_public_output_keeps_a_trace_of_someone_withdrawn(liesl, reviewer, way):
    before = public_outputs.served(searches=TRACES)
    assert all(len(public_outputs.where(trace, before)) >= 4 for trace in TRACES)
    if way == "function":
        withdraw(reviewer, them(liesl), "Her parents asked.")
    elif way == "command":
        call_command("withdraw", liesl, "--reason", "Her parents asked.")
    else:
        Moderator(reviewer).submit("person_withdraw", liesl, reason="Her parents asked.")
    after = public_outputs.served(searches=TRACES)
    assert [public_outputs.where(trace, after) for trace in TRACES] == [[]] * 4
    assert public_outputs.where(liesl, after) == ["/api/v1/changes/"]  # Which says to drop it.
    assert after[f"/people/{liesl}/"][:3] == after[f"/api/v1/people/{liesl}/"][:3] == "410"
    assert "Pell" in after["/people/"]


def test_the_portrait_of_someone_withdrawn_is_gone_with_them(liesl, reviewer):
    portrait = Claim.objects.get(field="portrait")
    assert public_outputs.where("image/jpeg", public_outputs.served()) == [image_address(portrait)]
    withdraw(reviewer, them(liesl), "Her parents asked.")
    after = public_outputs.served()
    assert public_outputs.where("image/jpeg", after) == public_outputs.where(portrait.value, after) == []
    assert after[image_address(portrait)][:3] == "410"


def test_no_cache_may_answer_without_asking_and_no_old_etag_still_matches(liesl, reviewer, client):
    before = {address: client.get(address) for address in public_outputs.addresses()}
    assert [
        each for each in before if not {"no-cache", "no-store"} & set(before[each]["Cache-Control"].split(", "))
    ] == []
    etags = {address: response["ETag"] for address, response in before.items() if "ETag" in response}
    assert {client.get(address, headers={"If-None-Match": etag}).status_code for address, etag in etags.items()} == {
        304
    }
    withdraw(reviewer, them(liesl), "Her parents asked.")
    assert 304 not in {
        client.get(address, headers={"If-None-Match": etag}).status_code for address, etag in etags.items()
    }


def test_someone_withdrawn_leaves_the_counts_of_names_and_stays_in_the_toll(liesl, reviewer, client):
    event = client.get("/api/v1/events/").json()["results"][0]["url"]
    assert "and one person who is not named here" in client.get(event).text
    assert client.get("/api/v1/people/").json()["count"] == 2
    withdraw(reviewer, them(liesl), "Her parents asked.")
    assert "and two people who are not named here" in client.get(event).text
    assert client.get("/api/v1/people/").json()["count"] == 1


def test_withdrawing_a_draft_does_not_reveal_that_it_existed(source, reviewer, client):
    person = draft(source)
    withdraw(reviewer, them(person), "Her parents asked.")
    assert client.get(f"/people/{person}/").status_code == 404
