"""Log whatever makes the site show less, in the transaction that does it. `replay` reads the log back.

To add a kind of take-down, add a `Kind` to KINDS. An action that can take nothing down belongs in SHOW_NO_LESS.
"""

import datetime
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import islice

import msgspec
from django.db import transaction
from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.transactions import BATCH_SIZE, chunks
from archive.models import Action, HistoryEntry, Revision
from archive.models.backups import TakeDown
from archive.models.duplicates import group_of
from archive.preservation.files import disk_wipe, stored_files
from archive.preservation.take_downs import log_copies, log_format
from archive.preservation.take_downs.log_format import Removal
from archive.preservation.take_downs.seals import seal
from archive.values.errors import Refused
from archive.values.subjects import SUBJECT_COLUMNS, About, Subject

from .facts import kinds_for
from .kinds import ARCHIVE, Entry, Kind, grouped
from .mentions import ANSWERED, TAKEN_OUT
from .pages import OF_PAGES
from .people import BARRED, OF_PEOPLE
from .places import OF_PLACES
from .records import OF_RECORDS
from .text_versions import OF_VERSIONS

# In the order in which a restore applies them.
KINDS: tuple[Kind, ...] = (
    *OF_PEOPLE,
    *OF_RECORDS,
    *OF_PLACES,
    OF_PAGES,
    *OF_VERSIONS,
    *(kind for about in About for kind in kinds_for(about)),
    ANSWERED,
    TAKEN_OUT,
    BARRED,
)

SHOW_NO_LESS = frozenset(
    {
        # They add to the site, or put it in another order.
        *(Action.ACCEPTED, Action.PUBLISHED, Action.MOVED, Action.TOLL_CHOSEN, Action.CORRECTION_PUBLISHED),
        *(Action.PLACE_SETTLED, Action.BASIS_RECORDED, Action.WAIT_PASSED, Action.ARCHIVE_OPENED),
        # They touch nothing that is public. What an undo takes off a page, it also logs as rejected or untagged.
        *(Action.ADDED, Action.PROPOSED, Action.REOPENED, Action.NOTED, Action.TEXT_ADDED, Action.CAPTURED),
        *(Action.IMPORTED, Action.IMPORT_UNDONE, Action.PAIR_DIFFERENT, Action.PAIR_UNSURE, Action.ACCOUNT_CHANGED),
        *(Action.FILE_ADDED, Action.FILE_SET_ASIDE, Action.FILE_BROUGHT_BACK),
        *(Action.EDITED_IN_BULK, Action.EXPORTED),
        *(Action.QUESTION_ASKED, Action.QUESTION_CLOSED, Action.QUESTION_REOPENED),
        *(Action.CONTACT_ADDED, Action.CONTACT_CHANGED, Action.LINK_RENEWED, Action.WISH_DECLINED),
        *(Action.PAGE_WRITTEN, Action.PAGE_CHANGE_REJECTED, Action.MENU_ORDERED),
        *(Action.LETTER_DECIDED, Action.WORD_LIST_CHANGED, Action.COPY_ABANDONED),
    }
)
LOGGED = frozenset(action.value for kind in KINDS for action in (*kind.down_by, *kind.back_by))
# Not a take-down: the log knows nothing of the time before this line.
BEGUN = "begun"

_replaying = ContextVar("replaying", default=False)


@contextmanager
def replaying() -> Iterator[None]:
    """For taking down what is in the log already."""
    token = _replaying.set(True)
    try:
        yield
    finally:
        _replaying.reset(token)


def _records(kind: Kind, entries: Sequence[Entry], actions: Sequence[Action]) -> set[str]:
    about = kind.record or (lambda entry: entry.id_of(kind.about))
    ids = sorted({str(id_) for entry in entries if entry.action in actions and (id_ := about(entry))})
    return {id_ for some in chunks(ids) for id_ in group_of(*some)} if kind.about == "person" else set(ids)


def _logged_before(kind: Kind, ids: set[str]) -> set[str]:
    topics = {log_format.topic(kind.what, id_): id_ for id_ in ids}
    found = (TakeDown.objects.filter(about__in=some).values_list("about", flat=True) for some in chunks(list(topics)))
    return {topics[about] for some in found for about in some}


def _lines(kind: Kind, entries: Sequence[Entry], now: datetime.datetime) -> Iterator[Removal]:
    lowered = _records(kind, entries, list(kind.down_by))
    raised = _logged_before(kind, _records(kind, entries, list(kind.back_by)))
    if not (ids := sorted(lowered | raised)):
        return
    # Whole groups are read together, because what is down on one of their records may cover the others.
    parts = (group_of(*some) if kind.about == "person" else some for some in chunks(ids))
    down = grouped(pair for some in parts for pair in kind.read(some))
    for id_ in ids:
        if (items := down.get(id_, ())) and kind.sealed:
            yield Removal(kind.what, kind.about, id_, now, sealed=seal(msgspec.json.encode(items)))
        elif items or id_ in raised:
            yield Removal(kind.what, kind.about, id_, now, items=items)


def _add(lines: Sequence[Removal]) -> None:
    operator()  # The archive is known by this account.
    keys = [log_format.last_key(), *(secrets.token_hex(8) for _line in lines)]
    linked = zip(lines, keys, keys[1:], strict=False)
    log_format.store([msgspec.structs.replace(line, after=after, key=key) for line, after, key in linked])
    transaction.on_commit(log_copies.catch_up, robust=True)


def note(entries: Sequence[Entry]) -> None:
    """Call it while the lock is held, once the changes are made."""
    if not _replaying.get():
        now = timezone.now()
        if lines := [line for kind in KINDS for line in _lines(kind, entries, now)]:
            _add(lines)


def note_beginning(at: datetime.datetime) -> None:
    _add([Removal(BEGUN, ARCHIVE, ARCHIVE, at)])


def catch_up_with_history() -> None:
    """For an archive from a release that logged less. Its older backups are then covered too."""
    with Revision.locked():
        if not TakeDown.objects.exists():
            lowering = {action for kind in KINDS for action in kind.down_by}
            history = HistoryEntry.objects.filter(action__in=lowering).order_by("id")
            rows = history.values_list("action", "source", "detail", *SUBJECT_COLUMNS).iterator()
            while some := list(islice(rows, BATCH_SIZE)):
                note([Entry(row[0], Subject.among(row[3:]), row[1], row[2] or {}) for row in some])
    disk_wipe.drop_outdated_copies()
    with suppress(Refused):  # Trouble with a bucket must not hold an upgrade up. The next erasure tries again.
        stored_files.remove_hidden()


def follow_some() -> bool:
    """Background work: bring this server's own files into line with what any server has taken down."""
    log_copies.catch_up(quietly=True)
    disk_wipe.drop_outdated_copies()
    return False
