"""Open a file that is named on the command line."""

from pathlib import Path
from typing import BinaryIO

from archive.values.errors import Refused


def opened(path: Path) -> BinaryIO:
    if not path.is_file():
        raise Refused(f"There is no file at {str(path)!r}.")
    try:
        return path.open("rb")
    except OSError as error:
        raise Refused(f"{str(path)!r} cannot be read: {error.strerror}.") from None
