"""What happened: an attack, a disaster, a war. Its dates, account and tolls are claims."""

from typing import Any

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from taggit.managers import TaggableManager

from archive.values.words.text import fold

from .accounts import User
from .columns import ID_LENGTH, KeyField, new_id, one_of, versions_column
from .people import TaggedEvent
from .states import State


class Event(models.Model):  # type: ignore[django-manager-missing]
    id = KeyField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    title = models.CharField(_("title"), max_length=300)
    versions = versions_column()
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="parts")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # The scope (folded) of the toll that counts the people remembered here. It outlives corrections to the figure.
    leading_scope = models.TextField(blank=True)
    attributes_responsibility = models.BooleanField(default=False)
    letters_closed = models.BooleanField(default=False)
    search_text = models.TextField(blank=True, editable=False)  # The title, folded.
    entered_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    entered_at = models.DateTimeField()

    tags = TaggableManager(through=TaggedEvent, blank=True)

    class Meta:
        indexes = [models.Index(fields=["-entered_at", "id"], name="event_latest")]
        constraints = [
            one_of("state", State.values, "event_state_known"),
            models.CheckConstraint(condition=~Q(title=""), name="event_has_title"),
            models.CheckConstraint(condition=~Q(parent=F("id")), name="event_not_part_of_itself"),
        ]

    def __str__(self) -> str:
        return f"Event {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.search_text = fold(self.title)
        super().save(*args, **kwargs)
