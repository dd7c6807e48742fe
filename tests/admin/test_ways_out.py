"""Where the desk cannot do what was asked, it says why and what to do instead."""

import io
import math
import os
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from archive import tasks
from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import accept
from archive.curation.duplicates import pairs
from archive.curation.duplicates.merges import keep_apart, merge
from archive.curation.media.portraits import largest_size
from archive.curation.people.publication import reinstate, withdraw
from archive.curation.people.tags import set_tag_public, tag
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import retract_source
from archive.models import AccountLink, ArchiveSettings, BulkReview, Claim, Event, PortraitImage, Source, Tag, Victim
from archive.preservation.files.held_files import sweep_held
from archive.preservation.files.scratch import folder
from archive.preservation.files.stored_files import read_stored
from archive.public import read
from archive.values.subjects import About
from archive.values.wishes import Matter
from tests.factories import (
    a_letter,
    a_relative,
    a_wish,
    add_fact,
    an_event,
    draft,
    public_event,
    published,
    shown,
    them,
)
from tests.images import BLUE, GREEN, RED, YELLOW, photograph
from tests.markup import input_values, texts

CAPTION = {"alt": "Ines at the gate", "credit": "Her family", "rights": "By permission"}


def test_a_title_that_is_here_already_is_asked_about(as_reviewer, source):
    event = an_event()
    typed = {"fact_name": "Pell", "event_how": "new", "event_title": event.title.upper(), "how": "new"}
    typed["title"] = "report of the inquiry"
    assert as_reviewer.submit("person_add", **typed).text.count("Use the one that is here") == 2
    assert not Victim.objects.exists()
    as_reviewer.submit("person_add", **typed, same_events=event.id, same_sources=source.id)
    assert (Event.objects.count(), Source.objects.count()) == (1, 1)
    assert Claim.objects.get(field="event", source=source).value == event.id

    for route, typed, question, model in (
        ("event_add", {"event_title": event.title, "how": "knew"}, "same_events", Event),
        ("source_add", {"title": source.title}, "same_sources", Source),
    ):
        assert "Is it the same one?" in as_reviewer.submit(route, **typed).text and model.objects.count() == 1
        as_reviewer.submit(route, **typed, **{question: "another"})
        assert model.objects.count() == 2


def test_a_memory_is_used_once_and_not_against_the_familys_wish(as_reviewer, source):
    person = published(source)
    first, second = a_letter(person), a_letter(person, text="He mended my boat.")
    as_reviewer.submit("letter_tribute", first.id, words="She taught me to swim.")
    assert "used for that already" in as_reviewer.submit("letter_tribute", first.id, words="She taught me.").text
    assert shown(person, "tribute") == ["She taught me to swim."]

    a_wish(a_relative(person), Matter.TRIBUTES, False)
    for route, typed in (("letter_tribute", {"words": "Boat"}), ("letter_facts", {"fact_tribute": "Boat"})):
        assert "The family has said no to this" in as_reviewer.submit(route, second.id, **typed).text
    second.refresh_from_db()
    assert second.state == "waiting" and Claim.objects.filter(field="tribute").count() == 1


def test_a_letter_whose_source_was_retracted_leads_to_letting_it_stand(as_reviewer, source):
    letter = a_letter(published(source))
    as_reviewer.submit("letter_facts", letter.id, fact_home="The quay")
    letter.refresh_from_db()
    retract_source(operator(), letter.source_id, "Doubted")
    turned = as_reviewer.get(reverse("admin:letter_facts", args=[letter.id]), follow=True).text
    assert reverse("admin:source_reinstate", args=[letter.source_id]) in turned
    assert "let it stand again" in as_reviewer.submit("letter_facts", letter.id, fact_home="The hill").text


def test_a_letters_picture_can_be_said_to_show_a_child_and_is_shown_first(as_reviewer, source):
    person = published(source, age="33")
    child, adult = (a_letter(person, file=io.BytesIO(photograph(size))) for size in ((60, 80), (80, 60)))
    assert "a child’s portrait" in as_reviewer.send("letter_portrait", child.id, shows_a_child="on", **CAPTION).text
    asked = as_reviewer.send("letter_portrait", adult.id, **CAPTION)
    assert "Nothing has been saved yet" in asked.text and shown(person, "portrait") == []
    as_reviewer.confirm(asked)
    assert len(shown(person, "portrait")) == 1


def test_a_chosen_picture_outlives_an_error_and_a_look_first(as_reviewer, as_contributor, source, settings, tmp_path):
    settings.MEMORIAL_HOME = tmp_path
    person, typed = published(source, age="33"), {"how": "picked", "source": source.id, **CAPTION}
    picture = SimpleUploadedFile("ines.jpg", photograph())
    wrong = as_reviewer.send("portrait_add", person, picture=picture, **typed | {"credit": ""})
    typed["held-picture"] = input_values(wrong.text, "held-picture")[0]
    assert "Choose the picture." in as_contributor.send("portrait_add", person, **typed).text
    asked = as_reviewer.send("portrait_add", person, **typed)
    assert [each.parent.name for each in tmp_path.rglob("*") if each.is_file()] == ["unsaved"]
    as_reviewer.confirm(asked)
    assert len(shown(person, "portrait")) == 1 and not list(folder().iterdir())

    as_reviewer.send("portrait_add", person, picture=SimpleUploadedFile("ines.jpg", photograph()))
    assert not sweep_held()
    os.utime(next(folder().iterdir()), (0, 0))
    assert sweep_held() and not list(folder().iterdir())


def corners(person):
    """The size of the person's portrait, and its colours: top left, top right, bottom left, bottom right."""
    (fact,) = read.person(person)[0].facts_of("portrait")
    image = Image.open(io.BytesIO(largest_size(fact.value.text)))
    seen = [image.getpixel((x, y)) for y in (2, image.height - 3) for x in (2, image.width - 3)]
    return image.size, [min((RED, GREEN, BLUE, YELLOW), key=lambda colour: math.dist(colour, each)) for each in seen]


def test_a_picture_is_turned_and_cropped_as_it_is_added_and_later_and_consent_follows(as_reviewer, source):
    person, typed = published(source, age="7"), {"how": "picked", "source": source.id, **CAPTION}

    def add(**framing):
        return as_reviewer.submit(
            "portrait_add", person, picture=SimpleUploadedFile("a.jpg", photograph()), **typed, **framing
        )

    assert "almost nothing" in add(crop_left=60, crop_right=40).text
    add(turn=1)
    as_reviewer.submit("portrait_consent", PortraitImage.objects.get().id, given="yes", how="Her father")
    assert corners(person) == ((80, 60), [BLUE, RED, YELLOW, GREEN])
    first = Claim.objects.get(field="portrait")
    as_reviewer.submit("portrait_correct", first.id, crop_bottom=50, reason="Another child", **typed)
    assert corners(person) == ((80, 30), [BLUE, RED, BLUE, RED])
    assert {read_stored(each.original) for each in PortraitImage.objects.all()} == {photograph()}
    as_reviewer.submit("portrait_consent", first.value, given="no", how="Her father")
    add(turn=2)
    assert shown(person, "portrait") == [] and [each.consent for each in PortraitImage.objects.all()] == [False] * 3


def test_a_granted_wish_for_a_page_that_stays_down_says_why_and_stays_on_the_desk(as_administrator, source):
    contact = a_relative(person := published(source))
    a_wish(contact, Matter.PAGE, False)
    withdraw(operator(), them(person), "Her sister asked")
    wish = a_wish(contact, Matter.PAGE, True)
    assert "does not bring the page back" in as_administrator.text("wish", wish.id)
    answer = as_administrator.submit("wish", wish.id, answer="grant").text
    assert "still not shown, because it has been withdrawn" in answer and "in force" not in answer
    assert "asked for a page that is not shown" in as_administrator.text("index")
    reinstate(operator(), person, "They asked")
    assert "asked for a page that is not shown" not in as_administrator.text("index")


@pytest.mark.parametrize("overruled", [False, True])
def test_the_wish_screen_promises_only_what_granting_would_show(as_administrator, source, overruled):
    person = published(source, cause="She fell from the roof.")
    if overruled:
        a_wish(a_relative(person, "Piet Valderrey"), Matter.CIRCUMSTANCES, False)
    screen = as_administrator.text("wish", a_wish(a_relative(person), Matter.CIRCUMSTANCES, True).id)
    assert ("holds whatever you decide" in screen, "She fell from the roof." in screen) == (overruled, not overruled)


def test_second_review_needs_two_reviewers_and_says_whose_work_waits(as_administrator, source, request):
    form = {"name": "Averil", "languages": "en", "waiting_days": "14", "second_review": "on"}
    assert "needs two reviewers" in as_administrator.submit("settings", **form).text
    assert not ArchiveSettings.load().second_review
    change_settings(operator(), {"second_review": True})
    assert "there is only one reviewer" in as_administrator.text("index")
    record = as_administrator.submit("fact_add", "person", published(source), "home", fact_value="Quay", how="knew")
    assert "You entered this, and this archive has every fact reviewed by a second person." in record.text


def test_reloading_a_page_that_shows_a_link_makes_no_second_link(as_administrator, source):
    once = input_values(as_administrator.text("account_invite"), "once")[0]
    answers = [as_administrator.submit("account_invite", invitee="Bea", role="reviewer", once=once) for _ in "12"]
    assert "made already" in answers[1].text and AccountLink.objects.count() == 1
    contact = a_relative(published(source))
    digests = set()
    for _ in "12":
        as_administrator.post(reverse("admin:contact_link", args=[contact.id]), {"once": "abc"})
        contact.refresh_from_db()
        digests.add(contact.link_digest)
    assert len(digests) == 1


@pytest.mark.parametrize("large", [False, True])
def test_publishing_in_bulk_holds_a_very_likely_pair_until_it_is_decided(
    as_reviewer, source, other_source, monkeypatch, large
):
    monkeypatch.setattr(pairs, "_SWEPT_AT_ONCE", 0 if large else 5000)
    facts = {"born": "14 March 1961", "died": "11 November 1994", "home": "Port Averil"}
    pair, alone = [draft(each, **facts) for each in (source, other_source)], draft(source, "Tam Reedling")

    def publish_all():
        as_reviewer.post(reverse("admin:bulk_prepare"), {"publish": "1"})
        as_reviewer.submit("bulk", (review := BulkReview.objects.latest("id").id), basis="public-record")
        while tasks.run_due():
            pass
        return as_reviewer.text("bulk", review)

    assert "very likely the same person" in publish_all()
    assert Victim.objects.get(state="published").id == alone
    keep_apart(operator(), *pair, unsure=False, reason="Cousins")
    assert "2 people were published." in publish_all()


def test_ready_to_publish_lists_only_those_whom_the_gate_would_pass(as_reviewer, source, other_source):
    ready, waits = draft(source, died="1994"), draft(source, "Tam Reedling")
    accept(operator(), Claim.objects.all())
    queues = as_reviewer.open("index").context["queues"]
    assert [(each["label"], [one.label.pk for one in each["people"]]) for each in queues] == [
        ("Ready to publish", [ready]),
        ("Reviewed, but still held", [waits]),
    ]
    facts = {"born": "14 March 1961", "died": "11 November 1994"}
    twice = [draft(each, "Maud Corrowin", **facts) for each in (source, other_source)]
    accept(operator(), Claim.objects.all())
    pairs.compare_all()
    listing = as_reviewer.open("people", show="ready")
    assert {
        heading: {each.label.pk for each, _cells in some} for heading, some in listing.context["groups"].items()
    } == {
        "Ready to publish": {ready},
        "Reviewed, but still held": {waits, *twice},
    }
    assert texts(listing.text, "main h2").count("Ready to publish") == 1


def test_tags_ignore_case_and_can_be_renamed_merged_and_deleted(as_reviewer, source):
    first, second = published(source), published(source, "Tam Reedling")
    for person, name in ((first, "Éclaireurs"), (second, "éCLAIREURS"), (first, "Rowers"), (second, "Choir")):
        tag(operator(), About.PERSON, [person], name)
    scouts, rowers, choir = Tag.objects.order_by("id")
    set_tag_public(operator(), scouts.id, True)

    def tags():
        return [read.person(each)[0].tags for each in (first, second)]

    as_reviewer.submit("tag_change", scouts.id, name="Scouts", public="on")
    tag(operator(), About.PERSON, [first], "SCOUTS")
    assert tags() == [("Scouts",)] * 2 and Tag.objects.count() == 3
    assert "tick “Merge”" in as_reviewer.submit("tag_change", rowers.id, name="scouts").text
    as_reviewer.submit("tag_change", rowers.id, name="scouts", merge="on")
    as_reviewer.submit("tag_change", scouts.id, name="choir", merge="on")
    assert tags() == [(), ()] and choir.tagged_victims.count() == 2
    set_tag_public(operator(), choir.id, True)
    as_reviewer.submit("tag_change", choir.id, delete="on")
    assert tags() == [(), ()] and not Tag.objects.exists()


def test_the_history_names_the_other_record_of_a_merge(as_reviewer, source):
    head = merge(operator(), published(source), other := draft(source, "Nessa Valderrey"))
    history = as_reviewer.text("person", head).partition('class="history')[2]
    assert "The other record" in history and other not in history


@pytest.mark.parametrize("when", ["31 November", "Nov 31st", "the evening of 29 February 1995", "31 de abril de 1995"])
def test_an_impossible_day_in_a_timeline_is_refused(as_reviewer, source, when):
    typed = {"fact_value": "A vigil", "fact_value_when": when, "how": "knew"}
    assert "not a possible date" in as_reviewer.submit("fact_add", "event", an_event().id, "timeline", **typed).text


def test_a_timeline_stands_in_one_order_at_the_desk_and_on_the_page(as_reviewer, source):
    event = public_event(source)
    for words, when in (("Trees", "1996"), ("Vigil", "November 12"), ("Service", "1994"), ("Flags", "Friday")):
        as_reviewer.submit(
            "fact_add", "event", event.id, "timeline", fact_value=words, fact_value_when=when, how="knew"
        )

    def orders():
        (section,) = as_reviewer.open("event", event.id).context["sections"]
        page = as_reviewer.get(f"/events/{event.id}/").text
        return [line.statement.value.text for line in section.lines], re.findall("Trees|Vigil|Service|Flags", page)

    assert orders() == (["Service", "Vigil", "Trees", "Flags"],) * 2
    as_reviewer.send("claim_up", Claim.objects.get(value="Vigil").id)
    assert orders() == (["Vigil", "Service", "Trees", "Flags"],) * 2
    assert "Move up: Remembrance, 1996" not in as_reviewer.text("event", event.id)


def test_save_and_add_another_keeps_the_language_and_the_source(as_reviewer, source):
    typed = {"fact_value": "Cantaba.", "fact_value_language": "es", "how": "new", "title": "Crónica", "another": "1"}
    add_fact(person := draft(source), source, "home", "The quay")
    form = as_reviewer.submit("fact_add", "person", person, "story", **typed).context["form"]
    assert form["fact-value-language"].value() == "es"
    assert form["source"].value() == Source.objects.get(title="Crónica").id
