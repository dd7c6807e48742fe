"""Paragraphs and line breaks, from where they are typed to where they are read."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.people.publication import publish, withdraw
from archive.importing import people_of
from archive.models import Basis
from archive.values.types.texts import Paragraph
from archive.values.words.prose import linked
from tests.admin.conftest import Moderator
from tests.factories import a_letter, add_event_fact, add_fact, public_event, published, shown, them
from tests.importing.lists import imported
from tests.markup import attributes

TYPED = "She  sang <b>.\r\n\r\n \r\nThe tide comes in,\r\n  the tide goes out\r\n"
KEPT = "She sang <b>.\n\nThe tide comes in,\nthe tide goes out"
STORY = 'She sang &lt;b&gt;.</p>\n<p dir="auto">The tide comes in,<br>\nthe tide goes out<sup'


def test_a_story_keeps_its_breaks_from_the_form_to_the_page_the_print_and_the_api(client, reviewer, source):
    person = published(source)
    Moderator(reviewer).submit("fact_add", "person", person, "story", fact_value=TYPED, how="knew")
    assert STORY in client.get(f"/people/{person}/").text
    assert STORY in client.get(f"/people/{person}/remembrance/").text
    assert KEPT in [each["value"] for each in client.get(f"/api/v1/people/{person}/").json()["facts"]]


def test_a_printed_sheet_takes_the_paragraphs_of_a_long_story_that_fit(client, source):
    person = published(source, story=Paragraph(f"She sang.\n\nShe rowed.\n\n{'She taught. ' * 200}"))
    sheet = client.get(f"/people/{person}/remembrance/").text
    assert "She rowed." in sheet and "She taught. […]" in sheet and "There is more than this sheet can hold" in sheet
    assert sheet.count("She taught.") < 200


def test_a_memory_keeps_its_breaks_from_the_letter(client, reviewer, source):
    letter, desk = a_letter(person := published(source), text=TYPED), Moderator(reviewer)
    desk.submit(
        "letter_tribute", letter.id, words=desk.open("letter_tribute", letter.id).context["form"]["words"].value()
    )
    assert "&lt;b&gt;.<br><br>\nThe tide comes in,<br>\nthe tide goes out</q>" in client.get(f"/people/{person}/").text


def test_a_story_keeps_its_breaks_from_a_lists_cell(db):
    batch = imported(f'name,died,story\nInes Valderrey,1994,"{TYPED}"\n')
    publish(operator(), people_of(batch.pk), Basis.PUBLIC_RECORD, accept_proposed=True)
    assert shown(people_of(batch.pk).get().id, "story") == [KEPT]


def test_the_same_words_with_and_without_breaks_are_one_text_and_the_breaks_lead(source, other_source):
    person = published(source, story=" ".join(KEPT.split()))
    add_fact(person, other_source, "story", Paragraph(KEPT))
    assert shown(person, "story") == [KEPT]


def test_a_name_is_withheld_across_a_line_break(source):
    person, other = published(source), published(source, "Tam Reedling")
    add_fact(other, source, "story", Paragraph("He rowed with Ines\nValderrey.\n\nHe sang."))
    withdraw(operator(), them(person), "Asked")
    assert shown(other, "story") == ["He rowed with [name withheld].\n\nHe sang."]


def test_only_a_support_text_has_links(client, source):
    event, text = public_event(source), Paragraph("Ring 0800 123 456.\nhttps://help.example/a?b=1&c=2")
    for field in ("account", "support"):
        add_event_fact(event, source, field, text)
    html = client.get(f"/events/{event.id}/").text
    assert html.count('href="tel:0800123456"') == html.count('href="https://help.example/a?b=1&amp;c=2"') == 1


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("(203) 555-0142, or 1-800-555-0199.", ["tel:2035550142", "tel:18005550199"]),
        ("+44 (0)20 7946 0958 or help@quay.example", ["tel:+442079460958", "mailto:help@quay.example"]),
        ("Call or text 988. Llame al 024. Listeners: 116 123", ["tel:988", "tel:024", "tel:116123"]),
        ("اتصل على ١٢٣", ["tel:123"]),
        ("https://help.example/2012/123456", ["https://help.example/2012/123456"]),
        ("Open 09.00-17.00 since 2012-12-14 at 120 Quay Lane, 06470-1234, for 1973-1990, with 1,200,000 beds", []),
        ('javascript:alert(1) <a href="x">', []),
    ],
)
def test_addresses_and_telephone_numbers_become_links_and_other_numbers_do_not(text, addresses):
    assert attributes(linked(text), "a", "href") == addresses
