"""A name that an event's public material must never show: a perpetrator, a suspect, a living relative or witness."""

from django.db import models

from .accounts import User
from .events import Event


class ProtectedName(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="protected_names")
    spelling = models.CharField(max_length=300)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=~models.Q(spelling=""), name="protected_name_is_spelled")]

    def __str__(self) -> str:
        return f"Protected name {self.pk}"
