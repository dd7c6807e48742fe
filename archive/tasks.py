"""Background work.

There is no queue: what is left to do is read from the archive itself, and each step is one transaction. A worker can
therefore be killed at any moment, and several can run at once.
"""

from archive.curation.bulk_reviews import continue_some
from archive.curation.duplicates import compare_some
from archive.curation.erasing import wipe_some
from archive.curation.letters import purge_some
from archive.curation.merging import merge_some
from archive.curation.notices import send_some
from archive.curation.pausing import pause
from archive.curation.refreshing import refresh_some
from archive.curation.sittings import unmerge_some
from archive.curation.take_downs import follow_some
from archive.importing.background import import_some
from archive.preservation.holding import sweep_held


def run_due() -> bool:
    """Do one step of whatever is waiting. Returns whether there was anything."""
    steps = (
        *(follow_some, wipe_some, refresh_some, send_some, continue_some, import_some, purge_some),
        *(unmerge_some, merge_some, compare_some, sweep_held),
    )
    if worked := any(step() for step in steps):
        # Even with no writer waiting: the server's readers share this process.
        pause(always=True)
    return worked
