import pytest

from archive.curation import transactions
from archive.curation.claims.proposals import add_people
from archive.curation.claims.reviews import accept, dispute, reject, reopen, supersede
from archive.curation.claims.visibility import set_shown
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import SourceDetails, add_source, reinstate_source, retract_source
from archive.curation.transactions import NotAllowed
from archive.models import Claim, HistoryEntry, Victim
from archive.public import read
from archive.values.errors import BadValue, Refused
from archive.values.facts import Citation
from archive.values.types.base import NOT_KNOWN
from archive.values.types.counts import Toll
from tests.factories import (
    add_claim,
    add_event_fact,
    add_fact,
    an_event,
    claims,
    draft,
    published,
    says,
    shown,
    state_of,
)


def fact(person, field):
    (found,) = read.person(person)[0].facts_of(field)
    return found


def test_a_proposal_changes_nothing_public_until_it_is_accepted(source, contributor, reviewer):
    person = published(source)
    stamp = read.site().stamp
    claim = add_claim(person, source, "born", "1961", by=contributor)
    assert (shown(person, "born"), read.site().stamp) == ([], stamp)
    accept(reviewer, claims(claim))
    assert shown(person, "born") == ["1961"]
    assert read.site().stamp != stamp


@pytest.mark.parametrize("decide", [accept, dispute, supersede, lambda user, them: reject(user, them, "Wrong")])
def test_a_contributor_cannot_review(source, contributor, decide):
    claim = add_claim(draft(source), source, "born", "1961")
    with pytest.raises(NotAllowed):
        decide(contributor, claims(claim))
    assert state_of(claim) == "proposed"


def test_one_bad_value_keeps_the_whole_batch_out(source, contributor):
    people = [[says(source, "name", "Pell")], [says(source, "name", "Maud"), says(source, "outcome", NOT_KNOWN)]]
    with pytest.raises(BadValue):
        add_people(contributor, people)
    assert not Victim.objects.exists()


def test_equal_claims_fold_into_one_fact_with_both_citations(source, other_source):
    person = published(source, home="Port Averil")
    add_fact(person, other_source, "home", "PORT AVERIL")
    assert fact(person, "home").value.text == "Port Averil"
    assert [each.source for each in fact(person, "home").citations] == [source.id, other_source.id]


def test_the_more_precise_of_two_compatible_dates_leads_and_the_other_is_cited_for_what_it_says(source, other_source):
    person = published(source, born="1961")
    add_fact(person, other_source, "born", "March 1961")
    assert shown(person, "born") == ["March 1961"]
    assert [(each.source, each.says and each.says.text) for each in fact(person, "born").citations] == [
        (other_source.id, None),
        (source.id, "1961"),
    ]


def test_that_one_source_does_not_know_is_no_conflict_with_one_that_does(source, other_source):
    person = published(source, born=NOT_KNOWN)
    assert shown(person, "born") == ["not known"]
    add_fact(person, other_source, "born", "1961")
    assert shown(person, "born") == ["1961"]
    assert [each.source for each in fact(person, "born").citations] == [other_source.id]


def test_a_conflict_waits_until_a_reviewer_chooses_with_a_reason(source, other_source, reviewer):
    person = published(source, age="33")
    rival = add_claim(person, other_source, "age", "34")
    assert accept(reviewer, claims(rival)).in_conflict == 1
    with pytest.raises(Refused, match="Give a reason"):
        supersede(reviewer, claims(rival))
    assert shown(person, "age") == ["33"]
    supersede(reviewer, claims(rival), "The certificate says so.")
    assert shown(person, "age") == ["34"]
    assert Claim.objects.get(value="33").superseded_by_id == rival


def test_two_contradicting_claims_cannot_both_be_chosen(source, other_source, reviewer):
    person = draft(source, age="33")
    add_claim(person, other_source, "age", "34")
    with pytest.raises(Refused, match="contradict"):
        supersede(reviewer, Claim.objects.filter(field="age"), "Both")


def test_disputed_values_are_shown_together_until_one_is_chosen(source, other_source, reviewer):
    person = published(source, age="33")
    rival = add_claim(person, other_source, "age", "34")
    dispute(reviewer, claims(rival))
    facts = read.person(person)[0].facts_of("age")
    assert [(each.value.text, each.status, each.citations[0].source) for each in facts] == [
        ("33", "disputed", source.id),
        ("34", "disputed", other_source.id),
    ]
    supersede(reviewer, claims(rival), "Settled by the certificate.")
    assert (fact(person, "age").value.text, fact(person, "age").status) == ("34", "accepted")


def test_a_correction_replaces_the_fact_from_every_source_and_keeps_its_place(source, other_source, reviewer):
    person = published(source, story="She tought.")
    add_fact(person, other_source, "story", "She tought.")
    add_fact(person, source, "story", "She sang.")
    first = Claim.objects.filter(field="story").order_by("id").first()
    correction = add_claim(person, source, "story", "She taught.", corrects=first.id, reason="Spelling")
    assert accept(reviewer, claims(correction)).changed == 0
    supersede(reviewer, claims(correction))
    assert shown(person, "story") == ["She taught.", "She sang."]


def test_correcting_only_a_citation_leaves_other_sources_standing(source, other_source, reviewer):
    person = published(source, age="33")
    wrong = add_fact(person, Citation(other_source.id, "page 1"), "age", "33")
    right = add_claim(person, Citation(other_source.id, "page 7"), "age", "33", corrects=wrong, reason="Wrong page")
    supersede(reviewer, claims(right))
    assert [each.locator for each in fact(person, "age").citations] == ["", "page 7"]


def test_a_correction_of_something_kept_private_stays_private(source, reviewer):
    person = published(source)
    old = add_fact(person, source, "home", "3 Quay Street")
    set_shown(reviewer, claims(old), False)
    supersede(reviewer, claims(add_claim(person, source, "home", "5 Quay Street", corrects=old, reason="Number")))
    assert shown(person, "home") == []


def test_a_rejected_claim_is_kept_and_can_be_looked_at_again(source, reviewer):
    person = published(source)
    claim = add_fact(person, source, "occupation", "Teacher")
    reject(reviewer, claims(claim), "She never worked there.")
    assert (shown(person, "occupation"), state_of(claim)) == ([], "rejected")
    reopen(reviewer, claims(claim), "It was her sister who did not.")
    assert shown(person, "occupation") == []
    accept(reviewer, Claim.objects.all())
    assert (shown(person, "occupation"), state_of(claim)) == (["Teacher"], "rejected")


def test_circumstances_are_private_until_a_reviewer_shows_them_and_a_note_is_private_for_good(source, reviewer):
    person = published(source, cause="In the hall", note="Ring her sister")
    assert shown(person, "cause") == []
    set_shown(reviewer, Claim.objects.filter(field="cause"), True)
    assert shown(person, "cause") == ["In the hall"]
    with pytest.raises(Refused, match="never shown"):
        set_shown(reviewer, Claim.objects.filter(field="note"), True)


def test_tolls_conflict_only_within_one_scope(source, other_source):
    event = an_event()
    tolls = [Toll(11, 11, "at the school"), Toll(13, 13, "in all"), Toll(12, 12, "At the School")]
    states = [state_of(add_event_fact(event, source, "toll", toll)) for toll in tolls]
    assert states == ["accepted", "accepted", "proposed"]


def test_with_second_review_on_nobody_accepts_their_own_entry(source, reviewer, administrator):
    change_settings(administrator, {"second_review": True})
    claim = add_claim(published(source), source, "born", "1961", by=reviewer)
    for decide in (accept, dispute, supersede):
        assert decide(reviewer, claims(claim)).own == 1
    assert state_of(claim) == "proposed"
    assert accept(administrator, claims(claim)).changed == 1


def test_a_reviewer_cannot_accept_what_rests_on_a_source_that_they_may_not_see(source, reviewer, administrator):
    secret = add_source(administrator, SourceDetails("Interview", confidential=True))
    claim = add_claim(draft(source), secret, "born", "1961")
    assert (accept(reviewer, claims(claim)).own, state_of(claim)) == (1, "proposed")
    assert accept(administrator, claims(claim)).changed == 1


def test_a_source_that_stands_again_cannot_silently_override_what_replaced_it(source, other_source, reviewer):
    person = published(source)
    add_fact(person, other_source, "age", "33")
    retract_source(reviewer, other_source.id, "Doubted")
    add_fact(person, source, "age", "34")
    reinstate_source(reviewer, other_source.id, "Cleared")
    assert [each.status for each in read.person(person)[0].facts_of("age")] == ["disputed", "disputed"]


def test_a_set_is_reviewed_across_batches_with_one_history_entry_a_person(source, reviewer, monkeypatch):
    monkeypatch.setattr(transactions, "BATCH_SIZE", 3)
    people = {draft(source, "Pell") for _ in range(7)}
    assert accept(reviewer, Claim.objects.filter(state="proposed")).changed == 14
    entries = HistoryEntry.objects.filter(action="accepted", actor=reviewer)
    assert sorted(entries.values_list("victim", flat=True)) == sorted(people)
    assert "Pell" not in str(list(HistoryEntry.objects.values()))
