"""Fill an empty archive from a backup, and keep it closed unless what was taken down since then is down again."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.db import DatabaseError
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.derived_tables import fill_derived
from archive.curation.stale_records import refresh_some
from archive.curation.take_downs.log import note_beginning
from archive.curation.take_downs.replay import Logs, Reapplied, erase_again, take_down_again
from archive.curation.transactions import require, writing
from archive.db.write_lock import urgently
from archive.models import Ability, Action, Chore, Revision, StoredFile, User
from archive.models.backups import TakeDown
from archive.preservation.backups import contents as backup_contents
from archive.preservation.backups import loader
from archive.preservation.backups.bags import Bag, Damaged, open_bag
from archive.preservation.backups.tables import backed_up_models, label_of
from archive.preservation.files import stored_files
from archive.preservation.take_downs import log_copies
from archive.values.errors import Refused

from .upkeep import note

# What an archive holds once it has been set up and before anything is entered. A restore replaces these.
_SETTING_UP = frozenset(
    {
        *("archive.revision", "archive.archivesettings", "archive.historyentry", "archive.upkeep", "archive.user"),
        *("archive.accountlink", "archive.recoverycode", "archive.wrongtries", "otp_totp.totpdevice"),
        *("archive.takedown", "archive.copystatus"),
    }
)


@dataclass(slots=True)
class Restored:
    contents: backup_contents.Contents
    reapplied: Reapplied
    accounts_replaced: int
    erasures_left: bool = False  # They are withdrawn, but erasing them failed.


def require_empty() -> None:
    if any(each._base_manager.exists() for each in backed_up_models() if label_of(each) not in _SETTING_UP):
        raise Refused(
            _("This archive already holds records, and nothing was changed. Restore into a new folder or database.")
        )


def restore(
    user: User, path: Path, logs: Logs, adopt_secret: Callable[[str], None], *, key: str = "", opening: bool = False
) -> Restored:
    """All or nothing. What the logs know to have been taken down later is never public, even for a moment."""
    require(user, Ability.ADMINISTER)
    require_empty()
    with open_bag(path, key) as bag:
        contents = backup_contents.contents_of(bag)
        loader.check_release(contents)
        with bag.open(backup_contents.SECRET) as file:
            secret = file.read(1000).decode("ascii", "ignore").strip()
        copied: list[str] = []
        try:
            with loader.one_transaction():
                Revision.lock()
                require_empty()
                accounts = User.objects.people().count()
                loader.load_tables(bag, contents)
                logs.ours()  # Refuses another archive's log while nothing is changed.
                _copy_files(bag, contents, copied)
                adopt_secret(secret)
                # Accounts are the backup's now.
                fill_derived(user := operator())
                result = Restored(contents, take_down_again(user, logs, contents.made_at), accounts)
                if label_of(TakeDown) not in contents.tables and not result.reapplied.later:
                    note_beginning(contents.made_at)
                while refresh_some():
                    pass
                Revision.lock()
                # A backup that was made while the archive was closed has that doubt in it still.
                told = bool(logs.given) or (result.reapplied.later > 0 and not is_closed())
                sure = opening or (told and not result.reapplied.doubts)
                Revision.objects.update(closed=not sure, era=secrets.token_hex(4))
                Revision.advance_public()
        except BaseException:
            with suppress(DatabaseError, OSError, Refused):
                for sha256 in copied:
                    stored_files.remove(sha256)
            raise
    note(user, Chore.RESTORE, len(contents.unsound_files))
    _carry_on_the_log(path.resolve().parent, result.reapplied)
    try:
        erase_again(user, result.reapplied)
    except (DatabaseError, OSError, Refused):
        result.erasures_left = True
    return result


def _carry_on_the_log(folder: Path, reapplied: Reapplied) -> None:
    """The log beside the backup would otherwise stop here, and the next restore would take it for whole."""
    if any(log.archive and log.path.resolve().parent == folder for log in reapplied.logs):
        with suppress(OSError):  # A backup may well be on a disk that cannot be written to.
            log_copies.keep_in(folder)
    log_copies.catch_up()


def is_closed() -> bool:
    return Revision.objects.filter(closed=True).exists()


def open_to_readers(user: User) -> None:
    """On an administrator's word that nothing shown has been taken down since the backup."""
    with writing(user, Ability.ADMINISTER) as write:
        if Revision.objects.filter(closed=True).update(closed=False):
            write.log(Action.ARCHIVE_OPENED)
            write.change_public_settings()


def _copy_files(bag: Bag, contents: backup_contents.Contents, copied: list[str]) -> None:
    unsound = set(contents.unsound_files)
    for sha256 in list(StoredFile.objects.values_list("pk", flat=True)):
        if not stored_files.is_hash(sha256) or (
            bag.hashes.get(backup_contents.file_path(sha256)) != sha256 and sha256 not in unsound
        ):
            raise Damaged(_("%s is missing") % ascii(backup_contents.file_path(sha256)[:120]))
        if loader.put_back(bag, sha256):
            copied.append(sha256)


def restore_files(user: User, path: Path, key: str = "") -> tuple[int, list[str]]:
    """Mend the stored files of an archive that is in use. Returns how many were, and those that are still unsound."""
    require(user, Ability.ADMINISTER)
    with open_bag(path, key) as bag:
        unsound = [
            each for each in list(StoredFile.objects.values_list("pk", flat=True)) if stored_files.fault_of(each)
        ]
        for sha256 in unsound:
            loader.put_back(bag, sha256)
    left = [each for each in unsound if stored_files.fault_of(each)]
    return len(unsound) - len(left), left


def reapply(user: User, logs: Logs, *, opening: bool = False) -> Reapplied:
    """For the archive as it is. It is safe to do again."""
    require(user, Ability.ADMINISTER)
    with urgently(), Revision.locked():
        result = take_down_again(user, logs)
        if opening or (logs.given and not result.doubts):
            open_to_readers(user)
    log_copies.catch_up()
    erase_again(user, result)
    return result
