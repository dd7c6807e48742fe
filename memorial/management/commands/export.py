"""Write the public data out. It holds exactly what the API gives."""

import os
import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from archive.management.base import ArchiveCommand, WrongUsage
from archive.public import read
from archive.values.errors import Refused
from memorial.api.files import MEDIA_TYPES, Export

_NOT_TEXT = "An xlsx file is not text. Give --output the name of a file."


class Command(ArchiveCommand):
    help = (
        "Write every published person, with their facts, citations and sources. Nothing private is included.\n\n"
        "A copy cannot be recalled: someone who is withdrawn later stays in the files that you have handed out."
    )
    example = "memorial export --format xlsx --output people.xlsx"
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--format", required=True, choices=list(MEDIA_TYPES), help="each has one person to a row or line"
        )
        parser.add_argument("--output", metavar="FILE", type=Path, help="where to write (default: standard output)")

    def check_usage(self, **options: Any) -> None:
        output = options["output"]
        if options["format"] == "xlsx" and not output and self.stdout.isatty():
            raise WrongUsage(_NOT_TEXT)
        if output and output.is_dir():
            raise Refused(f"{output} is a folder. Give --output the name of a file.")
        if output and not output.parent.is_dir():
            raise Refused(f"The folder {output.parent} does not exist.")

    def handle(self, *args: Any, output: Path | None, **options: Any) -> None:
        if not os.environ.get("MEMORIAL_URL"):
            self._say(f"MEMORIAL_URL is not set, so the addresses in this export begin with {settings.MEMORIAL_URL}.")
        export = Export(options["format"], read.site())
        if output is None:
            self._print(export)
            return
        try:
            _write_file(export, output)
        except OSError as error:
            raise Refused(f"{output} could not be written: {error.strerror}.") from error
        self._say(f"Wrote {export.people:,} {'person' if export.people == 1 else 'people'} to {output}.")

    def _say(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def _print(self, export: Export) -> None:
        if raw := getattr(self.stdout, "buffer", None):
            raw.writelines(export)
        elif export.extension == "xlsx":
            raise WrongUsage(_NOT_TEXT)
        else:
            for chunk in export:
                self.stdout.write(chunk.decode(), ending="")


def _write_file(export: Export, output: Path) -> None:
    """The file appears whole or not at all, so a failure leaves an earlier export as it was."""
    if output.exists() and not output.is_file():
        with output.open("wb") as pipe:
            pipe.writelines(export)
        return
    output = output.resolve()
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".export-") as folder:
        draft = Path(folder, output.name)
        with draft.open("wb") as file:
            file.writelines(export)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(output)
