import datetime
import re

import pytest
from django.forms import DateInput
from django.template import Context, Template
from django.test import Client
from django.urls import reverse
from django.utils import translation

from archive import tasks
from archive.admin.claims.value_inputs import read_value, typed_as
from archive.curation.accounts.changes import choose_language
from archive.curation.accounts.setup import first_administrator_token, operator
from archive.curation.backups.fixity import verify
from archive.curation.derived_tables import rebuild_everything
from archive.curation.people import bulk_reviews
from archive.curation.people.safeguards import place_hold
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import personal_knowledge
from archive.example import ensure_example
from archive.models import ArchiveSettings, Basis, BulkItem, Claim, Role, User
from archive.preservation.backups.tables import derived_models
from archive.values.desk_languages import DESK_LANGUAGES
from archive.values.fields import Field
from archive.values.types.ages import BANDS
from tests.admin.conftest import Moderator
from tests.admin.test_roles import CASES, things  # noqa: F401
from tests.conftest import PASSWORD, make_user
from tests.desk_words import untranslated
from tests.factories import draft, them

# Whatever `things` has written into the archive.
TYPED = """Ines Valderrey|Mara Oster|Tam Reedling|Rosa Valderrey|Corvin Marrowgate|Someone|Colleague|colleague|someone
Report of the inquiry|The fire at the harbour school|Ines at the school gate|Her family|By permission|By…|An objection
She had moved.|She taught me to swim.|sang every morning.|We lived by the quay.|The school was shut that winter.|Words
Regiment|regiment|teachers|cutting.txt|We do not name|Her sister|We met at the funeral|rosa@family.example|list
A notice|A testimony|Averil|The harbour list|Who was her teacher?|The garden"""
TYPED = re.split(r"[|\n]", TYPED)


def test_every_screen_is_wholly_translated(request, source):
    with translation.override("ar"):
        made = request.getfixturevalue("things")
    client = Moderator(user := make_user("someone", Role.ADMINISTRATOR, sees_confidential=True))
    choose_language(user, "ar")
    left = {}
    for name, (_role, *arguments) in CASES.items():
        response = client.get(reverse(f"admin:{name}", args=[made.get(each, each) for each in arguments]))
        if not response.streaming and response["Content-Type"].startswith("text/html"):
            assert "<html" not in response.text or '<html lang="ar" dir="rtl">' in response.text, name
            left |= dict.fromkeys(untranslated(response.text, "ar", TYPED), name)
    assert [f"{name}: {text}" for text, name in left.items()] == []


def test_the_search_for_english_finds_it_in_text_in_labels_and_in_what_scripts_say():
    html = '<p data-failed="It failed">Guardar <b>Ada</b> Save now<a title="Go back"><i lang="en">Yes</i>'
    assert untranslated(html, "es", ["Ada"]) == ["Go back", "It failed", "Save now"]


@pytest.mark.parametrize(
    ("accepted", "code"), [("es-AR,en;q=0.8", "es"), ("fr, ar;q=0.5, en;q=0.1", "ar"), ("fr", "en"), (";,=", "en")]
)
def test_before_signing_in_the_desk_follows_the_browser(client, db, accepted, code):
    assert f'<html lang="{code}"' in client.get("/admin/login/", headers={"Accept-Language": accepted}).text


def test_a_choice_stays_with_the_account_and_is_nobody_elses(as_reviewer, reviewer, as_contributor):
    assert as_reviewer.post("/admin/language/", {"language": "es", "next": "/admin/people/"}).url == "/admin/people/"
    assert as_reviewer.post("/admin/language/", {"language": "xx", "next": "//elsewhere.example/"}).url == "/admin/"
    elsewhere = Client(headers={"Accept-Language": "ar"})
    response = elsewhere.post("/admin/login/", {"username": reviewer.username, "password": PASSWORD}, follow=True)
    assert "El escritorio" in response.text
    assert "Ningún hablante nativo la ha revisado." in response.text
    assert "The desk" in as_contributor.text("index")
    assert '<html lang="en"' in elsewhere.get("/").text


def test_an_archive_and_its_first_account_begin_in_the_language_of_the_set_up(client, db):
    client.post("/admin/language/", {"language": "ar"})
    answers = {"name": "Ada", "username": "ada", "password": PASSWORD, "again": PASSWORD}
    client.post(reverse("admin:setup", args=[first_administrator_token()]), answers)
    assert (User.objects.get(username="ada").language, ArchiveSettings.load().languages) == ("ar", "ar")
    assert '<html lang="ar"' in client.get("/").text


def test_what_is_derived_is_the_same_whatever_language_the_desk_is_in(db):
    def rows():
        found = {}
        for model in derived_models():
            left_out = getattr(model, "bookkeeping", ())
            kept = [f.attname for f in model._meta.fields if not f.auto_created and f.name not in left_out]
            found[model] = sorted(map(repr, model.objects.values_list(*kept)))
        return found

    ensure_example()
    rebuild_everything(operator())
    english = rows()
    with translation.override("ar"):
        rebuild_everything(operator())
    assert rows() == english
    with translation.override("es"):
        assert verify(operator()).problems == []


def test_the_same_entry_stores_the_same_in_every_language(reviewer, source):
    stored = set()
    for code in DESK_LANGUAGES:
        choose_language(reviewer, code)
        person = draft(source, died="11 November 1994")
        client, before = Moderator(reviewer), Claim.objects.latest("id").id
        client.submit("fact_add", "person", person, "born", fact_value="about March 1961", how="knew")
        claim = Claim.objects.get(id__gt=before)
        stored.add((claim.value, str(claim.detail), claim.wording, claim.source_id, claim.source.title))
    assert len(stored) == 1


def test_a_title_that_the_program_gives_is_in_the_archives_language(reviewer, administrator):
    change_settings(administrator, {"languages": "qu, es-PE"})
    with translation.override("ar"):
        assert personal_knowledge(reviewer).title == "Recuerdo de alguien que conoció a esta persona"


@pytest.mark.parametrize("language", ["es", "ar"])
def test_a_correction_starts_from_words_in_the_desks_language_that_give_the_same_value(language):
    dates = ("about March 1961", "before 1977", "1970s", "spring 1977", "not known")
    ages, tolls = ("33", "9 months", "about 25", *BANDS), ("1,200 to 1,500", "at least 26")
    for kind, texts in {"date": dates, "age": ages, "toll": tolls}.items():
        field = Field(kind, "A field", kind)
        for value in (read_value(field, {"": text, "scope": "all", "as_of": ""}) for text in texts):
            with translation.override(language):
                typed = typed_as(field, value)
                assert read_value(field, typed).store() == value.store()
                assert untranslated(typed[""], language) == []


@pytest.mark.parametrize(
    ("language", "words"), [("es", "5 de marzo de 2024 12.345 2024-03-05"), ("ar", "5 مارس 2024 12,345 2024-03-05")]
)
def test_dates_and_numbers_are_the_languages_own_except_in_an_input(language, words):
    template = Template('{% load humanize %}{{ day|date:"DATE_FORMAT" }} {{ 12345|intcomma }} {{ typed }}')
    with translation.override(language):
        day = datetime.date(2024, 3, 5)
        assert template.render(Context({"day": day, "typed": DateInput().format_value(day)})) == words


def test_why_someone_was_held_is_told_in_the_language_of_whoever_began_the_review(reviewer, source):
    choose_language(reviewer, "es")
    place_hold(reviewer, people := them(draft(source)), "An objection")
    review = bulk_reviews.prepare(reviewer, people, publishing=True)
    bulk_reviews.confirm(reviewer, review.id, Basis.FAMILY_REQUEST)
    while tasks.run_due():
        pass
    assert "Hay una suspensión vigente." in BulkItem.objects.get().held_because
