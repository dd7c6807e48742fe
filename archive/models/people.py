"""One human being, the tags that group people and events, and decisions on many people at once.

A person's row holds what the gate needs to know, and no facts: those are claims.
"""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from taggit.managers import TaggableManager
from taggit.models import ItemBase, TagBase

from .accounts import User
from .columns import ID_LENGTH, KeyField, new_id, one_of, versions_column
from .sources import Source
from .states import State


class Basis(models.TextChoices):
    """Why it is right to name the person in public."""

    FAMILY_REQUEST = "family-request", _("The family asked")
    FAMILY_AGREED = "family-agreed", _("The family agreed")
    KIN_TOLD = "kin-told", _("Next of kin were told")
    OFFICIAL_RELEASE = "official-release", _("The name was officially released")
    PUBLIC_RECORD = "public-record", _("It is an established public record")
    NO_FAMILY_FOUND = "no-family-found", _("No family could be found")


class Tag(TagBase):  # type: ignore[misc]
    public = models.BooleanField(default=False)
    versions = versions_column()

    def slugify(self, tag: str, i: int | None = None) -> str:
        # Leaves room for the number that tells two slugs apart.
        return str(super().slugify(tag[:20], i))

    def __str__(self) -> str:
        return f"Tag {self.pk}"


class TaggedVictim(ItemBase):  # type: ignore[misc]
    tag = models.ForeignKey(Tag, models.CASCADE, related_name="tagged_victims")
    content_object = models.ForeignKey("archive.Victim", models.CASCADE, db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["content_object", "tag"], name="victim_tagged_once")]


class TaggedEvent(ItemBase):  # type: ignore[misc]
    tag = models.ForeignKey(Tag, models.CASCADE, related_name="tagged_events")
    content_object = models.ForeignKey("archive.Event", models.CASCADE, db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["content_object", "tag"], name="event_tagged_once")]


class Victim(models.Model):  # type: ignore[django-manager-missing]
    id = KeyField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    basis = models.CharField(max_length=20, choices=Basis, blank=True)
    # A living person's agreement to be named. How it was given is in the history.
    consented = models.BooleanField(default=False)
    # Where there is no date to count from, a reviewer's word that the waiting period is over.
    wait_passed = models.BooleanField(default=False)
    # A reviewer's word that this is not the withdrawn or erased person whom they resemble, or may be shown anyway.
    lookalike_cleared = models.BooleanField(db_default=False)
    letters_closed = models.BooleanField(db_default=False)
    entered_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    entered_at = models.DateTimeField()
    first_published_at = models.DateTimeField(null=True, blank=True)
    # A wide change has touched this person, and what is derived from them has yet to be rebuilt.
    stale = models.BooleanField(default=False)

    tags = TaggableManager(through=TaggedVictim, blank=True)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(stale=True), name="victim_stale")]
        constraints = [
            one_of("state", State.values, "victim_state_known"),
            one_of("basis", ["", *Basis.values], "victim_basis_known"),
            models.CheckConstraint(
                condition=~Q(state=State.PUBLISHED) | (~Q(basis="") & Q(first_published_at__isnull=False)),
                name="published_victim_has_basis",
            ),
        ]

    def __str__(self) -> str:
        # Never the name: this ends up in logs.
        return f"Person {self.pk}"


class Hold(models.Model):
    """A reason to keep someone out of public view for now: an objection, or a doubt being looked into."""

    victim = models.ForeignKey(Victim, models.CASCADE, related_name="holds")
    reason = models.TextField()
    placed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    placed_at = models.DateTimeField()
    lifted_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=~Q(reason=""), name="hold_has_reason")]


class BulkReview(models.Model):
    """Accepting or publishing many people at once: who was chosen, how far it has got, and who was held."""

    publishing = models.BooleanField()  # Otherwise it only accepts.
    basis = models.CharField(max_length=20, blank=True)
    wait_passed = models.BooleanField(default=False)  # The reviewer's word, for those with no date to count from.
    # Which claims it accepts: none entered after the reviewer looked, and only this source's or import's, if set.
    last_claim = models.BigIntegerField()
    last_entry = models.BigIntegerField()  # Of the history. Whoever's page is changed after it is held.
    source = models.ForeignKey(Source, models.CASCADE, null=True, blank=True, related_name="+")
    batch = models.ForeignKey("Import", models.CASCADE, null=True, related_name="+")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)  # People published, or facts accepted.
    confirmed_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Bulk review {self.pk}"


class BulkItem(models.Model):
    """One person still to do, or held. The rows of those who went through are deleted."""

    review = models.ForeignKey(BulkReview, models.CASCADE, related_name="items", db_index=False)
    victim = models.ForeignKey(Victim, models.CASCADE, related_name="+")
    held_because = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["review", "held_because", "victim"], name="bulk_item_order")]
