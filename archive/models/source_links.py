"""A source's web address as the archive watches it: whether a copy is wanted, and whether the page is still there."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from .accounts import User
from .sources import Source


class Failure(models.TextChoices):
    NOT_PUBLIC = "not-public", _("The address is not on the public web, or leads somewhere that is not.")
    UNREACHABLE = "unreachable", _("The site could not be found or reached.")
    CERTIFICATE = "certificate", _("The site’s security certificate could not be trusted.")
    TOO_SLOW = "too-slow", _("The site took too long to answer.")
    TOO_LARGE = "too-large", _("The page is larger than the limit.")
    REDIRECTS = "redirects", _("The address leads on to too many others.")
    GONE = "gone", _("The site says that there is no such page, or sends readers to its front page.")
    TURNED_AWAY = "turned-away", _("The site would not give us the page. It may need a subscription.")
    BROKEN = "broken", _("The site’s answer was an error, or was cut short.")


class SourceLink(models.Model):
    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="link")
    # When to visit next. A visit begins by putting this off, so one that is killed is simply made again.
    due_at = models.DateTimeField(db_index=True)
    copy_wanted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    tries = models.PositiveSmallIntegerField(default=0)  # At the copy that is wanted.
    copy_failure = models.CharField(max_length=20, choices=Failure, blank=True)

    checked_at = models.DateTimeField(null=True)
    failure = models.CharField(max_length=20, choices=Failure, blank=True)  # Of the last visit.
    missing_since = models.DateTimeField(null=True)
    dead = models.BooleanField(default=False)
    # A reviewer has said whether it is dead, and visits no longer decide.
    decided = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Link of source {self.pk}"
