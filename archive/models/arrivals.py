"""What another archive had decided about a record that came from it. Private."""

from django.db import models

from .columns import ID_LENGTH, KeyField
from .imports import Import
from .people import Victim


class Followed(models.IntegerChoices):
    """How far a reviewer here has followed the other archive, for an event or a place."""

    NOT_YET = 0
    ACCEPTED = 1
    PUBLISHED = 2


class Arrival(models.Model):
    """Written by each import in which the other archive says something new of the record. The latest stands."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="arrivals")
    kind = models.CharField(max_length=10)  # A kind of subject, or "source".
    record_id = KeyField(max_length=ID_LENGTH, db_index=True)
    # Set for a person, so that the row goes when they do.
    victim = models.ForeignKey(Victim, models.CASCADE, null=True, related_name="+")
    decided = models.JSONField()  # An `archive.curation.other_archives.decisions.Decided`. Ids and codes, no words.
    followed = models.PositiveSmallIntegerField(default=Followed.NOT_YET.value)

    def __str__(self) -> str:
        return f"Arrival {self.pk}"
