import re

import pytest
from django.db import OperationalError

from archive.curation.claims.reviews import dispute
from archive.curation.claims.visibility import set_shown
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import SourceDetails, add_source
from archive.models import Claim
from archive.public import read
from archive.values.facts import Citation
from archive.values.types.base import NOT_KNOWN, WITHHELD
from archive.values.types.names import Name
from tests.factories import add_claim, add_fact, an_event, claims, draft
from tests.markup import link_to, select, texts
from tests.pages.factories import published


def words(response):
    """What a reader reads, without the small numbers."""
    (body,) = select(response.text, "body")
    body.strip_tags(["sup"])
    for node in body.css(":not(body, bdi, span, a, cite, q)"):
        node.insert_before(" ")
        node.insert_after(" ")
    return " ".join(re.sub("[\u2068\u2069]", "", body.text()).split())


def names(response):
    return texts(response.text, 'li > a[href*="/people/"][dir=auto]')


def test_a_reader_finds_a_person_from_the_home_page_the_names_the_event_the_source_and_a_search(client, source):
    event = an_event()
    person = published(source, "Józefa Kalinar", event=event)
    for address in ("/", "/people/", f"/events/{event.id}/", f"/sources/{source.id}/", "/search/?q=KALINAR+joz"):
        assert f'href="/people/{person}/"' in client.get(address).text, address
    for address in ("/", "/events/", "/search/?q=harbour+fire", f"/people/{person}/"):
        assert f'href="/events/{event.id}/"' in client.get(address).text, address


def test_the_life_comes_before_the_death_and_the_circumstances_are_folded_away(client, source, reviewer):
    person = published(
        source, story="She sang.", born="March 1961", died="11 November 1994", age="33", cause="In the hall."
    )
    set_shown(reviewer, Claim.objects.filter(field="cause"), True)
    response = client.get(f"/people/{person}/")
    order = [
        "1961 – 1994",
        "She sang.",
        "Born March 1961",
        "Died 11 November 1994, aged 33",
        "What happened",
        "Sources",
    ]
    places = [words(response).index(each) for each in order]
    assert places == sorted(places)
    folded = texts(response.text, "details:not([open])")
    assert any(each.startswith("Read about the circumstances In the hall") for each in folded)


@pytest.mark.parametrize(
    ("outcome", "line"),
    [
        ("disappeared", "Born 1950 · Disappeared 1976"),
        ("missing", "Born 1950 · Went missing 1976"),
        ("not-established", "Born 1950 · Fate not established"),
    ],
)
def test_someone_not_known_to_be_dead_has_no_closed_span_of_years(client, source, outcome, line):
    person = published(source, outcome=outcome, born="1950", disappeared="1976", died="1977")
    for address in (f"/people/{person}/", "/people/"):
        text = words(client.get(address))
        assert line in text
        assert not re.search("1977|–|[Dd]ied", text)


def test_disputed_values_stand_together_and_out_of_the_heading(client, source, other_source, reviewer):
    person = published(source, born="1953", died="1994")
    dispute(reviewer, claims(add_claim(person, other_source, "born", "1954")))
    text = words(client.get(f"/people/{person}/"))
    assert "Born 1953 or 1954 (sources differ)" in text
    assert "Ines Valderrey Died 1994" in text


@pytest.mark.parametrize(("name", "heading"), [(NOT_KNOWN, "is not known"), (WITHHELD, "is withheld")])
def test_someone_unnamed_has_a_page_that_says_why(client, source, name, heading):
    assert f"A person whose name {heading}</h1>" in client.get(f"/people/{published(source, name)}/").text


def test_a_name_carries_its_language_and_direction(client, source):
    person = published(source, Name("سمير دروزي", language="ar"))
    assert '<h1 lang="ar" dir="auto">سمير دروزي</h1>' in client.get(f"/people/{person}/").text


def test_what_people_typed_stays_text(client, administrator):
    typed = '<script>alert("x")</script>'
    source = add_source(administrator, SourceDetails(typed, author=typed, publisher=typed))
    event = an_event(source, title=typed, account=typed, place=typed)
    cited = Citation(source.id, typed, typed, typed)
    person = published(cited, Name(typed, pronunciation=typed), event=event, story=typed, tribute=typed, home=typed)
    change_settings(administrator, dict.fromkeys(("name", "introduction", "method", "contact", "support"), typed))
    for address in (
        "/",
        "/about/",
        "/people/",
        "/book/",
        "/aloud/",
        f"/people/{person}/remembrance/",
        f"/people/{person}/cite/",
        f"/people/{person}/",
        f"/events/{event.id}/",
        f"/sources/{source.id}/",
        f"/search/?q={typed}",
    ):
        text = client.get(address).text
        assert "&lt;script&gt;" in text
        assert "<script" not in text.replace('<script type="application/ld+json">', "", 1)


def test_search_puts_whole_words_first_and_finds_other_names(client, source):
    published(source, "Anabel Aard")
    add_fact(published(source, "Wen Bailu"), source, "name", "Ana D’Arvel")
    assert names(client.get("/search/?q=ana")) == ["Wen Bailu", "Anabel Aard"]
    assert names(client.get("/search/?q=darvel")) == names(client.get("/search/?q=arvel")) == ["Wen Bailu"]


def test_a_search_that_finds_nobody_is_answered_kindly(client, db):
    assert "We could not find that name. The archive is incomplete" in client.get("/search/?q=nobody").text


@pytest.mark.parametrize("text", ["%00", "%25", "'", "%ED%A0%80", "9" * 30, "-1", "²", "a+" * 3000])
def test_odd_parameters_and_ids_never_break_a_page(client, source, text):
    published(source)
    query = "&".join(
        f"{name}={text}" for name in ("q", "page", "after", "before", "letter", "event", "place", "tag", "day")
    )
    for address in ("/search/", "/people/", "/events/", f"/sources/{source.id}/"):
        assert client.get(f"{address}?{query}").status_code == 200
    assert client.get(f"/api/v1/people/?q={text}&after={text}&event={text}&place={text}").status_code == 200
    assert client.get(f"/api/v1/people/?{query}").status_code == 400
    assert client.get(f"/book/?years={text}&from={text}&order={text}&household={text}").status_code == 200
    assert client.get(f"/people/?year={text}&age={text}").status_code == 200
    for folder in ("people", "events", "sources", "api/v1/people"):
        assert client.get(f"/{folder}/{text}/").status_code == 404


def test_a_draft_looks_like_an_address_that_never_was(client, source):
    of_draft, of_nobody = client.get(f"/people/{draft(source)}/"), client.get("/people/bbbbbbbbbb/")
    assert (of_draft.status_code, of_draft.content) == (404, of_nobody.content)


def test_an_unchanged_page_is_revalidated_with_one_query(client, source, django_assert_num_queries):
    address = f"/people/{published(source)}/"
    first = client.get(address)
    assert (first["Cache-Control"], dict(first.cookies)) == ("no-cache", {})
    with django_assert_num_queries(1):
        assert client.get(address, headers={"If-None-Match": first["ETag"]}).status_code == 304


def test_the_about_page_gives_the_rules_in_force(reviewer, client, administrator):
    assert "we wait 14 days" in words(client.get("/about/"))
    change_settings(administrator, {"waiting_days": 30, "second_review": True})
    text = words(client.get("/about/"))
    assert "we wait 30 days" in text
    assert "reviewed by a second person" in text


def test_with_the_database_down_a_reader_gets_a_kind_page_and_a_monitor_a_503(client, db, monkeypatch):
    assert client.get("/healthz").status_code == 200

    def down():
        raise OperationalError("connection refused")

    monkeypatch.setattr(read, "site", down)
    response = client.get("/people/")
    assert (response.status_code, client.get("/healthz").status_code) == (503, 503)
    assert "Please try again in a little while." in response.text


def test_a_narrowed_search_never_says_that_someone_who_is_here_could_not_be_found(client, source):
    published(source, died="1994")
    response = client.get("/search/?q=ines&year=1977")
    assert ("could not find" in response.text, "nobody who fits all of that" in response.text) == (False, True)
    wider = link_to(response.text, "Look for this name among everyone")
    assert names(client.get(wider)) == ["Ines Valderrey"]
