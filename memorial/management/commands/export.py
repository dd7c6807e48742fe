"""Write the public data out. It holds exactly what the API gives."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from django.core.management.base import CommandParser

from archive.management.base import ArchiveCommand
from archive.public import reading
from archive.values.errors import Refused
from memorial.api.shapes import person_json


class Command(ArchiveCommand):
    help = (
        "Write every published person, with their facts, citations and sources. Nothing private is included.\n\n"
        "A copy cannot be recalled: someone who is withdrawn later stays in the files that you have handed out."
    )
    example = "memorial export --format jsonl --output people.jsonl"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", required=True, choices=["jsonl"], help="jsonl: one person on each line")
        parser.add_argument("--output", metavar="FILE", type=Path, help="where to write (default: standard output)")

    def check_usage(self, **options: Any) -> None:
        output = options["output"]
        if output and output.is_dir():
            raise Refused(f"{output} is a folder. Give --output the name of a file.")
        if output and not output.parent.is_dir():
            raise Refused(f"The folder {output.parent} does not exist.")

    def handle(self, *args: Any, output: Path | None, **options: Any) -> None:
        if output is None:
            _write_people(lambda line: self.stdout.write(line.decode()))
            return
        try:
            count = _write_file(output)
        except OSError as error:
            raise Refused(f"{output} could not be written: {error.strerror}.") from error
        self.stderr.write(f"Wrote {count:,} {'person' if count == 1 else 'people'} to {output}.", style_func=str)


def _write_people(write: Callable[[bytes], object]) -> int:
    invented, count = reading.site().invented, 0
    for person, bundle in reading.every_person():
        write(msgspec.json.encode(person_json(person, bundle, invented=invented)) + b"\n")
        count += 1
    return count


def _write_file(output: Path) -> int:
    """The file appears whole or not at all, so a failure leaves an earlier export as it was."""
    if output.exists() and not output.is_file():
        with output.open("wb") as pipe:
            return _write_people(pipe.write)
    output = output.resolve()
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".export-") as folder:
        draft = Path(folder, output.name)
        with draft.open("wb") as file:
            count = _write_people(file.write)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(output)
    return count
