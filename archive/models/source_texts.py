"""A source's text, for moderators to read beside a form. Private. The latest is shown, and earlier ones are kept."""

from django.db import models

from .accounts import User
from .files import StoredFile
from .sources import Source


class SourceText(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="texts")
    file = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="source_texts")
    file_name = models.CharField(max_length=255, blank=True)
    origin = models.CharField(max_length=2000, blank=True)  # The web address that the file came from, if known.
    captured = models.BooleanField(default=False)  # Fetched by the archive, and not given to it.
    # What the file says of itself: title, author, publisher, date. Offered until a moderator has answered.
    offers = models.JSONField(default=dict, blank=True)
    answered = models.BooleanField(default=False)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField()
    # A line for each paragraph. In a text that has pages, a form feed ends each page.
    text = models.TextField(blank=True)

    long_rows = True  # A backup reads few at a time.

    def __str__(self) -> str:
        return f"Source text {self.pk}"
