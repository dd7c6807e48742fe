"""People who were together lead to each other, and never to anyone who is not public."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import dispute
from archive.curation.claims.visibility import set_shown
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.events.records import publish_events, withdraw_events
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.cohorts import give_title
from archive.curation.people.publication import withdraw
from archive.curation.transactions import writing
from archive.models import Ability, Claim, Event, OwnField, PublicPerson, Victim
from archive.values.subjects import Subject
from archive.values.types.cohorts import Household, Incident
from archive.values.wishes import Matter
from tests.admin.conftest import Moderator
from tests.factories import a_relative, a_wish, add_fact, draft, public_event, published, shown, them
from tests.markup import texts
from tests.promises import public_outputs

RAID, HOUSE = Incident("bbbbbbbbb2"), Household("bbbbbbbbb3")
PAGES = {"incident": f"/events/{RAID.cohort_id}/", "household": f"/households/{HOUSE.cohort_id}/"}


@pytest.fixture
def two(source):
    facts = {"incident": RAID, "household": HOUSE, "event": public_event(source), "died": "7 October 1973"}
    draft(source, "Dora Unreviewed", **facts)
    return [published(source, name, home="Quay Street", **facts) for name in ("Ines Valderrey", "Tam Reedling")]


def others(client, person):
    return texts(client.get(f"/people/{person}/").text, ".fellows li a")


def test_each_page_leads_to_the_others_and_to_the_group(two, client):
    assert others(client, two[0]) == ["Tam Reedling"] * 2
    for address, shared in zip(PAGES.values(), ("7 October 1973", "Quay Street"), strict=True):
        page = client.get(address).text
        assert address in client.get(f"/people/{two[0]}/").text
        assert texts(page, ".names a") == ["Ines Valderrey", "Tam Reedling"]
        assert shared in texts(page, ".title")[0]


def test_an_incident_is_a_part_of_its_peoples_event(two, client):
    event = Event.objects.get().id
    assert f"/events/{event}/incidents/" in client.get(f"/events/{event}/").text
    assert PAGES["incident"] in client.get(f"/events/{event}/incidents/").text
    first = client.get("/api/v1/events/?limit=1").json()
    second = client.get(first["next"]).json()
    assert (first["count"], second["next"]) == (2, None)
    assert {each["id"]: each["parent"] for each in first["results"] + second["results"]} == {
        RAID.cohort_id: event,
        event: None,
    }


@pytest.mark.parametrize("way", ["withdrawn", "private", "disputed", "merged", "erased"])
def test_a_group_of_one_is_shown_nowhere(two, way):
    theirs = Claim.objects.filter(victim=two[1], field__in=PAGES)
    {
        "withdrawn": lambda: withdraw(operator(), them(two[1]), "Asked"),
        "private": lambda: set_shown(operator(), theirs, False),
        "disputed": lambda: dispute(operator(), theirs),
        "erased": lambda: erase(operator(), two[1], "Asked"),
        "merged": lambda: merge(operator(), *two),
    }[way]()
    everything = public_outputs.served()
    assert public_outputs.where(RAID.cohort_id, everything) == public_outputs.where(HOUSE.cohort_id, everything) == []
    assert {everything[each][:3] for each in PAGES.values()} == {"404"}


def test_a_group_is_hidden_while_its_other_person_waits_to_be_rebuilt(two, client):
    PublicPerson.objects.filter(id=two[1]).update(stale=True)
    assert others(client, two[0]) == []
    assert {client.get(each).status_code for each in PAGES.values()} == {404}
    assert RAID.cohort_id not in client.get(f"/api/v1/people/{two[0]}/").text


def test_a_group_comes_back_when_the_others_are_rebuilt_one_by_one(two, source):
    away = [two[1], published(source, "Pell", incident=RAID)]
    withdraw(operator(), them(*away), "Asked")
    assert shown(two[0], "incident") == []
    Victim.objects.filter(id__in=away).update(state="published")
    for each in away:
        with writing(operator(), Ability.REVIEW) as write:
            write.rebuild([Subject.person(each)])
    assert shown(two[0], "incident") == [RAID.cohort_id]


def test_a_wish_about_the_circumstances_covers_the_incident_and_not_the_household(two, client):
    a_wish(a_relative(two[1]), Matter.CIRCUMSTANCES, False)
    assert [client.get(each).status_code for each in PAGES.values()] == [404, 200]
    assert shown(two[0], "incident") == []


def test_downloads_have_no_group_of_one_either(two, client):
    assert RAID.cohort_id in client.get("/downloads/people.csv").text
    a_wish(a_relative(two[1]), Matter.DOWNLOADS, False)
    for address in ("/downloads/people.csv", "/downloads/people.jsonl", "/api/v1/people/", "/api/v1/events/"):
        assert "bbbbbbbbb" not in client.get(address).text
    assert others(client, two[0])


def test_a_page_that_names_someone_kept_from_search_engines_is_kept_from_them(two, client):
    a_wish(a_relative(two[1]), Matter.SEARCH_ENGINES, False)
    for address in (*PAGES.values(), f"/people/{two[0]}/", f"/events/{Event.objects.get().id}/incidents/"):
        assert client.get(address)["X-Robots-Tag"] == "noindex"


def test_the_same_people_from_two_sources_are_named_once_with_both(two, other_source, client):
    for each in two:
        add_fact(each, other_source, "household", Household("bbbbbbbbb4"))
    assert others(client, two[0]) == ["Tam Reedling"] * 2
    assert texts(client.get(f"/people/{two[0]}/").text, "#household + .fellows .marks a") == ["1", "2"]


def test_an_incident_with_a_title_is_an_event_at_the_same_address(two, client):
    give_title(operator(), RAID, "The night at the mill", Event.objects.get().id)
    titled = Event.objects.filter(id=RAID.cohort_id)
    assert "mill" not in client.get(PAGES["incident"]).text
    publish_events(operator(), titled)
    page = client.get(PAGES["incident"]).text
    assert (texts(page, "h1"), len(texts(page, ".names a"))) == (["The night at the mill"], 2)
    assert "The night at the mill" in client.get(f"/people/{two[0]}/").text
    withdraw_events(operator(), titled, "Asked")
    assert shown(two[0], "incident") == []


def test_a_name_that_a_titled_incident_protects_is_withheld_from_its_peoples_pages(two, source, reviewer):
    add_fact(two[0], source, "story", "She knew Corvin Marrowgate.")
    give_title(operator(), RAID, "The night at the mill", Event.objects.get().id)
    protect_names(operator(), RAID.cohort_id, ["Corvin Marrowgate"])
    assert shown(two[0], "story") == ["She knew [name withheld]."]
    assert len(Moderator(reviewer).open("people", event=RAID.cohort_id).context["people"]) == 3


def test_an_archives_own_field_that_had_the_name_first_stays_what_it_was(source, reviewer, client):
    OwnField.objects.create(key="household", label="Household", public=True)
    person = published(source, household="Of the miller")
    assert texts(client.get(f"/people/{person}/").text, ".facts dd bdi") == ["Of the miller"]
    assert client.get("/api/v1/people/?own.household=Of the miller").json()["count"] == 1
    header, row = client.get("/downloads/people.csv").text.splitlines()
    assert (header.count("household"), "Of the miller" in row) == (1, True)
    assert "Of the miller" in Moderator(reviewer).text("person", person)


def test_the_static_copy_follows_a_withdrawal_from_a_group(two, tmp_path):
    assert f"households/{HOUSE.cohort_id}/index.html" in public_outputs.copied(tmp_path)
    assert f"es/events/{RAID.cohort_id}/index.html" in public_outputs.copied(tmp_path)
    withdraw(operator(), them(two[1]), "Asked")
    files = public_outputs.copied(tmp_path)
    assert public_outputs.where("Reedling", files) == public_outputs.where("bbbbbbbbb", files) == []
