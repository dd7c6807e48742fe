"""Check that the archive is whole, and rebuild what is derived."""

from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.backups.fixity import Verification, verify
from archive.curation.derived_tables import rebuild_everything
from archive.management.base import ArchiveCommand, DoneInPart
from archive.models import StoredFile, Victim
from archive.preservation.files.stored_files import sweep
from archive.values.errors import Refused


class Command(ArchiveCommand):
    help = (
        "Check every stored file, every public fact's citation, and that the public records equal a fresh rebuild. "
        "The site goes on meanwhile. Whatever is wrong is named, and the exit status is then 3."
    )
    example = """
        memorial verify
        memorial verify --rebuild
    """
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--rebuild", action="store_true", help="first make everything derived afresh")
        parser.add_argument("--sweep", action="store_true", help="first delete the files that no record refers to")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["sweep"] and not (StoredFile.objects.exists() or Victim.objects.exists()):
            raise Refused("This archive is empty, so any files may be another's. Check MEMORIAL_HOME and DATABASE_URL.")
        user = operator()
        if options["rebuild"]:
            rebuild_everything(user)
        if options["sweep"]:
            self.stderr.write(f"Files deleted: {sweep():,}.", style_func=str)
        found = verify(user)
        self.report({"ok": not found.problems, **asdict(found)}, _in_words(found))
        if found.problems:
            raise DoneInPart


def _in_words(found: Verification) -> str:
    lines = [f"Stored files: {found.files:,}. Public records: {found.records:,}. Public facts: {found.facts:,}."]
    for problem in found.problems:
        lines.append(problem.message)
        if problem.ids:
            lines.append(f"  {' '.join(problem.ids)}")
    if any(each.rebuilding_mends for each in found.problems):
        lines.append("`memorial verify --rebuild` makes the derived records afresh.")
    if any(each.kind == "file" for each in found.problems):
        lines.append("`memorial restore FILE --files-only` puts stored files back from a backup.")
    if any(each.kind == "erasure" for each in found.problems):
        lines.append("The server finishes an erasure by itself, and so does `memorial erase` when it is run again.")
    if found.strays:
        lines.append(f"Files that no record refers to: {found.strays:,}. `memorial verify --sweep` deletes them.")
    return "\n".join(lines if found.problems else [*lines, "Nothing is wrong."])
