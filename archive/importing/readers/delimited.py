"""Read CSV and its kin, finding the separator from the rows themselves."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from django.utils.translation import gettext as _

from archive.importing import limits
from archive.values.errors import Refused
from archive.values.spool import Spool

from .encodings import Text
from .grid import Grid

_SEPARATORS = "\t;|,،؛"
_SAMPLE, _SAMPLE_LENGTH = 200, 200_000  # Rows, and characters.


def read_delimited(text: Text) -> Grid:
    if not any(piece.strip(_SEPARATORS + ' "\r\n') for piece in text):
        return Grid([])
    start = text.start(_SAMPLE_LENGTH)
    # Excel writes this line, and does not show it as a row.
    stated = re.match(r'"?sep=(.)"?(?:\r\n|\r|\n)', start)
    separator = stated[1] if stated else _separator(start)

    def read(*, strict: bool) -> Iterator[list[str]]:
        pieces = (piece if at or not stated else piece[stated.end() :] for at, piece in enumerate(text))
        number, length = 1, 0

        def lines() -> Iterator[str]:
            # The reader makes a whole row, of however many lines, before it gives any of it.
            nonlocal length
            for piece in pieces:
                for line in io.StringIO(piece.replace("\r\r\n", "\r\n"), newline=""):
                    if (length := length + len(line)) > limits.ROW_LENGTH:
                        raise limits.row_too_long(number)
                    yield line

        for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=strict):
            number, length = number + 1, 0
            yield row

    rows, widest = Spool[list[str]](), 0
    try:
        for number, row in enumerate(read(strict=False), start=1):
            widest = max(widest, len(row))
            limits.check_shape(number, widest)
            if row and max(map(len, row)) > limits.CELL_LENGTH:
                raise limits.cell_too_long(number)
            rows.append(list(map(str.strip, row)))
    except csv.Error:
        raise limits.cell_too_long(len(rows) + 1) from None
    if any('"' in piece for piece in text):
        _refuse_open_quotes(rows, separator, read(strict=True))
    return Grid(rows, delimited=True)


def _separator(text: str) -> str:
    """The one that splits the most rows alike, the first of them included."""
    sample = text[:_SAMPLE_LENGTH]

    def merit(separator: str) -> tuple[float, int]:
        try:
            reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
            widths = [len(row) for row in islice(reader, _SAMPLE) if any(row)]
        except csv.Error:
            return 0, 0
        if not (split := Counter(width for width in widths if width > 1)):
            return 0, 0
        width, alike = split.most_common(1)[0]
        if separator == "," and width == 2 and _is_one_column(sample):
            return 0, 0
        # Commas are common inside cells too, and the other separators are not.
        return (alike + split.total()) / 2 / len(widths) * (1 if separator in ",،" else 1.2), width

    best = max(_SEPARATORS, key=merit)
    return best if merit(best)[0] >= 0.25 else "\x1f"


def _is_one_column(sample: str) -> bool:
    """Whether this is a header alone on its line, over names written "Surname, Given"."""
    first, *rest = [line for line in sample.splitlines()[:_SAMPLE] if line.strip()]
    return "," not in first and all(not re.search(r",\S|, *\d", line) for line in rest) and len(first.split()) <= 3


def _refuse_open_quotes(rows: Sequence[list[str]], separator: str, read_strictly: Iterator[list[str]]) -> None:
    """A quotation mark left open swallows the rows after it into one cell, and those people would be lost."""
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for number, row in enumerate(rows, start=1):
        for cell in row:
            lines = cell.splitlines()[1:]
            if lines and all(line.count(separator) >= width - 1 for line in lines[:-1] or lines):
                if len(row) != width or not _is_well_quoted(read_strictly):
                    raise Refused(
                        _("A quotation mark in row %d is never closed, so the rows after it cannot be told apart.")
                        % number
                    )
                return


def _is_well_quoted(read_strictly: Iterator[list[str]]) -> bool:
    try:
        for _row in read_strictly:
            pass
    except csv.Error:
        return False
    return True
