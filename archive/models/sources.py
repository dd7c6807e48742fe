"""Where a claim comes from, its web address, and its text. What is not known stays empty, and is never invented."""

from collections.abc import Iterator
from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from archive.values.source_kinds import SOURCE_KINDS
from archive.values.transcripts import Line, lines_of
from archive.values.words.text import fold

from .accounts import Ability, User
from .columns import ID_LENGTH, KeyField, new_id, one_of
from .files import StoredFile


class SourceKind(models.TextChoices):
    NEWS = "news", SOURCE_KINDS["news"]
    OFFICIAL = "official", SOURCE_KINDS["official"]
    TESTIMONY = "testimony", SOURCE_KINDS["testimony"]
    FAMILY = "family", SOURCE_KINDS["family"]
    LIST = "list", SOURCE_KINDS["list"]
    BOOK = "book", SOURCE_KINDS["book"]
    PHOTOGRAPH = "photograph", SOURCE_KINDS["photograph"]
    PERSONAL = "personal", SOURCE_KINDS["personal"]
    OTHER = "other", SOURCE_KINDS["other"]


class Source(models.Model):
    id = KeyField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    kind = models.CharField(_("kind"), max_length=20, choices=SourceKind, default=SourceKind.OTHER)
    title = models.CharField(_("title"), max_length=500)
    author = models.CharField(_("author"), max_length=300, blank=True)
    publisher = models.CharField(_("publisher"), max_length=300, blank=True)
    date = models.CharField(_("date"), max_length=40, blank=True)  # EDTF
    url = models.CharField(_("web address"), max_length=2000, blank=True)
    # A reprinted story counts once, as the source it came from.
    derives_from = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="derived")
    confidential = models.BooleanField(_("confidential"), default=False)
    # The one stored copy that a reviewer has cleared for readers.
    cleared_file = models.ForeignKey("archive.StoredFile", models.PROTECT, null=True, blank=True, related_name="+")
    retracted_at = models.DateTimeField(null=True, blank=True)
    note = models.TextField(_("private note"), blank=True)
    search_text = models.TextField(blank=True, editable=False)  # The title, author and publisher, folded.
    entered_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    entered_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["title"], name="source_title"),
            models.Index(fields=["-entered_at", "id"], name="source_latest"),
        ]
        constraints = [
            one_of("kind", SourceKind.values, "source_kind_known"),
            models.CheckConstraint(condition=~Q(title=""), name="source_has_title"),
            models.CheckConstraint(condition=~Q(derives_from=F("id")), name="source_not_from_itself"),
        ]

    def __str__(self) -> str:
        return f"Source {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.search_text = fold(f"{self.title} {self.author} {self.publisher}")
        super().save(*args, **kwargs)

    def visible_to(self, user: User) -> bool:
        """Whoever entered a confidential source knows it already."""
        return not self.confidential or self.entered_by_id == user.pk or user.may(Ability.SEE_CONFIDENTIAL)

    @classmethod
    def all_visible_to(cls, user: User) -> models.QuerySet["Source"]:
        sources = cls.objects.all()
        return (
            sources
            if user.may(Ability.SEE_CONFIDENTIAL)
            else sources.filter(Q(confidential=False) | Q(entered_by=user))
        )


class Failure(models.TextChoices):
    NOT_PUBLIC = "not-public", _("The address is not on the public web, or leads somewhere that is not.")
    UNREACHABLE = "unreachable", _("The site could not be found or reached.")
    CERTIFICATE = "certificate", _("The site’s security certificate could not be trusted.")
    TOO_SLOW = "too-slow", _("The site took too long to answer.")
    TOO_LARGE = "too-large", _("The page is larger than the limit.")
    REDIRECTS = "redirects", _("The address leads on to too many others.")
    GONE = "gone", _("The site says that there is no such page, or sends readers to its front page.")
    TURNED_AWAY = "turned-away", _("The site would not give us the page. It may need a subscription.")
    BUSY = "busy", _("The site is busy, and has asked us to come back later.")
    BROKEN = "broken", _("The site’s answer was an error, or was cut short.")


class SourceLink(models.Model):
    """A source's web address: whether a copy is wanted, and whether the page is still there."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="link")
    # When to visit next. A visit begins by putting this off, so one that is killed is simply made again.
    due_at = models.DateTimeField(db_index=True)
    copy_wanted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    tries = models.PositiveSmallIntegerField(default=0)  # At the copy that is wanted.
    copy_failure = models.CharField(max_length=20, choices=Failure, blank=True)

    checked_at = models.DateTimeField(null=True)
    failure = models.CharField(max_length=20, choices=Failure, blank=True)  # Of the last visit.
    missing_since = models.DateTimeField(null=True)
    dead = models.BooleanField(default=False)
    # A reviewer has said whether it is dead, and visits no longer decide.
    decided = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Link of source {self.pk}"


class SourceText(models.Model):
    """For moderators to read beside a form. The latest is shown, and earlier ones stay stored.

    It is private, but for those lines of a transcript that an `Excerpt` covers.
    """

    source = models.ForeignKey(Source, models.CASCADE, related_name="texts")
    # The recording, picture or document whose text it is. None for the source's own: pasted, or a saved page's.
    source_file = models.ForeignKey("archive.SourceFile", models.CASCADE, null=True, related_name="texts")
    language = models.CharField(max_length=40, blank=True)
    is_translation = models.BooleanField(default=False)
    times = models.JSONField(default=list, blank=True)  # In a timed transcript, each line's [start, end] in ms.
    machine_pages = models.JSONField(default=list, blank=True)  # Those that Tesseract read, and nobody has corrected.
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

    def lines(self) -> Iterator[Line]:
        of = self.source_file
        return lines_of(self.text, self.times, of.in_locators if of else 0, picture=bool(of and of.kind == "picture"))

    @classmethod
    def current(cls) -> models.QuerySet["SourceText"]:
        """One text and one translation at most for each file, and for the source itself.

        What a moderator gave comes before what was fetched, which may be no more than a paywall.
        """
        texts = cls.objects.exclude(text="").alias(of=Coalesce("source_file", 0, output_field=models.BigIntegerField()))
        rivals = texts.filter(source=OuterRef("source"), of=OuterRef("of"), is_translation=OuterRef("is_translation"))
        better = Q(captured=OuterRef("captured"), id__gt=OuterRef("id")) | Q(captured__lt=OuterRef("captured"))
        return texts.exclude(source_file__set_aside=True).exclude(Exists(rivals.filter(better)))


class ImportedReference(models.Model):
    """A source came from a reference manager, and is known again by this even if its details are changed here."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    digest = KeyField(max_length=64, db_index=True)
    part = KeyField(max_length=64, blank=True)  # A digest of its volume, issue and pages, which no column holds.
