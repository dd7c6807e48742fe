"""What is left of someone who was erased: their id, and keyed hashes by which a later row about them is known."""

from django.db import models

from .accounts import User
from .columns import ID_LENGTH, KeyField


class Tombstone(models.Model):
    id = KeyField(primary_key=True, max_length=ID_LENGTH)
    key = models.CharField(max_length=64)  # Random. Here, so that the hashes still work after a restore elsewhere.
    reason = models.TextField()  # With their names taken out.
    erased_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    erased_at = models.DateTimeField()
    # Files to delete, and free pages to wipe, once the transaction has committed. The worker finishes it after a crash.
    files_left = models.JSONField(default=list)
    compacted = models.BooleanField(default=False)
    wiped = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Tombstone {self.pk}"


class TombstoneHash(models.Model):
    tombstone = models.ForeignKey(Tombstone, models.CASCADE, related_name="hashes")
    digest = KeyField(max_length=64, db_index=True)
