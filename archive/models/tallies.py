"""Running counts of the public people, so that a change to one of them does not mean counting all of them again.

They are derived from the other public tables, and include the stale. A row goes when its last person does.
"""

from django.db import models

from archive.values.names import SORT_KEY_LIMIT

from .columns import KeyField


class _Count(models.Model):
    # A kind of `PublicListing` that is not a language, or one of these:
    EVERYONE, EVENT, SOURCE = "everyone", "event", "source"

    kind = KeyField(max_length=10)
    key = KeyField(max_length=SORT_KEY_LIMIT, blank=True)
    records = models.BigIntegerField()

    is_derived = True

    class Meta:
        abstract = True


class PublicGroup(_Count):
    """How many records have an event, a source, or one spelling of a place or a tag."""

    label = KeyField(max_length=SORT_KEY_LIMIT, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key", "label"], name="one_public_group")]


class PublicTally(_Count):
    """How many of those with an event, a place or a tag are alike in all that totals tell apart."""

    cell = KeyField(max_length=100)  # Their values of `PublicPerson.COUNTED_BY`, in JSON.
    people = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key", "cell"], name="one_public_tally")]
