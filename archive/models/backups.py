"""The log of what was taken out of view, and when the archive was backed up, verified, restored or copied."""

from django.db import models

from .accounts import User
from .columns import KeyField


class TakeDown(models.Model):
    """One line of the log. `preservation.take_downs` has copies of it outside the database."""

    key = KeyField(max_length=16, unique=True)  # Random, so that a restored archive never repeats one.
    about = KeyField(max_length=80, db_index=True)  # The kind of take-down, and the record's id.
    line = models.TextField()  # A `log_format.Removal`, as JSON. It holds nobody's words in the clear.

    def __str__(self) -> str:
        return f"Take-down {self.pk}"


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


class CopyStatus(models.Model):
    """How the static copy stands at its destination, as its updater last reported."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    updater = models.CharField(max_length=32, blank=True)  # The token of the ledger that knows the destination's files.
    began_at = models.DateTimeField()
    # A keyed digest of the destination, which may hold a password, and the address at which readers find it.
    place = models.CharField(max_length=32, blank=True)
    url = models.TextField(blank=True)
    # The addresses of earlier destinations, one to a line, until an administrator has answered for them.
    abandoned = models.TextField(blank=True)
    # It shows nothing that was down at this point.
    era = models.CharField(max_length=8, blank=True)
    revision = models.BigIntegerField()
    take_down = models.BigIntegerField()
    cleared_at = models.DateTimeField()
    # It has the whole site as it was at this stamp.
    stamp = models.CharField(max_length=16, blank=True)
    sent_at = models.DateTimeField(null=True)
    # Why some files are missing from it, and why it cannot be kept at all. Neither holds a name or a secret.
    left_out = models.TextField(blank=True)
    trouble = models.TextField(blank=True)
    trouble_since = models.DateTimeField(null=True)
    mailed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_copy_status")]

    def __str__(self) -> str:
        return "The status of the static copy"
