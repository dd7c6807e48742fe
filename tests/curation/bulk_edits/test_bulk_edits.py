"""One field of many people is set, corrected or rejected through the ordinary review, and undone in one step."""

import pytest

from archive.admin.shared.history import told
from archive.curation.accounts.setup import operator
from archive.curation.bulk_edits.edits import begin_edit, choose, edit_some
from archive.curation.claims.reviews import dispute, reopen
from archive.curation.claims.visibility import set_shown
from archive.curation.duplicates.merge_undo import unmerge
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.people import bulk_reviews
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import SourceDetails, add_source
from archive.curation.transactions import NotAllowed
from archive.importing.background import import_some
from archive.importing.undo import undo
from archive.models import Claim, HistoryEntry, Selection, TakeDown
from archive.models.imports import Stage
from archive.public import read
from archive.values.errors import Refused
from tests.factories import add_claim, add_fact, claims, draft, published, shown, state_of, them
from tests.importing.lists import imported, person_named, planned

from .edits import an_edit, edited


@pytest.fixture
def three(source):
    return [
        published(source, "Ines Valderrey"),
        published(source, "Tam Reedling", born="1950"),
        published(source, "Mara Oster", born="1961"),
    ]


def births(people):
    return [shown(each, "born") for each in people]


def test_setting_adds_a_cited_claim_and_leaves_a_conflict_for_a_reviewer(three, other_source, reviewer):
    batch = edited(three, other_source, "set", "born", "March 1950", by=reviewer)
    assert births(three) == [["March 1950"], ["March 1950"], ["1961"]]
    assert batch.claims.get(victim=three[2]).state == "proposed"
    assert [each.victim_id for each in batch.problems.all()] == [three[2]]
    assert HistoryEntry.objects.get(victim=three[0], action="edited-in-bulk").reason == "The register says so"
    assert edited(three, other_source, "set", "born", "March 1950").results == {"unchanged": 3}
    assert undo(reviewer, batch).reverted == 3
    assert births(three) == [[], ["1950"], ["1961"]]
    assert not batch.claims.exclude(state="rejected").exists() and not Selection.objects.exists()


def test_correcting_replaces_only_the_value_named_and_is_undone(three, other_source):
    batch = edited(three, other_source, "correct", "born", "1951", only="1950")
    assert births(three) == [[], ["1951"], ["1961"]]
    undo(operator(), batch)
    assert births(three) == [[], ["1950"], ["1961"]]


def test_a_date_that_cannot_be_true_of_one_person_waits_and_the_rest_go_on(source, other_source):
    people = [published(source, "Tam Reedling", born="1950", died="1960"), published(source, born="1950")]
    batch = edited(people, other_source, "correct", "born", "1970")
    assert births(people) == [["1950"], ["1970"]]
    assert "cannot be true" in batch.problems.get(victim=people[0]).message


def test_what_was_rejected_stands_again_with_its_dispute_and_a_restore_will_not_reject_it(three, source, other_source):
    dispute(operator(), claims(add_claim(three[1], other_source, "born", "1955")))
    waiting = add_claim(three[0], source, "born", "1940")
    batch = edited(three, other_source, "reject", "born", only_source=source.id)
    assert births(three) == [[], ["1955"], []] and state_of(waiting) == "rejected"
    lines = TakeDown.objects.count()
    undo(operator(), batch)
    assert births(three) == [[], ["1950", "1955"], ["1961"]]
    assert {each.status for each in read.person(three[1])[0].facts_of("born")} == {"disputed"}
    assert Claim.objects.get(victim=three[0], field="born", state="proposed").value == "1940"
    assert TakeDown.objects.count() == lines + 2


def test_undoing_a_rejection_keeps_what_was_decided_since(three, other_source):
    batch = edited(three, other_source, "reject", "born")
    add_fact(three[1], other_source, "born", "1955")
    reopen(operator(), Claim.objects.filter(victim=three[2], field="born"), "Look again")
    undo(operator(), batch)
    assert births(three) == [[], ["1955"], []]
    assert sorted(Claim.objects.filter(state="proposed").values_list("value", flat=True)) == ["1950", "1961"]


@pytest.mark.parametrize("second_review", [False, True])
def test_what_needs_another_reviewer_waits_and_is_accepted_together(
    three, other_source, contributor, reviewer, administrator, second_review
):
    change_settings(operator(), {"second_review": second_review})
    batch = edited(three, other_source, "correct", "born", "1951", by=administrator if second_review else contributor)
    assert births(three) == [[], ["1950"], ["1961"]]
    review = bulk_reviews.prepare(reviewer, them(*three), publishing=False, batch=batch.pk)
    bulk_reviews.confirm(reviewer, review.pk, None)
    assert births(three) == [[], ["1951"], ["1951"]]


def test_a_contributor_neither_rejects_nor_takes_a_rejection_back(three, source, contributor, reviewer):
    with pytest.raises(NotAllowed):
        edited(three, source, "reject", "born", by=contributor)
    batch = edited(three, source, "reject", "born", by=reviewer)
    reviewer.role = "contributor"
    assert len(undo(reviewer, batch).kept) == 2
    assert births(three) == [[], [], []]


def test_someone_changed_or_erased_after_being_chosen_is_left(three, other_source):
    selection = choose(operator(), them(*three))
    add_fact(three[1], other_source, "born", "May 1950")
    erase(operator(), three[0], "Asked")
    batch = begin_edit(operator(), selection.pk, an_edit(other_source, "correct", "born", "1951"))
    while import_some():
        pass
    batch.refresh_from_db()
    assert batch.stage is Stage.FINISHED and births(three[1:]) == [["May 1950"], ["1951"]]
    assert "after you chose" in batch.problems.get().message
    with pytest.raises(Refused, match="started already"):
        begin_edit(operator(), selection.pk, an_edit(other_source, "set", "born", "1951"))


def test_an_edit_is_undone_half_way_and_whatever_later_edits_did(three, other_source):
    first = begin_edit(operator(), choose(operator(), them(*three)).pk, an_edit(other_source, "set", "sex", "other"))
    edit_some(operator(), first.pk, 2)
    edited(three, add_source(operator(), SourceDetails("A census")), "set", "occupation", "Weaver")
    assert (result := undo(operator(), first)).reverted == 2 and not result.kept
    assert [(shown(each, "sex"), shown(each, "occupation")) for each in three] == [([], ["Weaver"])] * 3


def test_a_correction_on_a_merged_record_is_undone_after_the_merge_is(source, other_source):
    head, other = published(source), published(source, born="1950")
    merge(operator(), head, other)
    batch = edited([head], other_source, "correct", "born", "1951")
    assert shown(head, "born") == ["1951"]
    unmerge(operator(), other, "Two people")
    undo(operator(), batch)
    assert births([head, other]) == [[], ["1950"]]


def test_what_is_private_and_confidential_is_out_of_an_edits_reach(source, reviewer):
    person, secret = draft(source), add_source(operator(), SourceDetails("A witness", confidential=True))
    set_shown(operator(), claims(claim := add_fact(person, secret, "born", "1950")), False)
    assert edited([person], source, "reject", "born", only="1950", by=reviewer).results == {"unchanged": 1}
    assert state_of(claim) == "accepted"


def test_an_edit_that_cites_a_list_is_no_edition_of_it(db):
    batch = imported("name,died\nMara Oster,1977\nTam Reedling,1978")
    edited([person_named("Mara Oster")], batch.source, "set", "occupation", "Weaver")
    plan = planned("name,died\nTam Reedling,1978\nMara Oster,1977")
    assert plan.results["unchanged"] == 2 and not plan.problems


def test_a_narrowed_correction_replaces_no_other_source_s_word(three, source, other_source):
    theirs = add_claim(three[1], other_source, "born", "1955"), add_fact(three[2], other_source, "born", "1961")
    dispute(operator(), claims(theirs[0]))
    batch = edited(three, source, "correct", "born", "1951", only_source=source.id)
    assert [state_of(each) for each in theirs] == ["disputed", "accepted"]
    assert batch.claims.count() == 2 and "1961" in shown(three[2], "born")


def test_a_correction_replaces_nothing_that_its_reviewer_may_not_see(source, reviewer):
    person, secret = draft(source), add_source(operator(), SourceDetails("A witness", confidential=True))
    add_fact(person, source, "cause", "Drowned")
    hidden = add_fact(person, secret, "cause", "Drowned")
    batch = edited([person], source, "correct", "cause", "Fever", only="Drowned", by=reviewer)
    assert state_of(hidden) == "accepted" and "Another moderator" in batch.problems.get().message


@pytest.mark.parametrize("change", [("correct", "born", "1951"), ("reject", "born")])
def test_the_history_keeps_the_reason_of_a_confidential_edit_from_those_without_the_right(source, contributor, change):
    person, secret = draft(source, born="1950"), add_source(operator(), SourceDetails("A witness", confidential=True))
    edited([person], secret, *change)
    entries = HistoryEntry.objects.filter(victim=person)
    assert "The register says so" in [each.reason for each in told(entries, operator())]
    assert "The register says so" not in [each.reason for each in told(entries, contributor)]
