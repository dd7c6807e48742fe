"""Find a name in every column of text that the archive keeps, and take it out. Only an erasure does this.

The tables are found by looking, so one that is added later is covered from the start.
"""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.apps import apps
from django.db import connection, models
from django.db.models.functions import Cast

from archive.models import Claim, ProtectedName, Revision, Tag, User, Wish
from archive.models.columns import KeyField
from archive.values.protection import KeptBack, Protection, letters_of
from archive.values.spotting import Phrases, squeeze

Model = type[models.Model]

_APPS = ("archive", "admin")
# Someone's account, names that must stay protected, and random stamps are left as they are.
_LEFT = (User, ProtectedName, Revision)
# Longer tables than this are only ever added to, and are read before the lock is taken.
_READ_UNDER_LOCK = 5000
# Most texts repeat those of the rows just before: a field's key, a state, a locator.
_TEXTS_REMEMBERED = 1024


def _text_columns(model: Model) -> list[str]:
    kinds = (models.CharField, models.TextField, models.JSONField)
    return [
        each.name
        for each in model._meta.concrete_fields
        if isinstance(each, kinds) and not (isinstance(each, KeyField) or each.choices or each.primary_key)
    ]


def _tables() -> list[Model]:
    every = (model for app in _APPS for model in apps.get_app_config(app).get_models())
    return [
        each for each in every if _text_columns(each) and not getattr(each, "is_derived", False) and each not in _LEFT
    ]


def _holds_a_name(row: models.Model) -> bool:
    """Whether the row's text is a person's own name. A son's can hold his father's in full."""
    return isinstance(row, Wish) or (isinstance(row, Claim) and row.field == "name")


@dataclass(slots=True)
class Scrubber:
    names: Collection[str]
    kept_back: KeptBack = field(init=False)
    _spared: Phrases = field(default_factory=Phrases)
    _found: dict[Model, set[Any]] = field(default_factory=dict)
    _read_to: dict[Model, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.kept_back = KeptBack.of(self.names)

    def cleaned(self, value: Any, own: Sequence[str] = ()) -> Any:
        """A text, or any JSON value, without the names. `own` are a namesake's, which stay."""
        if isinstance(value, list):
            return [self.cleaned(each, own) for each in value]
        if isinstance(value, dict):
            return {self.cleaned(key, own): self.cleaned(each, own) for key, each in value.items()}
        if not isinstance(value, str):
            return value
        names = Protection(kept_back=self.kept_back, spared=self._spared)
        if value.startswith(("http://", "https://")) and " " not in value:
            return "" if names.is_in_address(value) else value
        if value.startswith(("{", "[")):
            with suppress(ValueError):
                parsed = json.loads(value)
                clean = self.cleaned(parsed, own)
                return value if clean == parsed else json.dumps(clean, ensure_ascii=False)
        return names.withhold(value, own)

    def may_be_in(self, text: str) -> bool:
        if "\\u" in text:
            with suppress(ValueError):
                text = json.dumps(json.loads(text), ensure_ascii=False)
        letters = letters_of(text)
        return any(form in letters for form in self.kept_back.traces())

    def _read(self, model: Model, rows: models.QuerySet[Any]) -> None:
        columns = [Cast(name, models.TextField()) for name in _text_columns(model)]
        found = self._found.setdefault(model, set())
        may_be_in = lru_cache(_TEXTS_REMEMBERED)(self.may_be_in)
        for pk, *texts in rows.values_list("pk", *columns).iterator(5000):
            if any(may_be_in(text) for text in texts if text and len(text) > 1):
                found.add(pk)

    def read_ahead(self) -> None:
        """The slow part, which needs no lock."""
        for model in _tables() if self.names else ():
            rows = model._default_manager.all()
            last = rows.order_by("-pk").values_list("pk", flat=True).first()
            if isinstance(last, int) and last > _READ_UNDER_LOCK and model not in self._read_to:
                self._read_to[model] = last
                self._read(model, rows.filter(pk__lte=last))

    def rows(self) -> list[models.Model]:
        """Every row that may hold one of the names. From here on, other people's longer names are spared."""
        found: list[models.Model] = []
        for model in _tables() if self.names else ():
            rows = model._default_manager.all()
            self._read(model, rows.filter(pk__gt=self._read_to[model]) if model in self._read_to else rows)
            found += rows.in_bulk(self._found[model]).values()
        others = {row.value for row in found if isinstance(row, Claim) and row.field == "name"} - set(self.names)
        self._spared = Phrases(map(squeeze, filter(self.kept_back.is_part_of, others)))
        return found

    def resembles(self, name: str) -> bool:
        return Protection(kept_back=self.kept_back).withhold(name) != name

    def changes(self, row: models.Model) -> dict[str, Any]:
        """The columns of the row that hold a name, without it."""
        own: list[str] = []
        if victim_id := getattr(row, "victim_id", None):
            own += Claim.objects.filter(victim=victim_id, field="name").values_list("value", flat=True)
        columns = set(_text_columns(type(row))) - (
            {"value", "detail", "wording", "name"} if _holds_a_name(row) else set()
        )
        cleaned = {name: self.cleaned(getattr(row, name), own) for name in columns}
        return {name: value for name, value in cleaned.items() if value != getattr(row, name)}

    def scrub(self, row: models.Model) -> bool:
        """Returns whether there was anything to take out."""
        if not (changes := self.changes(row)):
            return False
        for name, value in changes.items():
            limit = getattr(row._meta.get_field(name), "max_length", None)
            if isinstance(row, Tag):
                value = f"{row.pk} {value}"  # Each must differ from every other.
            setattr(row, name, value[:limit] if isinstance(value, str) else value)
        if isinstance(row, Claim):
            # A reviewed claim cannot be edited. It is back under its id before references to it are checked.
            with connection.cursor() as cursor:
                cursor.execute(f"DELETE FROM {Claim._meta.db_table} WHERE id = %s", [row.pk])
        row.save(force_insert=isinstance(row, Claim))
        return True
