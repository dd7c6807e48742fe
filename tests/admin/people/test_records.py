import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from archive import tasks
from archive.admin.people import lists
from archive.curation.accounts.setup import operator
from archive.curation.events.records import choose_leading_toll
from archive.curation.people import bulk_reviews
from archive.curation.people.publication import withdraw
from archive.curation.people.safeguards import record_consent
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import SourceDetails, add_source, edit_source
from archive.models import ArchiveSettings, BulkReview, Claim, Victim
from archive.values.facts import Citation
from archive.values.types.base import NOT_KNOWN
from archive.values.types.counts import Toll
from archive.values.types.events import EventLink
from tests.factories import add_claim, add_event_fact, add_fact, an_event, draft, published, shown, state_of, them
from tests.markup import select, texts


def test_an_empty_archive_shows_three_steps_and_a_working_one_what_needs_doing(as_administrator, source, other_source):
    assert "Three steps to begin" in as_administrator.text("index")
    published(source, "Pell")
    assert "Nothing needs you just now." in as_administrator.text("index")
    add_claim(draft(source, "Maud Corrowin", age="7"), other_source, "age", "8")
    desk = as_administrator.open("index")
    assert "Three steps" not in desk.text
    assert [(each["key"], each["people"][0].name) for each in desk.context["queues"]] == [
        ("conflict", "Maud Corrowin"),
        ("waiting", "Maud Corrowin"),
    ]


def test_second_review_is_offered_when_a_second_reviewer_joins(as_administrator, request):
    assert "checked by a second person" not in as_administrator.text("index")
    request.getfixturevalue("reviewer")
    assert "checked by a second person" in as_administrator.text("index")


def test_settings_reach_the_public_site_and_are_never_overwritten_silently(as_administrator, client):
    form = {"name": "Averil Remembers", "languages": "en es", "waiting_days": "21"}
    seen = as_administrator.seen("settings")
    change_settings(operator(), {"contact": "Ring the library"})
    assert "changed while you had them open" in as_administrator.submit("settings", seen=seen, **form).text
    as_administrator.submit("settings", **form)
    assert "Averil Remembers" in client.get("/").text
    assert (ArchiveSettings.load().languages, ArchiveSettings.load().waiting_days) == ("en, es", 21)


def test_a_reprint_is_not_an_independent_source(as_reviewer, reviewer, source, other_source):
    person = draft(source, age="33")
    add_claim(person, add_source(reviewer, SourceDetails("A reprint", derives_from_id=source.id)), "age", "33")
    assert "independent sources agree" not in as_reviewer.text("person", person)
    add_claim(person, other_source, "age", "33")
    assert as_reviewer.text("person", person).count("2 independent sources agree") == 3


def test_a_vaguer_source_does_not_count_as_confirming_a_precise_one(as_reviewer, source, other_source):
    person = draft(source, born="1961")
    add_claim(person, other_source, "born", "March 1961")
    (born,) = (each for each in as_reviewer.open("person", person).context["sections"] if each.field.key == "born")
    assert [(line.text, line.agreeing) for line in born.lines] == [("1961", 2), ("March 1961", 1)]


def test_publishing_someone_whom_the_gate_holds_says_why(as_reviewer, source):
    person = draft(source, outcome="survived")
    response = as_reviewer.submit("person_publish", person, basis="family-request")
    assert "Not published yet. This person may be living" in response.text
    as_reviewer.submit("person_consent", person, given="yes", how="By letter")
    assert "Published." in as_reviewer.submit("person_publish", person, basis="family-request").text


def test_the_preview_is_the_exact_public_page(as_reviewer, source, client):
    person = draft(Citation(source.id, "page 2", "her words"), story="She sang.", cause="Private", event=an_event())

    def article(text):
        return text[text.index("<article>") :]

    assert "There is no page to show yet" in as_reviewer.text("preview", "person", person)
    preview = as_reviewer.text("preview", "person", person, waiting="")
    as_reviewer.submit("person_publish", person, basis="public-record")
    assert article(preview) == article(client.get(f"/people/{person}/").text)


def test_two_moderators_never_overwrite_each_other_silently(as_reviewer, as_administrator, source):
    person = published(source, age="33")
    claim = Claim.objects.get(field="age").id
    seen = as_reviewer.seen("claim_reject", claim)
    as_administrator.submit("fact_add", "person", person, "home", fact_value="Port Averil", how="knew")
    response = as_reviewer.submit("claim_reject", claim, seen=seen, reason="My long reason")
    assert "someone else changed it. Ada entered (Home: Port Averil)." in response.text
    assert "My long reason" in response.text
    assert state_of(claim) == "accepted"
    as_reviewer.submit("claim_reject", claim, seen=response.context["seen"], reason="My long reason")
    assert state_of(claim) == "rejected"


def test_publishing_never_accepts_what_arrived_after_the_reviewer_looked(as_reviewer, contributor, source):
    person = draft(source)
    seen = as_reviewer.seen("person", person)
    add_claim(person, source, "story", "Something unkind", by=contributor)
    as_reviewer.submit("person_publish", person, seen=seen, basis="public-record")
    assert Victim.objects.get().state == "draft"


def test_keeping_a_fact_private_keeps_back_every_source_of_it(as_reviewer, source, other_source):
    person = published(source, born="1961")
    as_reviewer.submit("claim_hide", add_fact(person, other_source, "born", "March 1961"))
    assert shown(person, "born") == []


def test_an_events_toll_is_set_against_the_named_the_unnamed_and_the_withheld(as_reviewer, reviewer, source):
    event = an_event()
    add_event_fact(event, source, "toll", Toll(11, 11, "people who died"))
    choose_leading_toll(reviewer, event.id, "people who died")
    add_fact(published(source, event=event), source, "event", event)
    published(source, NOT_KNOWN, event=event)
    draft(source, NOT_KNOWN, event=event, count="3")
    withdraw(reviewer, them(published(source, event=event)), "Asked")
    draft(source, event=event)
    record_consent(reviewer, draft(source, outcome="injured", event=event), True, "Asked")
    found = as_reviewer.open("event", event.id).context["comparison"]
    assert (found.page.totals.named, found.page.not_named, found.difference) == (1, 10, 4)
    assert (found.unseen.withheld, found.unseen.drafts, found.unseen.living) == (1, 4, 1)
    published(source, "Hedda Oster", event=EventLink(event.id, outside_toll=True))
    found = as_reviewer.open("event", event.id).context["comparison"]
    assert (found.page.totals.named, found.page.not_named, found.difference) == (2, 10, 4)
    assert "and 10 people who are not named here" in as_reviewer.get(f"/events/{event.id}/").text


def test_a_retracted_source_shows_every_fact_resting_on_it(as_reviewer, source, other_source):
    person = published(source, born="1961")
    add_fact(person, other_source, "born", "1961")
    add_fact(person, other_source, "occupation", "Teacher")
    assert "Public pages that cite it: 1." in as_reviewer.text("source_retract", other_source.id)
    resting = as_reviewer.submit("source_retract", other_source.id, reason="Made up").context["resting"]
    assert [(each.text, each.supported) for each in resting] == [("1961", True), ("Teacher", False)]
    assert shown(person, "occupation") == []


def test_a_confidential_source_is_nowhere_for_those_without_the_permission(
    as_reviewer, as_administrator, administrator, source
):
    secret = add_source(
        administrator, SourceDetails("Zqsecret title", author="Zqsecret", confidential=True, note="Zqsecret")
    )
    edit_source(administrator, source.id, SourceDetails(source.title, derives_from_id=secret.id))
    as_administrator.submit("source_text", secret.id, pasted="Zqsecret text")
    cited = Citation(secret.id, "Zqsecret page", "Zqsecret words", "Zqsecret witness")
    person = draft(cited, born="1961")
    claim = add_claim(person, cited, "age", "33", wording="Zqsecret wording")
    screens = [
        ("sources", (), {}),
        ("sources", (), {"q": "title"}),
        ("pick", ("sources",), {"q": "title"}),
        ("source", (secret.id,), {}),
        ("source", (source.id,), {}),
        ("source_edit", (secret.id,), {}),
        ("source_edit", (source.id,), {}),
        ("person", (person,), {}),
        ("people", (), {"source": secret.id}),
        ("person_add", (), {"source": secret.id}),
        ("claim_correct", (claim,), {}),
        ("claim_reject", (claim,), {}),
        ("review", (), {}),
    ]
    for name, arguments, query in screens:
        assert "Zqsecret" in as_administrator.text(name, *arguments, **query), name
        assert "Zqsecret" not in as_reviewer.open(name, *arguments, **query).text, name
    assert (
        "Select a valid choice"
        in as_reviewer.submit("person_add", fact_name="Pell", how="picked", source=secret.id).text
    )
    as_reviewer.submit("source_edit", source.id, title="Renamed")
    source.refresh_from_db()
    assert (source.title, source.derives_from) == ("Renamed", secret)


def prepare(moderator, **form):
    return moderator.post(reverse("admin:bulk_prepare"), form, follow=True)


def test_bulk_publishing_shows_samples_first_and_then_reports_who_was_held(as_reviewer, source, monkeypatch):
    monkeypatch.setattr(bulk_reviews, "BATCH_SIZE", 2)
    passing = [draft(source, f"Pell {letter}") for letter in "abcd"]
    draft(source, "Oriel Fenhallow", "survived")
    asked = prepare(as_reviewer, publish="1", show="waiting")
    assert len(select(asked.text, 'iframe[src^="/admin/preview/person/"]')) == 3
    assert not Claim.objects.exclude(state="proposed").exists()

    late = add_claim(passing[0], source, "story", "Entered after the reviewer looked")
    draft(source, "Entered later")
    review = BulkReview.objects.get().id
    assert "Working through the list" in as_reviewer.submit("bulk", review, basis="public-record").text
    while tasks.run_due():
        pass
    report = as_reviewer.text("bulk", review)
    assert "4 people were published." in report
    assert any(re.search("Oriel Fenhallow.*may be living", each) for each in texts(report, "li.person"))
    assert sorted(Victim.objects.filter(state="published").values_list("id", flat=True)) == sorted(passing)
    assert state_of(late) == "proposed"


def test_bulk_accepting_by_source_keeps_to_that_source_and_holds_conflicts(as_reviewer, source, other_source):
    calm, contested = published(source, "Pell"), published(source, "Maud", age="7")
    wanted, other = add_claim(calm, other_source, "age", "70"), add_claim(calm, source, "home", "The quay")
    rival = add_claim(contested, other_source, "age", "8")
    prepare(as_reviewer, accept="1", show="waiting", source=other_source.id)
    report = as_reviewer.submit("bulk", BulkReview.objects.get().id).text
    assert [state_of(each) for each in (wanted, other, rival)] == ["accepted", "proposed", "proposed"]
    assert any(re.search("Maud.*Sources disagree", each) for each in texts(report, "li.person"))


def test_ticking_people_keeps_a_bulk_decision_to_them(as_reviewer, source):
    ticked, _ = draft(source), draft(source)
    prepare(as_reviewer, publish="1", person=[ticked])
    as_reviewer.submit("bulk", BulkReview.objects.get().id, basis="public-record")
    assert Victim.objects.get(state="published").id == ticked


def test_the_list_of_people_pages_through_namesakes_and_finds_drafts(as_contributor, source, monkeypatch):
    monkeypatch.setattr(lists, "PAGE_SIZE", 2)
    namesakes = [draft(source, "Józefa Kalinar") for _ in range(5)]
    draft(source, "Pell")
    found, onward = [], "?q=kalin"
    while onward:
        context = as_contributor.get(reverse("admin:people") + onward).context
        found, onward = found + [each.label.pk for each in context["people"]], context["next"]
    assert found == sorted(namesakes)


@pytest.mark.parametrize("name", ["index", "people", "events", "sources", "review", "person_add", "source", "event"])
def test_a_screen_takes_as_many_queries_for_many_as_for_few(as_reviewer, reviewer, source, name):
    event = an_event(source, date="1994")
    arguments = {"source": [source.id], "event": [event.id]}.get(name, [])

    def queries(more):
        for number in range(more):
            another = add_source(reviewer, SourceDetails(f"Source {number}"))
            person = draft(source, event=event, age="7")
            add_claim(person, another, "event", an_event(another, place="The quay"))
        as_reviewer.text(name, *arguments)
        with CaptureQueriesContext(connection) as captured:
            as_reviewer.text(name, *arguments)
        return len(captured)

    assert queries(1) == queries(8)


@pytest.mark.parametrize("text", ["%00", "'", "²", "9" * 30, "-1", "%ED%A0%80"])
def test_odd_parameters_never_break_a_screen(as_reviewer, source, text):
    draft(source)
    names = ("q", "show", "source", "batch", "event", "tag", "after", "page", "part", "type", "text")
    query = "&".join(f"{name}={text}" for name in names)
    for screen in (
        "people/",
        "events/",
        "sources/",
        "people/add/",
        "pick/events/",
        f"people/{text}/",
        f"facts/{text}/accept/",
    ):
        assert as_reviewer.get(f"/admin/{screen}?{query}").status_code in (200, 404), screen


def test_an_event_lists_the_people_of_its_parts_as_it_counts_them(as_reviewer, source):
    whole = an_event(source, "The winter of fires")
    draft(source, "Maud Corrowin", event=an_event(source, parent=whole))
    draft(source, "Tam Reedling")
    assert as_reviewer.open("event", whole.id).context["comparison"].unseen.drafts == 1
    assert [each.name for each in as_reviewer.open("people", event=whole.id).context["people"]] == ["Maud Corrowin"]


def test_the_settings_say_what_readers_see_of_a_language_that_the_site_does_not_speak(as_administrator):
    form = {"name": "Averil", "offered_languages": ["en", "es"], "waiting_days": "14"}
    assert "is not a language code" in as_administrator.submit("settings", languages="Deutsch!", **form).text
    saved = as_administrator.submit("settings", languages="qu, es", **form).text
    assert "not available in Quechua (qu). Readers will see them in Spanish" in saved


def test_a_version_is_written_at_the_desk_and_held_back_once_its_original_changes(as_administrator, client):
    as_administrator.submit("setting_versions", "name", es="Averil recuerda")
    assert "Averil recuerda" in client.get("/es/").text
    change_settings(operator(), {"name": "Keld"})
    assert "Out of date" in as_administrator.text("settings_versions")
    assert "Averil recuerda" in as_administrator.text("setting_versions", "name")
    assert "Averil recuerda" not in client.get("/es/").text
