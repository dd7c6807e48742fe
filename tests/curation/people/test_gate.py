import datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import add_people, propose
from archive.curation.claims.reviews import accept, dispute, reject
from archive.curation.people.publication import checklist, publish, reinstate, withdraw
from archive.curation.people.safeguards import lift_holds, place_hold, record_consent, record_wait_passed
from archive.curation.site.settings import change_settings
from archive.curation.transactions import NotAllowed
from archive.models import Basis, Claim, Hold, Victim
from archive.public import read
from archive.values.errors import Refused
from archive.values.subjects import About, Subject
from archive.values.types.base import NOT_KNOWN
from tests.factories import add_claim, an_event, claims, draft, published, says, shown, them


def days_ago(days):
    return (timezone.now().date() - datetime.timedelta(days=days)).isoformat()


def unmet(person, basis=Basis.PUBLIC_RECORD, by=None):
    """Try to publish. Returns the lines of the checklist that stood in the way."""
    result = publish(by or operator(), them(person), basis, accept_proposed=True)
    failed = [check for check in checklist(person) if not check.passed]
    assert [reason for held in result.held for reason in held.reasons] == [check.words for check in failed]
    assert (Victim.objects.get(id=person).state == "published") == (not failed)
    return [check.key for check in failed]


def test_a_contributor_can_neither_publish_nor_withdraw(source, contributor):
    with pytest.raises(NotAllowed):
        publish(contributor, them(draft(source)), Basis.PUBLIC_RECORD)
    with pytest.raises(NotAllowed):
        withdraw(contributor, them(published(source)), "Because")


def test_nothing_unreviewed_passes(source, reviewer):
    (held,) = publish(reviewer, them(draft(source)), Basis.PUBLIC_RECORD).held
    assert held.reasons == ["A reviewer has yet to accept “Name”, “What happened”."]


def test_a_basis_is_needed(source):
    assert unmet(draft(source, died="1994"), basis=None) == ["basis"]


def test_someone_with_no_outcome_is_held_because_they_may_be_living(source):
    assert unmet(draft(source, outcome=None)) == ["facts"]


def test_someone_unnamed_passes_once_a_source_says_that_the_name_is_not_known(source):
    assert unmet(draft(source, name=None)) == ["facts"]
    assert unmet(draft(source, name=NOT_KNOWN)) == []


def test_a_conflict_holds_the_person_until_it_is_marked_as_disputed(source, other_source, reviewer):
    person = draft(source, age="33")
    rival = add_claim(person, other_source, "age", "34")
    assert unmet(person) == ["facts"]
    dispute(reviewer, claims(rival))
    assert unmet(person) == []


def test_a_death_before_a_birth_is_held(source):
    assert unmet(draft(source, born="1995", died="1994")) == ["facts"]


@pytest.mark.parametrize(("days", "lacking"), [(13, ["wait"]), (14, [])])
def test_the_waiting_period_runs_fourteen_days_from_the_death(source, days, lacking):
    assert unmet(draft(source, died=days_ago(days)), Basis.KIN_TOLD) == lacking


@pytest.mark.parametrize(("days", "lacking"), [(13, ["wait"]), (14, [])])
def test_with_no_date_of_death_it_runs_from_the_end_of_the_event(source, days, lacking):
    event = an_event(source, date=f"1990/{days_ago(days)}")
    assert unmet(draft(source, event=event), Basis.KIN_TOLD) == lacking


@pytest.mark.parametrize("died", [None, "1990/..", str(timezone.now().year)])
def test_it_runs_from_the_day_of_entry_if_that_is_earlier_or_there_is_no_date(source, died):
    person = draft(source, died=died)
    assert unmet(person, Basis.KIN_TOLD) == ["wait"]
    them(person).update(entered_at=timezone.now() - datetime.timedelta(days=14))
    assert unmet(person, Basis.KIN_TOLD) == []


@pytest.mark.parametrize("basis", Basis)
def test_only_a_familys_request_or_a_public_record_lifts_the_wait(source, basis):
    lifted = basis.value in ("family-request", "public-record")
    assert unmet(draft(source, died=days_ago(1)), basis) == ([] if lifted else ["wait"])


def test_a_reviewer_can_record_that_the_wait_has_passed_only_where_there_is_no_date(source, reviewer):
    undated, dated = draft(source), draft(source, died=days_ago(1))
    accept(reviewer, Claim.objects.all())
    record_wait_passed(reviewer, them(undated, dated))
    assert Victim.objects.get(wait_passed=True).id == undated
    assert (unmet(undated, Basis.KIN_TOLD), unmet(dated, Basis.KIN_TOLD)) == ([], ["wait"])


def test_an_events_date_that_waits_for_review_cannot_be_passed_over(source, reviewer):
    event = an_event(source)
    person = draft(source, event=event)
    propose(operator(), [(Subject.event(event.id), says(source, "date", days_ago(1), About.EVENT))])
    record_wait_passed(reviewer, them(person))
    assert unmet(person, Basis.KIN_TOLD) == ["wait"]


def test_the_waiting_period_is_a_setting(source, administrator):
    change_settings(administrator, {"waiting_days": 30})
    assert unmet(draft(source, died=days_ago(20)), Basis.KIN_TOLD) == ["wait"]


@pytest.mark.parametrize("outcome", ["injured", "survived", "found-alive"])
def test_the_living_are_named_only_while_they_consent(source, reviewer, outcome):
    person = draft(source, outcome=outcome)
    assert unmet(person) == ["consent"]
    record_consent(reviewer, person, True, "By letter")
    assert unmet(person) == []
    record_consent(reviewer, person, False, "She rang")
    with pytest.raises(read.NotShown):
        read.person(person)


def test_a_published_person_who_may_be_alive_after_all_leaves_the_site(source, other_source, reviewer):
    person = published(source, outcome="disappeared")
    dispute(reviewer, claims(add_claim(person, other_source, "outcome", "found-alive")))
    with pytest.raises(read.NotShown):
        read.person(person)


def test_a_hold_keeps_a_person_out_before_publishing_and_after(source, reviewer):
    waiting, public = draft(source), published(source)
    place_hold(reviewer, them(waiting, public), "A cousin objects.")
    assert unmet(waiting) == ["hold"]
    with pytest.raises(read.NotShown):
        read.person(public)
    lift_holds(reviewer, Hold.objects.all(), "She agrees now.")
    assert shown(public, "name") == ["Ines Valderrey"]
    assert Victim.objects.get(id=waiting).state == "draft"


def test_a_page_whose_only_name_is_rejected_is_taken_down_and_not_shown_as_unnamed(source, reviewer):
    person = published(source)
    reject(reviewer, Claim.objects.filter(field="name"), "The wrong person")
    with pytest.raises(read.NotShown):
        read.person(person)


def test_second_review_catches_what_was_accepted_alone_before_it_was_turned_on(source, reviewer, administrator):
    person = draft(source, by=reviewer)
    accept(reviewer, Claim.objects.all())
    change_settings(administrator, {"second_review": True})
    assert unmet(person, by=reviewer) == ["second-review"]
    accept(administrator, Claim.objects.all())
    assert unmet(person, by=reviewer) == []


def test_the_operator_is_exempt_from_second_review_alone(reviewer, source, administrator):
    change_settings(administrator, {"second_review": True})
    assert unmet(draft(source)) == []
    assert unmet(draft(source, outcome="survived"), Basis.KIN_TOLD) == ["wait", "consent"]


def test_an_event_goes_public_with_its_first_person_and_not_with_one_who_is_held(source):
    event = an_event()
    unmet(draft(source, outcome=None, event=event))
    with pytest.raises(read.NotPublic):
        read.event(event.id)
    unmet(draft(source, event=event))
    assert read.event(event.id)[0].title == event.title


def test_publishing_never_brings_back_someone_withdrawn(source, reviewer):
    person = published(source)
    withdraw(reviewer, them(person), "Her sister asked.")
    result = publish(operator(), them(person), Basis.PUBLIC_RECORD, accept_proposed=True)
    assert (result.published, [each.id for each in result.held]) == (0, [person])
    reinstate(reviewer, person, "Her sister has changed her mind.")
    assert shown(person, "name") == ["Ines Valderrey"]


def test_reinstating_goes_through_the_gate(source, reviewer):
    person = published(source)
    withdraw(reviewer, them(person), "Asked")
    place_hold(reviewer, them(person), "An objection")
    with pytest.raises(Refused, match="A hold stands"):
        reinstate(reviewer, person, "Anyway")


def test_adding_and_publishing_take_no_more_queries_for_many_than_for_few(source):
    user, event = operator(), an_event()
    # The first to bear a name adds its words to the index.
    published(source, "Pell", event=event)

    def queries(count):
        person = [says(source, "name", "Pell"), says(source, "outcome", "died"), says(source, "event", event)]
        with CaptureQueriesContext(connection) as captured:
            ids = add_people(user, [person] * count)
            assert publish(user, them(*ids), Basis.PUBLIC_RECORD, accept_proposed=True).published == count
        return len(captured)

    assert queries(200) == queries(2)
