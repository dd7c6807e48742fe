"""One human being. The row holds what the gate needs to know, and no facts: those are claims."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from taggit.managers import TaggableManager

from .accounts import User
from .columns import ID_LENGTH, KeyField, new_id, one_of
from .states import State
from .tags import TaggedVictim


class Basis(models.TextChoices):
    """Why it is right to name the person in public."""

    FAMILY_REQUEST = "family-request", _("The family asked")
    FAMILY_AGREED = "family-agreed", _("The family agreed")
    KIN_TOLD = "kin-told", _("Next of kin were told")
    OFFICIAL_RELEASE = "official-release", _("The name was officially released")
    PUBLIC_RECORD = "public-record", _("It is an established public record")
    NO_FAMILY_FOUND = "no-family-found", _("No family could be found")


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
