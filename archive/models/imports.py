"""One reading of a list into the archive."""

from django.db import models

from .accounts import User
from .sources import Source


class Import(models.Model):
    source = models.ForeignKey(Source, models.PROTECT, related_name="imports")
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField()
    # Until this is set, the gate holds everyone whom the import has touched.
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Import {self.pk}"
