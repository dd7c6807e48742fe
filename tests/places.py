"""Shorthand for invented places."""

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import propose
from archive.curation.claims.reviews import accept
from archive.curation.people.publication import publish
from archive.curation.places.proposals import propose_all
from archive.importing import people_of
from archive.models import Basis, PlaceLabel, PlaceLink
from archive.public import read
from archive.values.subjects import About, Subject
from tests.factories import claims, draft, says, them
from tests.importing.lists import imported

COLUMNS = {
    "name": "name",
    "outcome": "outcome",
    "place": "scene.place",
    "lat": "scene.place.lat",
    "lon": "scene.place.lon",
}


def placed(source, name="Ines Valderrey", outcome="died", **facts):
    """Published once places have been proposed, as the worker and the commands see to."""
    person = draft(source, name, outcome, **facts)
    propose_all()
    assert publish(operator(), them(person), Basis.PUBLIC_RECORD, accept_proposed=True).published == 1
    return person


def published_list(contents, **options):
    batch = imported(contents, **options)
    propose_all()
    publish(operator(), people_of(batch.pk), Basis.PUBLIC_RECORD, accept_proposed=True)
    return batch


def sited(*rows, **options):
    """Each row is a name, a place, a latitude and a longitude."""
    lines = "".join(f"{name},died,{rest}\n" for name, _comma, rest in (row.partition(",") for row in rows))
    return published_list(f"{','.join(COLUMNS)}\n{lines}", map=COLUMNS, **options)


def place_called(name):
    return PlaceLabel.objects.get(title=name, place__merged_into=None).pk


def link_of(wording, **more):
    return PlaceLink.objects.get(wording=wording, **more)


def add_place_fact(place, source, field, value, **more):
    (claim,) = propose(operator(), [(Subject.place(place), says(source, field, value, About.PLACE, **more))])
    accept(operator(), claims(claim))
    return claim


def public_places():
    return [each.name for each in read.atlas(read.site()).places]


def names_at(place, role=""):
    people = read.People(at=place, role=role).whole().values_list("id", flat=True)
    return sorted(each.names()[0].text for each in read.people_by_id(list(people)).values())
