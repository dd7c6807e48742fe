"""What an edition proposes for someone whom it has matched, and what undoing it puts back."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import accept, dispute, reject, supersede
from archive.curation.duplicates.merges import merge
from archive.curation.duplicates.pairs import compare_some
from archive.curation.imports.batches import resume_in_background, stop
from archive.curation.imports.undo import Kept
from archive.curation.people.publication import publish
from archive.curation.people.tags import set_tag_public, tag, untag
from archive.importing import people_of, runner
from archive.importing.open_problems import open_problems
from archive.importing.undo import foresee, undo
from archive.models import Basis, Claim, Import, PublicEvent, PublicPerson, Tag, TaggedVictim, TakeDown, Victim
from archive.tasks import run_due
from archive.values.subjects import About
from tests.factories import add_claim, add_fact, claims, published, shown
from tests.importing.lists import imported, person_named, planned

pytestmark = pytest.mark.django_db


def listing(age="34", work="baker", tags="", more=""):
    return f"ref,name,age,occupation,tags,died\n1,Mara Oster,{age},{work},{tags},1977\n2,Sol Arbel,60,,,1977\n{more}"


def accepted(text, **options):
    batch = imported(text, **options)
    supersede(operator(), batch.claims.filter(corrects__isnull=False))
    publish(operator(), people_of(batch.pk), Basis.PUBLIC_RECORD, accept_proposed=True)
    return batch


def of_mara(field):
    return shown(person_named("Mara Oster"), field)


def site():
    return [dict(model.objects.values_list("id", "document")) for model in (PublicPerson, PublicEvent)]


def work():
    while run_due():
        pass


def test_a_value_that_returns_to_an_earlier_one_corrects_the_one_between():
    for age, job in (("34", "baker"), ("43", "miller"), ("34", "baker")):
        accepted(listing(age, job))
        assert (of_mara("age"), of_mara("occupation")) == ([age], [job])


def test_a_value_that_returns_before_anyone_has_looked_at_the_change_is_the_one_accepted():
    imported(listing())
    imported(listing("43"))
    publish(operator(), people_of(imported(listing(work="pilot")).pk), Basis.PUBLIC_RECORD, accept_proposed=True)
    assert (of_mara("age"), of_mara("occupation")) == (["34"], ["pilot"])


def test_a_date_that_becomes_vaguer_again_takes_the_month_back():
    for died in ("1977", "March 1977", "1977"):
        accepted(listing().replace("1977", died, 1))
        assert of_mara("died") == [died]


def test_what_a_reviewer_corrected_is_not_put_back_by_an_edition_that_still_says_it():
    first = accepted(listing())
    old = first.claims.get(value="34")
    supersede(
        operator(), claims(add_claim(old.victim_id, first.source, "age", "36", corrects=old.id, reason="Her stone"))
    )
    assert list(imported(listing(work="pilot")).claims.values_list("value", flat=True)) == ["pilot"]


def test_a_rejected_value_that_returns_is_mentioned_and_not_proposed():
    reject(operator(), imported(listing()).claims.filter(value="34"), "A slip")
    imported(listing("43"))
    batch = imported(listing(work="baker "), set={"home": "Averil"})
    assert not batch.claims.filter(field="age")
    assert "rejected it before" in batch.problems.get().message


def test_an_emptied_cell_is_mentioned_until_a_reviewer_decides_and_a_dropped_column_is_not():
    accepted(listing())
    assert not planned("ref,name,died\n1,Mara Oster,1977").problems
    assert [(each.column, each.value) for each in planned(listing("", "")).problems] == [
        ("age", "34"),
        ("occupation", "baker"),
    ]
    batch = accepted(listing("not known"))
    assert (open_problems(batch).get().victim_id, of_mara("age")) == (person_named("Mara Oster"), ["34"])
    reject(operator(), Claim.objects.filter(value="34"), "The list took it back")
    assert not open_problems(batch)


def test_an_edition_does_not_warn_of_an_outcome_that_its_people_have():
    imported(listing())
    assert not planned("ref,name,age\n1,Mara Oster,35\n2,Nuno Tern,7").reading.notices
    assert "1 person has no outcome" in planned("ref,name,age\n1,Mara Oster,35\n3,Nuno Tern,7").reading.notices[0]


def test_a_problem_is_listed_until_an_edition_or_a_moderator_mends_it(source):
    first = imported(listing("old", more="3,Nuno Tern,young,,,1977"))
    add_fact(person_named("Nuno Tern"), source, "age", "7")
    assert [each.value for each in open_problems(first)] == ["old"]
    imported(listing("old", "pilot"))
    assert open_problems(first).count() == 1
    mending = imported(listing())
    assert not open_problems(first)
    undo(operator(), mending)
    assert open_problems(first).count() == 1


def test_a_contributors_public_tag_is_left_for_a_reviewer_and_the_rest_goes_in(contributor, reviewer):
    accepted(listing())
    tag(operator(), About.PERSON, [person_named("Sol Arbel")], "Choir")
    set_tag_public(operator(), Tag.objects.get().id, True)
    text, before = listing("35", tags="choir; Choir"), site()
    batch = imported(text, by=contributor)
    assert (batch.stage, batch.claims.get().value, site()) == ("finished", "35", before)
    assert "Only a reviewer" in batch.problems.first().message
    second = imported(text, by=reviewer)
    assert TaggedVictim.objects.count() == 2
    assert not open_problems(batch)
    undo(reviewer, second)
    assert site() == before


def test_a_tag_that_a_moderator_took_off_does_not_come_back():
    imported(listing(tags="crew"))
    untag(operator(), About.PERSON, [person_named("Mara Oster")], "crew")
    imported(listing("35", tags="Crew"))
    assert not TaggedVictim.objects.exists()


def test_resume_goes_on_with_the_rights_of_whoever_pressed_it(contributor, reviewer):
    batch = runner.begin(planned(listing(), by=contributor), in_background=True)
    contributor.is_active = False
    contributor.save()
    work()
    resume_in_background(reviewer, batch.pk)
    work()
    assert Import.objects.get().stage == "finished"
    assert set(Claim.objects.values_list("entered_by", flat=True)) == {reviewer.pk}


def test_the_search_for_duplicates_waits_only_for_an_import_that_is_moving():
    imported(listing())
    batch = runner.begin(planned("name\nLena Wick", source="Another list"))
    assert not compare_some()
    stop(operator(), batch.pk, "The disk is full")
    assert compare_some()


def test_undoing_an_accepted_edition_restores_the_site_deletes_nothing_and_is_logged():
    accepted(listing())
    before, text = site(), listing("43", "miller", more="3,Nuno Tern,7,,,1977")
    batch = accepted(text, event="The harbour fire")
    after, count, lines = site(), Claim.objects.count(), TakeDown.objects.count()
    foreseen = foresee(batch)
    assert (foreseen.removed, foreseen.reverted, foreseen.published) == (1, 2, 3)
    assert undo(operator(), batch) == foreseen
    assert (site(), Claim.objects.count()) == (before, count)
    assert TakeDown.objects.count() > lines
    accepted(text)
    assert (site()[0].keys(), of_mara("age")) == (after[0].keys(), ["43"])


def test_an_edition_can_be_undone_accepted_again_and_undone_again():
    accepted(listing())
    before = site()
    for _time in range(2):
        batch = accepted(listing("43", more="3,Nuno Tern,7,,,1977"))
        assert len(site()[0]) == 3
        assert not undo(operator(), batch).kept
        assert (site(), Victim.objects.filter(state="published").count()) == (before, 2)
    assert not planned(listing()).matching.absent


def test_undo_keeps_later_edits(source):
    accepted(listing())
    batch = accepted(
        listing("43", "miller", more="3,Nuno Tern,7,,,1977").replace("1977", "1978", 1),
        matches={2: person_named("Mara Oster")},
    )
    mara, nuno = person_named("Mara Oster"), person_named("Nuno Tern")
    old = batch.claims.get(value="43")
    supersede(operator(), claims(add_claim(mara, source, "age", "44", corrects=old.id, reason="Her stone")))
    add_fact(mara, source, "died", "1978-02")
    add_fact(nuno, source, "home", "Averil")
    assert undo(operator(), batch).kept == {nuno: Kept.WORKED_ON}
    assert [of_mara(field) for field in ("age", "died", "occupation")] == [["44"], ["February 1978"], ["baker"]]
    assert shown(nuno, "age") == ["7"]


def test_undo_ends_a_dispute_and_brings_back_what_another_source_said(source):
    accepted(listing())
    add_fact(person_named("Mara Oster"), source, "died", "1977-03")
    before = site()
    batch = imported(listing("43").replace("1977", "1978", 1), matches={2: person_named("Mara Oster")})
    dispute(operator(), batch.claims.filter(field="age"))
    supersede(operator(), batch.claims.filter(field="died"))
    assert (len(of_mara("age")), of_mara("died")) == (2, ["1978"])
    undo(operator(), batch)
    assert site() == before


def test_undo_reaches_someone_who_has_been_merged(source):
    accepted(listing())
    merge(
        operator(), published(source, "Mara Oster", age="34"), Claim.objects.get(value="baker").victim_id, "One person"
    )
    before = site()
    undo(operator(), accepted(listing("43")))
    assert site() == before


def test_what_gave_way_before_its_review_waits_for_one_again():
    imported(listing())
    batch = imported(listing("43"))
    accept(operator(), Claim.objects.all())
    undo(operator(), batch)
    ages = Claim.objects.filter(victim=person_named("Mara Oster"), field="age").order_by("id")
    assert list(ages.values_list("value", "state")) == [("34", "superseded"), ("43", "rejected"), ("34", "proposed")]


def test_a_contributor_cannot_undo_what_a_reviewer_accepted(contributor, reviewer):
    accepted(listing())
    batch = accepted(listing("43", more="3,Nuno Tern,7,,,1977"), by=contributor)
    after = site()
    assert set(undo(contributor, batch).kept.values()) == {Kept.FOR_A_REVIEWER, Kept.PUBLISHED}
    assert site() == after
    assert not undo(reviewer, batch).kept
    assert (of_mara("age"), Victim.objects.filter(state="published").count()) == (["34"], 2)
