"""Make a static copy of the public site, and say how far the last one has fallen behind."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from archive.models import Ability, Action, Chore, Gone, HistoryEntry, Merge, Upkeep, User
from archive.public import reading
from archive.values.errors import BadValue
from memorial.copying.building import Built, build

from .refreshing import refresh_all
from .upkeep import note
from .writing import require

# Each may have taken something off a page that is still there.
_TAKING_DOWN = (
    *(Action.HIDDEN, Action.QUOTATION_HIDDEN, Action.COPY_KEPT_PRIVATE, Action.RETRACTED, Action.NAME_PROTECTED),
    *(Action.PORTRAIT_CONSENT_ENDED, Action.WISHED, Action.WISH_GRANTED, Action.CONTACT_CONFIRMED, Action.ERASED),
)


def copy_url(text: str) -> str:
    """Where a copy will be, which may be a folder of a site."""
    try:
        parts = urlsplit(text := text.strip().rstrip("/"))
        plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        plain = False
    if text and (not plain or not text.isprintable() or set(text) & set(" ?#@\"'<>\\")):
        raise BadValue(_("Give the copy’s address in full, such as https://memorial.example.org."))
    return text


def make_copy(user: User, folder: Path, url: str = "") -> Built:
    """The caller notes it for the desk, once the copy is safe."""
    require(user, Ability.ADMINISTER)
    return build(folder, refresh_all, copy_url(url))


def note_copy(user: User, built: Built) -> None:
    """One that the archive outran is not to be uploaded, so the desk goes on warning of the one before."""
    if built.settled:
        note(user, Chore.STATIC_COPY, len(built.failed) + len(built.in_the_way), revision=built.revision)


@dataclass(frozen=True, slots=True)
class LastCopy:
    made: Upkeep
    behind: bool
    shows_too_much: bool


def last_copy() -> LastCopy | None:
    if not (made := Upkeep.last(Chore.STATIC_COPY)):
        return None
    if made.revision == reading.latest_revision():
        return LastCopy(made, False, False)
    gone = Gone.objects.filter(revision__gt=made.revision, kind__in=("person", "event"))
    since = HistoryEntry.objects.filter(at__gte=made.at, action__in=_TAKING_DOWN)
    return LastCopy(made, True, gone.exclude(id__in=Merge.objects.values("victim")).exists() or since.exists())
