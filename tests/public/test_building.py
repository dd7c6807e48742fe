import pytest

from archive import tasks
from archive.curation import transactions
from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import dispute, supersede
from archive.curation.events.records import choose_leading_toll, edit_event, publish_events, withdraw_events
from archive.curation.people.tags import set_tag_public, tag
from archive.curation.site.settings import add_own_field, change_own_field
from archive.curation.sources.records import SourceDetails, add_source, edit_source, retract_source
from archive.curation.transactions import NotAllowed
from archive.example import ensure_example
from archive.models import Ability, Event, PublicEvent, PublicPerson, PublicSource, Tag, Victim
from archive.public import read as public
from archive.values.errors import Refused
from archive.values.facts import Citation
from archive.values.subjects import About, Subject
from archive.values.types.counts import Toll
from tests.factories import add_claim, add_event_fact, add_fact, an_event, claims, published, shown


def listed(**narrowed):
    return [each.id for _, each in public.name_list(public.People(**narrowed), "en", public.site()).between(0, 100)]


@pytest.mark.parametrize("outcome", ["missing", "disappeared", "not-established"])
def test_nobody_whose_death_is_not_settled_is_given_a_date_or_place_of_death(source, outcome):
    person = published(source, outcome=outcome, died="1976", died_place="The quay")
    assert shown(person, "died") == shown(person, "died.place") == []


def test_a_date_of_death_leaves_the_page_while_the_death_is_disputed(source, other_source, reviewer):
    person = published(source, died="1976")
    rival = add_claim(person, other_source, "outcome", "disappeared")
    dispute(reviewer, claims(rival))
    assert shown(person, "died") == []
    supersede(reviewer, Victim.objects.get().claims.filter(value="died"), "The remains were identified.")
    assert shown(person, "died") == ["1976"]


def test_a_rebuild_gives_the_same_records_and_does_not_advance_the_revision(db):
    ensure_example()

    def everything():
        return [list(each.objects.order_by("id").values()) for each in (PublicPerson, PublicEvent, PublicSource)]

    before, stamp = everything(), public.site().stamp
    with transactions.writing(operator(), Ability.REVIEW) as write:
        write.rebuild_people(Victim.objects.all())
        write.rebuild(Subject.event(each.id) for each in Event.objects.all())
    assert all(before)
    assert (everything(), public.site().stamp) == (before, stamp)


def test_making_a_source_confidential_takes_its_details_and_locators_away(source, administrator):
    person = published(Citation(source.id, "page 4", "her very words", "her neighbour"))
    edit_source(administrator, source.id, SourceDetails(source.title, "testimony", confidential=True))
    document, bundle = public.person(person)
    assert [(each.title, each.kind) for each in bundle.sources.values()] == [("", "testimony")]
    assert {(each.locator, each.quotation, each.attributed_to) for each in document.facts[0].citations} == {
        ("", "", "")
    }


def test_only_a_reviewer_changes_what_is_already_public(source, contributor, reviewer):
    event = an_event()
    person = published(source, event=event)
    tag(contributor, About.PERSON, [person], "choir")
    set_tag_public(reviewer, Tag.objects.get().id, True)
    other = published(source)
    for change in (
        lambda: edit_source(contributor, source.id, SourceDetails("Another title")),
        lambda: edit_event(contributor, event.id, "Another title", None),
        lambda: tag(contributor, About.PERSON, [other], "choir"),
    ):
        with pytest.raises(NotAllowed):
            change()


def test_tags_and_an_archives_own_fields_are_private_until_a_reviewer_says_otherwise(source, reviewer, administrator):
    add_own_field(administrator, "Grave plot")
    person = published(source, grave_plot="North 14")
    tag(reviewer, About.PERSON, [person], "choir")
    assert (shown(person, "grave_plot"), public.person(person)[0].tags) == ([], ())
    change_own_field(reviewer, "grave_plot", label="Grave", public=True)
    set_tag_public(reviewer, Tag.objects.get().id, True)
    assert (shown(person, "grave_plot"), public.person(person)[0].tags) == (["North 14"], ("choir",))


def test_an_own_field_cannot_take_the_key_of_a_built_in_one(administrator):
    with pytest.raises(Refused, match="already a field"):
        add_own_field(administrator, "Cause")


def test_people_are_listed_under_the_events_that_theirs_is_part_of(source, reviewer):
    war = an_event(title="The war")
    raid = an_event(title="The raid", parent=war)
    person = published(source, event=raid)
    assert public.event(raid.id)[0].parent == ""
    publish_events(reviewer, Event.objects.filter(id=war.id))
    assert (listed(event=war.id), public.event(raid.id)[0].parent) == ([person], war.id)
    with pytest.raises(Refused, match="part of itself"):
        edit_event(reviewer, war.id, "The war", raid.id)
    edit_event(reviewer, raid.id, "The raid", None)
    assert listed(event=war.id) == []


def test_a_withdrawn_event_leaves_its_peoples_pages_and_is_not_brought_back_by_the_next_person(source, reviewer):
    event = an_event()
    person = published(source, event=event)
    withdraw_events(reviewer, Event.objects.all(), "A mistake")
    published(source, event=event)
    assert shown(person, "event") == []
    with pytest.raises(public.NotShown):
        public.event(event.id)


def test_those_not_named_are_counted_only_against_a_toll_that_the_moderators_chose(source, reviewer):
    event = an_event()
    add_event_fact(event, source, "toll", Toll(11, 11, "people who died"))
    published(source, event=event)

    def not_named():
        return public.remembered(public.event(event.id)[0], public.site()).not_named

    assert not_named() == 0
    choose_leading_toll(reviewer, event.id, "People who died")
    assert not_named() == 10


def test_after_a_wide_change_no_stale_record_is_served_and_a_task_catches_up(source, reviewer, monkeypatch):
    doubtful = add_source(reviewer, SourceDetails("A doubtful list"))
    supported = [published(source, name) for name in ("Ana", "Bel", "Cor")]
    for person in supported:
        add_fact(person, doubtful, "occupation", "Smuggler")
    unsupported = published(doubtful, "Dov")
    monkeypatch.setattr(transactions, "BATCH_SIZE", 2)
    retract_source(reviewer, doubtful.id, "Forged")

    assert PublicPerson.objects.filter(stale=True).count() == 4
    assert (listed(), public.search(public.People(), "Ana", public.site(), 10).count) == ([], 0)
    assert (shown(supported[0], "name"), shown(supported[0], "occupation")) == (["Ana"], [])
    assert sorted(each.id for each, _ in public.every_person(public.People())) == sorted(supported)
    for read in (lambda: public.person(unsupported), lambda: public.source(doubtful.id)):
        with pytest.raises(public.NotShown):
            read()

    while tasks.run_due():
        pass
    assert listed() == supported
    assert not Victim.objects.filter(stale=True).exists()


def test_the_example_s_withdrawn_child_has_an_address_that_says_so(db, client):
    ensure_example()
    assert client.get(f"/people/{Victim.objects.get(state='withdrawn').id}/").status_code == 410
