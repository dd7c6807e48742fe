"""Accepting or publishing many people at once: who was chosen, how far it has got, and who was held."""

from django.db import models

from .accounts import User
from .imports import Import
from .sources import Source
from .victims import Victim


class BulkReview(models.Model):
    publishing = models.BooleanField()  # Otherwise it only accepts.
    basis = models.CharField(max_length=20, blank=True)
    wait_passed = models.BooleanField(default=False)  # The reviewer's word, for those with no date to count from.
    # Which claims it accepts: none entered after the reviewer looked, and only this source's or import's, if set.
    last_claim = models.BigIntegerField()
    last_entry = models.BigIntegerField()  # Of the history. Whoever's page is changed after it is held.
    source = models.ForeignKey(Source, models.CASCADE, null=True, blank=True, related_name="+")
    batch = models.ForeignKey(Import, models.CASCADE, null=True, related_name="+")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)  # People published, or facts accepted.
    confirmed_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Bulk review {self.pk}"


class BulkItem(models.Model):
    """One person still to do, or held. The rows of those who went through are deleted."""

    review = models.ForeignKey(BulkReview, models.CASCADE, related_name="items", db_index=False)
    victim = models.ForeignKey(Victim, models.CASCADE, related_name="+")
    held_because = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["review", "held_because", "victim"], name="bulk_item_order")]
