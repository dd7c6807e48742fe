"""Write the public site as plain files."""

import os
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.site.static_copies import copy_url, note_copy
from archive.curation.stale_records import refresh_all
from archive.db.failures import describe_trouble
from archive.management.base import ArchiveCommand, DoneInPart
from archive.public import read
from archive.values.errors import Refused
from memorial.static_site.builder import build
from memorial.static_site.folder import holds_private_files

_MOST_LISTED = 20


class Command(ArchiveCommand):
    help = (
        "Write the public site as plain files, with name search, for any file host. Nothing private is included.\n\n"
        "Run again on the same folder, it writes what has changed and removes whoever was withdrawn. It never "
        "replaces or deletes a file that it did not write. Upload the folder so that the host deletes files too."
    )
    example = "memorial build_static site --url https://memorial.example.org"
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", metavar="FOLDER", type=Path, help="a new folder, or an earlier copy")
        parser.add_argument("--url", default="", help="where readers will find the copy (default: MEMORIAL_URL)")

    def check_usage(self, **options: Any) -> None:
        folder = Path(options["folder"])
        copy_url(options["url"])
        if folder.exists() and not folder.is_dir():
            raise Refused(f"{folder} is a file. Give the name of a folder.")
        if Path(settings.MEMORIAL_HOME).resolve().is_relative_to(folder.resolve()):
            raise Refused(f"{folder} holds the archive’s private data, which must not be uploaded. Choose another.")
        if holds_private_files(folder):
            raise Refused(
                f"{folder} holds an archive, its backups or its program, which must not be uploaded. "
                "Move them, or choose another."
            )

    def handle(self, *args: Any, folder: Path, url: str, **options: Any) -> None:
        warnings = []
        if not read.site().contact:
            warnings.append(
                "The copy gives families no way to ask for a correction or a removal. Fill in “How to reach the "
                "moderators” under Settings, and build it again."
            )
        if not url and not os.environ.get("MEMORIAL_URL"):
            warnings.append(f"Citations and printed codes will lead to {settings.MEMORIAL_URL}, unless you give --url.")
        for warning in warnings:
            self.stderr.write(warning, style_func=str)
        try:
            built = build(Path(folder), refresh_all, copy_url(url))
        except OSError as error:
            why = describe_trouble(error) or f"{error.strerror}."
            raise Refused(f"The copy in {folder} is unfinished, and must not be uploaded. {why}") from error
        # One that the archive outran is not to be uploaded, so the desk goes on warning of the one before.
        if built.settled:
            note_copy(operator(), built.revision, len(built.failed) + len(built.in_the_way))
        lines = [
            f"The copy is in {folder}. People: {built.people:,}. Files: {built.files:,}. "
            f"Written: {built.written:,}. Removed: {built.removed:,}."
        ]
        if not built.settled:
            lines += ["The archive kept changing, so the copy may show someone who was withdrawn. Build it again."]
        if built.failed:
            lines += ["These could not be read, and `memorial verify` may say why:", *built.failed[:_MOST_LISTED]]
        if built.in_the_way:
            lines += ["These are not ours, and were left in place of the copy’s own:", *built.in_the_way[:_MOST_LISTED]]
        keys = ("people", "files", "written", "removed", "settled", "failed", "in_the_way")
        self.report(
            {"folder": str(folder), **{key: getattr(built, key) for key in keys}, "warnings": warnings},
            "\n".join(lines),
        )
        if len(lines) > 1:
            raise DoneInPart
