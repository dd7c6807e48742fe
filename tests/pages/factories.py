"""Shorthand for the site's tests."""

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import add_people
from archive.curation.people.publication import publish
from archive.curation.transactions import writing
from archive.models import Ability, Basis
from tests import factories
from tests.factories import says, them


def at_once():
    """Public records are built once for all the writes inside this, which is most of what a write costs."""
    return writing(operator(), Ability.REVIEW)


def published(*given, **facts):
    with at_once():
        return factories.published(*given, **facts)


def crowd(source, people):
    """Publish many at once. Each is a dict of facts, as for `published`."""
    lists = [[says(source, field, value) for field, value in ({"outcome": "died"} | each).items()] for each in people]
    with at_once():
        ids = add_people(operator(), lists)
        assert publish(operator(), them(*ids), Basis.PUBLIC_RECORD, accept_proposed=True).published == len(ids)
    return ids
