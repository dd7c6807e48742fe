"""Mail notices, where SMTP is configured. None holds a name, a link's secret, or anything that the public wrote."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import Value
from django.db.models.functions import Least
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.site.languages import archive_language
from archive.curation.transactions import writing
from archive.db.disk_reserve import has_room
from archive.db.write_lock import urgently
from archive.models import Ability, ArchiveSettings, Letter, MailFailure, Notice

from .answer_mail import answer_mail
from .smtp import NotSent, send

logger = logging.getLogger(__name__)

# Whatever arrives within this time shares one notice.
_GATHERING = {True: timedelta(minutes=1), False: timedelta(minutes=15)}
_LONGEST_WAIT = 60  # Minutes between tries.
# Four days' worth, for a letter's sender. A moderator's is tried for as long as their address is in the settings.
MOST_TRIES = 100


def addresses_in(text: str) -> list[str]:
    found = []
    for each in text.replace(",", " ").split():
        try:
            validate_email(each)
        except ValidationError:
            continue
        found.append(each)
    return found


def tell_moderators(*, urgent: bool, of_the_copy: bool = False) -> None:
    """Each has a notice of their own, so that one whom the mail server refuses is tried again alone."""
    if settings.MEMORIAL_SENDS_MAIL:
        due_at = timezone.now() + _GATHERING[urgent]
        for address in addresses_in(ArchiveSettings.load().notices_to):
            theirs = Notice.objects.filter(letter=None, moderator=address, urgent=urgent, of_the_copy=of_the_copy)
            if not theirs.update(due_at=Least("due_at", Value(due_at))):
                Notice.objects.create(moderator=address, urgent=urgent, of_the_copy=of_the_copy, due_at=due_at)


def tell_sender(letter: Letter) -> None:
    """Only once a moderator has answered, so that the form cannot be used to send mail to a stranger."""
    if settings.MEMORIAL_SENDS_MAIL and addresses_in(letter.reach):
        Notice.objects.create(letter=letter, due_at=timezone.now())


def send_some() -> bool:
    """Send one notice. Returns whether any was due. On a full disk only the urgent ones go."""
    due = Notice.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    if full := not has_room():
        due = due.filter(urgent=True)
    if not due.exists():
        return False
    with urgently(full), writing(operator(), Ability.PROPOSE) as write:
        if not (notice := due.select_related("letter").first()):
            return False
        # Put off before it is tried, so that no other worker sends it too, and a crash only delays it.
        notice.tries += 1
        notice.due_at = write.now + timedelta(minutes=min(2 ** min(notice.tries, 10), _LONGEST_WAIT))
        notice.save()
    this = Notice.objects.filter(id=notice.id)
    try:
        if settings.MEMORIAL_SENDS_MAIL and (to := _recipient(notice)):
            with translation.override((notice.letter and notice.letter.language) or archive_language()):
                send(to, *_subject_and_body(notice))
    except NotSent as stopped:
        logger.warning("A mail notice could not be sent (%s), on try %d.", stopped.failure.value, notice.tries)
        if not notice.letter or not (stopped.for_good or notice.tries >= MOST_TRIES):
            this.update(failure=stopped.failure)
            if stopped.failure is MailFailure.UNREACHABLE:
                # A server that hangs would otherwise hold the other background work up once for each notice.
                due.update(due_at=notice.due_at)
            return True
    this.delete()
    return True


def failures() -> list[str]:
    """For the desk: why mail is not going. It gives a moderator's address, and never a sender's."""
    rows = Notice.objects.exclude(failure="").exclude(moderator="", failure=MailFailure.RECIPIENT)
    found = rows.values_list("failure", "moderator").distinct()
    return sorted({f"{MailFailure(why).label} {who * (why == MailFailure.RECIPIENT)}".strip() for why, who in found})


def _recipient(notice: Notice) -> str:
    """Empty if they are no longer to be told."""
    if notice.letter:
        return next(iter(addresses_in(notice.letter.reach)), "")
    return notice.moderator if notice.moderator in addresses_in(ArchiveSettings.load().notices_to) else ""


def _subject_and_body(notice: Notice) -> tuple[str, str]:
    if letter := notice.letter:
        subject, lines = answer_mail(letter)
    elif notice.of_the_copy:
        subject = _("A take-down has not reached the copy of the site")
        lines = [f"{subject}.", _("The desk says why, and whether it has since."), f"{settings.MEMORIAL_URL}/admin/"]
    else:
        subject = _("There is a request to remove") if notice.urgent else _("Something is waiting for a moderator")
        lines = [f"{subject}.", f"{settings.MEMORIAL_URL}/admin/letters/"]
    return " ".join(f"{ArchiveSettings.load().name}: {subject}".split()), "\n\n".join(filter(None, lines))
