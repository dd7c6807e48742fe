import pytest
from playwright.sync_api import expect

from archive.example import ensure_example
from archive.models import Event, PersonLabel, Source
from tests.browser.conftest import look


@pytest.fixture
def example(transactional_db):
    ensure_example()
    return {
        "ines": PersonLabel.objects.get(name="Ines Valderrey").pk,
        "samir": PersonLabel.objects.get(name="Samir Darwazi").pk,
        "gone": PersonLabel.objects.get(name="Liesl Thornaby").pk,
        "fire": Event.objects.get(title__contains="fire").id,
        "cutting": Source.objects.get(title__contains="names its dead").id,
        "inquiry": Source.objects.get(title__contains="inquiry").id,
    }


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_public_page_is_accessible_marked_as_invented_and_asks_nothing_of_another_host(
    example, open_page, live_server, scheme
):
    page, asked = open_page(color_scheme=scheme), []
    page.on("request", lambda request: asked.append(request.url))
    for name, address in {
        "home": "/",
        "names": "/people/",
        "person": "/people/{ines}/",
        "disputed": "/people/{samir}/",
        "gone": "/people/{gone}/",
        "events": "/events/",
        "event": "/events/{fire}/",
        "source": "/sources/{inquiry}/",
        "search": "/search/?q=a",
        "nothing-found": "/search/?q=zzz",
        "about": "/about/",
        "not-found": "/nowhere/",
    }.items():
        page.goto(address.format(**example))
        expect(page.get_by_text("Every person, place and source here is invented.")).to_be_visible()
        look(page, f"public-{name}-{scheme}")
    assert [url for url in asked if not url.startswith(live_server.url)] == []
    assert page.context.cookies() == []


def test_the_desks_screens_are_accessible_and_fit_a_phone(example, administrator, open_page):
    page = open_page(administrator)
    for name, address in {
        "desk": "",
        "people": "people/",
        "person": "people/{ines}/",
        "disputed": "people/{samir}/",
        "events": "events/",
        "event": "events/{fire}/",
        "reading": "people/add/?source={cutting}",
        "source-form": "sources/add/",
        "event-form": "events/add/",
        "toll-form": "add/event/{fire}/toll/",
        "sources": "sources/",
        "source": "sources/{inquiry}/",
        "retract": "sources/{inquiry}/retract/",
        "review": "review/",
        "settings": "settings/",
        "fields": "fields/",
    }.items():
        assert page.goto("/admin/" + address.format(**example)).status == 200
        look(page, f"desk-{name}")
