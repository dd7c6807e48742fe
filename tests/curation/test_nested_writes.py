"""Writes inside one another are rebuilt once, from the claims as they stand at the end."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import add_people
from archive.curation.claims.reviews import reject
from archive.curation.people.publication import publish
from archive.curation.transactions import writing
from archive.models import Ability, Basis, Claim
from tests.factories import says, shown, them


@pytest.fixture
def person(source):
    facts = [says(source, "name", "Mara Oster"), says(source, "outcome", "died"), says(source, "home", "Port Averil")]
    return add_people(operator(), [facts])[0]


def test_a_change_after_publishing_in_the_same_transaction_reaches_the_page(person):
    with writing(user := operator(), Ability.REVIEW):
        publish(user, them(person), Basis.PUBLIC_RECORD, accept_proposed=True)
        reject(user, Claim.objects.filter(field="home"), "It is another person's.")
    assert (shown(person, "name"), shown(person, "home")) == (["Mara Oster"], [])


def test_a_change_that_is_rolled_back_after_publishing_does_not(person):
    with writing(user := operator(), Ability.REVIEW):
        publish(user, them(person), Basis.PUBLIC_RECORD, accept_proposed=True)
        with pytest.raises(ZeroDivisionError), writing(user, Ability.REVIEW):
            reject(user, Claim.objects.filter(field="home"), "It is another person's.")
            raise ZeroDivisionError
    assert shown(person, "home") == ["Port Averil"]
