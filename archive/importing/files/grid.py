"""What every kind of file is read into: rows of text, numbered as the user sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(slots=True)
class Grid:
    rows: Sequence[list[str]]  # Row 1 is first, and blank rows keep their place.
    sheet: str = ""
    one_of_several: bool = False
    position: int = 1  # Among the sheets.
    keys: list[str] | None = None  # For JSON, whose headers are in no row.
    delimited: bool = False  # In such a file, a stray separator shifts the rest of its row.
    notices: list[str] = field(default_factory=list)
    merged: set[tuple[int, int]] = field(default_factory=set)  # The (row, column) of cells filled from above.
    across: set[tuple[int, int]] = field(default_factory=set)  # Those of cells merged across three columns or more.


def number_text(number: float) -> str:
    return str(int(number)) if number.is_integer() else f"{number:.10f}".rstrip("0").rstrip(".")
