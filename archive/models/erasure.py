"""What is left of someone who was erased: their id, and keyed hashes by which a later row about them is known."""

import hashlib
import hmac

from django.db import models

from archive.values.words.text import fold

from .accounts import User
from .columns import ID_LENGTH, KeyField


def word_forms(name: str) -> tuple[str, str]:
    """The name's words in any order, and its first and last alone."""
    words = fold(name).split()
    return "".join(sorted(words)), "".join(sorted({*words[:1], *words[-1:]}))


def digest(key: str, mark: str) -> str:
    return hmac.new(key.encode(), mark.encode(), hashlib.sha256).hexdigest()


class Tombstone(models.Model):
    id = KeyField(primary_key=True, max_length=ID_LENGTH)
    key = models.CharField(max_length=64)  # Random. Here, so that the hashes still work after a restore elsewhere.
    reason = models.TextField()  # With their names taken out.
    erased_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    erased_at = models.DateTimeField()
    # The `Naming.key` of each place from which their name was taken, so that a restore takes it from no other.
    taken_out = models.JSONField(default=list)
    # Files to delete, and free pages to wipe, once the transaction has committed. The worker finishes it after a crash.
    files_left = models.JSONField(default=list)
    compacted = models.BooleanField(default=False)
    wiped = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Tombstone {self.pk}"


class TombstoneHash(models.Model):
    tombstone = models.ForeignKey(Tombstone, models.CASCADE, related_name="hashes")
    digest = KeyField(max_length=64, db_index=True)
