"""Fill an empty archive from a backup."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from archive.curation import restoring
from archive.curation.accounts import operator
from archive.management.base import ArchiveCommand, DoneInPart, WrongUsage
from archive.values.errors import Refused
from memorial import environment, home


class Command(ArchiveCommand):
    help = (
        "Fill an empty archive from a backup, on either database. The backup is checked first, and one that is "
        "damaged, or an archive that holds records, is refused. Stop the server before you restore.\n\n"
        "Whoever was withdrawn or erased after the backup was made comes back with it, unless you give --removals."
    )
    example = """
        MEMORIAL_HOME=new memorial restore memorial.zip --removals old
        memorial restore memorial.zip --files-only
    """
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", metavar="FILE", type=Path, help="a backup, zipped or unpacked")
        parser.add_argument(
            "--removals",
            action="append",
            default=[],
            type=Path,
            metavar="LIST",
            help="withdraw and erase again those named in this removals.jsonl, data folder or later backup; "
            "may be repeated, and with no FILE applies to the archive as it is",
        )
        parser.add_argument(
            "--files-only", action="store_true", help="only put back missing or damaged files, in an archive in use"
        )

    def check_usage(self, **options: Any) -> None:
        if not options["file"] and (options["files_only"] or not options["removals"]):
            raise WrongUsage("Name the backup to restore.")
        if options["files_only"] and options["removals"]:
            raise WrongUsage("--files-only changes no records, so it cannot take --removals.")
        for path in filter(None, [options["file"], *options["removals"]]):
            if not Path(path).exists():
                raise Refused(f"There is no file {path}.")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        if file and options["files_only"]:
            mended, unsound = restoring.restore_files(operator(), file)
            self._finish({"files": mended}, [f"Stored files put back: {mended:,}."], unsound)
            return
        later = restoring.read_removals(map(Path, options["removals"]))
        if not file:
            reapplied = restoring.reapply(operator(), later)
            self.report(asdict(reapplied), _again(reapplied))
            return
        result = restoring.restore(operator(), file, later, self._adopt_secret)
        contents = result.contents
        people = contents.rows("archive.victim")
        lines = [
            f"Restored the archive as it was on {contents.made_at:%Y-%m-%d at %H:%M} UTC. "
            f"People: {people:,}. Stored files: {contents.files:,}."
        ]
        if later or options["removals"]:
            lines.append(_again(result.reapplied))
        else:
            lines.append("Anyone withdrawn or erased since then is back. `memorial restore --help` says what to do.")
        if result.accounts_replaced:
            lines.append("The accounts that were here have been replaced by those of the backup.")
        data = {"made_at": contents.made_at.isoformat(), "people": people, "files": contents.files}
        self._finish(data | asdict(result.reapplied), lines, contents.unsound_files)
        if result.erasures_left:
            raise DoneInPart("Some are withdrawn but not yet erased. Run `memorial restore --removals LIST` to finish.")

    def _finish(self, data: dict[str, Any], lines: list[str], unsound: list[str]) -> None:
        if unsound:
            lines += ["The backup has no sound copy of these stored files:", *unsound]
        self.report(data | {"unsound_files": unsound}, "\n".join(lines))
        if unsound:
            raise DoneInPart

    def _adopt_secret(self, secret: str) -> None:
        """So that whatever the archive signed, or hashed with a key, still holds."""
        if not (given := environment.secret()):
            home.replace_secret(settings.MEMORIAL_HOME, secret)
            settings.SECRET_KEY = secret
        elif given != secret:
            raise Refused("MEMORIAL_SECRET is not this backup's secret. Unset it, restore, and then copy the new one.")


def _again(reapplied: restoring.Reapplied) -> str:
    return f"Withdrawn again: {reapplied.withdrawn:,}. Erased again: {reapplied.erased:,}."
