"""Merging two records of one person, and undoing it."""

import pytest
from django.db import transaction
from django.test import Client
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from archive.curation.accounts.setup import operator
from archive.curation.claims import reviews
from archive.curation.claims.proposals import leave_note
from archive.curation.duplicates.merge_undo import unmerge
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import publish, reinstate, withdraw
from archive.curation.people.safeguards import clear_lookalike, place_hold, record_consent
from archive.curation.transactions import NotAllowed
from archive.models import (
    ArchiveSettings,
    Basis,
    Claim,
    FamilyContact,
    Gone,
    Hold,
    KnownName,
    LabelSound,
    LabelWord,
    Merge,
    Pair,
    PersonLabel,
    PublicCitation,
    PublicGroup,
    PublicPart,
    PublicPerson,
    PublicSound,
    PublicSource,
    PublicTally,
    PublicWord,
    Standing,
    Victim,
    Wish,
)
from archive.models.duplicates import group_of
from archive.public import read
from archive.values.errors import Refused
from archive.values.subjects import Subject
from archive.values.types.counts import Headcount
from archive.values.wishes import Matter
from tests.factories import add_claim, add_fact, an_event, claims, draft, published, shown, state_of, them


def status(person):
    return Client().get(f"/people/{person}/").status_code


def snapshot():
    tables = (Victim, Claim, Hold, Merge, PersonLabel, LabelWord, LabelSound, KnownName, Gone, PublicPerson)
    found = {}
    for model in (*tables, PublicSource, PublicPart, PublicCitation, PublicWord, PublicSound, PublicGroup, PublicTally):
        columns = [each.attname for each in model._meta.concrete_fields if not each.auto_created]
        rows = model.objects.values_list(*(each for each in columns if each not in ("revision", "compared")))
        found[model.__name__] = sorted(rows, key=repr)
    return found


@pytest.fixture
def twice(source, other_source):
    return (
        published(source, "Ines Valderrey", born="1950", home="Saltmere"),
        published(other_source, "Inez Balderrey", born="1951", occupation="Teacher"),
    )


def test_a_merge_keeps_every_claim_counts_the_person_once_and_redirects(twice):
    first, second = twice
    before = list(Claim.objects.order_by("id").values())
    assert merge(operator(), second, first) == first
    assert list(Claim.objects.order_by("id").values()) == before
    assert (shown(first, "name"), shown(first, "occupation")) == (["Ines Valderrey", "Inez Balderrey"], ["Teacher"])
    assert Client().get("/api/v1/people/").json()["count"] == 1
    assert [each.id for each in read.search(read.People(), "Inez Balderrey", read.site(), 5).matches] == [first]
    for address in ("/people/{}/", "/api/v1/people/{}/"):
        response = Client().get(address.format(second))
        assert (response.status_code, response["Location"]) == (301, address.format(first))
        assert response["Cache-Control"] == "no-cache"
    assert [each.keep for each in read.changes(0, "", read.latest_revision(), 50)[1] if each.id == second] == [False]
    assert group_of(second) == [first, second]


def test_a_conflict_goes_to_review_and_the_choice_is_taken_back_with_the_merge(twice):
    first, second = twice
    before = snapshot()
    merge(operator(), first, second)
    assert PersonLabel.objects.get(victim=first).conflict
    assert [fact.status for fact in read.person(first)[0].facts_of("born")] == ["disputed"] * 2
    reviews.supersede(operator(), Claim.objects.filter(victim=second, field="born"), "The register is nearer")
    assert shown(first, "born") == ["1951"]
    unmerge(operator(), second, "Two cousins")
    assert (shown(first, "born"), shown(second, "born")) == (["1950"], ["1951"])
    assert Claim.objects.filter(victim=first).count() == 4
    assert snapshot()["PublicPerson"] == before["PublicPerson"]


def test_a_dispute_between_the_two_ends_with_the_merge(twice):
    before = snapshot()
    merge(operator(), *twice)
    reviews.dispute(operator(), Claim.objects.filter(field="born"))
    unmerge(operator(), twice[1], "Two cousins")
    assert snapshot() == before


def test_a_proposal_that_lost_to_the_other_record_is_proposed_again(source):
    first, second = published(source, born="1950"), draft(source, born="1951")
    merge(operator(), first, second)
    reviews.supersede(operator(), Claim.objects.filter(victim=first, field="born"), "Better")
    unmerge(operator(), second, "Two cousins")
    assert PersonLabel.objects.get(victim=second).born == "1951"
    erase(operator(), first, "Nothing of the other may stand in the way")
    assert Victim.objects.get().id == second


def test_later_facts_stay_and_a_correction_goes_with_what_it_corrects(twice, source):
    first, second = twice
    merge(operator(), first, second)
    add_fact(first, source, "sex", "female")
    work = Claim.objects.get(field="occupation").id
    correction = add_claim(first, source, "occupation", "Head teacher", corrects=work, reason="Promoted")
    reviews.supersede(operator(), claims(correction))
    unmerge(operator(), second, "Two cousins")
    assert [shown(each, field) for each in twice for field in ("sex", "occupation")] == [
        ["Female"],
        [],
        [],
        ["Head teacher"],
    ]
    assert state_of(work) == "superseded"


@pytest.mark.parametrize("keep_back", [withdraw, place_hold])
@pytest.mark.parametrize("which", [0, 1])
def test_the_strictest_record_governs_the_group_and_only_until_it_is_parted(twice, keep_back, which):
    keep_back(operator(), them(twice[which]), "The family objects")
    head = merge(operator(), *twice)
    assert [status(each) for each in twice] == [410, 410]
    assert publish(operator(), them(*twice), Basis.PUBLIC_RECORD).published == 0
    unmerge(operator(), min(set(twice) - {head}), "Two cousins")
    assert (status(twice[which]), status(twice[1 - which])) == (410, 200)


@pytest.mark.parametrize("keep_back", [withdraw, place_hold])
def test_undoing_brings_back_nobody_who_was_taken_down_while_merged(twice, keep_back):
    keep_back(operator(), them(merge(operator(), *twice)), "The family objects")
    unmerge(operator(), twice[1], "Two cousins")
    assert [status(each) for each in twice] == [410, 410]


def test_a_group_is_published_again_as_one(twice):
    withdraw(operator(), them(twice[1]), "Asked")
    merge(operator(), *twice)
    reviews.dispute(operator(), Claim.objects.filter(field="born"))
    reinstate(operator(), twice[0], "The family agrees")
    assert [status(each) for each in twice] == [200, 301]
    unmerge(operator(), twice[1], "Two cousins")
    assert [status(each) for each in twice] == [200, 410]


def test_a_record_that_says_they_are_living_needs_consent_for_the_whole_group(source):
    first, second = published(source, outcome="missing"), draft(source, outcome="found-alive")
    reviews.accept(operator(), Claim.objects.filter(victim=second))
    merge(operator(), first, second)
    assert status(first) == 410
    record_consent(operator(), first, True, "By letter")
    assert status(first) == 200


def test_a_name_protected_for_one_record_is_withheld_from_the_other(source):
    fire, flood = an_event(source), an_event(source, "The flood")
    protect_names(operator(), fire.id, ["Corvin Marrowgate"])
    first, second = published(source, event=flood, story="She taught Corvin Marrowgate."), published(source, event=fire)
    assert "Marrowgate" in shown(first, "story")[0]
    merge(operator(), first, second)
    assert "Marrowgate" not in shown(first, "story")[0]


def test_publishing_a_merged_draft_publishes_the_person_once(source, other_source):
    ids = draft(source), draft(other_source, home="Saltmere")
    head = merge(operator(), *ids)
    assert [status(each) for each in ids] == [404, 404]
    assert publish(operator(), them(*ids), Basis.PUBLIC_RECORD, accept_proposed=True).published == 1
    assert shown(head, "home") == ["Saltmere"]


def test_erasing_either_record_erases_the_person(twice):
    merge(operator(), *twice)
    erase(operator(), twice[1], "Asked")
    assert [model.objects.count() for model in (Victim, Merge, Pair, LabelWord, LabelSound)] == [0] * 5
    assert [status(each) for each in twice] == [410, 410]


def test_merges_that_make_no_sense_or_walk_around_review_are_refused(twice, source, contributor, reviewer):
    first, second = twice
    with pytest.raises(NotAllowed):
        merge(contributor, first, second)
    alone = draft(source, by=reviewer)
    reviews.accept(reviewer, Claim.objects.filter(victim=alone))
    ArchiveSettings.objects.update_or_create(id=1, defaults={"second_review": True})
    many = draft(source, None, count=Headcount(12))
    for other, why in ((first, "already one"), ("nobodyhere", "no longer"), (many, "several"), (alone, "second")):
        with pytest.raises(Refused, match=why):
            merge(reviewer, first, other)
    with pytest.raises(Refused, match="not merged"):
        unmerge(reviewer, second, "Why not")


PEOPLE = st.lists(
    st.tuples(
        st.sampled_from(["Ines Valderrey", "Inez Balderrey", "Tam Reedling"]),
        st.sampled_from([None, "1950", "1950-03", "1951"]),
        st.sampled_from(["draft", "published", "published", "withdrawn", "held"]),
    ),
    min_size=2,
    max_size=4,
)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(people=PEOPLE, chance=st.randoms(use_true_random=False))
def test_any_chain_of_merges_undone_in_any_order_changes_nothing(source, other_source, people, chance):
    with transaction.atomic():
        made = [
            (draft if state == "draft" else published)(chance.choice([source, other_source]), name, born=born)
            for name, born, state in people
        ]
        for id_, (_, _, state) in zip(made, people, strict=True):
            if keep_back := {"withdrawn": withdraw, "held": place_hold}.get(state):
                keep_back(operator(), them(id_), "Asked")
            elif state == "draft":
                clear_lookalike(operator(), id_, "Checked")
        before, apart = snapshot(), list(made)
        while len(apart) > 1:
            chance.shuffle(apart)
            apart.append(merge(operator(), apart.pop(), apart.pop()))
        assert sorted(group_of(made[0])) == sorted(made)
        assert PublicPerson.objects.count() <= 1
        for id_ in chance.sample([each for each in made if each not in apart], len(made) - 1):
            unmerge(operator(), id_, "A mistake")
        assert snapshot() == before
        transaction.set_rollback(True)


def test_a_family_s_wish_covers_the_group_and_outlives_an_undoing(twice):
    first, second = twice
    merge(operator(), first, second)
    decided = {"standing": Standing.CONFIRMED, "grounds": "Known to us", "decided_by": operator()}
    sister = FamilyContact.objects.create(victim_id=second, name="Maud", added_at=timezone.now(), **decided)
    Wish.objects.create(contact=sister, matter=Matter.PAGE, show=False, state="in-force", made_at=timezone.now())
    leave_note(operator(), Subject.person(second), "Anything that rebuilds the record")
    assert [status(each) for each in twice] == [410, 410]
    unmerge(operator(), second, "Two cousins")
    assert [status(each) for each in twice] == [410, 410]
    assert Hold.objects.get().victim_id == first
