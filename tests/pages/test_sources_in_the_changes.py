from archive.curation.accounts.setup import operator
from archive.curation.families.wishes import decide_wish
from archive.curation.people.publication import withdraw
from archive.values.wishes import Matter
from tests.factories import a_relative, a_wish, published, them

from .test_downloads import changes


def test_a_source_is_dropped_with_the_last_person_in_the_data_who_cites_it_and_comes_back_with_them(client, source):
    def news():
        nonlocal cursor
        found, cursor = changes(client, cursor)
        return dict(found).get(source.id)

    first, second, last = (published(source, name) for name in ("Ada", "Bo", "Cy"))
    cursor, sister = changes(client)[1], a_relative(first)
    a_wish(sister, Matter.DOWNLOADS, False)
    withdraw(operator(), them(second), "Asked")
    assert news() is None
    withdraw(operator(), them(last), "Asked")
    assert news() == "drop"
    decide_wish(operator(), a_wish(sister, Matter.DOWNLOADS, True).id, granted=True)
    assert news() == "update"
    a_wish(sister, Matter.DOWNLOADS, False)
    assert news() == "drop"
