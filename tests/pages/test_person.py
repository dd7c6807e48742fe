import json
import re

import pytest
from django.urls import reverse

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import accept
from archive.curation.erasure.erasures import erase
from archive.curation.families.wishes import state_wishes
from archive.curation.people.publication import reinstate, withdraw
from archive.curation.people.relatives import relate
from archive.curation.sources.records import SourceDetails, add_source
from archive.models import Basis, Claim, PublicPerson, Revision
from archive.values.facts import Citation
from archive.values.types.relatives import Relative
from archive.values.types.texts import Paragraph
from archive.values.wishes import Matter
from tests.factories import a_relative, add_fact, an_event, draft, them
from tests.images import give_portrait, image_address
from tests.markup import input_values, link_to, select, texts
from tests.pages.factories import published
from tests.pages.test_pages import words
from tests.promises import public_outputs


def page(client, person, language=""):
    return words(client.get(f"{language}/people/{person}/"))


def linked_data(response):
    return json.loads(select(response.text, 'script[type="application/ld+json"]')[0].text())


@pytest.mark.parametrize("earlier", ["detained", "disappeared"])
def test_an_age_that_may_be_of_an_earlier_time_is_not_given_as_the_age_at_death(client, source, earlier):
    person = published(source, died="1990", age="20", **{earlier: "1976"})
    assert "Died 1990 Age, as recorded 20" in page(client, person)
    assert "aged" not in page(client, person) + words(client.get("/people/"))


def test_someone_who_died_on_no_known_date_has_a_line_under_their_name(client, source):
    assert "Pell Died, date not given" in page(client, published(source, "Pell"))
    assert "Maud Died aged 7" in page(client, published(source, "Maud", age="7"))


def test_a_doubt_about_the_name_is_among_the_facts_and_a_first_name_is_no_other_spelling(client, source):
    person = published(Citation(source.id, inferred=True), "Maud Corrowin", died="1994")
    add_fact(person, source, "name", "Maud")
    assert "Maud Corrowin Died 1994 Name Maud Corrowin (inferred) Also called Maud" in page(client, person)


def test_the_name_stands_in_every_script_with_the_readers_first(client, source):
    add_fact(person := published(source, "Samir Darwazi"), source, "name", "سمير دروزي")
    assert "Samir Darwazi سمير دروزي Died" in page(client, person)
    assert "سمير دروزي Samir Darwazi" in page(client, person, "/ar")


def test_the_story_is_in_the_readers_language_and_the_others_are_folded_away(client, source):
    add_fact(person := published(source, story="She sang."), source, "story", Paragraph("Cantaba.", "es"))
    for language, shown, folded in (
        ("", "She sang.", "Cantaba."),
        ("/es", "Cantaba.", "She sang."),
        ("/ar", "She sang.", "Cantaba."),
    ):
        before, after = (
            client.get(f"{language}/people/{person}/").text.split("<body")[1].split('<details class="telling"')
        )
        assert (shown in before, folded in before, folded in after) == (True, False, True)


def test_the_page_says_what_rests_on_one_source_and_a_reprint_is_no_second(client, source, other_source, reviewer):
    person = published(source, born="1961")
    reprint = add_source(reviewer, SourceDetails("Reprint", derives_from_id=source.id))
    add_fact(person, reprint, "born", "1961")
    assert "Everything on this page rests on a single source." in page(client, person)
    add_fact(person, other_source, "name", "Ines Valderrey")
    assert "Most facts here come from a single source. More than one gives: Name." in page(client, person)
    add_fact(person, other_source, "outcome", "died")
    assert "Given by a single source: Born." in page(client, person)


def test_a_moderator_ties_two_relatives_and_each_page_leads_to_the_other(client, source, as_reviewer):
    father, maud = published(source, "Piet Corrowin"), published(source, "Maud Corrowin")
    address = (
        as_reviewer.get(reverse("admin:fact_add", args=["person", father, "relative"]))["Location"] + "?q=corrowin"
    )
    assert input_values(as_reviewer.get(address).text, "relative") == [maud]
    answers = {"relative": maud, "relation": "child", "how": "picked", "source": source.id}
    assert "Child: Maud Corrowin" in as_reviewer.confirm(as_reviewer.post(address, answers)).text
    assert "Family also remembered here Child Maud Corrowin" in page(client, father)
    assert "Parent Piet Corrowin" in page(client, maud)
    assert f'href="/es/people/{father}/"' in client.get(f"/es/people/{maud}/").text


def test_a_tie_and_its_source_are_public_only_while_the_relative_is(client, source, reviewer):
    father, liesl = published(source, "Piet Corrowin"), published(source, "Liesl Thornaby")
    notice = add_source(reviewer, SourceDetails("A father and his stepchild"))
    relate(reviewer, father, Relative(liesl, "child"), Citation(notice.id))
    relate(reviewer, father, Relative(unpublished := draft(source, "Tove"), "child"), Citation(source.id))
    withdraw(reviewer, them(liesl), "Her mother asked.")
    served = public_outputs.served()
    assert [public_outputs.where(each, served) for each in (liesl, unpublished, "stepchild")] == [
        ["/api/v1/changes/"],
        [],
        [],
    ]
    reinstate(reviewer, liesl, "She changed her mind.", Basis.FAMILY_REQUEST)
    assert "Liesl" in page(client, father)
    PublicPerson.objects.filter(id=liesl).update(stale=True)
    Revision.advance_public()
    assert "Liesl" not in page(client, father)
    erase(operator(), liesl, "Her mother asked.")
    assert not Claim.objects.filter(value=liesl).exists()


def test_search_engines_and_previews_get_the_life_and_only_certain_dates(client, source):
    person = published(source, born="about 1961", died="November 1994", story="She sang. </script>")
    portrait = give_portrait(person, source)
    data = linked_data(response := client.get(f"/people/{person}/"))
    assert (data["@type"], data["name"], data["deathDate"]) == ("Person", "Ines Valderrey", "1994-11")
    assert ("birthDate" in data, data["description"].endswith("She sang. </script>")) == (False, True)
    assert re.search(f'og:image" content="http[^"]+{image_address(portrait)}"', response.text)
    assert "X-Robots-Tag" not in response
    assert len(response.content) < 30_000


def test_someone_kept_from_search_engines_is_named_on_no_page_that_they_may_index(client, source, reviewer):
    event = an_event()
    liesl, father = published(source, "Liesl Thornaby", event=event), published(source, "Piet", event=event)
    portrait = give_portrait(liesl, source)
    relate(reviewer, father, Relative(liesl, "child"), Citation(source.id))
    assert liesl in client.get("/sitemap-people-1.xml").text
    state_wishes(operator(), a_relative(liesl).id, {Matter.SEARCH_ENGINES: False})
    served = public_outputs.served(searches=["Liesl"])
    naming = [each for each in public_outputs.where("Thornaby", served) if each != "export"]
    assert {"/", "/people/", f"/people/{liesl}/", f"/people/{father}/", f"/sources/{source.id}/"} < set(naming)
    for address in (*naming, image_address(portrait)):
        assert "'X-Robots-Tag': 'noindex'" in served[address], address
        assert "<html" not in served[address] or 'name="robots" content="noindex"' in served[address], address
    assert not re.search("og:|ld\\+json", served[f"/people/{liesl}/"])
    assert (liesl in served["/sitemap-people-1.xml"], father in served["/sitemap-people-1.xml"]) == (False, True)


def test_a_printed_remembrance_has_the_sources_and_the_address_and_as_much_story_as_fits(client, source, settings):
    person = published(source, story="She sang.")
    add_fact(person, source, "story", "And then. " * 200)
    text = words(client.get(f"/es/people/{person}/remembrance/"))
    assert ("She sang." in text, text.count("And then."), source.title in text) == (True, 169, True)
    assert f"Todo está en {settings.MEMORIAL_URL}/people/{person}/" in text


def test_a_sentence_with_a_source_of_its_own_is_cited_inside_the_paragraph(client, source, other_source, as_reviewer):
    person = published(source, story="She taught.")
    answers = {"fact-value": "She sang.", "fact-value-runs_on": "on", "how": "picked", "source": other_source.id}
    as_reviewer.submit("fact_add", "person", person, "story", **answers)
    accept(operator(), Claim.objects.filter(field="story", state="proposed"))
    add_fact(person, source, "story", "She rowed.")
    paragraphs = texts(client.get(f"/people/{person}/").text, "p[dir=auto]")
    assert [each for each in paragraphs if each.startswith("She")] == ["She taught.1 She sang.2", "She rowed.1"]


def test_a_reprint_of_a_reprint_is_no_second_source(client, source, reviewer):
    person, original = published(source), source
    for title in ("Reprint", "Another reprint"):
        original = add_source(reviewer, SourceDetails(title, derives_from_id=original.id))
        add_fact(person, original, "outcome", "died")
    assert "Everything on this page rests on a single source." in page(client, person)


def test_someone_missing_is_not_said_to_have_been_disappeared(client, source):
    missing, taken = (published(source, outcome=each, disappeared="May 1994") for each in ("missing", "disappeared"))
    assert "Went missing May 1994" in page(client, missing)
    assert "Disappeared May 1994" in page(client, taken)


def test_a_link_preview_has_the_start_of_a_story_that_has_no_spaces(client, source):
    person = published(source, story="她喜欢唱歌。" * 50)
    assert "她喜欢唱歌。" * 30 in linked_data(client.get(f"/people/{person}/"))["description"]


def test_a_request_to_remove_that_starts_on_someones_page_is_about_them(client, source):
    person = published(source)
    link = link_to(client.get(f"/people/{person}/").text, "Ask for a correction or removal")
    assert "About Ines Valderrey" in words(client.get(link))
