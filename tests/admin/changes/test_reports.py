"""The desk says what a save will do in public, and then what it did."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from archive.admin.changes import reports
from archive.admin.shared import counts
from archive.curation import transactions
from archive.curation.accounts.setup import operator
from archive.curation.duplicates.pairs import compare_all
from archive.curation.people.tags import set_tag_public, tag
from archive.curation.site.settings import add_own_field, change_settings
from archive.curation.sources.records import SourceDetails, add_source
from archive.curation.stale_records import refresh_all
from archive.models import Claim, HistoryEntry, Pair, PublicPerson, Source, Tag
from archive.public.build.copies import stored_copies
from archive.values.facts import Citation
from archive.values.subjects import About
from archive.values.types.texts import Paragraph
from archive.values.wishes import Matter
from tests.admin.conftest import asks_to_confirm
from tests.factories import a_relative, a_wish, add_claim, add_fact, draft, published, shown, state_of
from tests.pages.test_pages import words


def test_a_correction_is_shown_first_then_saved_and_told(as_reviewer, source):
    person = published(source, died="11 November 1994")
    entries = HistoryEntry.objects.count()
    typed = {"fact_value": "12 November 1994", "how": "new", "title": "The coroner’s record", "reason": "Late"}
    asked = as_reviewer.send("claim_correct", Claim.objects.get(field="died").id, **typed)
    assert "Will no longer show Died: 11 November 1994 because something else takes its place" in words(asked)
    assert "Will say Died: 12 November 1994 The coroner’s record" in words(asked)
    assert shown(person, "died") == ["11 November 1994"]
    assert (HistoryEntry.objects.count(), Source.objects.count()) == (entries, 1)

    back = as_reviewer.confirm(asked, revise="1")
    assert back.context["form"]["title"].value() == "The coroner’s record" and Source.objects.count() == 1
    assert "Now says Died: 12 November 1994" in words(as_reviewer.confirm(asked))
    assert shown(person, "died") == ["12 November 1994"]
    assert "What changed in public" not in as_reviewer.text("person", person)


def test_a_question_that_asks_only_why_shows_the_change_and_takes_one_press(as_reviewer, source):
    person, other = published(source), published(source, "Tam Reedling", story="He taught Ines Valderrey to row.")
    screen = as_reviewer.open("person_withdraw", person)
    assert "This page will no longer be shown, because it has been withdrawn" in words(screen)
    assert "He taught [name withheld] to row. because a name is withheld here" in words(screen)
    assert shown(other, "story") == ["He taught Ines Valderrey to row."]
    add_fact(other, source, "tribute", "Ines Valderrey misses him.")
    sent = as_reviewer.send("person_withdraw", person, reason="Asked", foreseen=screen.context["foreseen"].mark())
    assert not asks_to_confirm(sent) and not PublicPerson.objects.filter(id=person).exists()
    assert "Readers see other words, because a name is withheld here" in as_reviewer.text("person", other)


def test_what_has_changed_since_it_was_shown_is_shown_again(as_reviewer, reviewer, source):
    person = draft(source)
    asked = as_reviewer.send("person_publish", person, basis="public-record")
    add_claim(person, source, "story", "She sang.", by=reviewer)
    again = as_reviewer.confirm(asked)
    assert "other than what you were shown" in again.text and "She sang." in again.text
    assert not PublicPerson.objects.exists()


def test_a_large_archive_shows_the_change_once_the_answer_is_sent(as_reviewer, source, monkeypatch):
    monkeypatch.setattr(counts, "READ_UNASKED", 1)
    person, _other = published(source), published(source, "Tam Reedling")
    assert "What this will do" not in as_reviewer.text("person_withdraw", person)
    assert asks_to_confirm(as_reviewer.send("person_withdraw", person, reason="Asked"))


@pytest.mark.parametrize("wide", [False, True])
def test_a_report_stays_short_however_many_pages_change(as_reviewer, source, other_source, monkeypatch, wide):
    people = [published(source, f"Pell {letter * 3}") for letter in "abcdef"]
    for person in people:
        add_fact(person, other_source, "home", "The quay")
    monkeypatch.setattr(reports, "PAGES_TOLD", 4)
    monkeypatch.setattr(transactions, "BATCH_SIZE", 5 if wide else 1000)
    asked = as_reviewer.send("source_retract", other_source.id, reason="Made up")
    assert not PublicPerson.any_stale()
    report = as_reviewer.confirm(asked).context["report"]
    told = [each.changes[0].why for each in report.pages if each.kind == "person"]
    assert told == ["its source is retracted"] * (3 if wide else 4)
    assert (report.stale, report.change) == ((6, 0) if wide else (0, 2))
    refresh_all()
    assert [shown(each, "home") for each in people] == [[]] * 6


def test_a_wide_change_to_people_who_are_still_stale_is_counted_and_shown_first(
    as_reviewer, source, other_source, monkeypatch
):
    for letter in "abc":
        add_fact(published(source, f"Pell {letter * 3}"), other_source, "home", "The quay")
    monkeypatch.setattr(transactions, "BATCH_SIZE", 2)
    as_reviewer.submit("source_retract", other_source.id, reason="Made up")
    asked = as_reviewer.send("source_retract", source.id, reason="Made up too")
    assert asks_to_confirm(asked) and asked.context["foreseen"].stale == 3
    report = as_reviewer.confirm(asked).context["report"]
    assert report.stale == 3 and not [each for each in report.pages if each.kind == "person"]


def test_a_save_on_someone_who_is_stale_tells_only_its_own_change(
    as_contributor, as_reviewer, source, other_source, monkeypatch
):
    people = [published(source, f"Pell {letter * 3}") for letter in "abc"]
    for person in people:
        add_fact(person, other_source, "home", "The quay")
    monkeypatch.setattr(transactions, "BATCH_SIZE", 2)
    as_reviewer.submit("source_retract", other_source.id, reason="Made up")
    typed = {"fact_value": "Baker", "how": "picked", "source": source.id}
    assert (
        "No public page has changed" in as_contributor.send("fact_add", "person", people[0], "occupation", **typed).text
    )
    (page,) = as_reviewer.submit("fact_add", "person", people[1], "occupation", **typed).context["report"].pages
    assert [each.words for each in page.changes] == ["Baker"]
    assert Claim.objects.filter(field="occupation").count() == 2


def test_letting_readers_download_a_file_is_shown_first_and_told(as_reviewer, source):
    published(source)
    as_reviewer.submit("source_text", source.id, file=SimpleUploadedFile("inquiry.txt", b"The inquiry found."))
    (file,) = stored_copies(source.id)
    asked = as_reviewer.send("source_clear", source.id, file=file, reason="It is an open record")
    assert "Will say A file to download: inquiry.txt" in words(asked) and not Source.objects.get().cleared_file_id
    as_reviewer.confirm(asked)
    assert "No longer shows A file to download" in words(as_reviewer.submit("source_clear", source.id, file=""))


def test_a_report_tells_namesakes_apart(as_reviewer, source, other_source):
    for born in ("1931", "1960"):
        add_fact(published(source, born=born), other_source, "home", "The quay")
    told = words(as_reviewer.submit("source_retract", other_source.id, reason="Made up"))
    assert "Ines Valderrey born 1931" in told and "Ines Valderrey born 1960" in told


def test_a_trial_does_not_show_a_confidential_private_fact_to_someone_who_may_not_see_it(
    as_reviewer, as_administrator, source
):
    add_own_field(operator(), "Cell")
    secret = add_source(operator(), SourceDetails("Zqtitle", "testimony", confidential=True))
    add_fact(published(source), Citation(secret.id, "Zqpage", "Zqwords"), "cell", "Zqvalue")
    asked, allowed = (
        each.send("field_change", "cell", label="Cell", public="on") for each in (as_reviewer, as_administrator)
    )
    assert "Zq" not in asked.text and "Private, and from a confidential source" in asked.text
    assert "Zqvalue" in allowed.text and "Zqwords" not in allowed.text


def test_a_trial_hides_what_a_confidential_source_adds_to_an_open_one(as_reviewer, source):
    add_own_field(operator(), "Taken", "date")
    person, secret = published(source), add_source(operator(), SourceDetails("Zq", "testimony", confidential=True))
    add_fact(person, source, "taken", "1976")
    add_fact(person, secret, "taken", "14 March 1976")
    asked = as_reviewer.send("field_change", "taken", label="Taken", public="on")
    assert asks_to_confirm(asked) and "March" not in asked.text


def test_a_save_that_changes_nothing_in_public_says_so_and_the_record_says_why(as_reviewer, source):
    person = published(source)
    a_wish(a_relative(person), Matter.STORY, False)
    response = as_reviewer.send("fact_add", "person", person, "story", fact_value="She sang.", how="knew")
    assert "No public page has changed." in response.text
    assert "Not shown, because the family has said no to it." in response.text
    assert state_of(Claim.objects.get(field="story").id) == "accepted"


def test_the_report_of_an_erasure_does_not_repeat_the_name(as_administrator, source):
    person, _other = published(source), published(source, "Tam Reedling", story="He taught Ines Valderrey to row.")
    response = as_administrator.post(reverse("admin:person_erase", args=[person]), {"reason": "Asked", "sure": "on"})
    assert response.context["report"].go == 1 and "Valderrey" not in response.text
    assert "Valderrey" not in str(dict(as_administrator.session))


def test_a_withdrawal_gives_the_reason_for_each_tag_title_address_and_setting_that_it_changes(as_reviewer, source):
    person, other = published(source), published(source, "Tam Reedling")
    details = SourceDetails("Ines Valderrey and her brother", url="https://news.example/ines-valderrey")
    add_fact(other, add_source(operator(), details), "home", "The quay")
    tag(operator(), About.PERSON, [other], "Friends of Ines Valderrey")
    set_tag_public(operator(), Tag.objects.get().id, True)
    change_settings(operator(), {"introduction": "Begun for Ines Valderrey."})
    report = as_reviewer.submit("person_withdraw", person, reason="Asked").context["report"]
    told = {each.key: each.why for page in report.pages for each in page.changes}
    assert told == dict.fromkeys(("tags", "title", "url", "introduction"), "a name is withheld here")
    assert "Not shown, because a name is withheld here." in as_reviewer.text("person", other)


def test_a_paragraph_that_waits_for_who_is_meant_is_told_and_leads_to_the_question(as_reviewer, source):
    person, _namesake = published(source, died="1994"), published(source, died="1980")
    other = published(source, "Tam Reedling")
    add_fact(other, source, "story", Paragraph("He sang.\n\nHe taught Ines Valderrey to row."))
    report = as_reviewer.submit("person_withdraw", person, reason="Asked").context["report"]
    ((change,),) = (page.changes for page in report.pages if page.id == other)
    assert (change.verb, change.words) == ("reads", "He sang.") and "Who is meant?" in change.why
    assert f"/admin/mentions/?record={other}" in as_reviewer.text("person", other)


def test_saving_the_settings_says_what_readers_now_see(as_administrator):
    saved = as_administrator.send("settings", name="Averil Remembers", languages="es, en", waiting_days="14")
    assert "Now reads Name of the memorial: Averil Remembers Now reads Languages: es, en" in words(saved)


def test_merging_the_sure_pairs_together_is_shown_first_and_leaves_nothing_queued(as_reviewer, source, other_source):
    for each in (source, other_source):
        published(each, born="14 March 1961", died="11 November 1994")
    compare_all()
    asked = as_reviewer.send("duplicates_sure", last=Pair.objects.get().id, looked="on")
    assert "merged into another page" in asked.text and Pair.objects.get().decision == ""
    as_reviewer.confirm(asked)
    assert PublicPerson.objects.count() == 1


def test_the_same_correction_published_twice_is_told_twice(as_reviewer, source):
    claim = add_fact(published(source), source, "born", "1961")
    for _ in range(2):
        asked = as_reviewer.send("claim_announce", claim, text="We erred.")
        assert "Will say Correction: We erred." in words(asked)
        as_reviewer.confirm(asked)


def test_whoever_makes_a_source_confidential_and_may_not_see_such_is_still_told_what_changed(as_reviewer, source):
    published(source)
    saved = as_reviewer.submit("source_edit", source.id, title=source.title, confidential="on")
    assert "you can no longer open it" in saved.text and "No longer cites for Name" in words(saved)
