"""Who may back the archive up, and with which key. A backup holds everything, confidential sources included."""

from typing import IO

from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.column_edits import apply
from archive.curation.transactions import require, writing
from archive.models import Ability, Action, ArchiveSettings, User
from archive.preservation.backups.contents import Contents, write_backup
from archive.preservation.backups.encryption import public_half


def backup_key() -> str:
    """The public half, or "" until an administrator has kept a key."""
    return ArchiveSettings.load().backup_key


def backup_name() -> str:
    return f"memorial-{timezone.now():%Y%m%d-%H%M%S}.zip{'.age' if backup_key() else ''}"


def set_backup_key(user: User, key: str) -> None:
    """Every later backup is encrypted for it. Of an identity file, only the public half is stored."""
    require(user, Ability.SEE_CONFIDENTIAL)
    with writing(user, Ability.ADMINISTER) as write:
        if apply(ArchiveSettings.load(), {"backup_key": (public := public_half(key))}):
            write.log(Action.BACKUP_KEY_CHANGED, detail={"key": public})


def back_up(user: User, file: IO[bytes]) -> Contents:
    """The caller notes it for the desk, once the file is safe."""
    require(user, Ability.ADMINISTER)
    require(user, Ability.SEE_CONFIDENTIAL)
    operator()  # A later log knows the archive by this account.
    return write_backup(file, backup_key())
