"""What moderators have yet to find out about a record, and what they say to each other of it. All private."""

from django.db import models
from django.db.models import Q

from archive.values.subjects import SUBJECT_COLUMNS

from .accounts import User
from .columns import one_subject, where_set
from .events import Event
from .people import Victim
from .places import Place
from .sources import Source

# The columns that say what a question is about. Exactly one is set.
_ABOUT = (*SUBJECT_COLUMNS, "source")


class Question(models.Model):
    victim = models.ForeignKey(Victim, models.CASCADE, null=True, related_name="questions", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="questions", db_index=False)
    place = models.ForeignKey(Place, models.CASCADE, null=True, related_name="questions", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="questions", db_index=False)
    text = models.TextField()
    asked_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    asked_at = models.DateTimeField()
    assigned_to = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            *(where_set(column, f"question_{column}") for column in _ABOUT),
            models.Index(fields=["assigned_to", "id"], condition=Q(closed_at=None), name="question_open"),
        ]
        constraints = [one_subject(_ABOUT, "question_has_one_subject")]

    def __str__(self) -> str:
        return f"Question {self.pk}"

    @property
    def record(self) -> tuple[str, str]:
        """The kind and the id of what it is about."""
        column = next(each for each in _ABOUT if getattr(self, f"{each}_id"))
        return "person" if column == "victim" else column, getattr(self, f"{column}_id")

    @classmethod
    def all_visible_to(cls, user: User) -> models.QuerySet["Question"]:
        """One about a confidential source is as confidential as the source."""
        return cls.objects.filter(Q(source=None) | Q(source__in=Source.all_visible_to(user).values("id")))


class Move(models.TextChoices):
    """What a reply did to its question, besides what it says."""

    ASSIGNED = "assigned"
    CLOSED = "closed"
    REOPENED = "reopened"


class Reply(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="replies")
    text = models.TextField(blank=True)
    move = models.CharField(max_length=10, choices=Move, blank=True)
    assigned_to = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    written_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    written_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Reply {self.pk}"
