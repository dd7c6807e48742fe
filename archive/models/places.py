"""Places, whose names and whereabouts are claims, and the links that say which place a source's wording means."""

from collections.abc import Collection
from enum import StrEnum

from django.db import models
from django.db.models import F, Q

from archive.values.types.wordings import Where

from .accounts import User
from .columns import ID_LENGTH, KeyField, new_id, one_of, where_set
from .sources import Source
from .states import State

KEY_LENGTH = 16


class Place(models.Model):
    """Even when it is published, it has a page only while something public is there, unless it stands alone."""

    id = KeyField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    stands_alone = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)
    # The id of the claim whose coordinates readers may have in full. A correction needs the decision again.
    exact_claim = models.BigIntegerField(null=True)
    settled = models.IntegerField(default=0)  # The stages of `curation.places.settling` that it has been through.
    # For one that was proposed from a wording: that source's id, and the `name_key` of the wording.
    made_from = KeyField(max_length=ID_LENGTH, blank=True)
    name_key = KeyField(max_length=KEY_LENGTH, blank=True, db_index=True)
    entered_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    entered_at = models.DateTimeField()

    class Meta:
        indexes = [where_set("merged_into", "place_merged")]
        constraints = [
            one_of("state", State.values, "place_state_known"),
            models.CheckConstraint(condition=~Q(merged_into=F("id")), name="place_not_merged_into_itself"),
        ]

    def __str__(self) -> str:
        return f"Place {self.pk}"

    @property
    def title(self) -> str:
        return self.label.title


def place_groups(ids: Collection[str]) -> dict[str, list[str]]:
    """By the head of each of their merged groups: its records, the head first."""
    into = dict(Place.objects.filter(merged_into__isnull=False).values_list("id", "merged_into"))

    def head(id_: str) -> str:
        while id_ in into:
            id_ = into[id_]
        return id_

    groups = {top: [top] for top in map(head, ids)}
    for member in sorted(into):
        groups.get(head(member), []).append(member)
    return groups


def place_group(*ids: str) -> list[str]:
    return [member for group in place_groups(ids).values() for member in group]


class PlaceLabel(models.Model):
    """What the desk lists and searches of a place, and what people's records are built from. A merged record has
    its head's."""

    is_derived = True

    place = models.OneToOneField(Place, models.CASCADE, primary_key=True, related_name="label")
    title = models.TextField()
    search_text = models.TextField()  # All its names, folded, with a bar between.
    name_key = KeyField(max_length=KEY_LENGTH, db_index=True)  # Of the title.
    within = KeyField(max_length=ID_LENGTH, blank=True, db_index=True)  # Even if that is not reviewed or public.
    spot = KeyField(max_length=30, blank=True)  # Likewise, and in full.
    waiting = models.BooleanField()  # Someone has entered something that waits for review.
    # Its id and those of the public places around it, with spaces between. Empty if nobody may be shown to be there.
    lineage = models.TextField(blank=True)
    stands_alone = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["place"], condition=Q(stands_alone=True), name="place_label_alone")]


class LinkState(StrEnum):
    NEW = "new"  # Background work has yet to propose a place.
    PROPOSED = "proposed"  # Publishing someone whose fact has the wording accepts it.
    DOUBTFUL = "doubtful"  # A reviewer must decide.
    ACCEPTED = "accepted"
    REFUSED = "refused"  # The wording means no place that the archive has.


class PlaceLink(models.Model):
    """One wording of one source, with the coordinates that it gives there. Each claim with it has its key."""

    key = KeyField(primary_key=True, max_length=KEY_LENGTH)
    source = models.ForeignKey(Source, models.CASCADE, related_name="place_links")
    wording = models.TextField()
    levels = KeyField(max_length=100, blank=True)
    spot = KeyField(max_length=30, blank=True)
    name_key = KeyField(max_length=KEY_LENGTH, db_index=True)
    place = models.ForeignKey(Place, models.PROTECT, null=True, related_name="links")
    state = KeyField(max_length=10)

    class Meta:
        indexes = [models.Index(fields=["state", "source", "name_key"], name="place_link_state")]
        constraints = [
            one_of("state", LinkState, "place_link_state_known"),
            models.CheckConstraint(condition=~Q(state="accepted", place=None), name="accepted_link_has_a_place"),
        ]

    def __str__(self) -> str:
        return f"Place link {self.pk}"

    @property
    def where(self) -> Where:
        return Where(self.wording, spot=self.spot, levels=self.levels)
