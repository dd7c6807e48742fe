"""Names that stand in texts, and who is meant by each. All private.

The builder works mentions out, through two indexes: of people's names, and of the words of public texts. Only what a
moderator has answered, and what an erasure has left open, is kept."""

import hashlib

from django.db import models
from django.db.models import Q

from archive.matching.mentions.words import ANCHOR_LIMIT

from .accounts import User
from .columns import ID_LENGTH, KeyField
from .erasure import Tombstone
from .events import Event
from .people import Victim

DIGEST_LENGTH = 24
# The kind, and the id, under which the texts in the settings are indexed.
SITE = "site"


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:DIGEST_LENGTH]


class ProtectedName(models.Model):
    """A name that an event's public material must never show: a perpetrator, a living relative or witness."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="protected_names")
    spelling = models.CharField(max_length=300)
    attributed = models.BooleanField(default=False)  # It may stand in the event's attribution of responsibility.
    # A contributor entered it. Until a reviewer agrees, it holds only for what is published afterwards.
    waiting = models.BooleanField(db_default=False)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=~models.Q(spelling=""), name="protected_name_is_spelled")]

    def __str__(self) -> str:
        return f"Protected name {self.pk}"


class KnownName(models.Model):
    """One of a person's names, as `matching.mentions.bearers.Bearer` has it, under one of its `index_keys`."""

    victim = models.ForeignKey(Victim, models.CASCADE, related_name="+")
    spelling = models.TextField(blank=True)  # Empty for someone unnamed, whose family has refused something.
    state = models.CharField(max_length=10)
    anchor = KeyField(max_length=ANCHOR_LIMIT, blank=True, db_index=True)
    other_anchors = models.TextField(blank=True)
    ties = models.TextField(blank=True)
    entered = models.BigIntegerField()
    vouched = models.BooleanField()
    # Their family has refused something that a quotation could tell; and, in particular, how it happened.
    unquoted = models.BooleanField()
    discreet = models.BooleanField()

    is_derived = True

    class Meta:
        indexes = [
            models.Index(fields=["victim"], condition=Q(unquoted=True), name="known_name_unquoted"),
            models.Index(fields=["victim"], condition=Q(state="taken-down"), name="known_name_taken_down"),
        ]


class TakenDownName(models.Model):
    """A `KnownName` that was taken down, under each heading by which a draft that resembles it is found."""

    victim = models.ForeignKey(Victim, models.CASCADE, related_name="+")
    spelling = models.TextField()
    heading = models.BigIntegerField(db_index=True)  # A checksum.

    is_derived = True


class IndexedText(models.Model):
    """Which anchors a public record's texts have, before any name is withheld. A list's rows share a few sets."""

    record_id = KeyField(primary_key=True, max_length=ID_LENGTH)
    kind = models.CharField(max_length=10)  # person, event, source or site
    anchors = KeyField(max_length=DIGEST_LENGTH, db_index=True)

    is_derived = True


class TextAnchor(models.Model):
    pk = models.CompositePrimaryKey("anchors", "anchor")
    anchors = KeyField(max_length=DIGEST_LENGTH)  # The set that it belongs to.
    anchor = KeyField(max_length=ANCHOR_LIMIT, db_index=True)
    only_in_places = models.BooleanField()

    is_derived = True


class Mention(models.Model):
    """A run of a public record's text that may name someone who is not to be shown: a `Verdict`, and its place."""

    id = KeyField(primary_key=True, max_length=DIGEST_LENGTH)  # From the record, the text and the place in it.
    kind = models.CharField(max_length=10)
    record_id = KeyField(max_length=ID_LENGTH, db_index=True)
    field = models.CharField(max_length=40, blank=True)
    part = models.CharField(max_length=40)
    text = models.TextField()
    digest = KeyField(max_length=DIGEST_LENGTH, db_index=True)
    start = models.IntegerField()
    end = models.IntegerField()
    candidates = models.TextField()  # Ids, with spaces between.
    meant = models.CharField(max_length=20, blank=True)
    ground = KeyField(max_length=10, blank=True)  # Empty while it is not decided.
    effect = models.CharField(max_length=10)
    discreet = models.BooleanField()

    is_derived = True

    class Meta:
        indexes = [models.Index(fields=["ground", "id"], name="mention_queue")]

    def __str__(self) -> str:
        return f"Mention {self.pk}"


class MentionAnswer(models.Model):
    """A reviewer's word on who is meant. With none of the three, it is someone else."""

    record_id = KeyField(max_length=ID_LENGTH, blank=True)  # Empty for wherever these exact words stand.
    digest = KeyField(max_length=DIGEST_LENGTH, db_index=True)
    start = models.IntegerField()
    end = models.IntegerField()
    discreet = models.BooleanField(default=False)
    person = models.ForeignKey(Victim, models.CASCADE, null=True, related_name="+")
    protected = models.ForeignKey(ProtectedName, models.CASCADE, null=True, related_name="+")
    erased = models.ForeignKey(Tombstone, models.CASCADE, null=True, related_name="+")
    ruled_out = models.TextField(blank=True)  # The ids of the candidates whom the reviewer saw.
    answered_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    answered_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Mention answer {self.pk}"


class ErasureDoubt(models.Model):
    """A run of some stored text that may name someone who was erased. It says where that is, and not what it says."""

    tombstone = models.ForeignKey(Tombstone, models.CASCADE, related_name="doubts")
    table = KeyField(max_length=100)  # A model's label.
    row = KeyField(max_length=64)
    record_id = KeyField(max_length=ID_LENGTH, blank=True)  # Whose text it is. Empty for a tag and the like.
    digest = KeyField(max_length=DIGEST_LENGTH, db_index=True)
    start = models.IntegerField()
    end = models.IntegerField()
    effect = models.CharField(max_length=10)  # What happens to it in public meanwhile.

    def __str__(self) -> str:
        return f"Erasure doubt {self.pk}"


class WithheldSetting(models.Model):
    """What readers get in place of a text in the settings, if a name is withheld from it."""

    key = KeyField(primary_key=True, max_length=40)
    text = models.TextField(blank=True)

    is_derived = True
