"""Names that public text must not show."""

from django.db import models

from .accounts import User
from .events import Event


class ProtectedName(models.Model):
    """A name that an event's public material must never show: a perpetrator, a living relative or witness."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="protected_names")
    spelling = models.CharField(max_length=300)
    attributed = models.BooleanField(default=False)  # It may stand in the event's attribution of responsibility.
    # A contributor entered it. Until a reviewer agrees, it holds only for what is published afterwards.
    waiting = models.BooleanField(db_default=False)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=~models.Q(spelling=""), name="protected_name_is_spelled")]

    def __str__(self) -> str:
        return f"Protected name {self.pk}"
