from django.utils import translation

from archive.curation.mentions.protected_names import protect_names
from archive.curation.site.settings import change_settings
from archive.example import ensure_example
from archive.values.types.ages import Age
from memorial import catalogues
from memorial.pages.phrases import age_phrase
from tests.factories import an_event
from tests.markup import attributes
from tests.pages.factories import published
from tests.pages.test_pages import words


def test_strings_are_found_in_templates_and_in_code():
    found = catalogues.public_strings()
    assert {"Skip to the content", "The family", "Born %s", "Found alive", ("%s month", "%s months")} < set(found)
    assert ("One person is remembered here.", "%(number)s people are remembered here.") in found
    assert "A range of ages goes from the younger to the older." not in found


def test_the_language_is_in_the_address_and_nowhere_else(client, source):
    person = published(source, died="11 November 1994", age="33")
    client.cookies["django_language"] = "es"
    for prefix, opening, date in (
        ("/es", 'lang="es" dir="ltr"', "11 de noviembre de 1994, 33 años"),
        ("/ar", 'lang="ar" dir="rtl"', "11 نوفمبر 1994"),
        ("", 'lang="en" dir="ltr"', "11 November 1994, aged 33"),
    ):
        response = client.get(f"{prefix}/people/{person}/", headers={"Accept-Language": "ar"})
        assert f"<html {opening}>" in response.text
        assert date in words(response)
        assert (dict(response.cookies), response.get("Vary")) == ({}, "Accept-Encoding")
        assert attributes(response.text, "header a[lang=ar]", "href") == [f"/ar/people/{person}/"]
        assert ("about/#translations" in response.text) == bool(prefix)


def test_every_link_leads_somewhere_and_keeps_the_readers_language(client, db):
    ensure_example()
    waiting, seen = ["/ar/"], {"/ar/"}
    while waiting:
        response = client.get(address := waiting.pop())
        assert response.status_code == 200, address
        if response["Content-Type"].startswith("text/html"):
            links = attributes(response.text, 'a[href^="/"]:not([hreflang])', "href")
            for link in {each.partition("#")[0] for each in links} - seen:
                assert link.startswith(("/ar/", "/api/", "/downloads/people.", "/downloads/places.")), (
                    f"{link} in {address}"
                )
                seen.add(link)
                waiting.append(link)
    assert len(seen) > 80


def test_an_archive_opens_in_its_own_language_while_the_desk_and_the_api_stay_in_english(client, source, administrator):
    person = published(source, died="March 1977")
    change_settings(administrator, {"languages": "qu, es-AR, en"})
    assert "marzo de 1977" in (spanish := client.get(f"/people/{person}/").text)
    assert f'href="/en/people/{person}/"' in spanish
    assert "March 1977" in client.get(f"/en/people/{person}/").text
    assert "March 1977" in client.get(f"/api/v1/people/{person}/").text
    assert "March 1977" in client.get("/downloads/people.jsonl").text
    assert "Username" in client.get("/admin/login/").text


def test_only_readers_pages_take_a_language(client, db):
    for address in ("/es/admin/login/", "/es/api/v1/people/", "/pl/", "/es/es/", "/es//elsewhere.example"):
        assert client.get(address).status_code == 404, address
    assert [client.get(each)["Location"] for each in ("/es", "/es/people")] == ["/es/", "/es/people/"]
    assert "No hemos encontrado esa página" in client.get("/es/nowhere/").text


def test_a_withheld_name_is_marked_in_the_readers_language(client, source, reviewer):
    protect_names(reviewer, (event := an_event()).id, ["Corvin Marrowgate"])
    person = published(source, story="She taught Corvin Marrowgate.", event=event)
    for prefix, mark in (("", "[name withheld]"), ("/es", "[nombre reservado]"), ("/ar", "[الاسم محجوب]")):
        assert f"She taught {mark}." in words(client.get(f"{prefix}/people/{person}/"))


def test_a_survivors_age_in_arabic_is_not_in_the_words_of_an_obituary():
    with translation.override("ar"):
        assert age_phrase(Age(52)) == "العمر: 52 عامًا"


def test_changing_language_keeps_what_was_asked_for(client, source):
    person = published(source)
    for address in ("/search/?q=ines&year=1994", "/book/?year=1994", f"/write/?person={person}&kind=memory"):
        assert attributes(client.get(address).text, "header a[lang=ar]", "href") == [f"/ar{address}"]
