"""Note that a static copy of the public site was made, and say how far it has fallen behind."""

from dataclasses import dataclass

from django.conf import settings
from django.utils.translation import gettext as _

from archive.curation.backups.upkeep import note
from archive.models import Chore, CopyStatus, Gone, Merge, Upkeep, User
from archive.models.subjects import TABLES
from archive.preservation.take_downs.log_format import line_in
from archive.public import read
from archive.values.copy_addresses import is_copy_url
from archive.values.errors import BadValue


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
    line = read.take_downs().order_by("-id").values_list("line", flat=True).first()
    taken_down = bool(line and (last := line_in(line.encode())) and last.at >= made.at)
    return LastCopy(made, True, taken_down or gone.exclude(id__in=Merge.objects.values("victim")).exists())
