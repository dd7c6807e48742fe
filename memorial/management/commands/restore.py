"""Fill an empty archive from a backup."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.backups import restores
from archive.curation.take_downs.replay import Reapplied, find_logs
from archive.management.base import ArchiveCommand, DoneInPart, WrongUsage
from archive.preservation.backups.encryption import key_text
from archive.values.errors import Refused
from memorial.server import data_folder, environment

_CLOSED = (
    "The site is closed to readers, because it may show something that was taken down after this backup. Run "
    "`memorial restore --removals LOG` with a later log. Or take those things down again, if there are any, and "
    "then open the site at the desk or with `memorial restore --open`."
)


class Command(ArchiveCommand):
    help = (
        "Fill an empty archive from a backup, on either database. The backup is checked first, and one that is "
        "damaged, or an archive that holds records, is refused. Stop the server before you restore.\n\n"
        "Whatever was taken down after the backup is taken down again, from the log beside it or in the data folder. "
        "With no later log, the site stays closed to readers until an administrator opens it."
    )
    example = """
        MEMORIAL_HOME=new memorial restore memorial.zip.age --key memorial-backup-key.txt
        memorial restore --open
    """
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", metavar="FILE", type=Path, help="a backup, zipped or unpacked")
        parser.add_argument("--key", type=Path, metavar="FILE", help="the age identity file of an encrypted backup")
        parser.add_argument(
            "--removals",
            action="append",
            default=[],
            type=Path,
            metavar="LOG",
            help="take down again what is in this log, its folder or a later backup, and open the site; "
            "may be repeated, and with no FILE applies to the archive as it is",
        )
        parser.add_argument(
            "--open",
            action="store_true",
            help="open the site: nothing was taken down after this backup, beyond what a log says; "
            "with no FILE, applies to the archive as it is",
        )
        parser.add_argument(
            "--files-only", action="store_true", help="only put back missing or damaged files, in an archive in use"
        )

    def check_usage(self, **options: Any) -> None:
        on_records = options["removals"] or options["open"]
        if not options["file"] and (options["files_only"] or not on_records):
            raise WrongUsage("Name the backup to restore.")
        if options["files_only"] and on_records:
            raise WrongUsage("--files-only changes no records, so it cannot take --removals or --open.")
        for path in filter(None, [options["file"], options["key"], *options["removals"]]):
            if not Path(path).exists():
                raise Refused(f"There is no file {path}.")

    def creates_archive(self, **options: Any) -> bool:
        return bool(options["file"]) and not options["files_only"]

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        key = _read_key(Path(options["key"])) if options["key"] else ""
        if file and options["files_only"]:
            mended, unsound = restores.restore_files(operator(), file, key)
            self._finish({"files": mended}, [f"Stored files put back: {mended:,}."], unsound)
            return
        logs = find_logs(map(Path, options["removals"]), file, key)
        if not file:
            again = restores.reapply(operator(), logs, opening=options["open"])
            self.report({"withdrawn": again.withdrawn, "erased": again.erased}, "\n".join(_told(again)))
            if again.doubts and not options["open"]:
                raise DoneInPart("The log is not whole, so something may have been missed.")
            return
        result = restores.restore(operator(), file, logs, self._adopt_secret, key=key, opening=options["open"])
        contents, again = result.contents, result.reapplied
        people = contents.rows("archive.victim")
        lines = [
            f"Restored the archive as it was on {contents.made_at:%Y-%m-%d at %H:%M} UTC. "
            f"People: {people:,}. Stored files: {contents.files:,}."
        ]
        if result.accounts_replaced:
            lines.append("The accounts that were here have been replaced by those of the backup.")
        data = {
            "made_at": contents.made_at.isoformat(),
            "people": people,
            "files": contents.files,
            "withdrawn": again.withdrawn,
            "erased": again.erased,
            "taken_down": dict(again.changed),
            "logs": [str(each.path) for each in again.logs],
            "doubts": again.doubts,
            "open": not restores.is_closed(),
        }
        self._finish(data, [*lines, *_told(again)], contents.unsound_files)
        if result.erasures_left:
            raise DoneInPart("Some are withdrawn but not yet erased. Run `memorial restore --removals LOG` to finish.")

    def _finish(self, data: dict[str, Any], lines: list[str], unsound: list[str]) -> None:
        if unsound:
            lines += ["The backup has no sound copy of these stored files:", *unsound]
        self.report(data | {"unsound_files": unsound}, "\n".join(lines))
        if unsound:
            raise DoneInPart

    def _adopt_secret(self, secret: str) -> None:
        """So that whatever the archive signed, or hashed with a key, still holds."""
        if not (given := environment.secret()):
            data_folder.replace_secret(settings.MEMORIAL_HOME, secret)
            settings.SECRET_KEY = secret
        elif given != secret:
            raise Refused("MEMORIAL_SECRET is not this backup's secret. Unset it, restore, and then copy the new one.")


def _read_key(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return key_text(file) or "\n"  # An empty file is a wrong key, not a missing one.
    except OSError as error:
        raise Refused(f"The key {path} cannot be read: {error.strerror}.") from error


def _told(again: Reapplied) -> list[str]:
    lines = [
        f"Read the log {log.path}, whose last line is of {log.lines[-1].at:%Y-%m-%d at %H:%M} UTC."
        for log in again.logs
        if log.lines
    ]
    if lines:
        lines.append(f"Withdrawn again: {again.withdrawn:,}. Erased again: {again.erased:,}.")
    if others := [f"{what} {count:,}" for what, count in again.changed.items() if what != "withdrawn"]:
        lines.append(f"Also applied again: {', '.join(others)}.")
    return [*lines, *again.doubts, _CLOSED if restores.is_closed() else "The site is open to readers."]
