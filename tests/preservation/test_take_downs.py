"""Whatever is taken down after a backup is down again when that backup is restored."""

import io
import re
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.db import transaction

from archive.curation.accounts.setup import operator
from archive.curation.claims.corrections import publish_correction, remove_correction
from archive.curation.claims.reviews import accept, dispute, reject, supersede
from archive.curation.claims.visibility import set_quotation_shown, set_shown
from archive.curation.duplicates.merge_undo import unmerge
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.erasure.plans import look_ahead
from archive.curation.events.records import edit_event, withdraw_events
from archive.curation.families import letters
from archive.curation.families.contacts import confirm_contact, make_link, reject_contact, revoke_link
from archive.curation.families.wishes import decide_wish, state_wishes
from archive.curation.media.excerpts import end_excerpt
from archive.curation.media.portraits import record_portrait_consent
from archive.curation.mentions.answers import answer
from archive.curation.mentions.protected_names import end_protection, protect_names, set_attribution
from archive.curation.pages.versions import withdraw_page
from archive.curation.people.publication import checklist, reinstate, withdraw
from archive.curation.people.safeguards import lift_holds, place_hold, record_consent
from archive.curation.people.tags import set_tag_public, tag, untag
from archive.curation.places.links import unlink_wordings
from archive.curation.places.records import merge_places, round_spot, show_exact_spot, unmerge_place, withdraw_place
from archive.curation.site.appearance import clear_copy
from archive.curation.site.settings import add_own_field, change_own_field, change_settings
from archive.curation.site.text_versions import Text, set_versions
from archive.curation.sources import link_checks
from archive.curation.sources.records import (
    SourceDetails,
    add_source,
    add_text,
    edit_source,
    reinstate_source,
    retract_source,
)
from archive.curation.take_downs.log import KINDS, LOGGED, SHOW_NO_LESS
from archive.models import (
    Action,
    ArchiveSettings,
    Claim,
    Event,
    Excerpt,
    FamilyContact,
    Hold,
    Mention,
    OwnField,
    PortraitImage,
    ProtectedName,
    PublicEvent,
    PublicPage,
    PublicPerson,
    PublicPlace,
    PublicSource,
    Source,
    Tag,
    Victim,
)
from archive.preservation.take_downs import log_format
from archive.values.facts import Citation
from archive.values.subjects import About, Subject
from archive.values.types.wordings import Where
from archive.values.wishes import Matter
from tests.conftest import the_report
from tests.factories import (
    a_relative,
    a_wish,
    add_claim,
    add_event_fact,
    add_fact,
    an_event,
    claims,
    draft,
    public_event,
    published,
    shown,
    them,
)
from tests.images import give_portrait
from tests.own_pages import a_page
from tests.places import link_of, place_called, placed
from tests.recordings import a_recording, cleared

from .test_verifying import run

pytestmark = pytest.mark.usefixtures("home")
restores = pytest.mark.django_db(transaction=True)

WHY = "Her sister Odile asked"
NEWS = SourceDetails("Town names its dead", "news", author="Józefa Kalinar", url="https://news.example/story")


def test_every_action_is_logged_or_said_to_take_nothing_down():
    assert {each for each in Action if (each in LOGGED) == (each in SHOW_NO_LESS)} == set()
    assert len({(each.what, each.about) for each in KINDS}) == len(KINDS)


def a_town(source):
    by, t = operator(), SimpleNamespace(source=source)
    t.news = add_source(by, NEWS)
    t.war = public_event(source, title="The long winter")
    t.event = public_event(source, account="Captain Orvel gave the order, and Major Lask carried it out.")
    t.toll = add_event_fact(t.event, source, "place", "Port Averil")
    add_event_fact(t.event, source, "responsibility", "The harbour guard")
    set_attribution(by, t.event.id, True, [], "The court found so")
    protect_names(by, t.war.id, ["Major Lask"])
    t.ines = published(source, "Ines Valderrey", event=t.event, born="1961")
    t.story = add_fact(t.ines, Citation(t.news.id, quotation="She sang at the harbour."), "story", "Valderrey sang.")
    t.home = add_fact(t.ines, source, "home", "Port Averil")
    t.note = publish_correction(by, t.home, "We had the wrong town.")
    give_portrait(t.ines, source)
    t.sister, t.stranger = a_relative(t.ines), a_relative(t.ines, "Una Pell", confirmed=False)
    make_link(by, t.sister.id)
    a_wish(t.stranger, Matter.BORN, False)
    tag(by, About.PERSON, [t.ines], "Choir")
    tag(by, About.EVENT, [t.event.id], "Choir")
    set_tag_public(by, Tag.objects.get().id, True)
    change_own_field(by, add_own_field(by, "Ship").key, label="Ship", public=True)
    add_fact(t.ines, source, "ship", "The Petrel")
    add_text(by, t.news.id, "Eleven were lost.", io.BytesIO(b"Eleven were lost."), "story.txt")
    clear_copy(by, t.news.id, t.news.texts.get().file_id, "The paper agreed")
    t.recording = a_recording(source)
    t.excerpt = cleared(t.recording)
    change_settings(by, {"introduction": "Kept by the Oster family."})
    set_versions(by, Text(ArchiveSettings.load(), "introduction"), {"es": "Recordamos."})
    for text in titles_and_labels(t):
        set_versions(by, text, {"es": "El puerto", "fr": "Le port"})
    t.living = draft(source, "Mara Oster", "survived")
    record_consent(by, t.living, True, "She signed")
    t.twin = draft(source, "Ines Valderrey", occupation="Baker")
    accept(by, Claim.objects.filter(victim__in=[t.twin, t.living]))
    merge(by, t.ines, t.twin)
    assert run("publish", t.living, "--basis", "public-record")[0] == 0
    t.pell = published(source, "Pell Arden", story="Named after Pell Arden.")
    t.namesake = draft(source, "Pell Arden")
    placed(source, "Tam Reed", home=Where("The mill", spot="10.123, 20"), died_place="The dock", found_place="The pier")
    t.mill, t.dock, t.pier = map(place_called, ("The mill", "The dock", "The pier"))
    show_exact_spot(by, t.mill, "A monument")
    merge_places(by, t.pier, t.dock)
    t.page = a_page("It is open.")
    return t


def titles_and_labels(t):
    event = Event.objects.get(id=t.event.id)
    return Text(event, "title"), Text(Tag.objects.get(), "name"), Text(OwnField.objects.get(), "label")


def what_shows():
    return {
        "documents": [
            dict(each.objects.values_list("id", "document"))
            for each in (PublicPerson, PublicEvent, PublicPlace, PublicPage, PublicSource)
        ],
        "copies": set(Source.objects.exclude(cleared_file=None).values_list("id")),
        "recordings": set(Excerpt.objects.filter(ended_at=None).values_list("id")),
        "dead": set(Source.objects.filter(link__dead=True).values_list("id")),
        "links": set(FamilyContact.objects.exclude(link_digest="").values_list("link_digest")),
        "letters": [set(each.objects.filter(letters_closed=True).values_list("id")) for each in (Victim, Event)],
        "settings": list(ArchiveSettings.objects.values()),
        "fields": list(OwnField.objects.values()),
        "versions": [dict(each.objects.exclude(versions={}).values_list("id", "versions")) for each in (Event, Tag)],
    }


def a_new_event_protects(by, t):
    protect_names(by, an_event(title="The trial").id, ["Pell Arden"])


def found_alive(by, t):
    dispute(by, claims(add_claim(t.pell, t.news, "outcome", "found-alive")))


def merged_with_someone_withdrawn(by, t):
    withdraw(by, them(other := draft(t.source, "Pell Arden")), WHY)
    merge(by, t.pell, other)


TAKE_DOWNS = {
    "an answer to who is meant": lambda by, t: [
        withdraw(by, them(t.namesake), WHY),
        answer(by, Mention.objects.get(record_id=t.pell).id, t.namesake),
    ],
    "an answer that means a name protected since": lambda by, t: [
        protect_names(by, t.event.id, ["Jon Valderrey"]),
        answer(by, Mention.objects.get(record_id=t.ines).id, str(ProtectedName.objects.latest("id").id)),
    ],
    "a person withdrawn": lambda by, t: withdraw(by, them(t.ines), WHY),
    "an event withdrawn": lambda by, t: withdraw_events(by, Event.objects.filter(id=t.event.id), WHY),
    "an erasure": lambda by, t: erase(by, t.pell, WHY),
    "a hold": lambda by, t: place_hold(by, them(t.twin), WHY),
    "a consent ended": lambda by, t: record_consent(by, t.living, False, WHY),
    "a portrait refused": lambda by, t: record_portrait_consent(by, PortraitImage.objects.all(), False, WHY),
    "wishes": lambda by, t: state_wishes(by, t.sister.id, {Matter.STORY: False, Matter.DOWNLOADS: False}),
    "a new relative's wish": lambda by, t: a_wish(a_relative(t.pell, "Odile Arden"), Matter.PAGE, False),
    "a wish that begins to bind": lambda by, t: confirm_contact(by, t.stranger.id, WHY),
    "a relative rejected": lambda by, t: reject_contact(by, t.sister.id, WHY),
    "a link ended": lambda by, t: revoke_link(by, t.sister.id),
    "a name protected": lambda by, t: protect_names(by, t.event.id, ["Captain Orvel"]),
    "a name protected on a new event": a_new_event_protects,
    "an event moved under protection": lambda by, t: edit_event(by, t.event.id, t.event.title, t.war.id),
    "an attribution ended": lambda by, t: set_attribution(by, t.event.id, False, [], WHY),
    "a retraction": lambda by, t: retract_source(by, t.news.id, WHY),
    "a source made confidential": lambda by, t: edit_source(by, t.news.id, replace(NEWS, confidential=True)),
    "an author removed": lambda by, t: edit_source(by, t.news.id, replace(NEWS, author="", url="")),
    "a copy made private": lambda by, t: clear_copy(by, t.news.id, None, WHY),
    "a recording taken down": lambda by, t: end_excerpt(by, t.excerpt.id, WHY),
    "a dead link": lambda by, t: link_checks.decide(by, t.news.id, True),
    "a fact made private": lambda by, t: set_shown(by, claims(t.story, t.toll), False),
    "a fact rejected": lambda by, t: reject(by, claims(t.home, t.toll), WHY),
    "a quotation made private": lambda by, t: set_quotation_shown(by, t.story, False),
    "a correction taken down": lambda by, t: remove_correction(by, t.note.id, WHY),
    "a tag made private": lambda by, t: set_tag_public(by, Tag.objects.get().id, False),
    "tags removed": lambda by, t: [
        untag(by, about, [id_], "Choir") for about, id_ in ((About.PERSON, t.ines), (About.EVENT, t.event.id))
    ],
    "a field made private": lambda by, t: change_own_field(by, "ship", label="Ship", public=False),
    "a text of the settings removed": lambda by, t: change_settings(by, {"introduction": ""}),
    "a version removed": lambda by, t: set_versions(by, Text(ArchiveSettings.load(), "introduction"), {}),
    "versions of a title, a tag and a label removed": lambda by, t: [
        set_versions(by, text, {"fr": "Le port"}) for text in titles_and_labels(t)
    ],
    "letters closed": lambda by, t: [
        letters.set_closed(by, each, True) for each in (None, Subject.person(t.ines), Subject.event(t.event.id))
    ],
    "a page withdrawn": lambda by, t: withdraw_page(by, t.page, WHY),
    "a place withdrawn": lambda by, t: withdraw_place(by, t.mill, WHY),
    "a merge of places undone": lambda by, t: unmerge_place(by, t.pier),
    "an exact spot rounded": lambda by, t: round_spot(by, t.mill),
    "a wording unlinked": lambda by, t: unlink_wordings(by, [link_of("The mill").key]),
    "a fact of a place made private": lambda by, t: set_shown(by, Claim.objects.filter(field="coordinates"), False),
    "a merge undone": lambda by, t: unmerge(by, t.twin, WHY),
    "a merge with someone withdrawn": merged_with_someone_withdrawn,
    "word that someone may be living": found_alive,
}


class TestInOneTown:
    @pytest.fixture(scope="class")
    @classmethod
    def town(cls, shared_archive):
        return a_town(the_report())

    @pytest.fixture
    def home(self, shared_archive, settings, tmp_path):
        settings.MEMORIAL_HOME = shutil.copytree(shared_archive, tmp_path / "home")
        return settings.MEMORIAL_HOME

    @pytest.mark.parametrize("take_down", TAKE_DOWNS.values(), ids=TAKE_DOWNS)
    def test_the_log_alone_makes_a_take_down_again(self, take_down, town, db, home):
        """Rolling back stands in for a backup and a restore, which take far longer."""
        before = what_shows()
        with transaction.atomic():
            take_down(operator(), town)
            after, log = what_shows(), b"".join(log_format.stored_log())
            transaction.set_rollback(True)
        assert after != before == what_shows()
        (home / "later.jsonl").write_bytes(log)
        assert (run("restore", "--removals", home / "later.jsonl")[0], what_shows()) == (0, after)
        words = ("Odile", "Orvel", "Lask", "Arden", "Choir", '"ship', "Józefa")
        assert [each for each in words if each in re.sub(r'"sealed":"[^"]*"', "", log.decode())] == []


@restores
def test_a_restore_finds_the_log_and_shows_only_what_was_shown_last(source, backup, start_afresh):
    town = a_town(source)
    log = run("backup", backup)[1]["log"]
    for name in (
        *("an erasure", "a consent ended", "a portrait refused", "wishes", "a name protected", "a fact rejected"),
        *("a retraction", "a tag made private", "a field made private", "a merge undone", "letters closed"),
    ):
        TAKE_DOWNS[name](operator(), town)
    after = what_shows()
    start_afresh()
    status, report = run("restore", backup)
    assert (status, report["open"], report["logs"], report["doubts"]) == (0, True, [log], [])
    assert (what_shows(), run("verify")[0]) == (after, 0)


@restores
def test_what_was_taken_down_and_put_back_is_not_taken_down_again(source, backup, start_afresh):
    t, by = a_town(source), operator()
    run("backup", backup)
    before = what_shows()
    for name in (
        *("a hold", "a consent ended", "a portrait refused", "a name protected", "a retraction", "a dead link"),
        *("a source made confidential", "a fact made private", "a quotation made private", "a tag made private"),
        *("tags removed", "a field made private", "a copy made private"),
    ):
        TAKE_DOWNS[name](by, t)
    a_wish(t.sister, Matter.STORY, False)
    decide_wish(by, a_wish(t.sister, Matter.STORY, True).id, granted=True)
    lift_holds(by, Hold.objects.all(), "Settled")
    record_consent(by, t.living, True, "She signed again")
    record_portrait_consent(by, PortraitImage.objects.all(), True, "They agreed")
    end_protection(by, ProtectedName.objects.get(event=t.event).id, "A mistake")
    reinstate_source(by, t.news.id, "It stands")
    edit_source(by, t.news.id, NEWS)
    set_shown(by, claims(t.story, t.toll), True)
    set_quotation_shown(by, t.story, True)
    tag(by, About.PERSON, [t.ines], "Choir")
    tag(by, About.EVENT, [t.event.id], "Choir")
    set_tag_public(by, Tag.objects.get().id, True)
    change_own_field(by, "ship", label="Ship", public=True)
    clear_copy(by, t.news.id, t.news.texts.get().file_id, "The paper agreed")
    start_afresh()
    report = run("restore", backup)[1]
    assert (report["taken_down"], report["open"], what_shows()) == ({}, True, before)


@restores
def test_a_restore_publishes_nobody_and_lifts_nothing(source, backup, start_afresh, client):
    held, returned, twice = (published(source, name) for name in ("Ines", "Mara", "Pell"))
    place_hold(operator(), them(held, twice), WHY)
    lift_holds(operator(), Hold.objects.filter(victim=twice), "Settled")
    run("backup", backup)
    lift_holds(operator(), Hold.objects.all(), "Settled")
    withdraw(operator(), them(returned), WHY)
    reinstate(operator(), returned, "Put right")
    place_hold(operator(), them(twice), WHY)
    start_afresh()
    run("restore", backup)
    assert [client.get(f"/people/{each}/").status_code for each in (held, returned, twice)] == [410, 410, 410]


@restores
def test_a_fact_that_was_corrected_is_not_shown_again_and_a_namesake_keeps_theirs(source, backup, start_afresh):
    ines, namesake = (published(source, home="Port Averil") for _ in range(2))
    run("backup", backup)
    wrong = Claim.objects.get(victim=ines, field="home")
    supersede(operator(), claims(add_claim(ines, source, "home", "Kalin", corrects=wrong.id, reason="Misread")))
    start_afresh()
    run("restore", backup)
    assert (shown(ines, "home"), shown(namesake, "home"), run("verify")[0]) == ([], ["Port Averil"], 0)


@restores
def test_a_page_waits_if_the_one_name_that_the_family_chose_is_not_in_the_backup(source, backup, start_afresh):
    sister = a_relative(ines := published(source))
    run("backup", backup)
    state_wishes(operator(), sister.id, {Matter.OTHER_NAMES: False}, "Nessa")
    decide_wish(operator(), sister.wishes.get(matter=Matter.NAME).id, granted=True)
    assert shown(ines, "name") == ["Nessa"]
    start_afresh()
    run("restore", backup)
    assert (PublicPerson.objects.count(), "Ask again" in Hold.objects.get().reason) == (0, True)


@restores
def test_someone_added_and_erased_after_the_backup_is_still_known_when_they_come_again(source, backup, start_afresh):
    published(source, "Pell Arden")
    run("backup", backup)
    erase(operator(), published(source, "Quillon Oster"), WHY)
    start_afresh()
    run("restore", backup)
    assert "erased" in str(checklist(draft(source, "Quillon Oster")))
    assert "erased" not in str(checklist(draft(source, "Mara Lind")))


@restores
def test_a_restore_takes_an_erased_name_from_the_same_texts_and_no_others(source, backup, start_afresh):
    ines = published(source)
    for name, story in (("Pell Oster", "He knew Ines Valderrey."), ("Maud Vane", "She knew Ines Rosa Valderrey.")):
        published(source, name, story=story)
    run("backup", backup)
    keys = {each.sure: each.key for each in look_ahead(operator(), ines)[1]}
    erase(operator(), ines, WHY, theirs=[keys[False]], not_theirs=[keys[True]])
    start_afresh()
    run("restore", backup)
    assert set(Claim.objects.filter(field="story").values_list("value", flat=True)) == {
        "He knew Ines Valderrey.",
        "She knew [name withheld].",
    }
