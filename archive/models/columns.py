"""Columns that behave alike on SQLite and PostgreSQL, and the permanent ids that records carry."""

import secrets
from typing import Any

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

ID_LENGTH = 10
# No vowels, so an id spells no word, and nothing that is misread when copied by hand.
_LETTERS = "bcdfghjkmnpqrstvwxz"
_ALPHABET = _LETTERS + "23456789"


def new_id() -> str:
    """A random id. It starts with a letter, so that no spreadsheet takes it for a number."""
    number, first = divmod(secrets.randbits(96), len(_LETTERS))
    characters = [_LETTERS[first]]
    for _ in range(ID_LENGTH - 1):
        number, digit = divmod(number, len(_ALPHABET))
        characters.append(_ALPHABET[digit])
    return "".join(characters)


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


def where_set(column: str, name: str) -> models.Index:
    """An index for a column that is nearly always empty."""
    return models.Index(fields=[column], condition=models.Q(**{f"{column}__isnull": False}), name=name)
