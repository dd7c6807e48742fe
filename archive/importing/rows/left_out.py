"""Tell the rows of a list that are no person: totals, headings and remarks."""

import re

from django.utils.translation import gettext as _

from archive.values.words.lexicon import words
from archive.values.words.phrases import bare

from .tables import Table

_REMARK = re.compile(r"#|//|\*|©|[^:]{2,40}:\s|https?://")


def why_left_out(table: Table, index: int, name_column: int) -> str:
    cells, number = table.rows[index], table.numbers[index]
    if number == table.units_row:
        return _("This row says how the cells are written, so it was read with the header.")
    first = next(filter(None, cells))
    if bare(first[:40]).rstrip("0123456789 ") in words("cell", "total"):
        return _("This row looks like a total, so it was left out.")
    if sum(map(bool, cells)) == 1 and (_is_heading(table, index, first) or _is_remark(table, index, first)):
        return _("This row looks like a title or a remark, so it was left out.")
    if (number, name_column) in table.grid.merged:
        return _("This row shares its name's cell with the row above, so it was left out.")
    return ""


def _is_remark(table: Table, index: int, text: str) -> bool:
    if _REMARK.match(text) or len(text.split()) > 10:
        return True
    numbers = table.numbers
    # With no header to show where the list begins, a title is a lone cell above rows that have several.
    if not table.header_row and table.grid.keys is None and index < min(5, len(numbers) - 1):
        after = table.rows[index + 1 : index + 21]
        full = sum(sum(map(bool, row)) > 1 for row in after) >= 0.75 * len(after)
        return (
            full
            and all(sum(map(bool, row)) == 1 for row in table.rows[:index])
            and (numbers[index + 1] > numbers[index] + 1 or any(map(str.isdigit, text)) or len(text.split()) > 3)
        )
    # A footer stands apart, after the last full row.
    apart = index > 0 and numbers[-1] - numbers[index] < 6 and numbers[index] > numbers[index - 1] + 1
    return apart and (any(map(str.isdigit, text)) or sum(word.islower() for word in text.split()) > 1)


def _is_heading(table: Table, index: int, text: str) -> bool:
    """A lone cell that stands over a part of the list: "B", "Civilians", "Village of Harbourside"."""
    if (table.numbers[index], table.rows[index].index(text) + 1) in table.grid.across:
        return True
    is_letter = len(text) == 1 and text.isupper() and text != "X"
    shaped = is_letter or text.endswith(":") or not words("cell", "section").isdisjoint(bare(text).split())
    return shaped and any(sum(map(bool, row)) > 1 for row in table.rows[index + 1 : index + 3])
