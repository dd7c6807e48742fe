"""The memorial's own pages and notices pass through the door like everything else."""

import datetime
from unittest import mock

import icalendar
import pytest
from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.backups.fixity import verify
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.mentions.protected_names import protect_names
from archive.curation.pages.versions import (
    Gathering,
    add_page,
    add_picture,
    order_menu,
    publish_page,
    retire_notices,
    withdraw_page,
    write_page,
)
from archive.curation.people.publication import reinstate, withdraw
from archive.curation.site.settings import change_settings
from archive.curation.transactions import NotAllowed
from archive.models import PageVersion
from archive.preservation.images.uploads import Picture
from archive.values.errors import Refused
from archive.values.pages import PageKind, PageWords
from archive.values.wishes import Matter
from tests.factories import a_relative, a_wish, an_event, published, them
from tests.markup import attributes, select, texts
from tests.own_pages import a_page
from tests.promises import public_outputs

ADDRESS = "/pages/the-garden/"


def body(client, address=ADDRESS):
    return " ".join(texts(client.get(address).text, ".written"))


def test_the_home_page_leads_with_the_memorials_own_heading_and_not_the_events(client, source):
    published(source, event=an_event(source))
    assert texts(client.get("/").text, "h1") == ["Memorial"]
    a_page("We *remember* them.", "Our neighbours", PageKind.HOME)
    page = client.get("/").text
    assert (texts(page, "h1"), texts(page, ".written em")) == (["Our neighbours"], ["remember"])
    assert page.index("remember</em>") < page.index("Ines Valderrey") < page.rindex("The fire at the harbour school")


def test_markdown_is_rendered_and_html_stays_text(client, db):
    a_page("# One\n\n- a\n- b\n\n<script>x</script> &lt;b&gt; [bad](javascript:x) [us](/es/write/) www.rowan.example")
    page = client.get(f"/ar{ADDRESS}").text
    assert (texts(page, "h1"), texts(page, ".written h2"), texts(page, ".written li")) == (
        ["The garden"],
        ["One"],
        ["a", "b"],
    )
    assert "<script>x</script> &lt;b&gt; [bad](javascript:x)" in body(client)
    assert attributes(page, ".written a", "href") == ["/ar/write/", "http://www.rowan.example"]


@pytest.mark.parametrize(
    "text", ["![a](https://tracker.example/a.png)", "[a](/admin/letters/)", "[a](ftp://a.example)", "[a](garden)"]
)
def test_what_cannot_be_shown_is_refused_when_it_is_written(db, text):
    with pytest.raises(Refused):
        a_page(text)


def test_a_change_waits_for_a_reviewer_and_readers_have_the_old_version_meanwhile(
    client, contributor, reviewer, administrator
):
    page = a_page("Open all day.")
    change_settings(operator(), {"second_review": True})
    for writer, refusal in ((contributor, NotAllowed), (reviewer, Refused)):
        version = write_page(writer, page, {"en": PageWords("The garden", "Closed.")})
        with pytest.raises(refusal):
            publish_page(writer, version.pk)
    assert body(client) == "Open all day."
    publish_page(administrator, version.pk)
    assert (body(client), PageVersion.objects.count()) == ("Closed.", 3)


def test_a_page_is_in_the_readers_language_where_it_was_written_in_that(client, db):
    page = add_page(operator(), PageKind.PAGE).id
    words = {"es": PageWords("El jardín"), "en": PageWords("The garden")}
    publish_page(operator(), write_page(operator(), page, words, "the garden").pk)
    order_menu(operator(), [page])
    assert [texts(client.get(f"{root}/").text, f'nav a[href$="{ADDRESS}"]') for root in ("/es", "/ar")] == [
        ["El jardín"],
        ["The garden"],
    ]
    withdraw_page(operator(), page, "Out of date")
    assert [client.get(each).status_code for each in (ADDRESS, "/pages/never/")] == [410, 404]
    assert not select(client.get("/").text, f'a[href="{ADDRESS}"]')


@pytest.mark.parametrize(
    "name", ["Corvin Marrowgate", "Corvin **Marrowgate**", "Cor*vin* Marrow[gate](/about/)", "Corvin\nMarrowgate"]
)
def test_a_protected_name_is_withheld_whatever_marks_stand_in_it(source, name):
    a_page(f"It was {name} who did it.\n\nThe trees stand.", "What Corvin Marrowgate did")
    change_settings(operator(), {"introduction": f"We do not name {name}."})
    protect_names(operator(), an_event(source).id, ["Corvin Marrowgate"])
    everything = public_outputs.served()
    assert public_outputs.where("Marrow", everything) == []
    assert public_outputs.where("The trees stand", everything)


def test_a_link_to_a_person_goes_with_them_and_follows_a_merge(client, source):
    person = published(source)
    a_page(text := f"With [our Nessie](http://another.example/admin/people/{person}/) we sang.")
    change_settings(operator(), {"introduction": text})
    assert attributes(client.get(ADDRESS).text, ".written a", "href") == [f"/people/{person}/"]
    withdraw(operator(), them(person), "Asked")
    assert body(client) == "With [name withheld] we sang."
    assert public_outputs.where("Nessie", public_outputs.served()) == []
    reinstate(operator(), person, "Put right")
    kept = merge(operator(), published(source), person)
    assert attributes(client.get(ADDRESS).text, ".written a", "href") == [f"/people/{kept}/"]
    a_wish(a_relative(kept), Matter.SEARCH_ENGINES, False)
    assert [client.get(each).get("X-Robots-Tag") for each in (ADDRESS, "/", "/about/")] == ["noindex"] * 3
    assert verify(operator()).problems == []


@pytest.mark.parametrize("leave", ["withdrawn", "refused", "erased"])
def test_a_picture_goes_when_someone_in_it_does_or_their_family_says_no(client, source, leave):
    person, page = published(source), add_page(operator(), PageKind.PAGE).id
    picture = add_picture(operator(), page, Picture(b"original", "jpg", {(320, 200): b"pixels"}), [person])
    address = f"/pictures/{picture}/320.jpg"
    version = write_page(
        operator(), page, {"en": PageWords("The garden", f'![Her class](picture:{picture} "By a parent")')}
    )
    assert client.get(address).status_code == 404
    publish_page(operator(), version.pk)
    assert (client.get(address).content, body(client)) == (b"pixels", "By a parent")
    if leave == "refused":
        a_wish(a_relative(person), Matter.PORTRAIT, False)
    else:
        withdraw(operator(), them(person), "Asked") if leave == "withdrawn" else erase(operator(), person, "Asked")
    assert (client.get(address).status_code, body(client)) == (404, "")


def test_an_erasure_takes_the_name_out_of_every_version(source):
    person = published(source)
    a_page(f"[Ines Valderrey](/people/{person}/) planted it.")
    assert erase(operator(), person, "Asked").queued == 1
    assert public_outputs.where("Valderrey", public_outputs.served()) == []


def test_a_notice_has_its_local_time_and_a_calendar_and_leaves_the_home_page_once_past(client, db):
    starts = datetime.datetime(timezone.now().year + 1, 7, 5, 18, 30)
    a_page(
        "Bring a coat; it is cold, up there.", "A vigil", PageKind.NOTICE, Gathering(starts, None, "America/Santiago")
    )
    assert texts(client.get("/").text, ".coming time")[0].endswith(f"5 July {starts.year}, at 18:30")
    (event,) = icalendar.Calendar.from_ical(client.get("/notices.ics").content).events
    assert (event.start, event["description"]) == (
        starts.replace(hour=22, tzinfo=datetime.UTC),
        "Bring a coat; it is cold, up there.",
    )
    for hour, is_past in ((3, False), (4, True)):
        with mock.patch(
            "django.utils.timezone.now", return_value=starts.replace(day=6, hour=hour, tzinfo=datetime.UTC)
        ):
            assert retire_notices() == is_past
    assert not select(client.get("/").text, ".coming")
    assert texts(client.get("/notices/").text, "details summary bdi") == ["A vigil"]


def test_a_time_that_the_clocks_skip_is_refused(db):
    with pytest.raises(Refused, match="clocks"):
        a_page("", "A vigil", PageKind.NOTICE, Gathering(datetime.datetime(2027, 3, 28, 1, 30), None, "Europe/London"))


def test_the_words_of_a_link_under_another_host_stay_withheld_after_an_erasure(client, source):
    person = published(source)
    a_page(f"With [our Nessie](http://another.example/people/{person}/) we sang.")
    erase(operator(), person, "Asked")
    a_page("It is open.", "Visiting")
    assert body(client) == "With [name withheld] we sang."


def test_a_caption_goes_if_an_entity_in_it_hides_a_withheld_name(client, source):
    withdraw(operator(), them(published(source, "Inés Valderrey")), "Asked")
    page = add_page(operator(), PageKind.PAGE).id
    picture = add_picture(operator(), page, Picture(b"original", "jpg", {(320, 200): b"pixels"}), [])
    text = f'![A tree](picture:{picture} "For In&eacute;s V&#97;lderrey") ![A gate](picture:{picture} "Tam &amp; I")'
    publish_page(operator(), write_page(operator(), page, {"en": PageWords("The garden", text)}).pk)
    assert body(client) == "Tam & I"
