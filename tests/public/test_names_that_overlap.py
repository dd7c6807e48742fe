"""One name is withheld, and another that shares words with it is not."""

import pytest
from django.test import Client

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import supersede
from archive.curation.mentions.protected_names import protect_names, set_attribution
from archive.curation.people.publication import publish, withdraw
from archive.curation.people.safeguards import clear_lookalike
from archive.models import Basis, Claim, ProtectedName, PublicPerson, Victim
from archive.public.build.preview import build_now
from archive.values.facts import Citation
from tests.factories import add_claim, claims, draft, event_says, public_event, published, shown, them
from tests.importing.lists import imported


def test_withdrawing_leaves_another_persons_name(source):
    gone, _other = published(source, "Juan Carlos Quorwick"), published(source, "Juan Carlos Oster")
    event = public_event(source, account="Juan Carlos Oster rang the bell.")
    withdraw(operator(), them(gone), "Asked")
    assert event_says(event) == ["Juan Carlos Oster rang the bell."]


def test_a_second_withdrawal_reaches_text_that_the_first_cut(source):
    first, second = published(source, "Juan Carlos Quorwick"), published(source, "Juan Carlos Oster")
    friend = published(source, story="She rowed with Juan Carlos Oster.")
    withdraw(operator(), them(first), "Asked")
    withdraw(operator(), them(second), "Asked")
    assert shown(friend, "story") == [each.value.text for each in build_now(friend)[0].facts_of("story")]


def test_withdrawing_withholds_an_earlier_spelling(source):
    gone = published(source, "Zelie Quorwick")
    old = Claim.objects.get(victim=gone, field="name").id
    supersede(operator(), claims(add_claim(gone, source, "name", "Zelie Korvik", corrects=old, reason="Spelling")))
    event = public_event(source, account="Zelie Quorwick rang the bell.")
    withdraw(operator(), them(gone), "Asked")
    assert "Quorwick" not in event_says(event)[0]


@pytest.mark.parametrize(
    "words", ["The gunman was Orvel, Nessa’s son.", "Police named Orvel. Nessa had died that morning."]
)
def test_a_victims_name_does_not_shelter_the_protected_surname(source, words):
    event = public_event(source, account=words)
    published(source, "Nessa Orvel", event=event)
    protect_names(operator(), event.id, ["Dorn Orvel"])
    assert event_says(event) == []


@pytest.mark.parametrize("locator", ["https://news.example/wiki/Dorn_Orv%C3%A9l", "#DornOrvelTrial"])
def test_a_protected_name_in_a_locator(source, locator):
    event = public_event(source)
    person = published(Citation(source.id, locator=locator), event=event)
    protect_names(operator(), event.id, ["Dorn Orvél"])
    assert locator not in Client().get(f"/people/{person}/").text


def test_a_protected_person_with_a_middle_name_is_held(source):
    event = public_event(source)
    protect_names(operator(), event.id, ["Dorn Orvel"])
    person = draft(source, "Dorn Piet Orvel", event=event)
    assert publish(operator(), them(person), Basis.PUBLIC_RECORD, accept_proposed=True).published == 0
    clear_lookalike(operator(), person, "He is the father, and was killed first")
    assert publish(operator(), them(person)).published == 1 and shown(person, "name") == ["Dorn Piet Orvel"]


def test_an_attributed_name_stands_though_a_brother_is_protected(source):
    event = public_event(source, responsibility="The court convicted Dorn Orvel.")
    protect_names(operator(), event.id, ["Dorn Orvel", "Rafe Orvel"])
    set_attribution(operator(), event.id, True, [ProtectedName.objects.get(spelling="Dorn Orvel").id], "The verdict")
    assert event_says(event, "responsibility") == ["The court convicted Dorn Orvel."]


def test_a_withdrawn_name_with_initial_or_title(source):
    gone = published(source, "Zelie Quorwick")
    event = public_event(source, account="Zelie M. Quorwick and Zelie “Zee” Quorwick.")
    withdraw(operator(), them(gone), "Asked")
    assert "Quorwick" not in event_says(event)[0]


def test_withdrawing_leaves_another_persons_sort_form(db):
    batch = imported("given_names,family_name,outcome\nJuan Carlos,Quorwick Pell,died\nJuan Carlos,Oster Vane,died")
    publish(operator(), Victim.objects.filter(import_rows__batch=batch), Basis.PUBLIC_RECORD, accept_proposed=True)
    withdraw(operator(), Victim.objects.filter(label__name__contains="Quorwick"), "Asked")
    assert "withheld" not in PublicPerson.objects.get().document
