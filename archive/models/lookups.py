"""A quicker `__in` for the lists of ids by which every batch is read and written."""

from collections.abc import Sequence
from typing import Any

from django.db import models
from django.db.models.fields.related_lookups import RelatedIn
from django.db.models.lookups import In

from .columns import KeyField, RowNumberField


class _PlainValues(In):
    """Django prepares a list value by value, which takes longer than the query. Ids need no preparing."""

    _plain = False

    def get_prep_lookup(self) -> Any:
        if isinstance(self.rhs, list | tuple | set | frozenset) and self.rhs:
            field = getattr(self.lhs, "output_field", None)
            field = field.target_field if isinstance(field, models.ForeignKey) else field
            kind = str if isinstance(field, KeyField) else int if isinstance(field, RowNumberField) else None
            if set(map(type, self.rhs)) == {kind}:
                self._plain = True
                return list(self.rhs)
        return super().get_prep_lookup()

    def process_rhs(self, compiler: Any, connection: Any) -> tuple[str, Sequence[Any]]:  # type: ignore[override]
        if self._plain:
            return f"({', '.join(['%s'] * len(self.rhs))})", self.rhs
        return super().process_rhs(compiler, connection)


class _PlainKeys(_PlainValues, RelatedIn):
    pass


def register() -> None:
    KeyField.register_lookup(_PlainValues)
    RowNumberField.register_lookup(_PlainValues)
    models.ForeignKey.register_lookup(_PlainKeys)
