"""Import references from Zotero and the like."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.sources.references import import_references
from archive.importing.references import read_references
from archive.management.base import ArchiveCommand, DoneInPart
from archive.management.files import opened
from archive.values.errors import Refused


class Command(ArchiveCommand):
    help = (
        "Make a source of each reference in a RIS or CSL-JSON file. One that is here already is left as it is, so the "
        "same file can be imported again. One with no title is left out, and listed."
    )
    example = "memorial import_sources library.ris"
    reports = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def check_usage(self, **options: Any) -> None:
        with opened(Path(options["file"])) as file:
            self.references = read_references(file)
        if not any(each.details for each in self.references):
            raise Refused("None of the file's references has a title, so nothing was imported.")

    def creates_archive(self, **options: Any) -> bool:
        return True

    def handle(self, *args: Any, **options: Any) -> None:
        outcome = import_references(operator(), self.references)
        counts = {"created": len(outcome.created), "unchanged": outcome.unchanged}
        self.report(counts, "New sources: {created:,}. Here already: {unchanged:,}.".format(**counts))
        if outcome.left_out:
            raise DoneInPart("\n".join(f"Reference {each.number}: {each.problem}" for each in outcome.left_out))
