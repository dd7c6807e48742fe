"""Where a claim comes from. Whatever is not known about a source stays empty, and is never invented."""

from typing import Any

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from archive.values.sources import SOURCE_KINDS
from archive.values.wording import fold

from .accounts import Ability, User
from .columns import ID_LENGTH, KeyField, new_id, one_of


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
