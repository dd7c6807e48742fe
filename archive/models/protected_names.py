"""Names that public text must not show, and the index by which the texts that hold one are found."""

from django.db import models

from .accounts import User
from .columns import ID_LENGTH, KeyField
from .events import Event
from .victims import Victim


class ProtectedName(models.Model):
    """A name that an event's public material must never show: a perpetrator, a living relative or witness."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="protected_names")
    spelling = models.CharField(max_length=300)
    attributed = models.BooleanField(default=False)  # It may stand in the event's attribution of responsibility.
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=~models.Q(spelling=""), name="protected_name_is_spelled")]

    def __str__(self) -> str:
        return f"Protected name {self.pk}"


class GuardedName(models.Model):
    """A person's name that bears on other pages' text. Private, and derived whenever the person is rebuilt."""

    victim = models.ForeignKey(Victim, models.CASCADE, related_name="+")
    spelling = models.TextField()
    # It is public, and stays whole though it shares words with one that is not. Otherwise it is kept back.
    spared = models.BooleanField()

    is_derived = True


class PublicText(models.Model):
    """All the words of one public record, squeezed together. Derived with the record."""

    kind = models.CharField(max_length=10)  # person, event or source
    record_id = KeyField(max_length=ID_LENGTH, db_index=True)
    letters = models.TextField()

    is_derived = True
