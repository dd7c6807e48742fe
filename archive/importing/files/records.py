"""Read JSON and JSON Lines: a list of objects, or of rows, perhaps inside an object."""

import json
import re
from typing import Any

from django.utils.translation import gettext as _

from archive.values.errors import Refused

from .. import limits
from .grid import Grid, number_text

_DEEPEST = 4


def looks_like_json(text: str) -> bool:
    return bool(re.match(r'\s*(?://.*\s*)?(\{\s*["}]|\[\s*[\[\]{"\d])', text))


def read_json(text: str) -> Grid:
    """A record's row is its place in the list or, in JSON Lines, its line."""
    records = _records(text)
    limits.check_shape(len(records), 1)
    present = [record for record in records if record is not None]
    keys = None
    if all(isinstance(record, list) for record in present):
        rows = [[_text(cell) for cell in record or ()] for record in records]
        limits.check_shape(len(rows), max(map(len, rows), default=0))
    elif all(isinstance(record, dict) for record in present):
        flat = [_flatten(record or {}) for record in records]
        keys = list(dict.fromkeys(key for record in flat for key in record))
        limits.check_shape(len(flat), len(keys))
        rows = [[record.get(key, "") for key in keys] for record in flat]
    else:
        raise _not_a_table()
    for number, row in enumerate(rows, start=1):
        if max(map(len, row), default=0) > limits.CELL_LENGTH:
            raise limits.cell_too_long(number)
    return Grid(rows, keys=keys)


def _not_a_table() -> Refused:
    return Refused(_("The JSON is not a table. It should be one list, with an object for each person."))


def _records(text: str) -> list[Any]:
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise _invalid(error.lineno) from None
        return [_line(line, number) for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1)]
    except (RecursionError, ValueError):
        raise _not_a_table() from None
    if isinstance(whole, list):
        return whole
    if len(lists := _lists_in(whole)) == 1:
        return lists[0]
    if not lists and len(whole) > 1 and all(isinstance(value, dict) for value in whole.values()):
        return [{"key": key} | value for key, value in whole.items()]
    # JSON Lines with a single line.
    if not lists and "\n" not in text.strip():
        return [whole]
    raise _not_a_table()


def _lists_in(holder: dict[str, Any], depth: int = 0) -> list[list[Any]]:
    found = []
    for value in holder.values():
        if isinstance(value, list) and value and isinstance(value[0], dict | list):
            found.append(value)
        elif isinstance(value, dict) and depth < _DEEPEST:
            found += _lists_in(value, depth + 1)
    return found


def _line(line: str, number: int) -> Any:
    try:
        return json.loads(line) if line.strip() else None
    except (RecursionError, ValueError):
        raise _invalid(number) from None


def _invalid(line: int) -> Refused:
    return Refused(_("Line %d of the file is not valid JSON.") % line)


def _flatten(record: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth < _DEEPEST:
            flat |= _flatten(value, f"{prefix}{_text(key)}.", depth + 1)
        else:
            flat[prefix + _text(key)] = _text(value)
    return flat


def _text(value: object) -> str:
    if isinstance(value, str):
        # JSON can spell half a character, which nothing can store.
        return value.strip().encode("utf-8", "replace").decode()
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, list) and not any(isinstance(each, dict | list) for each in value):
        return "; ".join(filter(None, map(_text, value)))
    return json.dumps(value) if isinstance(value, dict | list) else str(value)
