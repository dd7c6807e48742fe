"""The shape of an index of what is remembered besides a name: a row for each of a person's terms."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import connection, models
from django.db.models import Exists, OuterRef, Q, QuerySet

from archive.db.bulk import insert
from archive.db.statements import among, fetch, listed, on_postgresql
from archive.matching.search.questions import Clue
from archive.matching.search.terms import TERM_LIMIT
from archive.models.columns import KeyField


class Term(models.Model):
    """See `matching.search.terms`."""

    is_derived = True

    pk = models.CompositePrimaryKey("term", "person")
    term = KeyField(max_length=TERM_LIMIT)
    # Whether a filter goes by it, and not only a search. A disputed place, or a place of birth, narrows nothing.
    narrows = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @classmethod
    def replace(cls, people: Collection[str], terms: Mapping[str, Mapping[str, bool]]) -> None:
        """Index these people under these terms and no others. Only what differs is written."""
        table = cls._meta.db_table
        wanted = {(term, id_, narrows) for id_, each in terms.items() for term, narrows in each.items()}
        present = set(fetch(f"SELECT term, person_id, narrows FROM {table} WHERE {among('person_id')}", listed(people)))
        if dropped := sorted(row[:2] for row in present - wanted):
            with connection.cursor() as cursor:
                cursor.executemany(f"DELETE FROM {table} WHERE term = %s AND person_id = %s", dropped)
        insert(cls, ("term", "person", "narrows"), sorted(wanted - present))

    @classmethod
    def known(cls, terms: Collection[str]) -> set[str]:
        """Those that anybody has."""
        asked = "unnest(%s::text[]) AS asked (value)" if on_postgresql() else "json_each(%s) AS asked"
        held = f"SELECT 1 FROM {cls._meta.db_table} WHERE term = asked.value LIMIT 1 OFFSET 0"
        rows = fetch(f"SELECT asked.value FROM {asked} WHERE EXISTS ({held})", listed(terms)) if terms else []
        return {term for (term,) in rows}

    @classmethod
    def rows_for(cls, clue: Clue, **more: bool) -> list[QuerySet[Any]]:
        """Someone who has a row in each of these fits the clue."""
        rows = cls._default_manager.filter(**more)
        if clue.kind in ("place", "event"):
            return [rows.filter(term=each) for each in sorted(clue.terms, key=len, reverse=True)]
        first, beyond = clue.bounds
        return [rows.filter(Q(term__gte=first, term__lt=beyond) | Q(term__in=clue.vaguer))]


def in_any(ways: list[list[QuerySet[Any]]]) -> Q:
    """Tests each person for a row in all the sets of one of these ways."""
    tests = (Q(*(Exists(rows.filter(person=OuterRef("pk"))) for rows in way)) for way in ways if way)
    return Q(Q(pk__in=[]), *tests, _connector=Q.OR)


def drawn_from(ways: list[list[QuerySet[Any]]]) -> Q:
    """Holds for all whom `in_any` matches, and lets the database start from them and not from everyone."""
    if not (people := [way[0].values("person") for way in ways if way]):
        return Q(pk__in=[])
    return Q(pk__in=people[0].union(*people[1:], all=True) if len(people) > 1 else people[0])
