"""Sets of people that moderators work on: a saved view of the table, and those chosen for a bulk edit. All private."""

from django.db import models

from .accounts import User
from .imports import Import
from .people import Victim


class SavedView(models.Model):
    """It keeps the filters and columns, so who is in it follows the archive."""

    name = models.CharField(max_length=80)
    parameters = models.JSONField()  # Those of the table's address.
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    shared = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Saved view {self.pk}"

    @classmethod
    def all_visible_to(cls, user: User) -> models.QuerySet["SavedView"]:
        return cls.objects.filter(models.Q(owner=user) | models.Q(shared=True))


class Selection(models.Model):
    """The people of a bulk edit, as they were chosen. It goes when the edit ends."""

    chosen_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    chosen_at = models.DateTimeField()
    batch = models.OneToOneField(Import, models.CASCADE, null=True, related_name="selection")  # Once it is confirmed.

    def __str__(self) -> str:
        return f"Selection {self.pk}"


class Selected(models.Model):
    """One person whom the edit has yet to reach."""

    selection = models.ForeignKey(Selection, models.CASCADE, related_name="people", db_index=False)
    victim = models.ForeignKey(Victim, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["selection", "victim"], name="selected_once")]
