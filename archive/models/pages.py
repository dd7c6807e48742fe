"""The memorial's own pages, its home page's words, and notices of gatherings. A version is never edited."""

import hashlib
from enum import StrEnum

import msgspec
from django.db import models

from archive.values.pages import PageContent, PageKind

from .accounts import User
from .columns import ID_LENGTH, KeyField, new_id, one_of
from .files import StoredFile
from .states import State


class Page(models.Model):
    id = KeyField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    kind = KeyField(max_length=10)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    menu = models.IntegerField(null=True)  # Its place in the menu.
    past = models.BooleanField(default=False)  # The worker sets it for a notice, since the builder reads no clock.
    # A digest of each address that it has been public at, so that those answer "gone" and not "not found".
    was_at = models.TextField(blank=True)

    class Meta:
        constraints = [
            one_of("state", State.values, "page_state_known"),
            one_of("kind", PageKind, "page_kind_known"),
            models.UniqueConstraint(fields=["kind"], condition=models.Q(kind="home"), name="one_home_page"),
        ]

    def __str__(self) -> str:
        return f"Page {self.pk}"


def address_digest(slug: str) -> str:
    return hashlib.blake2b(slug.encode(), digest_size=8).hexdigest()


class VersionState(StrEnum):
    PROPOSED = "proposed"
    ACCEPTED = "accepted"  # Only the latest that was.
    REPLACED = "replaced"
    REJECTED = "rejected"


class PageVersion(models.Model):
    page = models.ForeignKey(Page, models.CASCADE, related_name="versions")
    words = models.JSONField()  # A `PageContent`.
    # Only for a notice. With no end given, it is past once its day is.
    starts_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)
    past_at = models.DateTimeField(null=True)
    zone = KeyField(max_length=60, blank=True)
    state = KeyField(max_length=10)
    entered_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    entered_at = models.DateTimeField()
    reviewed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    reviewed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            one_of("state", VersionState, "page_version_state_known"),
            models.UniqueConstraint(fields=["page"], condition=models.Q(state="accepted"), name="one_accepted_version"),
        ]

    def __str__(self) -> str:
        return f"Page version {self.pk}"

    @property
    def content(self) -> PageContent:
        return msgspec.convert(self.words, PageContent)


class PagePicture(models.Model):
    """It is public only while an accepted version has it, and everyone in it may be pictured."""

    id = KeyField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="pictures")
    original = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")  # With its metadata. Never public.
    # The ids of those in it who are remembered here, with spaces between. They outlast an erasure, and keep it hidden.
    people = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Picture {self.pk}"


class PagePictureSize(models.Model):
    picture = models.ForeignKey(PagePicture, models.CASCADE, related_name="sizes")
    width = models.IntegerField()
    height = models.IntegerField()
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")


class PublicPage(models.Model):
    """A page, a notice, or one of the settings' longer texts, under its key."""

    is_derived = True

    id = KeyField(primary_key=True, max_length=20)
    document = models.TextField()


class PageDependency(models.Model):
    """Some public page links to this person, event or place, or pictures them, or would if they were public."""

    is_derived = True

    id = KeyField(primary_key=True, max_length=ID_LENGTH)
