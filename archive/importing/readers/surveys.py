"""Apply the limits to a file piece by piece, before a library that would hold all of it in memory is given it."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from archive.importing import limits

_PIECE = 1 << 20
_LONGEST_TAG = 4096
_LONGEST_ESCAPE = len("&#1114111;")
# In memory, a list or an object takes the room of so many cells.
_CELLS_TO_A_CONTAINER = 4


def pieces_of(file: IO[bytes]) -> Iterator[str]:
    """Each byte as a character, which leaves the tags as they are."""
    while piece := file.read(_PIECE):
        yield piece.decode("latin-1")


def _of_whole_tags(pieces: Iterable[str]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        piece = rest + piece
        end = len(piece) if (last := piece.rfind("<", -_LONGEST_TAG)) < 0 else last
        yield piece[:end]
        rest = piece[end:]
    yield rest


def check_tables(pieces: Iterable[str], row: str, cell: str, *, held: bool) -> None:
    """`row` and `cell` are patterns for the tags that begin them.

    A document that is `held` is parsed whole, and may have long texts that are no cell's, such as a script.
    """
    # With an empty group, finding the cells makes no text for each.
    rows, cells = re.compile(row, re.IGNORECASE), re.compile(f"{cell}()", re.IGNORECASE)
    filled = in_row = elements = untagged = 0
    for piece in _of_whole_tags(pieces):
        for at, part in enumerate(rows.split(piece)):
            if at:
                filled, in_row = filled + bool(in_row), 0
            if (in_row := in_row + len(cells.findall(part))) > limits.COLUMNS:
                limits.check_shape(1, in_row)
        limits.check_shape(filled, 1)
        if held:
            limits.check_elements(elements := elements + piece.count("<") - piece.count("</"))
        elif (untagged := 0 if "<" in piece else untagged + len(piece)) > limits.CELL_LENGTH * _LONGEST_ESCAPE:
            raise limits.cell_too_long()


def _outside_strings(pieces: Iterable[str]) -> Iterator[str]:
    inside, rest = 0, ""
    for piece in pieces:
        piece = (rest + piece).replace("\\\\", "").replace('\\"', "")
        rest = "\\" * piece.endswith("\\")
        parts = piece.split('"')
        yield "".join(parts[inside::2])
        inside ^= (len(parts) - 1) % 2


def check_json(pieces: Iterable[str]) -> None:
    """One list may be a whole column, so it may be as long as there are rows."""
    cells = in_one = 0
    for piece in _outside_strings(pieces):
        commas, containers = piece.count(","), piece.count("[") + piece.count("{")
        limits.check_cells(cells := cells + commas + _CELLS_TO_A_CONTAINER * containers)
        if (in_one := 0 if containers else in_one + commas) > limits.ROWS:
            limits.check_shape(in_one, 1)
