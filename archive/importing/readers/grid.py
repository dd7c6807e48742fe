"""What every kind of file is read into: rows of text, numbered as the user sees them."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field

# The days from which spreadsheets count their dates.
DAY_ZERO, DAY_ZERO_1904 = datetime.date(1899, 12, 30), datetime.date(1904, 1, 1)
STRUCK = "[struck out] "  # Stands before words that have a line through them.


@dataclass(slots=True)
class Grid:
    rows: Sequence[list[str]]  # Row 1 is first, and blank rows keep their place.
    sheet: str = ""
    one_of_several: bool = False
    position: int = 1  # Among the sheets.
    keys: list[str] | None = None  # For JSON, whose headers are in no row.
    delimited: bool = False  # In such a file, a stray separator shifts the rest of its row.
    encoding: str = ""  # Of a file of text.
    day_zero: datetime.date = DAY_ZERO
    notices: list[str] = field(default_factory=list)
    merged: set[tuple[int, int]] = field(default_factory=set)  # The (row, column) of cells filled from above.
    across: set[tuple[int, int]] = field(default_factory=set)  # Those of cells merged across three columns or more.


def number_text(number: float) -> str:
    return str(int(number)) if number.is_integer() else f"{number:.10f}".rstrip("0").rstrip(".")
