"""Shorthand for the site's tests."""

from archive.curation.accounts import operator
from archive.curation.publishing import publish
from archive.curation.recording import add_people
from archive.models import Basis
from tests.making import says, them


def crowd(source, people):
    """Publish many at once. Each is a dict of facts, as for `published`."""
    lists = [[says(source, field, value) for field, value in ({"outcome": "died"} | each).items()] for each in people]
    ids = add_people(operator(), lists)
    assert publish(operator(), them(*ids), Basis.PUBLIC_RECORD, accept_proposed=True).published == len(ids)
    return ids
