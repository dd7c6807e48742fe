"""The memorial's own pages, its places, and the desk's screens for them are accessible and fit a phone."""

from django.urls import reverse

from archive.example import ensure_example
from archive.models import Event
from archive.public import read
from tests.browser.conftest import look
from tests.conftest import make_user
from tests.places import place_called


def test_they_are_accessible_and_fit_a_phone(transactional_db, open_page):
    ensure_example()
    page, place = open_page(make_user("ada", "administrator", sees_confidential=True)), place_called("Port Averil")
    own = next(each for each in read.site().pages if each.slug)
    desk = [("pages",), ("page_add", "page"), ("page_add", "notice"), ("occasion",), ("anniversaries",), ("places",)]
    desk += [("place", place), ("settings_versions",), ("event_versions", Event.objects.get(title__contains="fire").id)]
    addresses = [f"/pages/{own.slug}/", f"/places/{place}/"]
    for address in (*addresses, *(reverse(f"admin:{name}", args=rest) for name, *rest in desk)):
        assert page.goto(address).status == 200, address
        look(page, address.strip("/").replace("/", "-"))
