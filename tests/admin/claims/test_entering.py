import pytest
from django.db import OperationalError
from django.urls import reverse

from archive.admin.claims import entry
from archive.admin.claims.value_inputs import read_value
from archive.curation.site.settings import add_own_field
from archive.example import ensure_example
from archive.models import Claim, Event, HistoryEntry, ProtectedName, Source, Victim
from archive.public.build.record_data import statements_of
from archive.values.facts import Citation
from archive.values.fields import BUILT_IN
from archive.values.subjects import About
from archive.values.types.dates import Date
from tests.factories import an_event, draft, published, shown

NEW = {"how": "new", "title": "Town names its dead", "event_how": "new", "event_title": "The fire"}


def entered(**filters):
    return {each.field: each.value for each in Claim.objects.filter(**filters)}


def test_one_save_makes_a_person_an_event_and_a_source_and_invents_nothing(as_reviewer):
    as_reviewer.submit(
        "person_add",
        fact_name="Ines Valderrey",
        fact_died="11 Nov 1994",
        fact_age="about 33",
        fact_born_place="Port Averil",
        protect="Corvin Marrowgate\n\nEdric Marrowgate",
        locator="page 2",
        **NEW,
    )
    source, event = Source.objects.get(), Event.objects.get()
    assert entered(source=source, locator="page 2", state="accepted") == {
        "name": "Ines Valderrey",
        "outcome": "died",
        "died": "1994-11-11",
        "age": "33~",
        "born.place": "Port Averil",
        "event": event.id,
    }
    assert Claim.objects.get(field="died").wording == "11 Nov 1994"
    assert (source.author, source.publisher, source.date, source.url) == ("", "", "", "")
    assert (Victim.objects.get().state, event.protected_names.count()) == ("draft", 2)


def test_what_a_contributor_enters_waits_for_review(as_contributor):
    response = as_contributor.submit("person_add", fact_name="Pell", fact_outcome="missing", **NEW)
    assert "3 facts wait for another moderator" in response.text
    assert set(Claim.objects.values_list("state", flat=True)) == {"proposed"}


def test_i_knew_this_person_is_one_source_for_each_moderator_and_does_not_name_them(as_reviewer, as_contributor):
    for moderator, name in ((as_reviewer, "Pell"), (as_reviewer, "Maud"), (as_contributor, "Tove")):
        moderator.submit("person_add", fact_name=name, how="knew")
    assert [each.title for each in Source.objects.all()] == ["Recollection of someone who knew them"] * 2


def test_save_and_add_another_keeps_the_event_and_the_source(as_reviewer):
    response = as_reviewer.submit("person_add", fact_name="Pell", another="1", **NEW)
    form = response.context["form"]
    assert [form[name].value() for name in ("how", "source", "event_how", "event", "fact-name")] == [
        "picked",
        Source.objects.get().id,
        "picked",
        Event.objects.get().id,
        None,
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"fact_died": "31 November 1994"}, "not a possible date"),
        ({"fact_died": "3/4/1994"}, "either way round"),
        ({"fact_born": "2999"}, "in the future"),
        ({"fact_age": "1994"}, "not a possible age"),
        ({"fact_died": "1994", "fact_outcome": "missing"}, "only for someone who died"),
        ({"title": ""}, "Give the source a title"),
        ({"url": "javascript:alert(1)"}, "not a web address"),
        ({"how": "picked"}, "Choose the source"),
        ({"quotation": "x" * 601}, "at most 600"),
        ({"locator": "page\x07"}, "control character"),
        ({"protect": "12"}, "not a name"),
    ],
)
def test_a_failed_save_names_the_cause_keeps_what_was_typed_and_changes_nothing(as_reviewer, bad, cause):
    response = as_reviewer.submit("person_add", fact_name="Ines Valderrey", fact_story="She sang flat.", **NEW | bad)
    assert all(
        each in response.text for each in (cause, 'value="Ines Valderrey"', "She sang flat.", 'value="The fire"')
    )
    assert not any(each.objects.exists() for each in (Victim, Event, Source, ProtectedName, HistoryEntry))


def test_a_database_that_is_busy_loses_nothing_typed(as_reviewer, monkeypatch):
    def locked(*arguments):
        raise OperationalError("database is locked")

    monkeypatch.setattr(entry, "add_people", locked)
    response = as_reviewer.submit("person_add", fact_name="Ines Valderrey", **NEW)
    assert "Try saving again" in response.text
    assert 'value="Ines Valderrey"' in response.text
    assert not Source.objects.exists()


@pytest.mark.parametrize(
    ("there", "typed"),
    [
        ("Anton Yarrowby", "yarrowby, ANTÓN"),
        ("Anton", "Anton Yarrowby"),
        ("Anton Yarrowby", "Anton"),
        ("Anton Yarrowby", "Anton P. Yarrowby"),
    ],
)
def test_a_likely_existing_person_is_pointed_out_before_a_second_is_made(as_reviewer, source, there, typed):
    person = draft(source, there, age="6", event=an_event())
    form = {"fact_name": typed, "how": "picked", "source": source.id}
    response = as_reviewer.submit("person_add", **form)
    assert "aged 6 · The fire at the harbour school" in response.text
    assert Victim.objects.count() == 1
    as_reviewer.submit("person_add", same_as=person, **form)
    assert (Victim.objects.count(), Claim.objects.filter(victim=person, field="name").count()) == (1, 2)
    as_reviewer.submit("person_add", same_as="nobody", **form)
    assert Victim.objects.count() == 2


def test_unnamed_people_and_siblings_are_not_taken_for_each_other(as_reviewer, source):
    for name in ("not known", "Unknown", "Anton Yarrowby", "Tove Yarrowby"):
        as_reviewer.submit("person_add", fact_name=name, how="picked", source=source.id)
    assert Victim.objects.count() == 4


def test_a_new_field_of_the_archives_own_is_in_the_form(as_reviewer, administrator):
    add_own_field(administrator, "Grave plot")
    as_reviewer.post(reverse("admin:person_add"), {"fact-name": "Pell", "fact-grave_plot": "North 14", "how": "knew"})
    assert entered()["grave_plot"] == "North 14"


def test_an_event_needs_no_source_until_it_has_facts(as_reviewer):
    as_reviewer.submit("event_add", event_title="The fire", how="new")
    assert (Event.objects.count(), Source.objects.count()) == (1, 0)
    assert (
        "Give the source a title" in as_reviewer.submit("event_add", event_title="x", fact_place="Quay", how="new").text
    )
    as_reviewer.submit(
        "event_add", event_title="The flood", fact_toll="at least 1,200", fact_toll_scope="people", how="knew"
    )
    assert entered() == {"toll": "1200/.."}


@pytest.mark.parametrize(
    ("when", "detail"), [("Friday evening", '{"when":"Friday evening"}'), ("Nov 1995", '{"date":"1995-11"}')]
)
def test_a_timeline_entry_keeps_the_sources_words_where_they_are_all_the_date_there_is(as_reviewer, when, detail):
    as_reviewer.submit(
        "fact_add", "event", an_event().id, "timeline", fact_value="A vigil", fact_value_when=when, how="knew"
    )
    assert Claim.objects.get().detail == detail


def test_a_contributors_correction_changes_nothing_public_until_a_reviewer_accepts_it(
    as_contributor, as_reviewer, source
):
    person = published(source, age="33")
    old = Claim.objects.get(field="age")
    as_contributor.submit("claim_correct", old.id, fact_value="34", how="picked", source=source.id, reason="A misprint")
    assert shown(person, "age") == ["33"]
    as_reviewer.submit("claim_prefer", old.corrections.get().id)
    assert shown(person, "age") == ["34"]
    assert "A misprint" in as_reviewer.text("person", person)


def test_a_correction_keeps_the_old_locator_only_for_the_same_source(as_reviewer, source, other_source):
    published(Citation(source.id, "page 4", "aged 33"), age="33")
    for age, cited, locator in (("34", source, "page 4"), ("35", other_source, "")):
        old = Claim.objects.get(field="age", state="accepted")
        assert not as_reviewer.open("claim_correct", old.id).context["form"]["locator"].value()
        as_reviewer.submit("claim_correct", old.id, fact_value=age, how="picked", source=cited.id, reason="Wrong")
        assert Claim.objects.values_list("locator", "quotation").get(value=age) == (locator, "")


def test_the_form_says_how_a_date_or_an_age_was_understood(as_contributor):
    def said(kind, text):
        return as_contributor.open("understand", type=kind, text=text).json()

    assert said("date", "c. march 1977") == {"understood": True, "words": "Understood as about March 1977"}
    assert said("age", "30s")["words"] == "Understood as 30 to 39"
    assert said("date", "Friday")["understood"] is False


def test_a_correction_form_starts_from_inputs_that_give_the_same_value(db):
    ensure_example()
    pairs = [(each.field, each.value) for _, each in statements_of(Claim.objects.all())]
    pairs += [(BUILT_IN.get(About.PERSON, "born"), Date.parse(text)) for text in ("190X", "1977-24", "-0043", "/1977%")]
    for field, value in pairs:
        if field.type not in ("event", "portrait", "relative", "within"):  # Those are picked, not typed.
            assert (
                read_value(field, value.to_inputs() | {"language": value.to_inputs().get("language", "")}).identity()
                == value.identity()
            )
