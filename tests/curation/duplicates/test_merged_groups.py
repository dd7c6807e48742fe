"""What merged records mean for letters, relatives, copies, portraits and the rest. Everyone here is invented."""

import hashlib
import io

import pytest
from django.test import Client

from archive.curation.accounts.setup import operator
from archive.curation.backups.fixity import verify
from archive.curation.claims import reviews
from archive.curation.claims.corrections import publish_correction
from archive.curation.duplicates.merge_undo import unmerge
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.events.records import publish_events
from archive.curation.families import letters
from archive.curation.families.contacts import make_link
from archive.curation.families.submissions import is_closed
from archive.curation.families.visitors import Family
from archive.curation.families.wishes import decide_wish
from archive.curation.media.portraits import record_portrait_consent
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import withdraw
from archive.curation.people.safeguards import clear_lookalike, place_hold
from archive.curation.site.appearance import clear_copy
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.models import Claim, Event, PortraitImage, PublicSource
from archive.public import read
from archive.values.errors import Refused
from archive.values.subjects import Subject
from archive.values.wishes import Matter
from tests.admin.conftest import Moderator
from tests.curation.duplicates.test_merging import status, twice  # noqa: F401
from tests.factories import a_letter, a_relative, a_wish, add_fact, an_event, draft, published, shown, them
from tests.images import give_portrait

pytestmark = pytest.mark.usefixtures("twice")


@pytest.fixture
def first(request):
    return request.getfixturevalue("twice")[0]


@pytest.fixture
def second(request):
    return request.getfixturevalue("twice")[1]


def part(person):
    unmerge(operator(), person, "Two cousins")


def portraits(person):
    return len(read.person(person)[0].facts_of("portrait"))


def test_letters_closed_on_either_record_are_closed_for_the_person(first, second, reviewer):
    letters.set_closed(operator(), Subject.person(second), True)
    merge(operator(), first, second)
    assert is_closed(first, None)
    assert "Letters are closed" in Moderator(reviewer).text("person", first)
    letters.set_closed(operator(), Subject.person(first), False)
    assert [is_closed(each, None) for each in (first, second)] == [False, False]
    letters.set_closed(operator(), Subject.person(first), True)
    part(second)
    assert [is_closed(each, None) for each in (first, second)] == [True, True]


def test_the_old_address_is_no_way_round_an_event_s_closed_letters(first, second, source):
    add_fact(first, source, "event", event := an_event(source))
    publish_events(operator(), Event.objects.all())
    letters.set_closed(operator(), Subject.event(event.id), True)
    merge(operator(), first, second)
    with pytest.raises(Refused, match="not taking letters"):
        a_letter(second)


def test_a_tribute_leaves_with_the_record_that_its_letter_was_about(first, second, reviewer):
    letter = a_letter(second)
    merge(operator(), first, second)
    Moderator(reviewer).submit("letter_tribute", letter.id, words=letter.text, speaker="A pupil")
    assert shown(first, "tribute") == [letter.text]
    part(second)
    assert [shown(each, "tribute") for each in (first, second)] == [[], [letter.text]]


def test_what_one_family_agreed_to_show_of_the_other_person_goes_with_the_merge(first, second, other_source):
    add_fact(second, other_source, "cause", "Smoke")
    add_fact(second, other_source, "age", "9")
    give_portrait(second, other_source)
    sister = a_relative(first)
    merge(operator(), first, second)
    for matter in (Matter.CIRCUMSTANCES, Matter.PORTRAIT):
        decide_wish(operator(), a_wish(sister, matter, True).id, granted=True)
    assert (shown(first, "cause"), portraits(first)) == (["Smoke"], 1)
    part(second)
    assert (shown(second, "cause"), portraits(second)) == ([], 0)


def test_a_link_given_to_a_relative_of_the_merged_person_ends_with_the_merge(first, second):
    known = Family(make_link(operator(), a_relative(second).id))
    merge(operator(), first, second)
    newcomer = Family(make_link(operator(), a_relative(first, "Maud Oster").id))
    assert known.page()[0].id == newcomer.page()[0].id == first
    part(second)
    assert known.page()[0].id == second
    with pytest.raises(read.NotPublic):
        newcomer.page()


def test_a_refused_photograph_does_not_come_back_through_the_other_record(first, second, source):
    for each in (first, second):
        give_portrait(each, source)
    record_portrait_consent(operator(), PortraitImage.objects.filter(victim=first), False, "Her sister asked")
    merge(operator(), first, second)
    assert portraits(first) == 0
    part(second)
    assert portraits(second) == 1


def test_a_note_that_corrected_the_other_record_is_taken_down_with_the_merge(first, second):
    merge(operator(), first, second)
    born = Claim.objects.filter(victim=second, field="born")
    reviews.supersede(operator(), born, "The register is nearer")
    publish_correction(operator(), born.get().id, "We had given 1950.")
    publish_correction(operator(), Claim.objects.get(field="occupation").id, "We had her as a nurse.")
    assert read.corrections(10)[0] == 2
    part(second)
    assert [each.text for each in read.person(second)[0].corrections] == ["We had her as a nurse."]


@pytest.mark.parametrize("cited", [0, 1])
def test_a_cleared_copy_follows_the_whole_person(first, second, source, other_source, cited):
    held, cutting = (source, other_source)[cited], b"Ines was lost at the harbour."
    add_text(operator(), held.id, cutting.decode(), io.BytesIO(cutting), "cutting.txt")
    clear_copy(operator(), held.id, hashlib.sha256(cutting).hexdigest(), "It is ours.")
    merge(operator(), first, second)
    assert Client().get(f"/sources/{held.id}/copy").status_code == 200
    a_wish(a_relative((second, first)[cited]), Matter.CIRCUMSTANCES, False)
    assert Client().get(f"/sources/{held.id}/copy").status_code == 404


def test_a_name_withheld_from_a_source_s_title_stays_withheld_after_a_merge(source):
    trial = add_source(operator(), SourceDetails("The trial of Corvin Marrowgate"))
    protect_names(operator(), an_event(source).id, ["Corvin Marrowgate"])
    two = published(source, "Tam Reedling", event=an_event(source, "The flood")), published(trial, "Tam Reedling")
    merge(operator(), *two)
    assert "Marrowgate" not in PublicSource.objects.get(id=trial.id).document


@pytest.mark.parametrize(
    "remove", [lambda id_: erase(operator(), id_, "Asked"), lambda id_: withdraw(operator(), them(id_), "Asked")]
)
def test_a_merge_does_not_publish_a_draft_who_may_be_someone_removed(first, source, remove):
    remove(published(source, "Oriel Fenhallow"))
    back = draft(source, "Oriel Fenhallow")
    with pytest.raises(Refused, match="withdrawn or erased"):
        merge(operator(), first, back)
    clear_lookalike(operator(), back, "Another woman of that name")
    assert merge(operator(), first, back) == first


def test_the_reviewer_is_told_when_a_merge_would_take_a_page_down(first, second, source, reviewer):
    living = draft(source, outcome="found-alive")
    reviews.accept(operator(), Claim.objects.filter(victim=living))
    desk = Moderator(reviewer)
    told = ["because they may be living" in desk.text("pair", first, each) for each in (second, living)]
    assert told == [False, True]


@pytest.mark.django_db(transaction=True)
def test_all_that_is_derived_is_sound_after_merging_and_undoing(first, second, source):
    third = draft(source, "Ines Maria Valderrey", home="Quillon")
    merge(operator(), second, third)
    merge(operator(), first, second)
    assert verify(operator()).problems == []
    place_hold(operator(), them(third), "The family objects")
    part(second)
    assert verify(operator()).problems == []
