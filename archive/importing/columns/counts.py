"""Read a column that says how many people each row is for."""

import re
from collections.abc import Sequence

from archive.values.words.lexicon import words
from archive.values.words.phrases import bare

from .base import ColumnReader, as_number
from .samples import is_name, share


class CountReader(ColumnReader):
    TYPE = "count"

    @classmethod
    def confirm(cls, key: str, header: str, sample: Sequence[str]) -> str | None:
        if share(sample, lambda text: re.search(r"\d", text)) < 0.5:
            return "name" if share(sample, is_name) > 0.8 else None  # "People"
        return key

    def parts(self, text: str) -> list[str]:
        if unit := re.fullmatch(r"(\d+)(\D+)", text):
            return [unit[1] if bare(unit[2]) in words("cell", "people") else text]
        return [as_number(text)]
