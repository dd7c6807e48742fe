"""The moderators' texts in other languages, and the languages that an archive offers."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.erasure.doubts import settle
from archive.curation.erasure.erasures import erase
from archive.curation.events.records import edit_event
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import withdraw
from archive.curation.people.tags import set_tag_public, tag
from archive.curation.site.settings import add_own_field, change_own_field, change_settings
from archive.curation.site.text_versions import Text, set_versions
from archive.models import ArchiveSettings, ErasureDoubt, Event, OwnField, PublicListing, Tag
from archive.public import read
from archive.values.errors import BadValue, Refused
from archive.values.subjects import About
from tests.factories import add_fact, an_event, published, them
from tests.markup import attributes


def setting(column):
    return Text(ArchiveSettings.load(), column)


def title(event):
    return Text(Event.objects.get(id=event.id), "title")


def test_a_reader_sees_the_version_in_their_language_or_else_the_original_marked_as_such(client, source):
    user, event = operator(), an_event(source, "The flood")
    person = published(source, event=event)
    change_settings(user, {"name": "Keld Remembers", "support": "Call *us*.", "contact": "At the mill"})
    tag(user, About.PERSON, [person], "Pupils")
    set_tag_public(user, Tag.objects.get().id, True)
    add_own_field(user, "Ship")
    add_fact(person, source, "ship", "Tern")
    change_own_field(user, "ship", label="Ship", public=True)
    for text, spanish in (
        (title(event), "La riada"),
        (setting("name"), "Keld <recuerda>"),
        (setting("support"), "Llame *hoy*."),
        (Text(Tag.objects.get(), "name"), "Alumnado"),
        (Text(OwnField.objects.get(), "label"), "Barco"),
    ):
        set_versions(user, text, {"es": spanish})
    spanish, arabic = (client.get(f"/{code}/people/{person}/").text for code in ("es", "ar"))
    assert all(f"<bdi>{each}</bdi>" in spanish for each in ("La riada", "Keld &lt;recuerda&gt;", "Alumnado", "Barco"))
    assert all(f'<bdi lang="en">{each}</bdi>' in arabic for each in ("The flood", "Keld Remembers", "Pupils", "Ship"))
    about = client.get("/es/about/").text
    assert "Llame <em>hoy</em>." in about
    assert 'lang="en">At the mill' in about
    assert f"/events/{event.id}/" in client.get("/search/?q=riada").text
    answer = client.get(f"/api/v1/events/{event.id}/").json()
    assert (answer["title"], answer["titles"]) == ("The flood", {"es": "La riada"})


def test_a_version_waits_to_be_checked_once_its_original_has_changed(client, source):
    user, event = operator(), an_event(source, "The flood at Ash Farm")
    published(source, event=event)
    set_versions(user, seen := title(event), {"es": "La riada en Ash Farm"})
    edit_event(user, event.id, "The flood", None)
    assert "Ash Farm" not in client.get(f"/es/events/{event.id}/").text
    assert title(event).written() == {"es": "La riada en Ash Farm"}
    with pytest.raises(Refused, match="original was changed"):
        set_versions(user, seen, {"es": "La riada"})


def test_protected_and_withdrawn_names_leave_every_version(client, source):
    user, event = operator(), an_event(source, "The flood")
    person, gone = published(source, event=event), published(source, "Wren Ashcombe")
    change_settings(user, {"name": "Keld", "introduction": "Welcome."})
    tag(user, About.PERSON, [person], "Pupils")
    set_tag_public(user, Tag.objects.get().id, True)
    for text in (title(event), setting("name"), setting("introduction"), Text(Tag.objects.get(), "name")):
        set_versions(user, text, {"es": "Con Corvin Marrowgate", "ar": "مع Wren Ashcombe"})

    def pages(code):
        return "".join(client.get(f"/{code}/{each}/").text for each in ("about", f"people/{person}", "people"))

    assert ("Marrowgate" in pages("es"), "Ashcombe" in pages("ar")) == (True, True)
    protect_names(user, event.id, ["Corvin Marrowgate"])
    withdraw(user, them(gone), "Asked.")
    assert ("Marrowgate" in pages("es"), "Ashcombe" in pages("ar")) == (False, False)


def test_only_a_reviewer_gives_a_public_event_another_title(source, contributor):
    published(source, event=(event := an_event(source)))
    with pytest.raises(Refused):
        set_versions(contributor, title(event), {"es": "El incendio"})
    assert title(event).written() == {}


def test_only_offered_languages_are_linked_while_the_others_still_answer(client, administrator):
    assert attributes(client.get("/").text, "[hreflang]", "hreflang") == ["en", "es", "ar"] * 2
    change_settings(administrator, {"languages": "uk, en", "offered_languages": "en"})
    home = client.get("/").text
    assert attributes(home, "html", "lang") == ["uk"]
    assert attributes(home, "a[hreflang]", "href") == ["/en/", "/"]
    spanish = client.get("/es/")
    assert (spanish.status_code, spanish["X-Robots-Tag"]) == (200, "noindex")
    with pytest.raises(BadValue, match="not a language code"):
        change_settings(administrator, {"languages": "Deutsch!"})


def test_each_language_has_its_own_order_and_a_row_only_where_that_differs(source):
    names = ["Ana", "Ігор", "Ґанна", "Дана", "هادی", "وحید", "کاوه"]
    ids = {published(source, name): name for name in names}

    def listed(code):
        found = read.name_list(read.People(), code, read.site())
        return " ".join(ids[each] for each in found.ids_between(0, 9)), "".join(found.letters.values())

    assert listed("uk")[0].startswith("Ґанна Дана Ігор Ana")
    assert listed("ar")[0].startswith("کاوه هادی وحید Ana")
    assert listed("fa") == ("کاوه وحید هادی Ana Ґанна Дана Ігор", "کوهAҐДІ")
    assert listed("de") == listed("en")
    ids[published(source, "هما")] = "هما"
    assert listed("fa")[0].startswith("کاوه وحید هادی هما Ana")
    assert sorted(PublicListing.objects.values_list("kind", flat=True)) == ["en"] * 8 + ["fa"] * 3


def test_a_ukrainian_month_is_in_the_genitive_only_after_a_day(client, source):
    page = client.get(f"/uk/people/{published(source, born='March 1950', died='14 March 1977')}/").text
    assert ("березень 1950" in page, "14 березня 1977" in page) == (True, True)


def test_an_erasure_takes_a_name_out_of_the_stored_versions_too(client, source):
    user, event = operator(), an_event(source, "The flood")
    published(source, event=event)
    gone = published(source, "Wren Ashcombe", event=event)
    set_versions(user, title(event), {"es": "La riada de Wren Ashcombe"})
    erase(user, gone, "Asked.")
    assert title(event).current() == {"es": "La riada de [name withheld]"}
    assert "La riada de [nombre reservado]" in client.get(f"/es/events/{event.id}/").text


def test_an_erasure_from_an_original_keeps_back_a_version_that_spells_the_name_its_own_way(client, source):
    user, event = operator(), an_event(source, "The flood that took Wren Ashcombe")
    published(source, event=event)
    gone = published(source, "Wren Ashcombe", event=event)
    change_settings(user, {"introduction": "For Wren Ashcombe."})
    for text in (title(event), setting("introduction")):
        set_versions(user, text, {"ar": "ذكرى الصغيرة رين"})
    erase(user, gone, "Asked.")
    settle(user, ErasureDoubt.objects.values_list("id", flat=True), theirs=True)
    assert title(event).original == "The flood that took [name withheld]"
    assert all("الصغيرة رين" not in client.get(f"/ar/{each}").text for each in ("", "about/", f"events/{event.id}/"))
    set_versions(user, title(event), {"ar": "ذكرى الفيضان"})
    assert "ذكرى الفيضان" in client.get(f"/ar/events/{event.id}/").text
