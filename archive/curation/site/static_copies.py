"""Note that a static copy of the public site was made, and say how far it has fallen behind."""

from dataclasses import dataclass

from django.conf import settings
from django.utils.translation import gettext as _

from archive.curation.backups.upkeep import note
from archive.models import Action, Chore, CopyStatus, Gone, HistoryEntry, Merge, Upkeep, User
from archive.models.subjects import TABLES
from archive.public import read
from archive.values.copy_addresses import is_copy_url
from archive.values.errors import BadValue

# Each may have taken something off a page that is still there.
_TAKING_DOWN = (
    *(Action.HIDDEN, Action.QUOTATION_HIDDEN, Action.COPY_KEPT_PRIVATE, Action.RETRACTED, Action.NAME_PROTECTED),
    *(Action.PORTRAIT_CONSENT_ENDED, Action.WISHED, Action.WISH_GRANTED, Action.CONTACT_CONFIRMED, Action.ERASED),
)


def copy_url(text: str) -> str:
    """Where a copy will be, which may be a folder of a site."""
    if (text := text.strip().rstrip("/")) and not is_copy_url(text):
        raise BadValue(_("Give the copy’s address in full, such as https://memorial.example.org."))
    return text


def note_copy(user: User, revision: int, problems: int) -> None:
    """Nothing in the copy is older than this public revision."""
    note(user, Chore.STATIC_COPY, problems, revision=revision)


@dataclass(frozen=True, slots=True)
class LastCopy:
    made: Upkeep
    behind: bool
    shows_too_much: bool


def last_copy() -> LastCopy | None:
    if not (made := Upkeep.last(Chore.STATIC_COPY)):
        return None
    # The copy that the server keeps has taken the place of those that were made before it.
    if settings.MEMORIAL_COPY and CopyStatus.objects.filter(began_at__gt=made.at, sent_at__isnull=False).exists():
        return None
    if made.revision == read.latest_revision():
        return LastCopy(made, False, False)
    gone = Gone.objects.filter(revision__gt=made.revision, kind__in=list(TABLES))
    since = HistoryEntry.objects.filter(at__gte=made.at, action__in=_TAKING_DOWN)
    return LastCopy(made, True, gone.exclude(id__in=Merge.objects.values("victim")).exists() or since.exists())
