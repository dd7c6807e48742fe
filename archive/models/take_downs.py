"""The log of what was taken out of view. `preservation.removals` keeps copies of it outside the database."""

from django.db import models

from .columns import KeyField


class TakeDown(models.Model):
    key = KeyField(max_length=16, unique=True)  # Random, so that a restored archive never repeats one.
    about = KeyField(max_length=80, db_index=True)  # The kind of take-down, and the record's id.
    line = models.TextField()  # A `removals.Removal`, as JSON. It holds nobody's words in the clear.

    def __str__(self) -> str:
        return f"Take-down {self.pk}"
