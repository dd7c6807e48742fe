"""Fill an empty archive from a backup, and take out again whoever was withdrawn or erased after it was made."""

import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.db import DatabaseError
from django.db.models import Q
from django.utils.translation import gettext as _

from archive.models import Ability, Action, Chore, Event, HistoryEntry, Merge, Revision, State, StoredFile, User, Victim
from archive.preservation import backups, files, loading, removals
from archive.preservation.bags import Bag, Damaged, open_bag
from archive.preservation.removals import Removal
from archive.preservation.tables import kept_models, label_of
from archive.values.errors import Refused

from .accounts import operator
from .erasing import erase
from .events import withdraw_events
from .publishing import withdraw
from .rebuilding import fill_derived
from .unmerging import unmerge
from .upkeep import note
from .writing import chunks, require

# What an archive holds once it has been set up and before anything is entered. A restore replaces these.
_SETTING_UP = frozenset(
    {
        *("archive.revision", "archive.archivesettings", "archive.historyentry", "archive.upkeep", "archive.user"),
        *("archive.accountlink", "archive.recoverycode", "archive.wrongtries", "otp_totp.totpdevice"),
    }
)


@dataclass(slots=True)
class Reapplied:
    withdrawn: int = 0
    erased: int = 0


@dataclass(slots=True)
class Restored:
    contents: backups.Contents
    reapplied: Reapplied = field(default_factory=Reapplied)
    accounts_replaced: int = 0
    erasures_left: bool = False  # They are withdrawn, but erasing them failed.


def require_empty() -> None:
    if any(each._base_manager.exists() for each in kept_models() if label_of(each) not in _SETTING_UP):
        raise Refused(
            _("This archive already holds records, and nothing was changed. Restore into a new folder or database.")
        )


def read_removals(paths: Iterable[Path]) -> list[Removal]:
    """From lists of removals or later backups, and from this data folder's own list if it has one."""
    found: list[Removal] = []
    for path in [*paths, *filter(Path.exists, [removals.own_list()])]:
        if path.is_dir() and (path / removals.FILE_NAME).exists():
            path = path / removals.FILE_NAME
        elif (path / backups.SECRET).exists():
            continue  # A data folder in which nobody was ever withdrawn.
        if path.is_dir() or zipfile.is_zipfile(path):
            with open_bag(path) as bag, bag.open(removals.FILE_NAME) as file:
                found += removals.read(file)
        else:
            with path.open("rb") as file:
                found += removals.read(file)
    return found


def restore(user: User, path: Path, later: Sequence[Removal], adopt_secret: Callable[[str], None]) -> Restored:
    """All or nothing. Those who were removed later are never public, even for a moment."""
    require(user, Ability.ADMINISTER)
    require_empty()
    with open_bag(path) as bag:
        result = Restored(contents := backups.contents_of(bag))
        loading.check_release(contents)
        with bag.open(backups.SECRET) as file:
            secret = file.read(1000).decode("ascii", "ignore").strip()
        copied: list[str] = []
        try:
            with loading.one_transaction():
                Revision.lock()
                require_empty()
                result.accounts_replaced = User.objects.people().count()
                loading.load_tables(bag, contents)
                _copy_files(bag, contents, copied)
                adopt_secret(secret)
                # Accounts are the backup's now.
                fill_derived(user := operator())
                result.reapplied.withdrawn = _withdraw_again(user, later)
                Revision.lock()
                Revision.advance_public()
        except BaseException:
            with suppress(DatabaseError, OSError, Refused):
                for sha256 in copied:
                    files.remove(sha256)
            raise
    note(user, Chore.RESTORE, len(contents.unsound_files))
    try:
        result.reapplied.erased = _erase_again(user, later)
    except (DatabaseError, OSError, Refused):
        result.erasures_left = True
    return result


def _copy_files(bag: Bag, contents: backups.Contents, copied: list[str]) -> None:
    unsound = set(contents.unsound_files)
    for sha256 in list(StoredFile.objects.values_list("pk", flat=True)):
        if not files.is_hash(sha256) or (bag.hashes.get(backups.file_path(sha256)) != sha256 and sha256 not in unsound):
            raise Damaged(_("%s is missing") % ascii(backups.file_path(sha256)[:120]))
        if loading.put_back(bag, sha256):
            copied.append(sha256)


def restore_files(user: User, path: Path) -> tuple[int, list[str]]:
    """Mend the stored files of an archive that is in use. Returns how many were, and those that are still unsound."""
    require(user, Ability.ADMINISTER)
    with open_bag(path) as bag:
        unsound = [each for each in list(StoredFile.objects.values_list("pk", flat=True)) if files.fault_of(each)]
        for sha256 in unsound:
            loading.put_back(bag, sha256)
    left = [each for each in unsound if files.fault_of(each)]
    return len(unsound) - len(left), left


def reapply(user: User, later: Sequence[Removal]) -> Reapplied:
    """It is safe to do again."""
    require(user, Ability.ADMINISTER)
    return Reapplied(_withdraw_again(user, later), _erase_again(user, later))


def _erase_again(user: User, later: Sequence[Removal]) -> int:
    """Outside any transaction, because an erasure ends by wiping the database's file."""
    count = 0
    for id_ in sorted({each.id for each in later if each.what == "erased"}):
        if Victim.objects.filter(id=id_).exists():
            count += len(erase(user, id_, _("Erased after the backup that this archive was restored from.")).people)
    return count


def _unknown_here(later: Sequence[Removal], kind: str, column: str) -> list[str]:
    """Those whose removal is not in this archive's history. One that is may have been reversed since, on purpose."""
    latest = {each.id: each for each in sorted(later, key=lambda each: each.at) if each.kind == kind}
    unknown = []
    for some in chunks(list(latest.values())):
        ids = {id_ for each in some for id_ in (each.id, each.through)}
        entries = list(HistoryEntry.objects.filter(**{f"{column}__in": ids}).values_list(column, "at", "action"))
        moments = {(id_, at) for id_, at, _action in entries}
        # A withdrawal since, such as one that this made before, or else the entry made at that very moment.
        since = {
            id_ for id_, at, action in entries if action == Action.WITHDRAWN and id_ in latest and at > latest[id_].at
        }
        unknown += [
            each.id for each in some if each.id not in since and (each.through or each.id, each.at) not in moments
        ]
    return unknown


def _part_from_the_erased(user: User, later: Sequence[Removal]) -> None:
    """An erasure lists every record of its person. One that it does not list had been found to be someone else."""
    erased = {each.id for each in later if each.what == "erased"}
    for ids in chunks(sorted(erased)):
        links = Merge.objects.filter(Q(victim__in=ids) | Q(into__in=ids)).values_list("victim", "into")
        for person, into in list(links):
            if (person in erased) != (into in erased):
                unmerge(user, person, _("Parted after the backup that this archive was restored from."))


def _withdraw_again(user: User, later: Sequence[Removal]) -> int:
    _part_from_the_erased(user, later)
    reason, count = _("Withdrawn after the backup that this archive was restored from."), 0
    for ids in chunks(_unknown_here(later, "person", "victim")):
        count += withdraw(user, Victim.objects.filter(id__in=ids), reason)
    for ids in chunks(_unknown_here(later, "event", "event")):
        events = Event.objects.filter(id__in=ids).exclude(state=State.WITHDRAWN)
        count += events.count()
        withdraw_events(user, events, reason)
    return count
