"""Read JSON and JSON Lines: a list of objects, or of rows, perhaps inside an object."""

import json
import re
from collections import defaultdict
from typing import Any

from django.utils.translation import gettext as _

from archive.importing import limits
from archive.values.errors import Refused

from .encodings import Text
from .grid import Grid, number_text
from .surveys import check_json

_DEEPEST = 4
_EXPORTED = {"id", "url", "name", "facts", "sources"}  # The keys of a person in an archive's own download.


def looks_like_json(text: str) -> bool:
    return bool(re.match(r'\s*(?://.*\s*)?(\{\s*["}]|\[\s*[\[\]{"\d])', text))


def read_json(text: Text) -> list[Grid]:
    """A record's row is its place in the list or, in JSON Lines, its line. Several lists are like several sheets."""
    check_json(text)
    grids, cells = dict[str, Grid](), 0
    for name, records in _lists("".join(text)).items():
        grids[name] = _grid(records)
        limits.check_cells(cells := cells + sum(map(len, grids[name].rows)))
    for position, (name, grid) in enumerate(grids.items() if len(grids) > 1 else (), start=1):
        grid.sheet, grid.one_of_several, grid.position = name, True, position
    return list(grids.values())


def _grid(records: list[Any]) -> Grid:
    limits.check_shape(len(records), 1)
    present = [record for record in records if record is not None]
    keys = None
    if present and all(isinstance(record, str) for record in present):
        return _grid([{"name": record} for record in records])
    if all(isinstance(record, list) for record in present):
        limits.check_shape(len(records), max(map(len, present), default=0))
        rows = [[_text(cell) for cell in record or ()] for record in records]
    elif all(isinstance(record, dict) for record in present):
        flat = [
            _exported(record) if record and record.keys() >= _EXPORTED else _flatten(record or {}) for record in records
        ]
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


def _lists(text: str) -> dict[str, list[Any]]:
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise _invalid(error.lineno) from None
        limits.check_shape(max(text.count("\n"), text.count("\r")), 1)
        return {"": [_line(line, number) for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1)]}
    except (RecursionError, ValueError):
        raise _not_a_table() from None
    if isinstance(whole, list):
        return {"": whole}
    if records := _by_columns(whole):
        return {"": records}
    if lists := _lists_in(whole):
        return lists
    if len(whole) > 1 and all(isinstance(value, dict) for value in whole.values()):
        return {"": [{"key": key} | value for key, value in whole.items()]}
    # JSON Lines with a single line.
    if "\n" not in text.strip():
        return {"": [whole]}
    raise _not_a_table()


def _by_columns(whole: dict[str, Any]) -> list[dict[str, Any]]:
    """The records of an object that holds a list for each column, as pandas and R write them."""
    columns = list(whole.values())
    if columns and all(isinstance(each, dict) and each.keys() == columns[0].keys() for each in columns):
        columns = [[each[key] for key in columns[0]] for each in columns if all(map(str.isdecimal, each))]
    if not columns or not all(isinstance(each, list) and len(each) == len(columns[0]) for each in columns):
        return []
    if any(isinstance(cell, dict | list) for each in columns for cell in each[:1]):
        return []
    # A lone list may have any label: {"victims": ["Mara Oster"]}.
    return [
        dict(zip(whole if len(whole) > 1 else ["name"], cells, strict=True)) for cells in zip(*columns, strict=True)
    ]


def _lists_in(holder: dict[str, Any], depth: int = 0) -> dict[str, list[Any]]:
    found = {}
    headers = next((holder[key] for key in ("columns", "headers", "header", "fields") if key in holder), None)
    has_headers = isinstance(headers, list) and all(isinstance(each, str) for each in headers)
    for key, value in holder.items():
        name = _text(key)[:50]
        if isinstance(value, list) and value and isinstance(value[0], dict | list):
            if (
                has_headers
                and len(set(headers or ())) == len(value[0])
                and all(isinstance(row, list) and len(row) == len(value[0]) for row in value)
            ):
                value = [dict(zip(headers or (), row, strict=False)) for row in value]
            found[name] = value
        elif isinstance(value, dict) and depth < _DEEPEST:
            found |= {f"{name}.{inner}"[-50:]: each for inner, each in _lists_in(value, depth + 1).items()}
    return found


def _line(line: str, number: int) -> Any:
    try:
        return json.loads(line) if line.strip() else None
    except (RecursionError, ValueError):
        raise _invalid(number) from None


def _invalid(line: int) -> Refused:
    return Refused(_("Line %d of the file is not valid JSON.") % line)


def _exported(person: dict[str, Any]) -> dict[str, str]:
    """The row that the same archive's table has for this person."""
    cells, inferred = defaultdict[str, list[str]](list), list[str]()
    try:
        for fact in person["facts"]:
            in_words = fact["field"] == "event" or (fact["field"] == "age" and isinstance(fact["value"], str))
            text = _text(fact["text" if in_words else "value"])
            absent = fact.get("detail", {}).get("absent", "").replace("-", " ")
            cells[fact["field"]].append(f"[{absent}]" if absent else text)
            if all(each.get("inferred") for each in fact["citations"] if "says" not in each):
                inferred.append(fact["field"])
        names, tags = cells.pop("name", []), list(map(_text, person.get("tags", ())))
    except (KeyError, TypeError, AttributeError):
        raise _not_a_table() from None
    first = {"name": names[:1], "other_names": names[1:], "people": cells.pop("count", ["1"])}
    row = {
        _text(key): " | ".join(texts) for key, texts in (first | cells | {"tags": tags, "inferred": inferred}).items()
    }
    return {"id": _text(person["id"]), "url": _text(person["url"])} | row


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
