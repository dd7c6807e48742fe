"""What has changed, in the order in which it changed, and what there is for search engines."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet, Value

from archive.models import (
    Gone,
    Merge,
    PublicEvent,
    PublicListing,
    PublicPart,
    PublicPerson,
    PublicPlace,
    PublicSource,
    Revision,
)

from .cache import until_a_change
from .site import Site
from .sources import cited_in_downloads

SITEMAP_SIZE = 10_000


@dataclass(frozen=True, slots=True, order=True)
class Change:
    revision: int
    id: str
    kind: str  # person, event, place or source
    keep: bool


def latest_revision() -> int:
    return Revision.objects.values_list("public", flat=True).first() or 0


def changes(revision: int, after: str, until: int, size: int) -> tuple[int, list[Change]]:
    """How many records last changed after this point, and the first of them. `after` is an id within the revision.

    Writers take turns, so nothing can still arrive at or before `until`. What changes again moves beyond it.
    """
    wanted = Q(revision__gt=revision) | Q(id__gt=after) if after else Q(revision__gt=revision)
    tables: list[QuerySet[Any]] = [
        PublicPerson.objects.annotate(what=Value("person"), keep=F("in_downloads")),
        PublicEvent.objects.annotate(what=Value("event"), keep=Value(True)),
        PublicPlace.objects.annotate(what=Value("place"), keep=F("in_downloads")),
        PublicSource.objects.annotate(what=Value("source"), keep=cited_in_downloads()),
        Gone.objects.annotate(what=F("kind"), keep=Value(False)),
    ]
    tables = [each.filter(wanted, revision__range=(revision, until)).order_by("revision", "id") for each in tables]
    # Counted from the index alone. A stale person is among the count, and comes up once they are rebuilt.
    count = sum(each.count() for each in tables)
    tables[0] = tables[0].filter(stale=False)
    found = [Change(*row) for each in tables for row in each.values_list("revision", "id", "what", "keep")[:size]]
    return count, sorted(found)[:size]


def merged_away(after: str, size: int) -> list[str]:
    """The ids that were public once and now lead on to another person's, in order."""
    merges = Merge.objects.filter(victim__in=Gone.objects.values("id"), head__in=PublicPerson.objects.values("id"))
    return list(merges.filter(victim__gt=after).order_by("victim_id").values_list("victim", flat=True)[:size])


def _indexable(kind: str) -> QuerySet[Any]:
    people = PublicPerson.objects.filter(stale=False, for_search_engines=True)
    discreet = PublicPerson.objects.filter(for_search_engines=False).values("id")
    at = PublicListing.objects.filter(person__in=discreet, kind__iexact=PublicListing.AT)
    records: dict[str, QuerySet[Any]] = {
        "people": people,
        # A page that names such a person is kept from search engines. Whom these name varies by language and day.
        "events": PublicEvent.objects.exclude(id__in=PublicPart.objects.filter(person__in=discreet).values("event_id")),
        "places": PublicPlace.objects.exclude(id__in=at.values("key")),
    }
    return records[kind].order_by("id").values_list("id", flat=True)


@until_a_change(3)
def sitemap_starts(kind: str) -> list[str]:
    """The first id of each sitemap of "people", "events" or "places"."""
    return [id_ for place, id_ in enumerate(_indexable(kind).iterator(chunk_size=10_000)) if not place % SITEMAP_SIZE]


def sitemap_ids(kind: str, number: int, site: Site) -> list[str]:
    starts = sitemap_starts(kind, site)
    if not 1 <= number <= len(starts):
        return []
    return list(_indexable(kind).filter(id__gte=starts[number - 1])[:SITEMAP_SIZE])
