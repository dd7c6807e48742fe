"""Writing pages at the desk, and choosing what the forms ask."""

from django.core.files.uploadedfile import SimpleUploadedFile

from archive.curation.accounts.setup import operator
from archive.curation.site.hidden_fields import choose_occasion, hidden_fields
from archive.models import Page, PageVersion
from tests.admin.conftest import asks_to_confirm
from tests.factories import draft
from tests.images import encoded, quarters
from tests.importing.lists import imported
from tests.markup import attributes, select, texts
from tests.own_pages import a_page

WORDS = {"title-en": "The garden", "body-en": "It is *open*."}


def test_a_preview_saves_nothing_and_keeps_what_was_typed(as_contributor):
    page = as_contributor.send("page_add", "page", revise="1", **WORDS).text
    assert (texts(page, ".written em"), texts(page, "[name=body-en]"), Page.objects.count()) == (
        ["open"],
        ["It is *open*."],
        0,
    )


def test_a_contributors_page_with_a_picture_waits_on_the_desk_until_a_reviewer_publishes_it(
    as_contributor, as_reviewer, client
):
    picture = {"description": "Rowans [young]", "credit": 'By "a friend"', "agreed": "on"}
    as_contributor.submit(
        "page_add", "page", picture=SimpleUploadedFile("a.jpg", encoded(quarters())), **picture, **WORDS
    )
    assert client.get("/pages/the-garden/").status_code == 404
    assert "The garden" in as_reviewer.text("index")
    (shown,) = attributes(as_reviewer.text("page", Page.objects.get().id), ".written img", "src")
    assert as_reviewer.get(shown).status_code == 200
    as_reviewer.submit("page_publish", PageVersion.objects.get().id)
    page = client.get("/pages/the-garden/").text
    assert (attributes(page, ".written img", "alt"), texts(page, ".picture small")) == (
        ["Rowans [young]"],
        ['By "a friend"'],
    )


def test_a_change_to_a_public_page_is_shown_first_and_never_overwrites_a_colleagues(as_reviewer, client):
    page = a_page("It is closed.")
    seen = as_reviewer.seen("page_write", page)
    response = as_reviewer.send("page_write", page, **WORDS)
    assert asks_to_confirm(response)
    assert "It is closed." in client.get("/pages/the-garden/").text
    as_reviewer.confirm(response)
    assert (
        "someone has changed"
        in as_reviewer.send("page_write", page, seen=seen, **WORDS | {"body-en": "No."}).text.lower()
    )
    assert "<em>open</em>" in client.get("/pages/the-garden/").text


def test_a_gathering_that_ends_at_an_earlier_hour_ends_the_next_morning(as_reviewer):
    when = {"day": "2099-11-11", "starts": "22:00", "ends": "06:00", "zone": "UTC", "where-en": "The quay"}
    as_reviewer.submit("page_add", "notice", **when, **WORDS)
    assert PageVersion.objects.get().ends_at.isoformat() == "2099-11-12T06:00:00+00:00"


def test_one_days_loss_is_not_asked_about_detention_until_a_list_gives_some(as_administrator, source):
    draft(source, found="1994")
    as_administrator.submit(
        "occasion", occasion="day", shown=attributes(as_administrator.text("occasion"), "[name=shown]", "value")
    )
    form = as_administrator.text("person_add")
    assert [bool(select(form, f"[name=fact-{key}]")) for key in ("detained-place", "found", "home")] == [
        False,
        True,
        True,
    ]
    imported("name,detained\nMaud Oster,1977")
    assert select(as_administrator.text("person_add"), "[name=fact-detained]")
    choose_occasion(operator(), "repression")
    assert hidden_fields() == set()
