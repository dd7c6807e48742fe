import gzip
import io
import sys
import threading
from contextlib import ExitStack
from dataclasses import replace

import pytest
from django.db import connection
from django.test import Client

from archive.curation import transactions
from archive.curation.accounts.setup import operator
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import withdraw
from archive.curation.people.relatives import relate
from archive.curation.site.appearance import clear_copy
from archive.curation.site.settings import add_own_field, change_own_field
from archive.curation.sources.records import SourceDetails, add_text, edit_source
from archive.example import ensure_example
from archive.public import read
from archive.values.facts import Citation
from archive.values.groups import group_key
from archive.values.types.relatives import Relative
from memorial.api import downloads
from memorial.pages import responses, views
from tests.factories import add_event_fact, add_fact, an_event, draft, public_event, them
from tests.pages.factories import crowd, published
from tests.pages.test_sources import CUTTING, HASH, ines

__all__ = ["ines"]

GZIP = {"Accept-Encoding": "gzip, br"}


def test_a_page_seen_before_costs_one_query_and_is_the_same(client, source, django_assert_num_queries):
    address = f"/people/{published(source)}/"
    first = client.get(address)
    with django_assert_num_queries(1):
        again = client.get(address)
    assert (again.content, dict(again.items())) == (first.content, dict(first.items()))
    with django_assert_num_queries(1):
        same = client.get(address, headers={"If-None-Match": f'"other", {first["ETag"]}'})
    assert (same.status_code, same["Cache-Control"], same["ETag"]) == (304, "no-cache", first["ETag"])


@pytest.mark.parametrize(
    ("address", "most"),
    [("/people/{person}/", 4), ("/people/", 2), ("/people/?year=1977", 2), ("/es/people/?event={event}", 2)],
)
@pytest.mark.parametrize("size", [1, 30])
def test_a_first_visit_takes_a_few_queries_however_many_people(
    client, source, django_assert_max_num_queries, address, most, size
):
    event = an_event()
    people = crowd(source, [{"name": f"Pell {'a' * (n + 1)}", "died": "1977", "event": event} for n in range(size)])
    address = address.format(person=people[0], event=event.id)
    client.get(address)
    with django_assert_max_num_queries(most):
        assert "Pell" in Client().get(address).text


def test_no_process_gives_a_kept_page_after_a_change(source):
    person, processes = published(source), [Client(), Client()]
    addresses = [f"/people/{person}/", "/people/", "/search/?q=Ines", f"/api/v1/people/{person}/"]
    assert all("Valderrey" in each.get(address).text for each in processes for address in addresses)
    add_fact(person, source, "occupation", "ferry pilot")
    assert all("ferry pilot" in each.get(addresses[0]).text for each in processes)
    withdraw(operator(), them(person), "The family asked.")
    assert not any("Valderrey" in each.get(address).text for each in processes for address in addresses)


def test_a_source_page_stops_offering_a_copy_though_no_public_record_changed(client, source, ines, reviewer):
    clear_copy(reviewer, source.id, HASH, "It is ours.")
    before = client.get(address := f"/sources/{source.id}/", headers=GZIP)
    assert b"Download the copy" in gzip.decompress(before.content)
    assert client.get(address, headers={"If-None-Match": before["ETag"]}).status_code == 304
    draft(source, "Tove")
    response = client.get(address, headers={"If-None-Match": before["ETag"]})
    assert (response.status_code, "Download the copy" in response.text) == (200, False)


def test_a_field_that_is_made_private_leaves_a_kept_download(client, source):
    published(source)
    key = add_own_field(operator(), "Regiment").key
    change_own_field(operator(), key, label="Regiment", public=True)
    assert key in client.get("/downloads/people.csv").text
    change_own_field(operator(), key, label="Regiment", public=False)
    assert key not in client.get("/downloads/people.csv").text


def test_a_source_page_tells_of_a_copy_as_soon_as_one_is_stored(client, source, reviewer):
    published(source)
    assert "Stored copy" not in client.get(f"/sources/{source.id}/").text
    add_text(reviewer, source.id, CUTTING.decode(), io.BytesIO(CUTTING), "Cutting.html")
    assert HASH in client.get(f"/sources/{source.id}/").text


@pytest.mark.parametrize("address", ["/people/{}/", "/api/v1/people/{}/", "/downloads/people.jsonl"])
def test_a_name_that_is_protected_leaves_a_page_that_waits_to_be_rebuilt(
    client, source, reviewer, monkeypatch, address
):
    event, field = an_event(), add_own_field(operator(), "Last seen")
    people = crowd(source, [{"name": each, "event": event, field.key: "With Marrowgate"} for each in ("Ada", "Bo")])
    with monkeypatch.context() as wide:
        wide.setattr(transactions, "BATCH_SIZE", 1)
        change_own_field(reviewer, field.key, label=field.label, public=True)
    first = client.get(address := address.format(people[0]))
    assert "Marrowgate" in first.text
    protect_names(reviewer, event.id, ["Corvin Marrowgate"])
    assert "Marrowgate" not in client.get(address).text
    assert client.get(address, headers={"If-None-Match": first["ETag"]}).status_code == 200


@pytest.mark.parametrize("address", ["/people/", "/api/v1/people/", "/api/v1/totals/"])
def test_head_is_answered_alike_whether_or_not_the_page_is_kept(client, source, address):
    published(source)
    before, whole, after = client.head(address), client.get(address), client.head(address)
    assert (before.status_code, after.status_code) == (200, 200)
    assert dict(before.items()) == dict(whole.items()) == dict(after.items())


def test_what_other_sites_add_to_a_link_does_not_make_it_another_page(client, source, django_assert_num_queries):
    published(source, died="1977")
    first = client.get("/people/?year=1977")
    with django_assert_num_queries(1):
        assert client.get("/people/?utm_source=news&year=1977&fbclid=a1").content == first.content
    assert "Valderrey" not in client.get("/people/?utm_source=news&year=1978").text


@pytest.mark.parametrize("address", ["/people/", "/api/v1/people/", "/sitemap.xml", "/downloads/people.csv"])
def test_public_text_is_compressed_for_those_who_take_it(client, source, address):
    published(source)
    packed, plain = client.get(address, headers=GZIP), client.get(address)
    assert (packed["Content-Encoding"], plain.get("Content-Encoding")) == ("gzip", None)
    assert gzip.decompress(packed.content) == plain.content
    assert (packed["Content-Length"], packed["Vary"]) == (str(len(packed.content)), "Accept-Encoding")
    assert client.get(address, headers={"Accept-Encoding": "gzip;q=0, identity"}).content == plain.content


def test_a_large_download_is_compressed_as_it_comes_and_gives_up_its_turn(client, source, monkeypatch):
    crowd(source, [{"name": "Ada"}, {"name": "Bo"}])
    monkeypatch.setattr(downloads, "LARGE", 1)
    packed = client.get("/downloads/people.jsonl", headers=GZIP).getvalue()
    assert gzip.decompress(packed) == client.get("/downloads/people.jsonl").getvalue() != b""


@pytest.mark.parametrize("address", ["/write/", "/admin/login/"])
def test_a_page_with_a_secret_in_it_is_neither_compressed_nor_kept(client, db, address):
    first, second = (client.get(address, headers=GZIP) for _ in range(2))
    assert (first.status_code, first.get("Content-Encoding")) == (200, None)
    assert first.content != second.content


def test_the_least_used_go_first_and_an_answer_for_an_older_revision_is_not_kept(db):
    site, kept = read.site(), read.RevisionCache(5, len)
    for question in "abac":
        if kept.get(question, site) is None:
            kept.put(question, site, question * 2)
    assert [kept.get(each, site) for each in "abc"] == ["aa", None, "cc"]
    later = replace(site, stamp="later")
    assert kept.get("a", later) is None
    kept.put("a", site, "aa")
    assert kept.get("a", later) is None


def test_an_empty_list_weighs_at_least_as_much_as_the_longest_question(db):
    longest = group_key("\U00020000" * 500)
    clue = read.Clue("place", longest, (longest,), ("bbbbbbbbb2",) * 500)
    asked = read.People(place=(clue,) * 8, tag=longest)
    name_list = read.name_list(asked, "en", read.site())
    assert name_list.weight() > sum(map(sys.getsizeof, (asked, *clue * 8, asked.tag, name_list)))


def test_readers_who_ask_together_wait_for_one_answer(db):
    site, asked, answers, all_asking = read.site(), [], [], threading.Barrier(4)

    @read.until_a_change(1)
    def slow(question):
        asked.append(question)
        threading.Event().wait(0.05)
        return question.upper()

    def ask():
        all_asking.wait()
        answers.append(slow("a", site))

    threads = [threading.Thread(target=ask) for _ in range(4)]
    for each in threads:
        each.start()
    for each in threads:
        each.join()
    assert (asked, answers) == (["a"], ["A"] * 4)


def test_people_of_one_source_share_one_reading_of_it_until_it_changes(client, source, django_assert_num_queries):
    first, second = published(source, "Ines Valderrey"), published(source, "Tam Reedling")
    assert source.title in client.get(f"/people/{first}/").text
    with django_assert_num_queries(2):
        assert source.title in client.get(f"/people/{second}/").text
    edit_source(operator(), source.id, SourceDetails("The second parish book"))
    assert "The second parish book" in client.get(f"/people/{second}/").text


@pytest.fixture
def pages_made(monkeypatch):
    made, render = [], responses.render
    monkeypatch.setattr(responses, "render", lambda name, context: made.append(name) or render(name, context))
    return made


def test_a_change_to_one_person_does_not_have_the_pages_of_others_made_again(client, source, pages_made):
    ines, tam = published(source, "Ines Valderrey"), published(source, "Tam Reedling")
    first = client.get(f"/people/{ines}/", headers=GZIP)
    add_fact(tam, source, "occupation", "ferry pilot")
    again = client.get(f"/people/{ines}/", headers={**GZIP, "If-None-Match": first["ETag"]})
    assert (again.status_code, again.content, pages_made) == (200, first.content, ["person"])
    assert dict(again.items()) == dict(first.items()) | {"ETag": again["ETag"]} != dict(first.items())
    assert client.get(f"/people/{ines}/").content == gzip.decompress(first.content)


def test_a_take_down_has_every_page_made_again(client, source, pages_made):
    ines, tam = published(source, "Ines Valderrey"), published(source, "Tam Reedling")
    client.get(f"/people/{ines}/")
    withdraw(operator(), them(tam), "The family asked.")
    client.get(f"/people/{ines}/")
    assert pages_made == ["person", "person"]


def test_a_cached_page_follows_all_that_it_shows_even_if_no_take_down_empties_the_cache(source, monkeypatch):
    """Each process compares what it reads with what its page was made from."""
    site = read.site
    monkeypatch.setattr(read, "site", lambda: replace(site(), frame="never changes"))
    event, tam = public_event(source), published(source, "Tam Reedling")
    ines = published(source, "Ines Valderrey", event=event, story="She rowed with Pell Oster.")
    pell = published(source, "Pell Oster", event=event)
    relate(operator(), ines, Relative(tam, "child"), Citation(source.id))
    address, processes = f"/people/{ines}/", [Client(), Client()]
    for change, words, there in [
        (lambda: withdraw(operator(), them(tam), "The family asked."), tam, False),
        (lambda: withdraw(operator(), them(pell), "The family asked."), "Pell Oster", False),
        (lambda: edit_source(operator(), source.id, SourceDetails("The second book")), "The second book", True),
        (lambda: add_event_fact(event, source, "place", "Keld Quay"), "Keld Quay", True),
    ]:
        assert [words in each.get(address).text for each in processes] == [not there] * 2
        change()
        assert [words in each.get(address).text for each in processes] == [there] * 2
        assert processes[0].get(address).text == Client().get(address).text


def test_a_page_that_may_outlast_a_change_is_made_from_nothing_but_its_records(db, client, monkeypatch):
    ensure_example()
    site, compared, asked = read.site(), [], []

    def compare(_request, person, _bundle):
        compared.append(person.id)
        monkeypatch.setattr(read.RevisionCache, "get", lambda *question: asked.append(question))
        stack.enter_context(connection.execute_wrapper(lambda _run, sql, *_more: asked.append(sql)))

    everyone, cached = read.name_list(read.People(), "en", site), read.RevisionCache.get
    monkeypatch.setattr(views, "made_from_the_same", compare)
    for id_ in everyone.ids_between(0, len(everyone)):
        with ExitStack() as stack:
            assert client.get(f"/people/{id_}/").status_code == 200
        monkeypatch.setattr(read.RevisionCache, "get", cached)
    assert len(compared) > 5 and asked == []
