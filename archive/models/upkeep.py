"""When the archive was backed up, verified, restored or copied, and by whom."""

from django.db import models

from .accounts import User


class Chore(models.TextChoices):
    BACKUP = "backup"
    VERIFICATION = "verification"
    RESTORE = "restore"
    STATIC_COPY = "static-copy"


class Upkeep(models.Model):
    chore = models.CharField(max_length=20, choices=Chore)
    at = models.DateTimeField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    problems = models.PositiveIntegerField(default=0)
    revision = models.BigIntegerField(default=0)  # The public revision that a static copy shows.

    def __str__(self) -> str:
        return f"Upkeep {self.pk}"

    @classmethod
    def last(cls, chore: Chore) -> "Upkeep | None":
        return cls.objects.filter(chore=chore).select_related("by").order_by("-id").first()
