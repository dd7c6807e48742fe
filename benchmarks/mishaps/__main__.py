"""Kill commands at random moments, or let them run out of disk, and check that the archive is whole each time.

    .venv/bin/python -m benchmarks.mishaps FOLDER [--kills 50] [--full-disks 12] [--people 150] [--seed 1]

An archive of invented people is made under FOLDER, on SQLite or on the empty database in DATABASE_URL. A full disk is
a limit on the size of the command's own files. With --small-disk, FOLDER must be on a file system of its own, of at
most 512 MB, and that is really filled.

After each mishap `verify` must pass, every change that a command ever reported as done must still be there, and the
command must succeed when it is run again. To try another command, add it to OPERATIONS in operations.py.
"""

import argparse
import os
from pathlib import Path

from .archives import Archive
from .operations import OPERATIONS
from .trials import Trial


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.mishaps", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    for option, default in (("--kills", 50), ("--full-disks", 12), ("--people", 150), ("--seed", 1)):
        parser.add_argument(option, type=int, default=default)
    parser.add_argument("--small-disk", action="store_true")
    parser.add_argument("--only", nargs="+", choices=OPERATIONS, default=list(OPERATIONS))
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    archive = Archive(options.folder, options.people, options.seed, os.environ.get("DATABASE_URL", ""))
    trial = Trial(archive, [name for name in OPERATIONS if name in ("publish", *options.only)])
    print("Kills:", dict(trial.repeat(trial.kill, options.kills)), flush=True)
    # A PostgreSQL server's disk is not ours to fill.
    if not archive.database_url:
        mishap = trial.fill_disk if options.small_disk else trial.limit_files
        print("Full disks:", dict(trial.repeat(mishap, options.full_disks)))
    print(f"The archive was whole after each, and all {len(trial.acknowledged)} acknowledged changes are there.")


if __name__ == "__main__":
    main()
