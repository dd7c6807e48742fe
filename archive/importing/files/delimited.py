"""Read CSV and its kin, finding the separator from the rows themselves."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from django.utils.translation import gettext as _

from archive.values.errors import Refused

from .. import limits
from .grid import Grid

_SEPARATORS = "\t;|,،؛"
_SAMPLE = 200


def read_delimited(text: str) -> Grid:
    if not text.strip(_SEPARATORS + ' "\r\n'):
        return Grid([])
    # Excel writes this line, and does not show it as a row.
    if stated := re.match(r'"?sep=(.)"?(?:\r\n|\r|\n)', text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = _separator(text)
    text = text.replace("\r\r\n", "\r\n")
    rows: list[list[str]] = []
    widest = 0
    try:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True):
            rows.append([cell.strip() for cell in row])
            widest = max(widest, len(row))
            limits.check_shape(len(rows), widest)
            if row and max(map(len, row)) > limits.CELL_LENGTH:
                raise limits.cell_too_long(len(rows))
    except csv.Error:
        raise limits.cell_too_long(len(rows) + 1) from None
    _refuse_open_quotes(text, rows, separator)
    return Grid(rows, delimited=True)


def _separator(text: str) -> str:
    """The one that splits the most rows alike, the first of them included."""
    sample = text[:200_000]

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


def _refuse_open_quotes(text: str, rows: list[list[str]], separator: str) -> None:
    """A quotation mark left open swallows the rows after it into one cell, and those people would be lost."""
    if '"' not in text:
        return
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for number, row in enumerate(rows, start=1):
        for cell in row:
            lines = cell.splitlines()[1:]
            if lines and all(line.count(separator) >= width - 1 for line in lines[:-1] or lines):
                if len(row) != width or not _is_well_quoted(text, separator):
                    raise Refused(
                        _("A quotation mark in row %d is never closed, so the rows after it cannot be told apart.")
                        % number
                    )
                return


def _is_well_quoted(text: str, separator: str) -> bool:
    try:
        for _row in csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True):
            pass
    except csv.Error:
        return False
    return True
