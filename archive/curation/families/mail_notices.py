"""Mail notices, where SMTP is configured. None holds a name, a link's secret, or anything that the public wrote."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.validators import validate_email
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.transactions import writing
from archive.models import Ability, ArchiveSettings, Letter, Notice

logger = logging.getLogger(__name__)

# Whatever arrives within this time shares one notice.
_GATHERING = {True: timedelta(minutes=1), False: timedelta(minutes=15)}
MOST_TRIES = 8


def addresses_in(text: str) -> list[str]:
    found = []
    for each in text.replace(",", " ").split():
        try:
            validate_email(each)
        except ValidationError:
            continue
        found.append(each)
    return found


def tell_moderators(*, urgent: bool) -> None:
    if settings.MEMORIAL_SENDS_MAIL and addresses_in(ArchiveSettings.load().notices_to):
        due_at = timezone.now() + _GATHERING[urgent]
        Notice.objects.get_or_create(letter=None, urgent=urgent, tries=0, defaults={"due_at": due_at})


def tell_sender(letter: Letter) -> None:
    """Only once a moderator has answered, so that the form cannot be used to send mail to a stranger."""
    if settings.MEMORIAL_SENDS_MAIL and addresses_in(letter.reach):
        Notice.objects.create(letter=letter, due_at=timezone.now())


def send_some() -> bool:
    """Send one notice. Returns whether any was due."""
    due = Notice.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    if not due.exists():
        return False
    with writing(operator(), Ability.PROPOSE) as write:
        if not (notice := due.select_related("letter").first()):
            return False
        # Put off before it is tried, so that no other worker sends it too, and a crash only delays it.
        notice.tries += 1
        notice.due_at = write.now + timedelta(minutes=2**notice.tries)
        notice.save()
    try:
        if settings.MEMORIAL_SENDS_MAIL:
            _message(notice).send()
    except OSError as error:
        logger.warning("A mail notice could not be sent (%s), on try %d.", type(error).__name__, notice.tries)
        if notice.tries < MOST_TRIES:
            return True
    Notice.objects.filter(id=notice.id).delete()
    return True


def _message(notice: Notice) -> EmailMessage:
    archive = ArchiveSettings.load()
    if letter := notice.letter:
        subject, to = _("Your letter has been answered"), addresses_in(letter.reach)[:1]
        lines = [_("A moderator has read your letter. The private link that you were given shows the outcome.")]
        lines += [letter.answer, _("If you did not write to us, please ignore this."), settings.MEMORIAL_URL]
    else:
        subject = _("There is a request to remove") if notice.urgent else _("Something is waiting for a moderator")
        to, lines = addresses_in(archive.notices_to), [f"{subject}.", f"{settings.MEMORIAL_URL}/admin/letters/"]
    body = "\n\n".join(filter(None, lines))
    return EmailMessage(
        " ".join(f"{archive.name}: {subject}".split()), body, to=to, headers={"Auto-Submitted": "auto-generated"}
    )
