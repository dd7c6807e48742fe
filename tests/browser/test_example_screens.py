import pytest

from archive.example import ensure_example
from archive.models import Event, PersonLabel, Source
from tests.browser.conftest import look


@pytest.fixture
def example(transactional_db):
    ensure_example()
    return {
        "ines": PersonLabel.objects.get(name="Ines Valderrey").pk,
        "samir": PersonLabel.objects.get(name="Samir Darwazi").pk,
        "fire": Event.objects.get(title__contains="fire").id,
        "cutting": Source.objects.get(title__contains="names its dead").id,
        "year_on": Source.objects.get(title="A year on").id,
        "inquiry": Source.objects.get(title__contains="inquiry").id,
    }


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
        "look": "settings/look/",
        "copy": "sources/{year_on}/copy/",
        "relative": "people/{samir}/relatives/add/?q=a",
    }.items():
        assert page.goto("/admin/" + address.format(**example)).status == 200
        look(page, f"desk-{name}")
