"""What is printed or cited says no more than its page, and drops nothing without a word."""

from archive.curation.accounts.setup import operator
from archive.curation.events.records import choose_leading_toll
from archive.values.facts import Citation
from archive.values.types.base import NOT_KNOWN
from archive.values.types.counts import Toll
from memorial.pages.lists import pagination
from tests.factories import add_event_fact, add_fact, public_event, published
from tests.markup import attributes, texts
from tests.matching.test_remembered import plain


def test_namesakes_are_told_apart_by_the_first_thing_that_differs(source, client):
    for home, work, row in (("Keld", None, 1), ("Sorn", "Baker", 2), ("Sorn", "Mason", 3), ("Sorn", "Mason", 4)):
        published(Citation(source.id, f"row {row}"), died="1973", home=home, occupation=work)
    published(source, "Tam Reedling", died="1973", home="Keld")
    for address, items in (("/search/?q=Ines", ".names li"), ("/people/", ".names li"), ("/book/", ".pages li")):
        lines = [each for each in texts(plain(client.get(address).text), items) if "Ines" in each]
        assert len(set(lines)) == 4
        assert sum("Report of the inquiry, row" in each for each in lines) == 2
    assert "Home" not in texts(client.get("/people/").text, ".names li")[-1]


def test_a_namesake_on_the_next_page_counts(source, client, monkeypatch):
    monkeypatch.setattr(pagination, "NAMES_PER_PAGE", 1)
    for home in ("Keld", "Sorn"):
        published(source, home=home)
    assert all("Home" in texts(client.get(each).text, ".names li")[0] for each in ("/people/", "/people/page/2/"))


def test_the_book_from_the_names_has_the_unnamed_as_the_events_has(source, client):
    event = public_event(source)
    add_event_fact(event, source, "toll", Toll(4, 4, "people who died"))
    choose_leading_toll(operator(), event.id, "people who died")
    published(source, event=event)
    published(source, NOT_KNOWN, event=event, age="7")
    for address in ("/book/", f"/book/?event={event.id}", f"/events/{event.id}/book/"):
        page = client.get(address).text
        assert texts(page, ".pages b") == ["Ines Valderrey", "A person whose name is not known"]
        assert texts(page, ".not-named") == ["The names of two more people are not given here."]
    assert texts(client.get("/book/?age=0-17").text, ".pages b") == ["A person whose name is not known"]
    assert "We found nobody" in client.get("/book/?year=1900").text


def test_a_sheet_says_once_at_its_foot_that_something_is_inferred(source, client):
    person = published(Citation(source.id, inferred=True), died="1973")
    sheet = client.get(f"/people/{person}/remembrance/").text
    assert "inferred" in client.get(f"/people/{person}/").text
    assert ("inferred" in sheet, "worked out from the sources" in sheet) == (False, True)


def test_a_sheet_begins_a_long_paragraph_and_says_that_there_is_more(source, client):
    for field, sentence in (("story", "She kept bees. "), ("tribute", "We miss her. ")):
        add_fact(person := published(source), source, field, sentence * 200)
        sheet = client.get(f"/people/{person}/remembrance/").text
        assert f"{sentence}[…]" in sheet
        assert "There is more than this sheet can hold." in sheet


def test_a_figures_citation_says_that_it_is_inferred(source, client):
    event = public_event(source)
    add_event_fact(event, Citation(source.id, inferred=True), "toll", Toll(4, 4, "people who died"))
    (figure,) = attributes(client.get(f"/events/{event.id}/").text, ".toll > a", "href")
    assert all("(inferred)" in client.get(f"{figure}reference.{each}").text for each in ("txt", "ris", "bib", "json"))


def test_an_imports_rows_and_pages_are_translated_and_other_places_are_left_alone(source, client):
    person = published(Citation(source.id, "row 1017, sheet Norte (page 159-60)"))
    add_fact(person, Citation(source.id, "row 3 of graves"), "home", "Keld")
    notes = " ".join(texts(client.get(f"/es/people/{person}/").text, ".sources li"))
    assert "fila 1017, hoja Norte (página 159-60)" in notes
    assert "row 3 of graves" in notes


def test_the_languages_come_before_the_content(db, client):
    assert attributes(client.get("/people/").text, ".masthead a[hreflang]", "hreflang")[:3] == ["en", "es", "ar"]
