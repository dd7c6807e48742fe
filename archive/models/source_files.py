"""A source's recordings, pictures and documents, the copies of them that browsers can show, and what readers may hear.

A file's text is a `SourceText` that points to it.
"""

from functools import cached_property

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from .accounts import User
from .columns import ID_LENGTH, KeyField, new_id, one_of, where_set
from .files import StoredFile
from .sources import Source, SourceText


class FileKind(models.TextChoices):
    AUDIO = "audio", _("Sound recording")
    VIDEO = "video", _("Video")
    PICTURE = "picture", _("Picture")
    PAGES = "pages", _("Pages")  # A PDF, or a TIFF of several pictures.
    DOCUMENT = "document", _("Document")  # It has a text, and nothing to look at.


class Trouble(models.TextChoices):
    DAMAGED = "damaged"
    NO_TESSERACT = "no-tesseract"
    NO_LANGUAGE = "no-language"
    NOT_READ = "not-read"  # Tesseract failed on some page.


class Prepared(models.Model):
    """Something of which a copy is made in the background."""

    # When to work on it next. Whoever is at work keeps putting this off, so work that was killed is taken up again.
    due_at = models.DateTimeField(null=True)
    tries = models.PositiveSmallIntegerField(default=0)
    trouble = models.CharField(max_length=20, choices=Trouble, blank=True)

    class Meta:
        abstract = True


class SourceFile(Prepared):
    source = models.ForeignKey(Source, models.CASCADE, related_name="files", db_index=False)
    number = models.PositiveIntegerField()  # Within its source, from 1. Locators name it, so it never changes.
    kind = models.CharField(max_length=10, choices=FileKind)
    original = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")  # As given, with all its metadata.
    file_name = models.CharField(max_length=255, blank=True)
    language = models.CharField(max_length=40, blank=True)
    page_count = models.PositiveIntegerField(default=0)
    milliseconds = models.PositiveBigIntegerField(default=0)
    # Of a recording: an MP3 or an MP4 that holds its sound and pictures and nothing else.
    access_copy = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    # It names someone who was erased. The copies that did are gone, and nothing more is made or read from it.
    names_the_erased = models.BooleanField(default=False)
    set_aside = models.BooleanField(default=False)  # Added by mistake: kept, but neither shown nor searched.
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField()

    class Meta:
        indexes = [where_set("due_at", "source_file_due")]
        constraints = [
            models.UniqueConstraint(fields=["source", "number"], name="source_file_once"),
            one_of("kind", FileKind.values, "source_file_kind_known"),
        ]

    def __str__(self) -> str:
        return f"Source file {self.pk}"

    @property
    def is_recording(self) -> bool:
        return self.kind in (FileKind.AUDIO, FileKind.VIDEO)

    @cached_property
    def in_locators(self) -> int:
        """Its number, for `Spot.file`. The first goes unnamed, unless the source has a text of its own as well."""
        own = SourceText.objects.filter(source=self.source_id, source_file=None).exclude(text="")
        return self.number if self.number > 1 or own.exists() else 0


class SourcePage(models.Model):
    """A JPEG of one page, or of a picture, which holds its pixels and nothing else."""

    source_file = models.ForeignKey(SourceFile, models.CASCADE, related_name="pages", db_index=False)
    number = models.PositiveIntegerField()
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    is_read = models.BooleanField(default=False)  # By Tesseract.
    words = models.TextField(blank=True)  # What it read, until the last page is done and they become a `SourceText`.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source_file", "number"], name="source_page_once")]

    @property
    def source(self) -> Source:
        return self.source_file.source

    @property
    def source_id(self) -> str:
        return self.source_file.source_id


class Excerpt(Prepared):
    """A recording, or a part of one, that a reviewer has cleared for readers. It may still be kept back."""

    id = KeyField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    source_file = models.ForeignKey(SourceFile, models.CASCADE, related_name="excerpts")
    start = models.PositiveBigIntegerField()  # In milliseconds.
    end = models.PositiveBigIntegerField()
    with_picture = models.BooleanField()
    title = models.CharField(max_length=300)
    credit = models.CharField(max_length=300)
    consent = models.TextField()  # Who agreed, how and when. Private.
    file = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")  # Holds this part alone.
    cleared_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    cleared_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)  # For good: its address then answers "gone".

    class Meta:
        indexes = [where_set("due_at", "excerpt_due")]
        constraints = [
            models.CheckConstraint(condition=Q(start__lt=F("end")), name="excerpt_has_length"),
            models.CheckConstraint(condition=~Q(consent="") & ~Q(credit=""), name="excerpt_has_consent_and_credit"),
        ]

    def __str__(self) -> str:
        return f"Excerpt {self.pk}"

    @property
    def source(self) -> Source:
        return self.source_file.source

    @property
    def source_id(self) -> str:
        return self.source_file.source_id
