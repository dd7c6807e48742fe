"""Writes inside one another are rebuilt once, from the claims as they stand at the end."""

import pytest

from archive.curation import transactions
from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import add_people
from archive.curation.claims.reviews import reject
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import publish
from archive.curation.transactions import writing
from archive.models import Ability, Basis, Claim
from archive.public.build.record_data import load_people
from archive.values.facts import Citation
from tests.factories import an_event, says, shown, them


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


@pytest.mark.parametrize("protected", [False, True])
def test_people_who_are_not_loaded_again_are_as_they_would_be_loaded(source, monkeypatch, protected):
    event, compared = an_event(source), []
    if protected:
        protect_names(operator(), event.id, ["Corvin Thale"], "He set the fire.")
    monkeypatch.setattr(transactions, "load_people", lambda ids: pytest.fail("They were loaded again."))
    monkeypatch.setattr(
        transactions, "store_labels", lambda people: compared.append(people == load_people([e.id for e in people]))
    )
    quoted = Citation(source.id, " page  2", "Mara Oster, of the quay")
    facts = [says(quoted, "name", "Mara  Oster"), says(source, "outcome", "died"), says(source, "event", event)]
    people = add_people(operator(), [[*facts, says(source, "died", "about 1977")], facts[:1]])
    result = publish(operator(), them(*people), Basis.PUBLIC_RECORD, accept_proposed=True)
    assert (result.published, len(result.held), compared) == (1, 1, [True, True])
