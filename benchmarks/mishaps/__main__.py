"""Kill every kind of write at random moments, or let it run out of disk, and check the archive each time.

    .venv/bin/python -m benchmarks.mishaps FOLDER [--kills 60] [--full-disks 15] [--people 24] [--seed 1]

Archives of invented people are made under FOLDER, on SQLite. With DATABASE_URL they are in new databases beside that
one, so its user must be allowed to create them. A full disk is a limit on the size of the command's own files. With
--small-disk, FOLDER must be on a file system of its own, of at most 512 MB, and that is really filled.

After each mishap `verify` must pass, every change that was ever reported as done must still be there, and the work
must succeed when it is run again. To try another kind, add it to OPERATIONS in operations.py.
"""

import argparse
import gc
import os
import random
from importlib import import_module
from pathlib import Path

import django

# So that a short list takes several transactions, as a long one does.
_SMALL_BATCHES = {
    "archive.curation.transactions": "BATCH_SIZE",
    "archive.importing.runner": "BATCH_ROWS",
    "archive.importing.undo": "UNDO_ROWS",
}


def _load_the_program() -> None:
    for name in [each for each in os.environ if each.startswith("MEMORIAL_")]:
        del os.environ[name]
    os.environ |= {"DJANGO_SETTINGS_MODULE": "memorial.settings", "MEMORIAL_CAPTURE": "off"}
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parents[2])
    django.setup()
    for module, name in _SMALL_BATCHES.items():
        setattr(import_module(module), name, 16)
    from django.db.migrations.loader import MigrationLoader

    from memorial.management import command_list

    MigrationLoader(None)
    command_list.overview()
    import_module("archive.curation.take_downs.log")
    gc.freeze()


def main() -> None:
    _load_the_program()
    from .archives import Archive
    from .operations import OPERATIONS
    from .trials import NOT_STOPPED_BY_A_FULL_DISK, Trial

    parser = argparse.ArgumentParser(
        "python -m benchmarks.mishaps", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    for option, default in (("--kills", 60), ("--full-disks", 15), ("--people", 24), ("--seed", 1)):
        parser.add_argument(option, type=int, default=default)
    parser.add_argument("--small-disk", action="store_true")
    parser.add_argument("--only", nargs="+", choices=OPERATIONS, default=list(OPERATIONS))
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if others := {each.name for each in options.folder.iterdir()} - {"empty"}:
        parser.error(f"Choose a new folder: this one holds {min(others)}.")
    archive = Archive(options.folder.resolve(), options.people, random.Random(options.seed)).another("archive")
    names = [name for name in OPERATIONS if name in ("publish", *options.only)]
    # What the old release stored is on SQLite.
    trial = Trial(archive, names := [name for name in names if not (archive.database and name == "upgrade")])
    print("Kills:", dict(trial.repeat(trial.kill, options.kills, names)), flush=True)
    # A PostgreSQL server's disk is not ours to fill.
    if not archive.database and options.full_disks:
        mishap = trial.fill_disk if options.small_disk else trial.limit_files
        stoppable = [name for name in names if name not in NOT_STOPPED_BY_A_FULL_DISK]
        print("Full disks:", dict(trial.repeat(mishap, options.full_disks, stoppable)))
    print(f"The archive was whole after each, and all {len(trial.acknowledged)} acknowledged changes are there.")


if __name__ == "__main__":
    main()
