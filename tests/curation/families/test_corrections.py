"""A correction that a reviewer publishes is dated, and leads with the settled fact."""

import re

import pytest
from django.test import Client

from archive.curation.accounts.setup import operator
from archive.curation.claims.corrections import publish_correction
from archive.curation.claims.reviews import supersede
from archive.curation.claims.visibility import set_shown
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import withdraw
from archive.models import Claim, Correction
from archive.values.errors import Refused
from archive.values.types.ages import Age
from archive.values.types.counts import GroupAge
from tests.admin.conftest import Moderator
from tests.factories import add_claim, add_event_fact, an_event, claims, public_event, published, them
from tests.markup import select
from tests.promises import public_outputs

NOTE = "An early report, quoting Corvin Marrowgate, gave another age."


def words(address):
    return " ".join(select(Client().get(address).text, "html")[0].text(separator=" ").split())


@pytest.fixture
def settled(source, other_source):
    person = published(source, age="43", event=an_event(source))
    new = add_claim(person, other_source, "age", "34", corrects=Claim.objects.get(field="age").id, reason="Private")
    supersede(operator(), claims(new))
    return Claim.objects.get(id=new)


def test_a_correction_is_public_only_if_a_reviewer_chooses_and_then_leads_with_the_fact(settled, reviewer):
    assert "No corrections" in words("/corrections/")
    desk = Moderator(reviewer)
    assert "Tell readers it was corrected" in desk.text("person", settled.victim_id)
    desk.submit("claim_announce", settled.id, text=NOTE)
    day = Correction.objects.get().written_at
    for address in ("/corrections/", f"/people/{settled.victim_id}/"):
        assert re.search(rf"{day.day} {day:%B %Y} Age : 34 (\d )?{NOTE}", words(address)), address


@pytest.mark.parametrize(
    "take_away",
    [
        lambda user, claim: withdraw(user, them(claim.victim_id), "Her sister asked"),
        lambda user, claim: set_shown(user, claims(claim.id), False),
        lambda user, claim: Moderator(user).submit("correction_remove", Correction.objects.get().id, reason="Unkind"),
    ],
)
def test_a_correction_never_stands_without_its_fact(settled, reviewer, take_away):
    publish_correction(reviewer, settled.id, NOTE)
    take_away(reviewer, settled)
    assert public_outputs.where("another age", public_outputs.served()) == []
    assert "No corrections" in words("/corrections/")


def test_a_protected_name_is_withheld_from_a_correction(settled, reviewer):
    publish_correction(reviewer, settled.id, NOTE)
    protect_names(reviewer, Claim.objects.get(field="event").value, ["Corvin Marrowgate"])
    assert "quoting [name withheld], gave" in words("/corrections/")


def test_what_was_replaced_cannot_lead_a_correction(settled, reviewer):
    with pytest.raises(Refused, match="settled fact"):
        publish_correction(reviewer, settled.corrects_id, NOTE)


def test_an_event_has_corrections_too(source, reviewer):
    event = public_event(source)
    publish_correction(reviewer, add_event_fact(event, source, "ages", GroupAge(Age(6, 7), "the children")), NOTE)
    assert NOTE in words(f"/events/{event.id}/") and "the children: aged 6 to 7" in words("/corrections/")
