"""What a reviewer keeps back stays back, by whatever way it might return."""

import pytest
from django.test import Client

from archive.curation import transactions
from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import accept, reject, reopen, supersede
from archive.curation.claims.visibility import move_up, set_quotation_shown, set_shown
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import SourceDetails, add_source, reinstate_source, retract_source
from archive.models import Claim
from archive.public import read
from archive.values.facts import Citation
from tests.admin.conftest import Moderator
from tests.factories import add_claim, add_fact, claims, published, shown

HOME = "12 Quay Lane"


def latest(person, field):
    return Claim.objects.filter(victim=person, field=field).latest("id").id


def page(person):
    return Client().get(f"/people/{person}/").text


@pytest.fixture
def secret(db):
    return add_source(operator(), SourceDetails("Testimony of Rosa", "testimony", confidential=True))


def test_a_second_source_does_not_bring_back_what_was_kept_private(source, other_source, reviewer):
    person = published(source, home=HOME)
    set_shown(reviewer, claims(first := latest(person, "home")), False)
    add_fact(person, other_source, "home", HOME)
    assert shown(person, "home") == []
    set_shown(reviewer, claims(first), True)
    assert len(read.person(person)[0].facts_of("home")[0].citations) == 2


def test_nor_does_a_correction_that_was_already_waiting(source, reviewer, contributor):
    person = published(source, story="She was treated for addiction.")
    old = latest(person, "story")
    new = add_claim(
        person, source, "story", "She was treated for an addiction.", contributor, corrects=old, reason="Typo"
    )
    set_shown(reviewer, claims(old), False)
    supersede(reviewer, claims(new))
    assert shown(person, "story") == []


def test_nor_does_looking_at_it_again(source, reviewer):
    person = published(source, home=HOME)
    set_shown(reviewer, claims(claim := latest(person, "home")), False)
    reject(reviewer, claims(claim), "Doubtful")
    reopen(reviewer, claims(claim), "Less doubtful")
    assert accept(reviewer, claims(latest(person, "home"))).changed == 1
    assert shown(person, "home") == []


def test_nor_does_a_source_that_stands_again(source, other_source, reviewer):
    person = published(source, home=HOME)
    claim = latest(person, "home")
    add_fact(person, other_source, "home", HOME)
    retract_source(reviewer, other_source.id, "Doubtful")
    set_shown(reviewer, claims(claim), False)
    reinstate_source(reviewer, other_source.id, "Sound after all")
    assert shown(person, "home") == []


@pytest.mark.parametrize(
    "take_away",
    [
        lambda user, claim: set_shown(user, claims(claim.id), False),
        lambda user, claim: reject(user, claims(claim.id), "Another woman"),
        lambda user, claim: supersede(
            user, claims(add_claim(claim.victim_id, claim.source, "home", "Averil", corrects=claim.id, reason="Moved"))
        ),
    ],
)
def test_a_quotation_goes_with_any_fact_that_it_was_cited_for(source, reviewer, take_away):
    person = published(Citation(source.id, "page 2", f"Ines Valderrey, of {HOME}, died."), home=HOME)
    assert "Ines Valderrey, of" in page(person)
    take_away(reviewer, Claim.objects.get(field="home"))
    assert HOME not in page(person) and "page 2" in page(person)


def test_a_quotation_can_be_kept_private_wherever_it_is_cited(source, reviewer):
    cited = Citation(source.id, quotation="Ines and Pell were found by the door.")
    people = [published(cited, name) for name in ("Ines Valderrey", "Pell Oster")]
    Moderator(reviewer).submit("claim_quotation", latest(people[0], "name"), shown="False")
    assert [each for each in people if "by the door" in page(each)] == []
    set_quotation_shown(reviewer, latest(people[1], "outcome"), True)
    assert [each for each in people if "by the door" in page(each)] == people


def test_only_someone_who_may_see_its_source_can_read_or_show_what_is_private(source, secret, reviewer, administrator):
    person = published(source)
    claim = add_fact(person, secret, "cause", "I watched from my kitchen opposite.")
    desk = Moderator(reviewer)
    assert "kitchen" not in desk.text("person", person) + desk.text("claim_show", claim)
    assert desk.open("claim_correct", claim).status_code == 403
    assert set_shown(reviewer, claims(claim), True).own == 1 and shown(person, "cause") == []
    assert "kitchen" in Moderator(administrator).text("person", person)


def test_showing_a_fact_needs_the_second_person_too(source, reviewer, administrator):
    person = published(source)
    accept(reviewer, claims(claim := add_claim(person, source, "cause", "Smoke.", reviewer)))
    change_settings(administrator, {"second_review": True})
    set_shown(reviewer, claims(claim), True)
    assert shown(person, "cause") == []
    set_shown(administrator, claims(claim), True)
    assert shown(person, "cause") == ["Smoke."]


def test_nothing_public_tells_that_two_facts_come_from_one_witness(source, secret):
    another = add_source(operator(), SourceDetails("Testimony of Jon", "testimony", confidential=True))
    for name, witness in (("Ana", secret), ("Pell", secret), ("Maud", another)):
        add_fact(published(source, name), witness, "occupation", "Teacher")
    answer = Client().get("/api/v1/people/")
    (cited,) = {each["citations"][0]["source"] for one in answer.json()["results"] for each in one["facts"][2:]}
    assert read.source(cited).confidential and secret.id not in answer.text
    assert Client().get(f"/sources/{secret.id}/").status_code == 404


def test_a_source_goes_with_the_last_person_who_cites_it_even_in_a_wide_change(source, reviewer, monkeypatch):
    people = [published(source, name) for name in ("Ana", "Pell", "Maud")]
    notice = add_source(reviewer, SourceDetails("In memory of Ana"))
    add_fact(people[0], notice, "home", "Averil")
    monkeypatch.setattr(transactions, "BATCH_SIZE", 2)
    retract_source(reviewer, source.id, "Forged")
    assert "In memory" not in Client().get("/api/v1/sources/").text
    assert Client().get(f"/sources/{notice.id}/").status_code == 410


def test_paragraphs_can_be_put_in_order(source, other_source, reviewer):
    person = published(source, story="One.")
    add_fact(person, source, "story", "Two.")
    add_fact(person, other_source, "story", "One.")
    last = add_fact(person, source, "story", "Three.")
    move_up(reviewer, last)
    assert shown(person, "story") == ["One.", "Three.", "Two."]
    assert [move_up(reviewer, last).changed for _ in range(2)] == [1, 0]
    assert shown(person, "story") == ["Three.", "One.", "Two."]
