"""Decisions that follow one another."""

from archive.curation.claims.reviews import accept, dispute, reject, reopen, supersede
from archive.curation.people import bulk_reviews
from archive.curation.people.publication import checklist
from archive.curation.people.tags import set_tag_public, tag
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import SourceDetails, add_source, edit_source, reinstate_source, retract_source
from archive.models import Basis, Claim, PersonLabel, Tag, Victim
from archive.values.subjects import About
from archive.values.types.ages import Age
from archive.values.types.counts import GroupAge
from tests.admin.conftest import Moderator
from tests.factories import (
    add_claim,
    add_event_fact,
    add_fact,
    an_event,
    claims,
    draft,
    published,
    shown,
    state_of,
    them,
)


def test_correcting_a_correction_that_still_waits_replaces_what_that_was_to_replace(source, reviewer, contributor):
    person = published(source, "Ines Wrongname")
    old = Claim.objects.get(field="name").id
    first = add_claim(person, source, "name", "Ines Valderey", contributor, corrects=old, reason="Wrong surname")
    supersede(reviewer, claims(add_claim(person, source, "name", "Ines Valderrey", corrects=first, reason="Two r")))
    assert shown(person, "name") == ["Ines Valderrey"]


def test_what_was_corrected_while_its_source_was_retracted_does_not_come_back(source, other_source, reviewer):
    person = published(source)
    old = add_fact(person, other_source, "occupation", "Informer")
    new = add_claim(person, source, "occupation", "Teacher", corrects=old, reason="Wrong")
    retract_source(reviewer, other_source.id, "Doubtful")
    accept(reviewer, claims(new))
    reinstate_source(reviewer, other_source.id, "Sound after all")
    assert shown(person, "occupation") == ["Teacher"]


def test_a_dispute_ends_when_its_other_side_is_rejected(source, other_source, reviewer):
    person = published(source, died="1994")
    dispute(reviewer, claims(other := add_claim(person, other_source, "outcome", "missing")))
    assert shown(person, "died") == []
    reject(reviewer, claims(other), "Another woman")
    assert shown(person, "died") == ["1994"]


def test_choosing_the_vague_side_of_a_dispute_accepts_neither_precise_one(source, other_source, reviewer):
    person = published(source, born="March 1961")
    add_claim(person, other_source, "born", "May 1961")
    dispute(reviewer, claims(year := add_claim(person, other_source, "born", "1961")))
    supersede(reviewer, claims(year), "Only the year is sure")
    assert shown(person, "born") == ["1961"]


def test_nothing_is_marked_as_disputed_while_one_side_cannot_be_shown(source, other_source, reviewer, administrator):
    person = published(source, born="1961")
    change_settings(administrator, {"second_review": True})
    result = dispute(reviewer, claims(add_claim(person, other_source, "born", "1962", reviewer)))
    assert (result.changed, result.own) == (0, 1)
    assert not Claim.objects.filter(state="disputed").exists()


def test_looking_again_does_not_let_someone_accept_their_own_fact(source, reviewer, administrator):
    change_settings(administrator, {"second_review": True})
    person = published(source)
    reject(administrator, claims(claim := add_claim(person, source, "home", "Averil", reviewer)), "Doubtful")
    reopen(administrator, claims(claim), "Less doubtful")
    assert accept(reviewer, Claim.objects.filter(state="proposed")).own == 1
    assert shown(person, "home") == []


def test_two_ranges_for_the_ages_of_one_group_conflict(source, other_source):
    event = an_event()
    add_event_fact(event, source, "ages", GroupAge(Age(6, 7), "the children"))
    assert state_of(add_event_fact(event, other_source, "ages", GroupAge(Age(5, 10), "the children"))) == "proposed"
    assert state_of(add_event_fact(event, source, "ages", GroupAge(Age(band="adult"), "the staff"))) == "accepted"


def test_an_age_that_the_dates_rule_out_holds_the_person(source, reviewer):
    people = {age: draft(source, born="1950", died="March 1977", age=age) for age in ("62", "27", "about 30")}
    accept(reviewer, Claim.objects.all())
    assert {age: checklist(id_)[0].passed for age, id_ in people.items()} == {"62": False, "27": True, "about 30": True}
    assert "The age does not fit" in Moderator(reviewer).text("people", show="ready")


def test_a_reviewer_does_not_publish_a_title_that_was_changed_after_they_looked(reviewer, contributor):
    source = add_source(contributor, SourceDetails("Town names its dead"))
    person, desk = draft(source, by=contributor), Moderator(reviewer)
    seen = desk.seen("person", person)
    edit_source(contributor, source.id, SourceDetails("Words that nobody reviewed"))
    assert "nobody reviewed" in desk.submit("person_publish", person, basis="public-record", seen=seen).text
    assert Victim.objects.get().state == "draft"


def test_nor_in_bulk_a_tag_or_a_title(source, reviewer, contributor):
    own = add_source(contributor, SourceDetails("Town names its dead"))
    tagged, retitled, untouched = draft(source, "Ana"), draft(own, "Pell"), draft(source, "Maud")
    tag(reviewer, About.PERSON, [untouched], "Combatant")
    set_tag_public(reviewer, Tag.objects.get().id, True)
    review = bulk_reviews.prepare(reviewer, them(tagged, retitled, untouched), publishing=True)
    tag(contributor, About.PERSON, [tagged], "Combatant")
    edit_source(contributor, own.id, SourceDetails("Words that nobody reviewed"))
    bulk_reviews.confirm(reviewer, review.id, Basis.PUBLIC_RECORD)
    assert [each.id for each in Victim.objects.filter(state="published")] == [untouched]


def test_someone_whose_only_source_is_retracted_keeps_their_name_at_the_desk(source, reviewer):
    published(source)
    retract_source(reviewer, source.id, "Forged")
    assert PersonLabel.objects.get().name == "Ines Valderrey"
    desk = Moderator(reviewer).text("index")
    assert "Published, but not shown" in desk and "Ines Valderrey" in desk


def test_two_long_tags_that_differ_only_at_the_end_can_both_be_kept(source, reviewer):
    for name in ("a" * 100, "a" * 99 + "b"):
        tag(reviewer, About.PERSON, [draft(source)], name)
    assert [len(each.slug) <= 100 for each in Tag.objects.all()] == [True, True]
