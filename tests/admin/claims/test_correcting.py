"""Corrections reach the page as they were meant, and nothing unreviewed does."""

import pytest
from django.urls import reverse

from archive.curation.accounts.setup import operator
from archive.curation.claims.corrections import publish_correction
from archive.curation.claims.reviews import accept
from archive.curation.claims.visibility import set_quotation_shown, set_shown
from archive.curation.duplicates.merges import merge
from archive.curation.events.records import choose_leading_toll
from archive.curation.people.publication import publish
from archive.models import Basis, BulkReview, Claim
from archive.public import read
from archive.values.facts import Citation
from archive.values.types.counts import Toll
from tests.factories import (
    add_claim,
    add_event_fact,
    add_fact,
    claims,
    draft,
    public_event,
    published,
    shown,
    state_of,
    them,
)


def citations(person, field):
    return [each for fact in read.person(person)[0].facts_of(field) for each in fact.citations]


@pytest.mark.parametrize("route", ["record", "bulk"])
@pytest.mark.parametrize(("field", "typo", "right"), [("occupation", "Taecher", "Teacher"), ("born", "1916", "1961")])
def test_a_typo_that_was_corrected_before_review_is_never_published(as_reviewer, source, route, field, typo, right):
    person = draft(source)
    first = add_claim(person, source, field, typo)
    add_claim(person, source, field, right, corrects=first, reason="A slip")
    if route == "bulk":
        as_reviewer.post(reverse("admin:bulk_prepare"), {"publish": "1"})
        as_reviewer.submit("bulk", BulkReview.objects.get().id, basis="public-record")
    else:
        as_reviewer.submit("person_publish", person, basis="public-record")
    assert shown(person, field) == [right] and state_of(first) == "superseded"


def test_nobody_is_published_while_a_correction_of_an_accepted_fact_waits(source):
    person = draft(source)
    add_claim(
        person,
        source,
        "occupation",
        "Teacher",
        corrects=add_fact(person, source, "occupation", "Taecher"),
        reason="Slip",
    )
    (held,) = publish(operator(), them(person), Basis.PUBLIC_RECORD, accept_proposed=True).held
    assert "A correction of “Work” is waiting" in held.reasons[0]


def test_two_corrections_of_one_typo_wait_for_a_choice(source):
    person = published(source)
    typo = add_claim(person, source, "occupation", "Taecher")
    for right in ("Teacher", "Preacher"):
        add_claim(person, source, "occupation", right, corrects=typo, reason="A slip")
    result = accept(operator(), Claim.objects.all())
    assert (result.changed, result.in_conflict, shown(person, "occupation")) == (0, 2, [])


def test_a_death_before_the_birth_reaches_the_page_by_no_route(as_reviewer, source):
    person = published(source, born="1960", died="1994")
    died = Claim.objects.get(field="died").id
    refused = as_reviewer.submit("claim_correct", died, fact_value="1949", how="same", reason="New record")
    assert "“Born” and “Died” could not both be true" in refused.text and shown(person, "died") == ["1994"]

    other = published(source, "Tam Reedling", born="1960")
    added = as_reviewer.submit("fact_add", "person", other, "died", fact_value="1949", how="knew")
    assert "A date was not accepted" in added.text and shown(other, "died") == []

    first, second = published(source, "Pell", born="1960"), published(source, "Pell", died="1949")
    head = merge(operator(), first, second)
    assert shown(head, "born") + shown(head, "died") == []
    assert as_reviewer.text("person", head).count("so one of the two is wrong") == 2


def test_a_correction_cites_the_old_source_only_when_told_to(as_reviewer, source):
    person = published(source)
    claim = add_fact(person, Citation(source.id, "page 2", "born in 1961"), "born", "1961")
    form = as_reviewer.open("claim_correct", claim).context["form"]
    assert not form["how"].value() and not form["source"].value()
    assert "Say how you know" in as_reviewer.submit("claim_correct", claim, fact_value="1962", reason="Slip").text
    as_reviewer.submit("claim_correct", claim, fact_value="1962", how="same", reason="Slip")
    assert [(each.source, each.locator, each.quotation) for each in citations(person, "born")] == [
        (source.id, "page 2", "")
    ]


def test_a_published_correction_and_its_quotation_outlive_a_new_locator(as_reviewer, source):
    person = published(source)
    claim = add_fact(person, Citation(source.id, "page 2", "born in 1961"), "born", "1961")
    publish_correction(operator(), claim, "An early report erred.")
    as_reviewer.submit("claim_correct", claim, fact_value="1961", how="same", locator="page 3", reason="Slip")
    assert [(each.locator, each.quotation) for each in citations(person, "born")] == [("page 3", "born in 1961")]
    assert [each.text for each in read.person(person)[0].corrections] == ["An early report erred."]
    record = as_reviewer.submit("claim_reject", Claim.objects.latest("id").id, reason="Wrong")
    assert "Not shown, because the fact that it leads with is not shown." in record.text


def test_a_waiting_fact_takes_no_quotation_off_a_page_but_keeps_a_new_one_back(contributor, source):
    person, cited = published(source), Citation(source.id, quotation="a teacher, who fell from the roof")
    add_fact(person, cited, "occupation", "Teacher")
    cause = add_claim(person, cited, "cause", "She fell.", by=contributor)
    assert citations(person, "occupation")[0].quotation
    accept(operator(), claims(cause))
    assert not citations(person, "occupation")[0].quotation

    other = published(source, "Tam Reedling")
    add_claim(other, cited, "cause", "He fell.", by=contributor)
    add_fact(other, cited, "occupation", "Teacher")
    assert not citations(other, "occupation")[0].quotation


def test_a_waiting_correction_of_a_private_fact_hides_no_public_one(contributor, source):
    person = published(source, occupation="Teacher")
    set_shown(operator(), claims(private := add_fact(person, source, "occupation", "Courier")), False)
    add_claim(person, source, "occupation", "Teacher", by=contributor, corrects=private, reason="A slip")
    assert shown(person, "occupation") == ["Teacher"]


def test_what_the_form_hides_under_i_knew_this_person_is_not_published(as_reviewer, source):
    person = published(source)
    left = {"quotation": "From the secret file", "locator": "page 9", "attributed_to": "Her cellmate"}
    as_reviewer.submit("fact_add", "person", person, "home", fact_value="The quay", how="knew", **left)
    assert [(each.quotation, each.locator, each.attributed_to) for each in citations(person, "home")] == [("", "", "")]


def test_a_hidden_passage_stays_hidden_when_it_is_cited_for_someone_else(source):
    cited, other = Citation(source.id, quotation="both were teachers"), published(source, "Tam Reedling")
    set_quotation_shown(operator(), add_fact(published(source), cited, "occupation", "Teacher"), False)
    add_fact(other, cited, "occupation", "Teacher")
    assert not citations(other, "occupation")[0].quotation


def test_the_leading_toll_goes_on_leading_when_it_is_reworded(as_reviewer, source):
    event = public_event(source)
    published(source, event=event)
    claim = add_event_fact(event, source, "toll", Toll(12, 12, "people who died"))
    choose_leading_toll(operator(), event.id, "people who died")
    for scope in ("people lost", "people lost in the hall"):
        as_reviewer.submit("claim_correct", claim, fact_value="12", fact_value_scope=scope, how="same", reason="Words")
        claim = Claim.objects.latest("id").id
        assert "and 11 people who are not named here" in as_reviewer.get(f"/events/{event.id}/").text
    assert as_reviewer.open("event_toll", event.id).context["form"]["scope"].value() == "people lost in the hall"


@pytest.mark.parametrize("written", ["9 January 1905 O.S.", "昭和20年8月6日", "abt 1905"])
def test_correcting_only_the_citation_of_a_date_keeps_how_its_source_wrote_it(as_reviewer, source, written):
    person = published(source)
    as_reviewer.submit("fact_add", "person", person, "born", fact_value=written, how="picked", source=source.id)
    old, before = Claim.objects.get(field="born"), shown(person, "born")
    offered = as_reviewer.open("claim_correct", old.id).context["form"]["fact-value"].value()
    assert "-" not in offered
    as_reviewer.submit("claim_correct", old.id, fact_value=offered, how="same", locator="page 3", reason="Page")
    new = Claim.objects.get(field="born", state="accepted")
    assert (new.locator, new.detail, new.wording) == ("page 3", old.detail, written)
    assert shown(person, "born") == before
    as_reviewer.submit("claim_correct", new.id, fact_value="1906", how="same", reason="Year")
    assert shown(person, "born") == ["1906"]


@pytest.mark.parametrize(("field", "wrong"), [("born", "1760"), ("detained", "1999"), ("died", "1949")])
def test_a_date_that_the_others_rule_out_is_not_published_even_as_disputed(as_reviewer, source, field, wrong):
    facts = {"born": "1960", "detained": "1990", "died": "1994"}
    person = published(source, **facts)
    claim = add_claim(person, source, field, wrong)
    for route in ("claim_prefer", "claim_dispute"):
        assert "could not both be true" in as_reviewer.submit(route, claim, reason="A new record").text
    assert shown(person, field) == [facts[field]]
    other = them(draft(source, "Tam Reedling", **facts | {field: wrong}))
    (held,) = publish(operator(), other, Basis.PUBLIC_RECORD, accept_proposed=True).held
    assert "Correct one of the dates" in held.reasons[0]


def test_a_dispute_does_not_publish_a_typo_that_was_corrected_before_review(as_reviewer, source, other_source):
    person = published(source, born="1960")
    typo = add_claim(person, other_source, "born", "1906")
    right = add_claim(person, other_source, "born", "1961", corrects=typo, reason="Slip")
    as_reviewer.submit("claim_dispute", right)
    assert shown(person, "born") == ["1960", "1961"] and Claim.objects.get(id=typo).superseded_by_id == right


def test_a_draft_that_waits_for_review_goes_by_its_correction_and_its_checklist_guesses_no_day(as_reviewer, source):
    person = draft(source, "Ines Valderey", died="1994")
    typo = Claim.objects.get(field="name").id
    add_claim(person, source, "name", "Ines Valderrey", corrects=typo, reason="Slip")
    record = as_reviewer.open("person", person)
    assert record.context["title"] == "Ines Valderrey"
    assert reverse("admin:claim_dispute", args=[typo]) not in record.text
    assert "runs from a date that has yet to be accepted" in record.text
