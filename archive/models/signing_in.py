"""What guards signing in: recovery codes, and counts of wrong tries. Authenticators are in django-otp's table."""

from django.db import models

from .accounts import User


class RecoveryCode(models.Model):
    """Stands in once for a code from the authenticator app. Using it deletes it."""

    account = models.ForeignKey(User, models.PROTECT, related_name="+")
    digest = models.CharField(max_length=64)


class WrongTries(models.Model):
    # A keyed digest of the username as typed, which may belong to nobody, or be a password in the wrong box.
    who = models.CharField(max_length=64)
    door = models.CharField(max_length=50)
    count = models.PositiveIntegerField(default=0)
    next_try_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["who", "door"], name="one_count_for_each_door")]
