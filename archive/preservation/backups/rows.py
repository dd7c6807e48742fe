"""A table as JSON Lines, the same from either database, and back again."""

import datetime
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import IO, Any

import msgspec
from django.db import connection, models
from django.db.models.functions import Cast

from archive.db.bulk import insert

from .tables import Model

# A source's text can run to millions of characters, so batches are bounded by size as well.
_ROWS = 2000
_BYTES = 4 * 1024 * 1024
_LONGEST_LINE = 256 * 1024 * 1024
_AS_THEY_ARE = (models.CharField, models.TextField, models.IntegerField, models.BooleanField)

_encoder = msgspec.json.Encoder(order="deterministic")


def columns_of(model: Model) -> dict[str, "models.Field[Any, Any]"]:
    return {str(each.column): each for each in model._meta.concrete_fields if not getattr(each, "generated", False)}


def _typed(field: "models.Field[Any, Any]") -> "models.Field[Any, Any]":
    return _typed(field.target_field) if isinstance(field, models.ForeignKey) else field


def describe(field: "models.Field[Any, Any]") -> str:
    """Such as "DateTimeField, or null", for whoever reads a backup without this program."""
    refers = f", refers to {field.related_model._meta.label_lower}" if isinstance(field, models.ForeignKey) else ""
    return f"{_typed(field).get_internal_type()}{refers}{', or null' if field.null else ''}"


class Lines:
    """The table's rows in order of id, in pieces. `count` says how many, once they have been read."""

    def __init__(self, model: Model) -> None:
        self.model, self.count = model, 0

    def __iter__(self) -> Iterator[bytes]:
        columns = columns_of(self.model)
        times = [name for name, each in columns.items() if isinstance(each, models.DateTimeField)]
        # As text, because rows that were written together share a time, and making each anew is most of the work.
        read = [
            Cast(each.attname, models.TextField()) if name in times else each.attname for name, each in columns.items()
        ]
        size = 20 if getattr(self.model, "long_rows", False) else _ROWS
        rows = self.model._base_manager.order_by("pk").values_list(*read).iterator(size)
        while some := [dict(zip(columns, row, strict=True)) for row in islice(rows, size)]:
            self.count += len(some)
            for name in times:
                for row in some:
                    row[name] = _time(row[name])
            yield _encoder.encode_lines(some)


@lru_cache(maxsize=256)
def _time(text: str | None) -> datetime.datetime | None:
    """Connections use UTC."""
    return None if text is None else datetime.datetime.fromisoformat(text).replace(tzinfo=datetime.UTC)


def _reader(field: "models.Field[Any, Any]") -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        return None if value is None else field.get_db_prep_save(field.to_python(value), connection)

    return lru_cache(maxsize=256)(read) if isinstance(field, models.DateTimeField) else read


def load(model: Model, file: IO[bytes]) -> int:
    """Insert the rows, and say how many. Raises ValueError for a line that is not a row of this table."""
    columns, count = columns_of(model), 0
    names = [each.name for each in columns.values()]
    readers = {name: _reader(each) for name, each in columns.items() if not isinstance(_typed(each), _AS_THEY_ARE)}
    decode = msgspec.json.Decoder(dict[str, Any]).decode
    rows: list[list[Any]] = []
    size = 0
    while line := file.readline(_LONGEST_LINE):
        row = decode(line)
        if row.keys() != columns.keys():
            raise ValueError("The columns are not this table's.")
        for name, read in readers.items():
            row[name] = read(row[name])
        rows.append(list(map(row.__getitem__, columns)))
        count, size = count + 1, size + len(line)
        if size > _BYTES:
            insert(model, names, rows)
            rows, size = [], 0
    insert(model, names, rows)
    return count
