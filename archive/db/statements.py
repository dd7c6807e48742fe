"""Help for the statements that are written out, so that they run alike on both databases."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec
from django.db import connection

_decode_rows = msgspec.json.Decoder(list[tuple[Any, ...]]).decode


@cache
def on_postgresql() -> bool:
    return connection.vendor == "postgresql"


def among(column: str) -> str:
    """SQL for "is one of", whose one parameter is made by `listed`. A list of any length is then the same statement."""
    if on_postgresql():
        return f"{column} = ANY(%s)"
    return f"{column} IN (SELECT value FROM json_each(%s))"


def listed(values: Iterable[str] | Iterable[int]) -> str:
    """Words and ids hold no control characters, so PostgreSQL's arrays differ from JSON's only in their brackets."""
    text = msgspec.json.encode(list(values)).decode()
    return f"{{{text[1:-1]}}}" if on_postgresql() else text


def fetch(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


def fetch_many(width: int, sql: str, *parameters: Any) -> list[Any]:
    """For many rows of so many texts and numbers, in no order.

    SQLite gives them as one text, because for each row a thread gives up its turn and must wait for another.
    """
    if on_postgresql():
        return fetch(sql, *parameters)
    columns = ", ".join(f"c{place}" for place in range(width))
    together = f"WITH found ({columns}) AS ({sql}) SELECT json_group_array(json_array({columns})) FROM found"
    return _decode_rows(fetch(together, *parameters)[0][0])
