"""Notice that a row calls its dates lunar in a cell of its own, as Korean and Vietnamese lists do."""

from collections.abc import Sequence

from archive.importing.rows.tables import Table
from archive.values.words.lexicon import spellings

from .base import Feed


class LunarMarks:
    def __init__(self, table: Table, feeds: Sequence[Feed]) -> None:
        # In a column that is read as something else, the same word may be a surname.
        taken = {feed.column for feed in feeds if feed.key != "note"}
        self._places = [column.number - 1 for column in table.columns if column not in taken]
        self._marks = {each.lower() for each in spellings("cell", "lunar")}

    def in_row(self, cells: Sequence[str]) -> str:
        texts = (cells[at] for at in self._places if at < len(cells))
        return next((text for text in texts if text.lower().strip("()") in self._marks), "")
