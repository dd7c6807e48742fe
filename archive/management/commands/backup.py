"""Write the whole archive to one file."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from archive.curation.accounts import operator
from archive.curation.backing_up import back_up
from archive.curation.upkeep import note
from archive.management.base import ArchiveCommand, DoneInPart
from archive.models import Chore
from archive.preservation.stores import sync_folder
from archive.values.errors import Refused
from memorial.trouble import describe_trouble


class Command(ArchiveCommand):
    help = (
        "Write the whole archive to one file, while the site goes on. It is a zipped BagIt bag, with every table as "
        "JSON Lines and every stored file.\n\n"
        "It holds everything private, and is not encrypted. An earlier backup of the same name is replaced only once "
        "the new one is whole."
    )
    example = """
        memorial backup memorial.zip
        memorial backup /var/backups/memorial/
    """
    reports = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="or a folder, for a file named by the time")

    def check_usage(self, **options: Any) -> None:
        path = Path(options["file"])
        if not (folder := path if str(options["file"]).endswith("/") else path.parent).is_dir():
            raise Refused(f"The folder {folder} does not exist.")
        if path.exists() and not path.is_dir() and not (path.is_file() and _may_replace(path)):
            raise Refused(f"{path} is there already and is not a backup, so choose another name.")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        user, path = operator(), Path(file).resolve()
        if path.is_dir():
            _clear_unfinished(path)
            path /= f"memorial-{timezone.now():%Y%m%d-%H%M%S}.zip"
        try:
            with _whole(path) as output:
                contents = back_up(user, output)
        except OSError as error:
            why = describe_trouble(error) or f"{error.strerror}."
            raise Refused(f"The backup could not be written to {path}. {why}") from error
        unsound, people, size = contents.unsound_files, contents.rows("archive.victim"), path.stat().st_size
        note(user, Chore.BACKUP, len(unsound))
        lines = [f"Wrote {path} ({filesizeformat(size)}). People: {people:,}. Stored files: {contents.files:,}."]
        if unsound:
            lines += ["These stored files are missing or damaged, in the archive and so in the backup:", *unsound]
        data = {"file": str(path), "bytes": size, "people": people, "files": contents.files, "unsound_files": unsound}
        self.report(data, "\n".join(lines))
        if unsound:
            raise DoneInPart


def _may_replace(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(64)
    return not start or (start.startswith(b"PK") and b"memorial-backup/" in start)


def _is_ours(file: IO[bytes], partial: Path) -> bool:
    """Lock an unfinished backup, unless another process is writing it, or has just finished it."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return os.path.samestat(os.fstat(file.fileno()), partial.stat())
    except (BlockingIOError, FileNotFoundError):
        return False


def _clear_unfinished(folder: Path) -> None:
    for partial in folder.glob("memorial-????????-??????.zip.partial"):
        with suppress(OSError), partial.open("rb") as file:
            if _is_ours(file, partial):
                partial.unlink()


@contextmanager
def _whole(path: Path) -> Iterator[IO[bytes]]:
    """The file takes its name only when it is complete. What a killed backup left is cleared by the next."""
    partial = path.with_name(f"{path.name}.partial")
    with os.fdopen(os.open(partial, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600), "r+b") as file:
        if not _is_ours(file, partial):
            raise Refused(f"Another backup is being written to {path}.")
        try:
            file.truncate()
            yield file
            file.flush()
            os.fsync(file.fileno())
            partial.replace(path)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
    sync_folder(path.parent)
