"""How moderators' lists show and find a person. Private, and derived from the claims at every change."""

from django.db import models
from django.db.models import Q

from archive.values.types.names import SORT_KEY_LIMIT

from .columns import KeyField
from .events import Event
from .name_index.clues import Term
from .name_index.tables import NameWord, Sound
from .people import Victim


class PersonLabel(models.Model):
    is_derived = True
    bookkeeping = ("compared",)

    victim = models.OneToOneField(Victim, models.CASCADE, primary_key=True, related_name="label")
    name = models.TextField(blank=True)
    sort_key = KeyField(max_length=SORT_KEY_LIMIT)
    people = models.BigIntegerField(default=1)  # More for a record that stands for several unnamed people.
    # What tells namesakes apart, as stored values.
    born = models.TextField(blank=True)
    died = models.TextField(blank=True)
    age = models.TextField(blank=True)
    outcome = models.TextField(blank=True)
    event = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="+", db_index=False)
    # What the person needs from a reviewer.
    state = models.CharField(max_length=10, default="draft")
    waiting = models.BooleanField()
    conflict = models.BooleanField()
    ready = models.BooleanField()
    unseen = models.BooleanField(default=False)  # Published, yet something keeps the page from being shown.
    # Every name, and the facts by which duplicates are told: a `matching.profiles.Profile`, as JSON.
    profile = models.TextField(blank=True)
    compared = models.BooleanField(default=True)  # With everyone else, since the profile last changed.
    indexed = models.BigIntegerField(default=0)  # A digest of what the profile, words and terms were made from.

    class Meta:
        indexes = [
            models.Index(fields=["sort_key", "victim"], name="label_order"),
            models.Index(fields=["state", "sort_key", "victim"], name="label_state"),
            models.Index(fields=["victim"], condition=Q(compared=False), name="label_to_compare"),
            *(
                models.Index(fields=["sort_key", "victim"], condition=Q(**{need: True}), name=f"label_{need}")
                for need in ("waiting", "conflict", "ready", "unseen")
            ),
        ]

    def __str__(self) -> str:
        return f"Label of {self.pk}"


class LabelSound(Sound):
    pass


class LabelWord(NameWord):
    person = models.ForeignKey(PersonLabel, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    sounds = LabelSound

    class Meta:
        indexes = [models.Index(fields=["person", "word", "place", "size"], name="label_word_person")]


class LabelTerm(Term):
    """The desk's index also has "e" and the id of each event, and "l" and the key of each link to a place."""

    person = models.ForeignKey(PersonLabel, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)

    class Meta:
        indexes = [models.Index(fields=["person", "term"], name="label_term_person")]
