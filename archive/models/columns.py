"""Columns that behave alike on SQLite and PostgreSQL, and the permanent ids that records carry."""

import secrets
from typing import Any

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

ID_LENGTH = 10
# No vowels, so an id spells no word, and nothing that is misread when copied by hand.
_LETTERS = "bcdfghjkmnpqrstvwxz"
_ALPHABET = "23456789" + _LETTERS  # In the order in which they sort.
EVERY_ID = range(len(_LETTERS) * len(_ALPHABET) ** (ID_LENGTH - 1))  # By their places in that order.


def new_id(among: range = EVERY_ID) -> str:
    """A random id. It starts with a letter, so that no spreadsheet takes it for a number."""
    return id_numbered(among[secrets.randbits(128) % len(among)])


def id_numbered(number: int) -> str:
    """The id at this place in EVERY_ID."""
    rest = ""
    for _ in range(ID_LENGTH - 1):
        number, digit = divmod(number, len(_ALPHABET))
        rest = _ALPHABET[digit] + rest
    return _LETTERS[number] + rest


def is_id(text: str) -> bool:
    return len(text) == ID_LENGTH and text[0] in _LETTERS and set(text) <= set(_ALPHABET)


def share_of_ids(start: int, end: int, whole: int) -> range:
    """The ids from `start` to `end`, if all of them in order are cut into `whole` equal parts."""
    return EVERY_ID[len(EVERY_ID) * start // whole : len(EVERY_ID) * end // whole]


class KeyField(models.CharField):
    """Text that is ordered byte by byte, whatever the database's locale."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        # Spelled out, because for "varchar" Django adds a second index that bytewise text has no use for.
        return f"character varying({self.max_length})"

    def db_parameters(self, connection: BaseDatabaseWrapper) -> Any:
        return {**super().db_parameters(connection), "collation": "C" if connection.vendor == "postgresql" else None}


class RowNumberField(models.BigIntegerField):
    """A primary key that we hand out. SQLite files rows under it, with no index beside, only if it is "integer"."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        return "integer" if connection.vendor == "sqlite" else "bigint"


def one_of(column: str, values: Any, name: str) -> models.CheckConstraint:
    """Not with IN, for which SQLite's check builds a temporary table anew for every row that is written."""
    choices = [(column, str(each)) for each in values]
    return models.CheckConstraint(condition=models.Q(*choices, _connector=models.Q.OR), name=name)


def one_subject(columns: tuple[str, ...], name: str, *, or_none: bool = False) -> models.CheckConstraint:
    """Exactly one of the columns is set."""
    choices = [
        models.Q(*((f"{each}__isnull", each != chosen) for each in columns if each != chosen or not or_none))
        for chosen in columns
    ]
    return models.CheckConstraint(condition=models.Q(*choices, _connector=models.Q.OR), name=name)


def where_set(column: str, name: str) -> models.Index:
    """An index for a column that is nearly always empty."""
    return models.Index(fields=[column], condition=models.Q(**{f"{column}__isnull": False}), name=name)


def versions_column() -> "models.JSONField[Any, Any]":
    """A row's texts in other languages. `values.text_versions` reads and writes it."""
    return models.JSONField(default=dict, db_default={}, blank=True, editable=False)
