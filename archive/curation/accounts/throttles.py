"""Slow down the guessing of passwords and codes. Counts are in the database, so every worker sees the same ones.

Tries are counted by username, whether or not anyone has it, and never by address, which behind a proxy is everyone's.
"""

import math
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from archive.models import Revision, WrongTries
from archive.values.errors import Refused

TRIES_BEFORE_WAITING = 5
LONGEST_WAIT_MINUTES = 60
FORGOTTEN_AFTER = timedelta(days=1)

# Each door has its own count, so that knowing the password buys no more guesses at the code.
PASSWORD = "password"
CODE = "code"
PASSWORD_AGAIN = "password-again"


class WrongAnswer(Refused):
    """A password or a code was not the right one."""


def fingerprint(username: str) -> str:
    """The same for every spelling that either database takes for this username: PostgreSQL reads "ı" as "i"."""
    folded = unicodedata.normalize("NFKC", username).upper().casefold()
    return salted_hmac("archive.wrong-tries", folded, algorithm="sha256").hexdigest()


@contextmanager
def one_try(username: str, door: str) -> Iterator[None]:
    """Refuse while a wait is on. Otherwise run the check in the block, which raises WrongAnswer if it fails.

    The try is counted before it is checked, so guesses sent all at once get no further than guesses sent in turn.
    Never call this inside a write: the refusal would take the count back.
    """
    tries = _count(fingerprint(username), door)
    try:
        yield
    except WrongAnswer as wrong:
        if wait := _wait_in_words(tries):
            raise WrongAnswer(f"{wrong} {wait}") from None
        raise
    WrongTries.objects.filter(pk=tries.pk).delete()


def forget(username: str) -> None:
    WrongTries.objects.filter(who=fingerprint(username)).delete()


def _count(who: str, door: str) -> WrongTries:
    # Looked at without the lock first, so that a flood of refused guesses holds up nobody's save.
    _unless_waiting(who, door)
    with Revision.locked():
        now = timezone.now()
        WrongTries.objects.filter(next_try_at__lt=now - FORGOTTEN_AFTER).delete()
        tries = _unless_waiting(who, door) or WrongTries(who=who, door=door)
        tries.count += 1
        beyond = tries.count - TRIES_BEFORE_WAITING
        minutes = 0 if beyond < 0 else min(2**beyond, LONGEST_WAIT_MINUTES)
        tries.next_try_at = now + timedelta(minutes=minutes)
        tries.save()
    return tries


def _unless_waiting(who: str, door: str) -> WrongTries | None:
    tries = WrongTries.objects.filter(who=who, door=door).first()
    if tries and (wait := _wait_in_words(tries)):
        raise Refused(wait)
    return tries


def _wait_in_words(tries: WrongTries) -> str:
    minutes = math.ceil((tries.next_try_at - timezone.now()).total_seconds() / 60)
    if tries.count < TRIES_BEFORE_WAITING or minutes <= 0:
        return ""
    when = ngettext("Try again in %d minute.", "Try again in %d minutes.", minutes) % minutes
    return _("There have been too many wrong tries.") + " " + when
