"""One-time links: an invitation to make an account, or a way back in to one. Only a link's digest is kept."""

from django.db import models
from django.utils import timezone

from .accounts import Role, User
from .columns import one_of


class AccountLink(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    # When it was used, cancelled or replaced.
    ended_at = models.DateTimeField(null=True)

    # A sign-in link has an account. An invitation has none.
    account = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    resets_authenticator = models.BooleanField(default=False)

    invitee = models.CharField(max_length=150, blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.CONTRIBUTOR)
    sees_confidential = models.BooleanField(default=False)

    class Meta:
        constraints = [one_of("role", Role.values, "link_role_known")]

    def __str__(self) -> str:
        return f"Link {self.pk}"

    @classmethod
    def usable(cls) -> models.QuerySet["AccountLink"]:
        return cls.objects.filter(ended_at=None, expires_at__gt=timezone.now())

    @property
    def expired(self) -> bool:
        return self.expires_at <= timezone.now()
