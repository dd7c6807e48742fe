"""What one source says of one person, event or place.

A trigger, made in the migrations, refuses any change to what a reviewed claim says: a correction is a new claim.
"""

from django.db import models
from django.db.models import F, Q

from archive.values.facts import ClaimState
from archive.values.subjects import SUBJECT_COLUMNS

from .accounts import User
from .columns import KeyField, RowNumberField, one_of, one_subject, where_set
from .events import Event
from .imports import Import
from .people import Victim
from .places import KEY_LENGTH, Place
from .sources import Source

QUOTATION_LIMIT = 600
LOCATOR_LIMIT = 300


class Claim(models.Model):
    id = RowNumberField(primary_key=True)  # From Revision.take_claim_ids.
    victim = models.ForeignKey(Victim, models.CASCADE, null=True, related_name="claims")
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="claims", db_index=False)
    place = models.ForeignKey(Place, models.CASCADE, null=True, related_name="claims", db_index=False)

    field = models.CharField(max_length=40)
    # The two halves of `Value.store()`. The value is empty where the source says "not known" or "withheld".
    value = models.TextField(blank=True)
    detail = models.TextField(blank=True)  # A JSON object, or empty.
    # `Value.bounds()`: YYYYMMDD for a date, days for an age, people for a toll.
    lowest = models.BigIntegerField(null=True)
    highest = models.BigIntegerField(null=True)
    linked_event = models.ForeignKey(Event, models.PROTECT, null=True, related_name="links", db_index=False)
    # Of its `PlaceLink`, for a wording of a place.
    link_key = KeyField(max_length=KEY_LENGTH, null=True)  # type: ignore[misc]
    wording = models.TextField(blank=True)  # As found. Never public.

    source = models.ForeignKey(Source, models.PROTECT, related_name="claims", db_index=False)
    locator = models.CharField(max_length=LOCATOR_LIMIT, blank=True)
    quotation = models.CharField(max_length=QUOTATION_LIMIT, blank=True)
    attributed_to = models.CharField(max_length=LOCATOR_LIMIT, blank=True)
    inferred = models.BooleanField(default=False)

    state = models.CharField(max_length=10, default=ClaimState.PROPOSED.value)
    shown = models.BooleanField(null=True)  # A reviewer's exception to the field's privacy.
    quotation_private = models.BooleanField(db_default=False)
    position = models.BigIntegerField()
    corrects = models.ForeignKey("self", models.RESTRICT, null=True, related_name="corrections", db_index=False)
    superseded_by = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+", db_index=False)
    reason = models.TextField(blank=True)  # Why it corrects another. Never public.

    batch = models.ForeignKey(Import, models.PROTECT, null=True, related_name="claims")
    entered_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    entered_at = models.DateTimeField()
    reviewed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    reviewed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["source", "batch"], condition=Q(state="proposed"), name="claim_waiting"),
            models.Index(fields=["value"], condition=Q(field="relative"), name="claim_relative"),
            models.Index(fields=["value"], condition=Q(field="incident"), name="claim_incident"),
            models.Index(fields=["value"], condition=Q(field="household"), name="claim_household"),
            models.Index(fields=["source", "id"], name="claim_source"),
            where_set("event", "claim_event"),
            where_set("place", "claim_place"),
            where_set("link_key", "claim_link_key"),
            models.Index(fields=["value"], condition=Q(field="within"), name="claim_within"),
            # The desk asks of many people in turn whether they are in an event, and this alone answers.
            models.Index(
                fields=["linked_event", "victim", "state"],
                condition=Q(linked_event__isnull=False),
                name="claim_linked_event",
            ),
            where_set("corrects", "claim_corrects"),
            where_set("superseded_by", "claim_superseded_by"),
        ]
        constraints = [
            one_of("state", ClaimState, "claim_state_known"),
            one_subject(SUBJECT_COLUMNS, "claim_has_one_subject"),
            models.CheckConstraint(condition=~Q(field="") & ~Q(value="", detail=""), name="claim_says_something"),
            models.CheckConstraint(condition=Q(lowest__lte=F("highest")), name="claim_bounds_in_order"),
            models.CheckConstraint(
                condition=~Q(field="toll") | Q(event__isnull=False, lowest__isnull=False, lowest__gte=0),
                name="toll_counts_an_event",
            ),
            models.CheckConstraint(
                condition=Q(field__in=["event", "related"], linked_event__isnull=False, linked_event=F("value"))
                | (~Q(field__in=["event", "related"]) & Q(linked_event__isnull=True)),
                name="claim_link_matches_value",
            ),
            models.CheckConstraint(
                condition=Q(state="proposed", reviewed_by__isnull=True, reviewed_at__isnull=True)
                | (~Q(state="proposed") & Q(reviewed_by__isnull=False, reviewed_at__isnull=False)),
                name="reviewed_claim_has_reviewer",
            ),
            models.CheckConstraint(
                condition=Q(state="superseded", superseded_by__isnull=False)
                | (~Q(state="superseded") & Q(superseded_by__isnull=True)),
                name="superseded_claim_has_successor",
            ),
            models.CheckConstraint(condition=~Q(superseded_by=F("id")), name="claim_not_its_own_successor"),
            models.CheckConstraint(condition=Q(corrects__isnull=True) | ~Q(reason=""), name="correction_has_reason"),
        ]

    def __str__(self) -> str:
        return f"Claim {self.pk}"
