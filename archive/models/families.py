"""A person's relatives, what they wish, and whatever the public sends. All private."""

from enum import StrEnum

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from archive.values.wishes import Matter

from .accounts import User
from .columns import KeyField, one_of
from .events import Event
from .files import StoredFile
from .people import Victim
from .sources import Source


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


class LetterKind(models.TextChoices):
    CORRECTION = "correction", _("A correction")
    MEMORY = "memory", _("A memory")
    NAME = "name", _("A name to add")
    REMOVAL = "removal", _("A request to remove")


class LetterState(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    ACTED_ON = "acted-on", _("Acted on")
    DECLINED = "declined", _("Answered, with nothing changed")
    DISMISSED = "dismissed", _("Dismissed")


class Letter(models.Model):
    """Whatever the public sends. A moderator makes sources and claims of what is to be shown."""

    kind = models.CharField(max_length=12, choices=LetterKind)
    victim = models.ForeignKey(Victim, models.CASCADE, null=True, related_name="letters")
    event = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="+")
    contact = models.ForeignKey(FamilyContact, models.CASCADE, null=True, related_name="letters")
    text = models.TextField(blank=True)
    signature = models.CharField(max_length=300, blank=True)  # How the sender would be credited in public.
    file = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="letters")
    file_type = models.CharField(max_length=10, blank=True)  # An extension, from its contents.
    language = models.CharField(max_length=10, blank=True, db_default="", default="")  # Of the form that was used.
    # These two are purged.
    sender = models.CharField(max_length=300, blank=True)
    reach = models.CharField(max_length=300, blank=True)
    receipt_digest = KeyField(max_length=64, unique=True)
    received_at = models.DateTimeField()

    folded = models.BooleanField(default=False)  # It matches the moderators' word list.
    state = models.CharField(max_length=10, choices=LetterState, default=LetterState.WAITING)
    answer = models.TextField(blank=True)  # The sender reads it.
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="letters")
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    purged = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["state", "folded", "id"], name="letter_queue"),
            models.Index(fields=["decided_at"], condition=Q(purged=False), name="letter_to_purge"),
        ]
        constraints = [
            one_of("kind", LetterKind.values, "letter_kind_known"),
            one_of("state", LetterState.values, "letter_state_known"),
            models.CheckConstraint(
                condition=Q(state="waiting", decided_at=None) | (~Q(state="waiting") & Q(decided_at__isnull=False)),
                name="decided_letter_has_a_time",
            ),
        ]

    def __str__(self) -> str:
        return f"Letter {self.pk}"


class Sending(models.Model):
    """That someone sent a letter, kept for a day to limit their number. It is tied to no letter."""

    who = KeyField(max_length=64)  # A keyed hash.
    size = models.BigIntegerField()  # Of the attachment.
    at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["who", "at"], name="sending_who")]


class MailFailure(models.TextChoices):
    UNREACHABLE = "unreachable", _("The mail server cannot be reached, or does not answer.")
    NO_TLS = "no-tls", _("The mail server does not offer encryption with a certificate that can be trusted.")
    PASSWORD = "password", _("The mail server does not accept the archive’s user and password.")
    REFUSED = "refused", _("The mail server refuses the archive’s mail.")
    RECIPIENT = "recipient", _("The mail server refuses the address.")


class Notice(models.Model):
    """A mail that has yet to go: to a letter's sender or, with no letter, to one of the moderators."""

    letter = models.ForeignKey(Letter, models.CASCADE, null=True, related_name="+")
    moderator = models.TextField(blank=True, db_default="")  # Their mail address.
    failure = models.CharField(max_length=20, choices=MailFailure, blank=True, db_default="")  # Of the last try.
    urgent = models.BooleanField(default=False)
    of_the_copy = models.BooleanField(db_default=False)  # The static copy still shows what was taken down.
    due_at = models.DateTimeField()
    tries = models.PositiveSmallIntegerField(default=0)
