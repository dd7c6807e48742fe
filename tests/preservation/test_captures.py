import datetime
import errno
import json
import os

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.backups.fixity import verify
from archive.curation.site.settings import change_settings
from archive.curation.sources import captures
from archive.curation.sources.captures import visit_some
from archive.curation.sources.records import SourceDetails, add_source, edit_source
from archive.models import Source, SourceLink, SourceText
from archive.preservation.captures import page_reader
from archive.preservation.captures.copies import read_copy
from archive.preservation.captures.page_details import offers_of_page
from archive.preservation.captures.texts import text_of_file
from archive.preservation.files.stored_files import read_stored
from tests.admin.sources.test_reading_a_source import pdf, shown
from tests.factories import published
from tests.importing.lists import imported

from .conftest import ARTICLE, Site, answer

pytestmark = pytest.mark.django_db
HELD = "a copy is held"
OFFERS = {
    "title": "Town names its dead",
    "author": "Józefa Kalinar",
    "publisher": "The Averil Courier",
    "date": "1994-11-18",
}


def cite(url, **details):
    return add_source(operator(), SourceDetails("A report", url=url, **details))


def days_pass(days):
    times = ("due_at", "checked_at", "missing_since")
    SourceLink.objects.update(**{each: F(each) - datetime.timedelta(days=days) for each in times})
    while visit_some():
        pass


def test_an_address_alone_gives_a_copy_its_text_and_details_to_confirm(web, as_contributor, contributor):
    assert "A copy is being fetched" in as_contributor.submit("source_add", url=f"{web.url}/story").text
    assert web.asked == []
    assert (visit_some(), visit_some()) == (True, False)
    source, copy = Source.objects.get(), SourceText.objects.get()
    assert (copy.added_by, copy.origin, copy.offers) == (contributor, f"{web.url}/story", OFFERS)
    assert read_copy(read_stored(copy.file), "").text == copy.text == "Eleven were lost.\nA vigil was held."
    assert shown(as_contributor.open("person_add", source=source.id))[0] == ("paragraph 1", "Eleven were lost.")
    assert (source.title, source.author) == ("Untitled web page", ""), "nothing is recorded until it is confirmed"

    assert "18 November 1994" in as_contributor.text("source", source.id)
    after = as_contributor.submit("source_offers", source.id, title="on", date="on")
    assert Source.objects.values_list("title", "date", "author").get() == ("Town names its dead", "1994-11-18", "")
    assert "Details found" not in after.text
    download = as_contributor.open("source_file", copy.id)
    assert (download["Content-Type"], download["Content-Disposition"][:10]) == (
        "application/octet-stream",
        "attachment",
    )


def test_a_saved_page_does_the_same_offline(as_contributor, home):
    saved = f"<!-- saved from url=(0028)https://courier.example/story -->\n{ARTICLE}"
    response = as_contributor.submit("source_add", file=SimpleUploadedFile("saved.html", saved.encode()))
    assert {name: field.initial for name, field in response.context["form"].fields.items()} == dict.fromkeys(
        [*OFFERS, "url"], True
    )
    as_contributor.submit("source_offers", Source.objects.get().id, url="on", author="on")
    assert Source.objects.values_list("url", "author").get() == ("https://courier.example/story", "Józefa Kalinar")


def test_a_pdf_offers_its_title_but_not_the_day_the_file_was_made():
    info = b"9 0 obj\n<</Title(Report of the inquiry)/CreationDate(D:20200101)>>\nendobj\ntrailer\n<</Info 9 0 R"
    assert read_copy(pdf("Words").replace(b"trailer\n<<", info), "a.pdf").offers == {"title": "Report of the inquiry"}


def test_only_what_a_page_declares_is_offered():
    graph = [
        {"headline": "Fire &amp; after", "author": [{"@id": "#a"}, {"name": "R. Oster"}], "datePublished": "1994-11"},
        {"@id": "#a", "name": "M. Pell"},
    ]
    page = f'<title>Home</title><script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'
    assert offers_of_page(page) == {"title": "Fire & after", "author": "M. Pell, R. Oster", "date": "1994-11"}
    vague = '<meta name="date" content="1994-02-31"><meta name="author" content="https://a.example/me">'
    assert offers_of_page(f'{vague}<script type="application/ld+json">{{[</script><p>By Pell, 3 May 1994') == {}


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<table><tr><td>Mara<td>34<tr><td>Pell</table>Two<br>lines", "Mara 34\nPell\nTwo\nlines"),
        ("<nav><svg><title>Logo</title></svg><nav>Menu</nav></nav><p>O<b>st</b>er &amp;\n Pell", "Oster & Pell"),
        ('<html><head><script src="a.js"/></head><body><p>In XHTML</p></body></html>', "In XHTML"),
        ("<frameset><frame src=a.html></frameset>", ""),
    ],
)
def test_a_page_is_read_as_the_paragraphs_that_it_shows(page, text):
    assert text_of_file(page.encode(), "page.html") == text


@pytest.mark.parametrize("tag", ["nav", "noscript", "select", "template"])
def test_an_empty_element_that_xhtml_writes_as_one_tag_hides_nothing_after_it(tag):
    assert text_of_file(f"<body><p>One</p><{tag} id='a'/><p>Two</p>".encode(), "page.xhtml") == "One\nTwo"


@pytest.mark.parametrize("tag", ["noframes", "noembed"])
def test_the_markup_that_a_page_keeps_for_old_browsers_is_not_taken_for_its_words(tag):
    assert text_of_file(f"<body>One<{tag}><p>No frames</p></{tag}>".encode(), "page.html") == "One"


def test_a_source_needs_a_title_an_address_or_a_file(as_contributor):
    assert "title" in as_contributor.submit("source_add", author="Pell").context["form"].errors


def test_a_capture_does_not_take_the_place_of_text_that_a_moderator_gave(web, as_contributor):
    as_contributor.submit("source_add", title="A report", url=f"{web.url}/story", pasted="The whole article.")
    assert visit_some()
    pane = as_contributor.open("person_add", source=Source.objects.get().id)
    assert shown(pane) == [("paragraph 1", "The whole article.")]


def test_a_contributor_cannot_use_offers_to_change_a_source_that_is_public(web, as_contributor):
    published(source := cite(f"{web.url}/story"))
    visit_some()
    assert "Only a reviewer" in as_contributor.submit("source_offers", source.id, title="on").text
    assert Source.objects.get().title == "A report"


def test_nothing_is_fetched_for_a_confidential_source_the_example_or_when_switched_off(web, settings):
    cite(f"{web.url}/story", confidential=True)
    assert not visit_some()
    cite(f"{web.url}/story")
    settings.MEMORIAL_CAPTURE = False
    assert not visit_some()
    settings.MEMORIAL_CAPTURE = True
    change_settings(operator(), {"invented": True})
    assert (visit_some(), web.connections) == (False, 0)


def test_a_lists_addresses_are_fetched_only_when_an_administrator_asks(web, as_administrator):
    imported(f"name,url\nMara Oster,{web.url}/story")
    assert not visit_some()
    as_administrator.submit("capture_all", seen="")
    assert visit_some()
    assert SourceText.objects.get().source.url == f"{web.url}/story"


def test_a_site_that_is_down_is_tried_a_few_times_and_the_moderator_is_told(web, as_contributor):
    web.pages["/story"] = answer(status=503)
    source = cite(f"{web.url}/story")
    days_pass(0)
    assert "It will be tried again" in as_contributor.text("source", source.id)
    for _ in range(6):
        days_pass(2)
    assert (len(web.asked), "tried again" in as_contributor.text("source", source.id)) == (4, False)
    web.pages["/story"] = answer(ARTICLE)
    as_contributor.submit("source_capture", source.id, seen="")
    days_pass(0)
    assert SourceText.objects.count() == 1


def test_a_busy_site_is_left_alone_for_as_long_as_it_asks_and_then_copied(web):
    web.pages["/other"], story = answer(ARTICLE), web.pages["/story"]
    web.pages["/story"] = answer(status=429, Retry_After=2 * 24 * 60 * 60)
    with Site() as elsewhere:
        elsewhere.pages["/story"] = story
        for url in (f"{elsewhere.url}/story", f"{web.url}/other", f"{web.url}/story"):
            cite(url)
        days_pass(1)
    assert (web.asked, elsewhere.asked) == (["/story"], ["/story"])
    days_pass(1.9)
    assert web.asked == ["/story"]
    web.pages["/story"] = story
    days_pass(0.2)
    assert SourceText.objects.count() == 3


def test_a_visit_that_is_cut_off_is_made_again_later(web, monkeypatch):
    cite(f"{web.url}/story")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(captures, "write_warc", lambda hops: 1 / 0)
        visit_some()
    assert not visit_some()
    days_pass(1)
    assert SourceText.objects.count() == 1


def test_a_copy_of_an_address_that_was_changed_meanwhile_is_dropped(web, monkeypatch):
    source, real = cite(f"{web.url}/story"), captures.write_warc

    def change_it(hops):
        edit_source(operator(), source.id, SourceDetails("A report", url=f"{web.url}/other"))
        return real(hops)

    monkeypatch.setattr(captures, "write_warc", change_it)
    assert visit_some()
    assert not SourceText.objects.exists()
    assert SourceLink.objects.get().due_at <= timezone.now()


def test_a_link_missing_for_a_week_is_dead_and_the_citation_says_a_copy_is_held(web, client):
    person = published(source := cite(f"{web.url}/story"))
    never_copied = published(cite(f"{web.url}/never-there"), "Mara Oster")
    days_pass(0)
    del web.pages["/story"]
    days_pass(30)
    assert HELD not in client.get(f"/people/{person}/").text, "one failure is not enough"
    days_pass(8)
    assert HELD in client.get(f"/people/{person}/").text
    assert HELD in client.get(f"/sources/{source.id}/").text
    assert HELD not in client.get(f"/people/{never_copied}/").text
    assert verify(operator()).problems == []
    web.pages["/story"] = answer(ARTICLE)
    days_pass(30)
    assert HELD not in client.get(f"/people/{person}/").text
    assert SourceText.objects.count() == 1, "a check makes no further copy"


def test_silence_counts_against_a_link_only_while_other_sites_answer(web, monkeypatch):
    with Site() as closed:
        source = cite(f"{closed.url}/story")
    for _ in range(6):
        days_pass(30)
    assert not SourceLink.objects.get().dead
    cite(f"{web.url}/story")
    for days in (0, 30, 3, 3, 3, 30, 8):
        days_pass(days)
    assert SourceLink.objects.get(source=source).dead


def test_a_reviewers_word_that_a_link_is_dead_outlasts_the_checks(web, as_reviewer, client):
    person = published(source := cite(f"{web.url}/story"))
    days_pass(0)
    as_reviewer.submit("source_link", source.id, state="dead")
    days_pass(30)
    assert HELD in client.get(f"/people/{person}/").text
    as_reviewer.submit("source_link", source.id, state="checked")
    days_pass(0)
    assert HELD not in client.get(f"/people/{person}/").text


def test_a_page_that_cannot_be_read_in_time_is_kept_without_its_text(web, monkeypatch):
    monkeypatch.setattr(page_reader, "SECONDS", 0.001)
    cite(f"{web.url}/story")
    assert visit_some()
    copy = SourceText.objects.get()
    assert (copy.text, read_copy(read_stored(copy.file), "").offers) == ("", OFFERS)


def test_a_file_that_the_disk_has_no_room_for_is_refused_and_what_was_typed_is_kept(as_contributor, home, monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    response = as_contributor.submit("source_add", title="A cutting", file=SimpleUploadedFile("a.txt", b"Words"))
    assert ("no room" in response.text, 'value="A cutting"' in response.text) == (True, True)
    assert (Source.objects.count(), list(home.glob("files/*/*"))) == (0, [])
