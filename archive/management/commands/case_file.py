"""Write everything held on one person to a zip."""

import os
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.exporting.case_files.bundles import write_case_file
from archive.management.base import ArchiveCommand, DoneInPart
from archive.management.people import people_with_ids
from archive.values.errors import Refused


class Command(ArchiveCommand):
    help = (
        "Write everything held on one person, for a lawyer or a family: a zip with a printable account of each fact, "
        "its sources, disputes and decisions, and the sources' files with their hashes.\n\n"
        "Other people's names and files about them are left out, and it lists what it left out. Read it before you "
        "hand it on. It is entered in the person's history."
    )
    example = "memorial case_file k3fw9tq2mx --output case.zip"
    reports = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("person", metavar="PERSON_ID", help="the last part of the address of their page")
        parser.add_argument("--output", required=True, type=Path, metavar="FILE", help="the zip to write")
        parser.add_argument(
            "--confidential", action="store_true", help="include confidential sources and family contacts"
        )

    def check_usage(self, **options: Any) -> None:
        output = options["output"]
        if (output.exists() and not output.is_file()) or not output.parent.is_dir():
            raise Refused(f"Cannot write {output}: choose a file in a folder that exists.")

    def handle(self, *args: Any, person: str, output: Path, confidential: bool, **options: Any) -> None:
        person = people_with_ids([person]).get().id
        try:
            # It appears whole or not at all.
            with tempfile.TemporaryDirectory(dir=output.resolve().parent, prefix=".export-") as folder:
                (draft := Path(folder, "case.zip")).touch(mode=0o600)
                with draft.open("wb") as file:
                    result = write_case_file(operator(), person, file, confidential=confidential)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(output.resolve())
        except OSError as error:
            raise Refused(f"{output} could not be written: {error.strerror}.") from error
        lines = [
            f"Wrote {output} (claims: {result.claims:,}, files: {len(result.files):,}). It is private.",
            "Left out:",
        ]
        self.report(
            {"output": str(output), **asdict(result)}, "\n".join([*lines, *(f"  {e}" for e in result.left_out)])
        )
        if result.unsound_files:
            raise DoneInPart
