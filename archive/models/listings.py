"""Where a public person stands in lists. Derived from their public record, like the other public tables."""

from django.db import models

from archive.values.names import SORT_KEY_LIMIT

from .columns import KeyField
from .public import PublicPerson


class PublicListing(models.Model):
    # A language's code, whose key is the person's place in that language's order. Or one of these:
    PLACE, TAG, OUTSIDE_TOLL = "place", "tag", "outside"

    person = models.ForeignKey(PublicPerson, models.DO_NOTHING, related_name="+", db_constraint=False)
    kind = KeyField(max_length=10)
    key = KeyField(max_length=SORT_KEY_LIMIT)
    label = KeyField(max_length=SORT_KEY_LIMIT, blank=True)  # A place or a tag, as written.

    is_derived = True

    class Meta:
        indexes = [models.Index(fields=["kind", "key", "label", "person"], name="public_listing")]

    @classmethod
    def of_each_person(cls, kind: str) -> "models.QuerySet[PublicListing]":
        """For a subquery. A plain "equals" would have SQLite walk everyone's listings of that kind, for each person."""
        return cls.objects.filter(person=models.OuterRef("id"), kind__iexact=kind)
