"""Write the working record out, for a court, a statistician or a successor."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.exporting.working import check_destination, export_to_folder
from archive.importing.progress import Bar
from archive.management.base import ArchiveCommand, DoneInPart
from archive.values.errors import Refused


class Command(ArchiveCommand):
    help = (
        "Write people, claims, sources, events, places, merges and decisions as a Frictionless Data Package of CSV "
        "tables, with a codebook, one workbook, and the sources' files. The table `lists` says which lists name each "
        "person.\n\n"
        "It is private: it holds drafts, disputes and people who were withdrawn. An earlier export in the folder is "
        "replaced. It is entered in the history."
    )
    example = "memorial export_working for-the-commission"
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")
        parser.add_argument(
            "--confidential", action="store_true", help="include confidential sources and family contacts"
        )

    def check_usage(self, **options: Any) -> None:
        check_destination(options["folder"])

    def handle(self, *args: Any, folder: Path, confidential: bool, **options: Any) -> None:
        try:
            result = export_to_folder(operator(), folder, confidential=confidential, progress=Bar("Exporting"))
        except OSError as error:
            raise Refused(f"{folder} could not be written: {error.strerror}.") from error
        counts = ", ".join(f"{name}: {result.rows[name]:,}" for name in ("people", "claims", "sources"))
        lines = [f"Wrote {folder} ({counts}, files: {result.files:,}). It is private.", "Left out:"]
        lines += [f"  {each}" for each in result.left_out]
        self.report({"folder": str(folder), **asdict(result)}, "\n".join(lines))
        if result.unsound_files:
            raise DoneInPart
