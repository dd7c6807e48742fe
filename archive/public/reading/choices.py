"""The places and tags by which the names can be narrowed."""

from collections import Counter, defaultdict

from django.db.models import Count

from archive.models import PublicListing, PublicPerson

from .remembering import until_a_change
from .site import Site


def places(site: Site) -> dict[str, str]:
    return _groups(PublicListing.PLACE, site)


def tags(site: Site) -> dict[str, str]:
    return _groups(PublicListing.TAG, site)


@until_a_change(2)
def _groups(kind: str) -> dict[str, str]:
    """Each key with its commonest spelling, the most used first. What only stale people have may be private by now."""
    rows = PublicListing.objects.filter(kind=kind).values_list("key", "label")
    # Without a test of each person, the index alone gives the answer.
    if PublicPerson.any_stale():
        rows = rows.filter(person__stale=False)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for key, label, count in rows.annotate(count=Count("*")).order_by("key", "label"):
        spellings[key][label] = count
    by_use = sorted(spellings.items(), key=lambda each: -each[1].total())
    return {key: counts.most_common(1)[0][0] for key, counts in by_use}
