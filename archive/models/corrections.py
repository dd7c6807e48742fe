"""A dated note, written by a reviewer, that tells readers a fact was put right."""

from django.db import models

from archive.values.subjects import SUBJECT_COLUMNS

from .accounts import User
from .columns import ID_LENGTH, KeyField, one_subject
from .events import Event
from .people import Victim
from .places import Place


class Correction(models.Model):
    victim = models.ForeignKey(Victim, models.CASCADE, null=True, related_name="corrections")
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="corrections")
    place = models.ForeignKey(Place, models.CASCADE, null=True, related_name="corrections")
    field = models.CharField(max_length=40)
    # The note is shown only beside the fact that this claim supports.
    settled = models.ForeignKey("archive.Claim", models.CASCADE, related_name="+")
    text = models.TextField()
    written_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    written_at = models.DateTimeField()
    removed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            one_subject(SUBJECT_COLUMNS, "correction_has_one_subject"),
            models.CheckConstraint(condition=~models.Q(text=""), name="correction_says_something"),
        ]

    def __str__(self) -> str:
        return f"Correction {self.pk}"


class PublicCorrection(models.Model):
    """A public record has corrections. Derived with the record."""

    kind = models.CharField(max_length=10)  # person, event or place
    record_id = KeyField(max_length=ID_LENGTH, db_index=True)
    day = KeyField(max_length=10, db_index=True)
    place = models.PositiveIntegerField()  # Among the record's corrections.

    is_derived = True
