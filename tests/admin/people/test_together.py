"""Entering and correcting who was together, and the ties of family that follow from others."""

import pytest
from django.urls import reverse

from archive.curation.accounts.setup import operator
from archive.curation.claims.visibility import set_shown
from archive.curation.people.relatives import relate
from archive.models import Claim, Event
from archive.public import read
from archive.values.facts import Citation
from archive.values.types.relatives import Relative
from tests.factories import published, shown
from tests.markup import input_values, texts


@pytest.fixture
def people(source):
    return [published(source, name) for name in ("Ines Valderrey", "Tam Reedling", "Mara Oster")]


def put_with(client, source, person, name, kind="household", corrects=""):
    """Takes the first offer: the other's group, if they have one."""
    address = f"{reverse(f'admin:{kind}_add', args=[person])}?q={name}&corrects={corrects}"
    company = input_values(client.get(address).text, "company")[0]
    answers = {"company": company, "how": "picked", "source": source.id, "reason": "A slip"}
    return client.confirmed(client.post(address, answers, follow=True))


def test_a_household_is_begun_with_two_and_joined_by_a_third(as_reviewer, people, source):
    put_with(as_reviewer, source, people[0], "Tam")
    record = put_with(as_reviewer, source, people[2], "Tam").text
    (ids,) = {tuple(shown(each, "household")) for each in people}
    assert "Ines Valderrey; Mara Oster; Tam Reedling" in record
    assert len(texts(as_reviewer.text("cohort", "household", ids[0]), ".rows .badge.good")) >= 3


def test_a_correction_moves_someone_and_the_one_left_alone_is_told_why(as_reviewer, people, source):
    put_with(as_reviewer, source, people[0], "Tam")
    claim = Claim.objects.get(victim=people[0], field="household").id
    assert as_reviewer.open("claim_correct", claim).url.endswith(f"/household/add/?corrects={claim}")
    put_with(as_reviewer, source, people[0], "Mara", corrects=claim)
    assert shown(people[0], "household") == shown(people[2], "household") != shown(people[1], "household") == []
    assert "nobody else is shown in it" in as_reviewer.text("person", people[1])


def test_what_a_contributor_enters_waits(as_contributor, people, source):
    put_with(as_contributor, source, people[0], "Tam", "incident")
    assert list(Claim.objects.filter(field="incident").values_list("state", flat=True)) == ["proposed"] * 2


def test_an_incident_can_be_given_a_title_once(as_reviewer, people, source):
    put_with(as_reviewer, source, people[0], "Tam", "incident")
    (incident,) = shown(people[0], "incident")
    as_reviewer.submit("incident_title", incident, title="The night at the mill")
    assert Event.objects.get().id == incident
    assert "has a title already" in as_reviewer.submit("incident_title", incident, title="Another").text


@pytest.fixture
def children(people, source):
    for child in people[1:]:
        relate(operator(), people[0], Relative(child, "child"), Citation(source.id))
    return people[1:]


def proposed(client, person):
    return texts(client.text("person", person), "#proposed-ties li > a")


def test_two_children_of_one_mother_are_proposed_as_siblings_and_shown_once_recorded(as_reviewer, children):
    assert (proposed(as_reviewer, children[0]), shown(children[0], "relative")) == (["Mara Oster"], ["Parent"])
    as_reviewer.submit("relative_follows", *children, answer="yes", seen="")
    for each in children:
        tie = read.person(each)[0].facts_of("relative")[-1]
        assert (tie.value.detail["kind"], tie.citations[0].inferred) == ("sibling", True)
        assert proposed(as_reviewer, each) == []


def test_a_tie_that_was_declined_is_not_proposed_again(as_reviewer, as_contributor, children):
    assert as_contributor.submit("relative_follows", *children, answer="no", seen="").status_code == 403
    as_reviewer.submit("relative_follows", *children, answer="no", seen="")
    assert [(proposed(as_reviewer, each), shown(each, "relative")) for each in children] == [([], ["Parent"])] * 2


def test_nothing_follows_from_a_tie_that_either_side_keeps_private(as_reviewer, children):
    set_shown(operator(), Claim.objects.filter(victim=children[0], field="relative"), False)
    assert [proposed(as_reviewer, each) for each in children] == [[], []]
