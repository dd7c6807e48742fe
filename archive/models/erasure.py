"""What is left of someone who was erased: their id, and keyed hashes by which a later row about them is known."""

import hashlib
import hmac

from django.db import models

from archive.values.words.text import fold

from .accounts import User
from .columns import ID_LENGTH, KeyField
from .people import Victim


def word_forms(name: str) -> tuple[str, str]:
    """The name's words in any order, and its first and last alone."""
    words = fold(name).split()
    return "".join(sorted(words)), "".join(sorted({*words[:1], *words[-1:]}))


def digest(key: str, mark: str) -> str:
    return hmac.new(key.encode(), mark.encode(), hashlib.sha256).hexdigest()


class PendingErasure(models.Model):
    """An erasure that has been confirmed and not yet made. It goes with its person, and the worker finishes it."""

    victim = models.OneToOneField(Victim, models.CASCADE, primary_key=True, related_name="+")
    people = models.JSONField()  # The ids of all their records, as they were when it was confirmed.
    reason = models.TextField()
    # Which passages mean them, and which do not, each by its `Naming.key`.
    theirs = models.JSONField()
    not_theirs = models.JSONField()
    only_those = models.BooleanField()
    asked_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Pending erasure {self.pk}"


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
