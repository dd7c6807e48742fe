"""Note a backup, a verification, a restore or a static copy, for the desk."""

import logging

from django.db import DatabaseError, transaction
from django.utils import timezone

from archive.models import Chore, Upkeep, User

logger = logging.getLogger(__name__)


def note(user: User, chore: Chore, problems: int = 0, *, revision: int = 0) -> None:
    """An archive that cannot be written to is the one that most needs a backup, so failing here undoes nothing."""
    try:
        with transaction.atomic():
            Upkeep.objects.create(chore=chore, at=timezone.now(), by=user, problems=problems, revision=revision)
    except DatabaseError:
        logger.warning("The %s was done, but the archive could not be written to, so the desk will not show it.", chore)
