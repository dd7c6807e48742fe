"""Read the table that an archive like this one gives as a download. Its cells are values already, and need no guess."""

import re
from collections.abc import Sequence

from archive.exporting.cells import BETWEEN_VALUES, ID
from archive.importing.rows.tables import Column, Table
from archive.values.fields import Field
from archive.values.types.base import NOT_KNOWN, WITHHELD, Absent

ABSENCES: dict[str, Absent] = {"[not known]": NOT_KNOWN, "[withheld]": WITHHELD}

_KEYS = {"id": "ref", "url": "url", "other_names": "name", "people": "count", "tags": "tags"}
# The mark that keeps a cell from running as a formula.
_GUARD = re.compile(r"""(?:^|(?<=;))'(?="*[=+\-@])""")


def exported_columns(table: Table, fields: Sequence[Field]) -> list[tuple[Column, str]]:
    """A relative is given by an id that means nothing here."""
    keys = {field.key: field.key for field in fields if field.kind.is_listed()}
    keys |= {f"own.{field.key}": field.key for field in fields if field.own}
    keys |= {ID: ID, "tags": "tags", "locator": "locator"} if table.is_working_sheet else _KEYS
    return [(column, keys[column.header]) for column in table.columns if column.header in keys]


def exported_values(text: str) -> list[str]:
    return [each for each in _GUARD.sub("", text).split(BETWEEN_VALUES) if each]


class Remarks:
    """What an export says of a row's values, in columns of its own."""

    def __init__(self, table: Table) -> None:
        self._texts = {each.header: table.texts(each) for each in table.columns} if table.is_own_export else {}

    def fields(self, header: str, index: int) -> list[str]:
        """Those that the row's "inferred" or "disputed" cell lists."""
        return exported_values(self._texts[header][index]) if header in self._texts else []
