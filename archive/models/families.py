"""A person's relatives, and what they wish. All private."""

from enum import StrEnum

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from archive.values.wishes import Matter

from .accounts import User
from .columns import KeyField, one_of
from .victims import Victim


class Standing(models.TextChoices):
    CLAIMED = "claimed", _("Not yet confirmed")
    CONFIRMED = "confirmed", _("Confirmed")
    REJECTED = "rejected", _("Not who they said")


class FamilyContact(models.Model):
    """Only a confirmed one's wishes bind."""

    victim = models.ForeignKey(Victim, models.CASCADE, related_name="contacts")
    name = models.CharField(max_length=300)
    relation = models.CharField(max_length=300)
    reach = models.CharField(max_length=500, blank=True)
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.CLAIMED)
    grounds = models.TextField(blank=True)  # How they were confirmed, or why they were rejected.
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    added_at = models.DateTimeField()
    # Their private link, of which only a hash is kept.
    link_digest = KeyField(max_length=64, blank=True, db_index=True)
    link_expires_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            one_of("standing", Standing.values, "contact_standing_known"),
            models.CheckConstraint(
                condition=Q(standing="claimed") | (~Q(grounds="") & Q(decided_by__isnull=False)),
                name="decided_contact_has_grounds",
            ),
            models.CheckConstraint(
                condition=Q(link_digest="") | Q(standing="confirmed", link_expires_at__isnull=False),
                name="only_confirmed_contact_has_link",
            ),
        ]

    def __str__(self) -> str:
        return f"Family contact {self.pk}"


class WishState(StrEnum):
    IN_FORCE = "in-force"
    WAITING = "waiting"  # It would show more, so a reviewer looks first.
    DECLINED = "declined"
    REPLACED = "replaced"


class Wish(models.Model):
    contact = models.ForeignKey(FamilyContact, models.CASCADE, related_name="wishes")
    matter = models.CharField(max_length=20)
    show = models.BooleanField()
    name = models.CharField(max_length=300, blank=True)  # Only for the name that leads.
    state = models.CharField(max_length=10)
    # What granting it did, so that this can be undone: the ids of claims shown, images agreed to, a source made.
    effects = models.JSONField(default=dict)
    made_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(state="waiting"), name="wish_waiting")]
        constraints = [
            one_of("matter", Matter, "wish_matter_known"),
            one_of("state", WishState, "wish_state_known"),
            models.CheckConstraint(condition=Q(show=True) | ~Q(state="waiting"), name="wish_for_less_never_waits"),
            models.UniqueConstraint(
                fields=["contact", "matter", "state"],
                condition=Q(state__in=["in-force", "waiting"]),
                name="one_wish_on_each_matter",
            ),
        ]

    def __str__(self) -> str:
        return f"Wish {self.pk}"

    @property
    def label(self) -> str:
        return Matter(self.matter).label
