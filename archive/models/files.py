"""A file that the archive keeps, known by the hash of its contents. `archive.preservation` holds the bytes."""

from django.db import models

from .accounts import User
from .columns import KeyField


class StoredFile(models.Model):
    sha256 = KeyField(primary_key=True, max_length=64)
    size = models.BigIntegerField()
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"File {self.pk}"
