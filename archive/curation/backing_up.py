"""Who may back the archive up. A backup holds everything, confidential sources and password hashes included."""

from typing import IO

from archive.models import Ability, User
from archive.preservation.backups import Contents, write_backup

from .writing import require


def back_up(user: User, file: IO[bytes]) -> Contents:
    """The caller notes it for the desk, once the file is safe."""
    require(user, Ability.ADMINISTER)
    require(user, Ability.SEE_CONFIDENTIAL)
    return write_backup(file)
