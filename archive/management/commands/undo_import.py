"""Take an import back from the command line."""

from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.importing import import_numbered
from archive.importing.progress import Bar
from archive.importing.undo import Undoing, foresee, undo
from archive.management.base import ArchiveCommand, DoneInPart

IDS_LISTED = 20


class Command(ArchiveCommand):
    help = (
        "Take an import back, finished or not: the people it added, and its changes. Undoing an edition also takes "
        "back what was accepted or published from it. Whoever has since been built on is kept, and listed with the "
        "reason. If it is cut short, run it again."
    )
    example = "memorial undo_import 3"
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", type=int, metavar="ID", help="the number of the import")
        parser.add_argument("--dry-run", action="store_true", help="show what would go and stay, and change nothing")

    def handle(self, *args: Any, number: int, dry_run: bool, **options: Any) -> None:
        batch = import_numbered(number)
        result = foresee(batch) if dry_run else undo(operator(), batch, Bar("Undoing"))
        kept = [{"id": id_, "reason": str(why.label)} for id_, why in sorted(result.kept.items())]
        data = {"import": number, "removed": result.removed, "reverted": result.reverted, "kept": kept}
        data["published"] = result.published
        done = f"Import {number} undone" + " in part" * bool(kept)
        if kept and not (result.removed or result.reverted):
            done = f"Nothing of import {number} could be undone"
        self.report(data, _in_words("Dry run, nothing changed" if dry_run else done, result))
        if kept:
            raise DoneInPart


def _in_words(heading: str, result: Undoing) -> str:
    lines = [f"{heading}: {result.removed:,} removed, {result.reverted:,} put back as they were."]
    if result.published:
        lines.append(f"Public pages that change or go: {result.published:,}.")
    for reason, ids in result.kept_by_reason().items():
        more = f" and {len(ids) - IDS_LISTED:,} more (--json lists them all)" if len(ids) > IDS_LISTED else ""
        lines += [f"Kept {len(ids):,}: {reason.label}", f"  {' '.join(ids[:IDS_LISTED])}{more}"]
    return "\n".join(lines)
