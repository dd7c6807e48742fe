"""An erasure destroys only what surely means that person. The rest is ticked, or waits."""

import io
import json

import pytest
from django.core.management import call_command

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import reject
from archive.curation.erasure.erasures import erase
from archive.curation.events.records import edit_event
from archive.curation.mentions.answers import answer
from archive.curation.people.publication import withdraw
from archive.curation.people.relatives import relate
from archive.curation.people.tags import tag
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import SourceDetails, add_source
from archive.models import Claim, ErasureDoubt, Hold, Letter, Mention, Source, StoredFile, Tag, Tombstone
from archive.public import read
from archive.values.facts import Citation
from archive.values.subjects import About
from archive.values.types.relatives import Relative
from tests.admin.conftest import Moderator
from tests.curation.erasure.test_erasing import rows_holding
from tests.factories import a_letter, add_claim, add_fact, an_event, claims, draft, public_event, published, shown, them
from tests.markup import input_values
from tests.promises import public_outputs

STORY = "She married Juan Perez."


@pytest.fixture
def family(source):
    obituary = add_source(operator(), SourceDetails("Juan Perez, 60", url="https://news.example/juan-perez"))
    elder = published(obituary, "Juan Perez", age="60", story="Juan Perez kept bees.")
    boy = draft(add_source(operator(), SourceDetails("A notice")), "Juan Perez", age="17")
    return boy, elder, published(source, "Rosa Quell", story=STORY), obituary


def stored(person):
    return Claim.objects.get(victim=person, field="story").value


def test_the_command_destroys_nothing_of_a_namesakes_and_queues_what_is_in_doubt(home, family, administrator):
    boy, elder, wife, obituary = family
    call_command("erase", boy, "--reason", "Asked", "--yes", "--json", stdout=(output := io.StringIO()))
    assert (json.loads(output.getvalue())["queued"], json.loads(output.getvalue())["mentions"]) == (1, 0)
    assert (read.source(obituary.id).title, read.source(obituary.id).url) == (obituary.title, obituary.url)
    assert (shown(elder, "story"), stored(wife), shown(wife, "story")) == (["Juan Perez kept bees."], STORY, [])
    desk = Moderator(administrator)
    assert "She married <mark>Juan Perez</mark>." in desk.text("erasure_doubts")
    desk.submit("erasure_doubts", doubts=ErasureDoubt.objects.get().id, answer="other")
    assert shown(wife, "story") == [STORY] and not ErasureDoubt.objects.exists()


def test_a_queued_text_that_does_mean_them_is_destroyed_later_and_wiped(family, administrator):
    boy, _elder, wife, _obituary = family
    add_fact(wife, Source.objects.get(title="Report of the inquiry"), "tribute", "Juan Perez, son of Juan Perez.")
    erase(operator(), boy, "Asked")
    Tombstone.objects.update(wiped=True)
    desk = Moderator(administrator)
    desk.submit("erasure_doubts", doubts=ErasureDoubt.objects.get(start=0).id, answer="theirs")
    assert "son of <mark>Juan Perez</mark>." in desk.text("erasure_doubts") and not Tombstone.objects.get().wiped
    desk.submit("erasure_doubts", doubts=" ".join(str(each.id) for each in ErasureDoubt.objects.all()), answer="other")
    assert shown(wife, "tribute") == ["[name withheld], son of Juan Perez."]


@pytest.mark.parametrize(
    ("ticked", "others", "kept", "public"),
    [(True, "", "She married [name withheld].", True), (False, "", STORY, False), (False, "on", STORY, True)],
)
def test_the_screen_lists_each_doubt_with_a_tick(family, administrator, ticked, others, kept, public):
    boy, _elder, wife, _obituary = family
    desk = Moderator(administrator)
    (key,) = input_values(desk.text("person_erase", boy), "theirs")
    desk.submit("person_erase", boy, reason="Asked", sure="on", listed=key, theirs=[key] * ticked, others=others)
    assert (stored(wife), shown(wife, "story")) == (kept, [kept] * public)


def test_a_reviewers_earlier_answer_is_enough_either_way(family, source, reviewer):
    boy, elder, wife, _obituary = family
    friend = published(source, "Pell Oster", story="He rowed with Juan Perez.")
    withdraw(reviewer, them(boy), "Asked")
    for record, meant in ((wife, elder), (friend, boy)):
        answer(reviewer, Mention.objects.get(record_id=record).id, meant)
    assert erase(operator(), boy, "Asked").queued == 0
    assert [*shown(wife, "story"), stored(friend)] == [STORY, "He rowed with [name withheld]."]


def test_a_name_that_was_rejected_as_a_mistake_stays_with_its_owner(source, other_source, reviewer):
    owner = published(source, "Nessa Quill", story="Nessa Quill sang.")
    friend, person = published(source, "Pell Oster", story="He knew Nessa Quill."), published(source)
    reject(reviewer, claims(add_fact(person, other_source, "name", "Nessa Quill")), "Another woman")
    result = erase(operator(), person, "Asked")
    assert (result.queued, result.mentions, result.own_sources) == (0, 0, [])
    assert shown(owner, "story") + shown(friend, "story") == ["Nessa Quill sang.", "He knew Nessa Quill."]
    assert shown(published(source, "Nessa Quill"), "name") == ["Nessa Quill"]


def test_the_only_bearer_of_a_name_is_not_surely_meant_in_another_event(source, other_source):
    gone = published(source, "Juan Perez", event=an_event())
    far = published(other_source, "Rosa Quell", story=STORY, event=an_event(title="The flood"))
    assert erase(operator(), gone, "Asked").queued == 1
    assert (stored(far), shown(far, "story")) == (STORY, ["She married [name withheld]."])


def test_a_tag_loses_the_name_and_gains_a_number_only_if_it_must(source):
    pell = published(source, "Pell Oster")
    for name in ("Zelie Quorwick", "Nessa Quill"):
        tag(operator(), About.PERSON, [pell], f"Friends of {name}")
        erase(operator(), published(source, name), "Asked")
    assert sorted(Tag.objects.values_list("name", flat=True)) == [
        "Friends of [name withheld]",
        "Friends of [name withheld] (2)",
    ]
    assert rows_holding("quorwick") == []


def a_general_letter(**more):
    return a_letter(
        kind="removal",
        text="Please remove Zelie Quorwick.",
        sender="Rosa Oster",
        reach="zelie.quorwick@family.example",
        **more,
    )


def test_a_general_letter_can_be_tied_to_a_person_and_then_goes_with_them(home, source, reviewer):
    zelie, letter = published(source, "Zelie Quorwick"), a_general_letter(file=io.BytesIO(b"Her photograph"))
    desk = Moderator(reviewer)
    assert "Hide the page" not in desk.text("letter", letter.id)
    assert f'value="{zelie}"' in desk.text("letter_tie", letter.id)
    desk.submit("letter_tie", letter.id, person=zelie)
    assert all(each in desk.text("letter", letter.id) for each in ("Hide the page", "Withdraw"))
    desk.submit("letter_hide", letter.id)
    assert Hold.objects.get().victim_id == zelie
    assert erase(operator(), zelie, "Asked").kept_files == []
    assert rows_holding("quorwick") == [] and not StoredFile.objects.exists()


def test_an_untied_letter_is_asked_about_and_keeps_its_senders_address(home, source, administrator):
    letter = a_general_letter(file=io.BytesIO(b"Her photograph"))
    assert erase(operator(), published(source, "Zelie Quorwick"), "Asked").queued == 1
    desk = Moderator(administrator)
    assert f"Letter {letter.id}" in desk.text("erasure_doubts")
    desk.submit("erasure_doubts", doubts=ErasureDoubt.objects.get().id, answer="theirs")
    assert not StoredFile.objects.exists()
    assert Letter.objects.values_list("text", "reach").get() == (
        "Please remove [name withheld].",
        "zelie.quorwick@family.example",
    )


def test_nothing_is_destroyed_where_nothing_ties_it_to_them(source, other_source, administrator):
    gone = draft(source, "Juan Perez", event=an_event())
    article = add_source(operator(), SourceDetails("The flood", author="Juan Perez"))
    an_event(article, "The flood", account="The mayor was Juan Perez.")
    published(other_source, "Rosa Quell", story=STORY)
    change_settings(administrator, {"contact": "Write to Juan Perez."})
    assert erase(operator(), gone, "Asked").mentions == 0


def test_an_unreviewed_name_destroys_nothing(source, contributor):
    gone, friend = published(source), published(source, "Pell Oster", story="He rowed with Maud Vane.")
    add_claim(gone, source, "name", "Maud Vane", contributor)
    assert (erase(operator(), gone, "Asked").queued, stored(friend)) == (1, "He rowed with Maud Vane.")


def test_their_name_leaves_a_description_and_is_asked_about_in_a_draft_relatives_story(source):
    ines, child = published(source), published(source, "Unborn child of Ines Valderrey")
    brother = draft(source, "Jon Oster", story="He taught Ines to swim.")
    relate(operator(), brother, Relative(ines, "sibling"), Citation(source.id))
    assert erase(operator(), ines, "Asked").queued == 1
    assert shown(child, "name") == ["Unborn child of [name withheld]"] and rows_holding("valderrey") == []


def test_a_text_that_is_reworded_or_entered_later_does_not_bring_the_name_back(source, other_source, reviewer):
    event = public_event(other_source, title="Vigil For Ines Valderrey Held")
    erase(operator(), published(source), "Asked")
    edit_event(reviewer, event.id, "Vigil For Ines Valderrey Is Held", None)
    pell = published(other_source, "Pell Oster", story="He rowed with Ines Valderrey.")
    assert public_outputs.where("Valderrey", public_outputs.served()) == []
    desk, mention = Moderator(reviewer), Mention.objects.get(record_id=pell)
    assert "Someone who was erased" in desk.text("mention", mention.id)
    desk.submit("mention", mention.id, meant="nobody")
    assert shown(pell, "story") == ["He rowed with Ines Valderrey."]


def test_a_confidential_text_is_not_shown_to_an_administrator_without_that_right(family, administrator):
    boy, _elder, wife, _obituary = family
    secret = add_source(operator(), SourceDetails("Testimony", confidential=True))
    add_fact(wife, secret, "cause", "Juan Perez watched from the kitchen.")
    administrator.sees_confidential = False
    administrator.save()
    desk = Moderator(administrator)
    assert "kitchen" not in desk.text("person_erase", boy)
    erase(administrator, boy, "Asked")
    assert "kitchen" not in desk.text("erasure_doubts") and "A confidential text" in desk.text("erasure_doubts")
    desk.submit("erasure_doubts", doubts=ErasureDoubt.objects.get(start=0).id, answer="theirs")
    assert Claim.objects.get(field="cause").value.startswith("Juan Perez")
