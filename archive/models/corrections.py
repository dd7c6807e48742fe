"""A dated note, written by a reviewer, that tells readers a fact was put right."""

from django.db import models

from .accounts import User
from .columns import ID_LENGTH, KeyField
from .events import Event
from .people import Victim


class Correction(models.Model):
    victim = models.ForeignKey(Victim, models.CASCADE, null=True, related_name="corrections")
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="corrections")
    field = models.CharField(max_length=40)
    # The note is shown only beside the fact that this claim supports.
    settled = models.ForeignKey("archive.Claim", models.CASCADE, related_name="+")
    text = models.TextField()
    written_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    written_at = models.DateTimeField()
    removed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(victim=None, event__isnull=False) | models.Q(victim__isnull=False, event=None),
                name="correction_has_one_subject",
            ),
            models.CheckConstraint(condition=~models.Q(text=""), name="correction_says_something"),
        ]

    def __str__(self) -> str:
        return f"Correction {self.pk}"


class PublicCorrection(models.Model):
    """A public record has corrections. Derived with the record."""

    kind = models.CharField(max_length=10)  # person or event
    record_id = KeyField(max_length=ID_LENGTH, db_index=True)
    day = KeyField(max_length=10, db_index=True)
    place = models.PositiveIntegerField()  # Among the record's corrections.

    is_derived = True
