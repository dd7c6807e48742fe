"""The last part of an erasure: make what was deleted leave the disk. Each tombstone says how far that has come."""

import time
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from archive.db.disk_reserve import NoRoom
from archive.models import Tombstone
from archive.preservation.files import disk_wipe, held_files, stored_files
from archive.values.errors import Refused

from .doubts import take_out_the_rest

_TRIES = 6
_SECONDS_BETWEEN_TRIES = 1
# Anyone can ask for a removal or try to sign in, so those can put a wiping off only for this long.
_OVERDUE_AFTER = timedelta(minutes=10)


def _wipe() -> bool:
    stones = list(Tombstone.objects.filter(wiped=False))
    ours = Tombstone.objects.filter(id__in=[each.id for each in stones])
    if not all(each.compacted for each in stones):
        for stone in stones:
            take_out_the_rest(stone)
        for sha256 in {sha256 for each in stones for sha256 in each.files_left}:
            stored_files.remove(sha256)
        held_files.sweep_held(0)
        ours.update(files_left=[])
        since = min(each.erased_at for each in stones if not each.compacted)
        if not disk_wipe.compact(overdue=timezone.now() - since > _OVERDUE_AFTER):
            return False
        ours.update(compacted=True)
    return disk_wipe.empty_log() and ours.update(wiped=True) >= 0


def wipe_patiently() -> bool:
    """Returns whether it is finished. A take-down, a long reader or a want of room can hold it up."""
    with suppress(NoRoom):
        for number in range(_TRIES):
            time.sleep(number and _SECONDS_BETWEEN_TRIES)
            if _wipe():
                return True
    return False


def wipe_some() -> bool:
    """Finish the wiping that a crash or anything else held up. Returns whether any was finished."""
    try:
        return Tombstone.objects.filter(wiped=False).exists() and _wipe()
    except Refused:  # By a bucket, or for want of room. It is tried again, and must not hold up other work.
        return False
