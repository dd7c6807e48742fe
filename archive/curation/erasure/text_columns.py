"""Every column of text that the archive keeps: find rows by their words, and take words out. Only an erasure does this.

The tables are found by looking, so one that is added later is covered from the start.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import count
from typing import Any

from django.apps import apps
from django.db import connection, models
from django.db.models.functions import Cast

from archive.matching.mentions.kin import is_a_description
from archive.matching.mentions.masks import cuts_in, masked
from archive.models import (
    ArchiveSettings,
    BulkItem,
    Claim,
    ErasureDoubt,
    Event,
    HistoryEntry,
    ImportProblem,
    ImportRow,
    Letter,
    MentionAnswer,
    OwnField,
    Pair,
    ProtectedName,
    Revision,
    SourceText,
    Tag,
    TakeDown,
    User,
    Wish,
)
from archive.models.columns import KeyField
from archive.models.mentions import digest_of
from archive.values.text_versions import outdated
from archive.values.words.text import WITHHELD_NAME

Model = type[models.Model]
Place = tuple[int, int]

_APPS = ("archive", "admin")
# Someone's account, names that must stay protected, and what holds only ids and hashes are left as they are.
_LEFT = (User, ProtectedName, Revision, TakeDown, MentionAnswer, ErasureDoubt)
# These are made from other columns, or are the only way to reach someone.
_COLUMNS_LEFT = frozenset({"search_text", "slug", "reach", "moderator", "taken_out"})
# These hold a person's own name, in a claim of a name and in a wish. A son's can hold his father's in full.
_OWN_NAME = frozenset({"value", "detail", "wording", "name"})
_OF_A_PERSON = models.Q(field="name", place=None)
# Nobody's words in these are ever edited. Where one is long, only its newest rows are read again under the lock.
_ONLY_ADDED_TO = (BulkItem, Claim, HistoryEntry, ImportProblem, ImportRow, Pair, SourceText)
_READ_UNDER_LOCK = 5000
# Most texts repeat those of the rows just before: a field's key, a state, a locator.
_TEXTS_REMEMBERED = 1024
_LINE = re.compile(r"[^\n\f]+")


@cache
def _text_columns(model: Model, *, naming: bool = False) -> list[str]:
    kinds = (models.CharField, models.TextField, models.JSONField)
    return [
        each.name
        for each in model._meta.concrete_fields
        if isinstance(each, kinds)
        and not (isinstance(each, KeyField) or each.choices or each.primary_key or each.name in _COLUMNS_LEFT)
        and not ((naming or model is Wish) and each.name in _OWN_NAME)
    ]


def _tables() -> list[Model]:
    every = (model for app in _APPS for model in apps.get_app_config(app).get_models())
    return [
        each for each in every if _text_columns(each) and not getattr(each, "is_derived", False) and each not in _LEFT
    ]


def _columns_of(row: models.Model) -> list[str]:
    return _text_columns(
        type(row),
        naming=isinstance(row, Claim) and row.field == "name" and not row.place_id and not is_a_description(row.value),
    )


def _rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    """A text, or any JSON value, with each of its texts rewritten."""
    if isinstance(value, list):
        return [_rewritten(each, rewrite) for each in value]
    if isinstance(value, dict):
        return {_rewritten(key, rewrite): _rewritten(each, rewrite) for key, each in value.items()}
    if not isinstance(value, str):
        return value
    if value.startswith(("{", "[")):
        with suppress(ValueError):
            parsed = json.loads(value)
            changed = _rewritten(parsed, rewrite)
            return value if changed == parsed else json.dumps(changed, ensure_ascii=False)
    return rewrite(value)


def _texts(value: Any) -> list[str]:
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    _rewritten(value, note)
    return found


def texts_of(row: models.Model) -> Iterator[tuple[str, str]]:
    """Each with its column."""
    return ((name, text) for name in _columns_of(row) for text in _texts(getattr(row, name)) if text)


class RowSearch:
    """For the rows with a text that is wanted."""

    def __init__(self, wanted: Callable[[str], bool]) -> None:
        self._wanted = lru_cache(_TEXTS_REMEMBERED)(lambda value: any(map(wanted, _texts(value))))
        self._found: dict[Model, set[Any]] = {}
        self._read_to: dict[Model, int] = {}
        # Of the other tables' rows. They are read again under the lock, but only a changed one is looked into.
        self._hashes: set[int] = set()

    def _read(self, model: Model, rows: models.QuerySet[Any]) -> None:
        parts = (
            {False: rows.exclude(_OF_A_PERSON), True: rows.filter(_OF_A_PERSON)} if model is Claim else {False: rows}
        )
        found = self._found.setdefault(model, set())
        for naming, some in parts.items():
            columns = [Cast(name, models.TextField()) for name in _text_columns(model, naming=naming)]
            for row in some.values_list("pk", *columns).iterator(5000):
                if model not in self._read_to:
                    if (mark := hash((model, row))) in self._hashes:
                        continue
                    self._hashes.add(mark)
                pk, *texts = row
                if any(self._wanted(text) for text in texts if text and len(text) > 1):
                    found.add(pk)
        for pk, name in parts[True].values_list("pk", "value").iterator(5000) if model is Claim else ():
            if is_a_description(name) and self._wanted(name):
                found.add(pk)

    def read_ahead(self) -> None:
        """The slow part, which needs no lock."""
        for model in _ONLY_ADDED_TO:
            rows: models.QuerySet[Any] = model._default_manager.all()
            last = rows.order_by("-pk").values_list("pk", flat=True).first()
            if isinstance(last, int) and last > _READ_UNDER_LOCK and model not in self._read_to:
                self._read_to[model] = last
                self._read(model, rows.filter(pk__lte=last))

    def rows(self) -> list[models.Model]:
        found: list[models.Model] = []
        for model in _tables():
            rows = model._default_manager.all()
            self._read(model, rows.filter(pk__gt=self._read_to[model]) if model in self._read_to else rows)
            found += rows.filter(pk__in=list(self._found[model])).order_by("pk")
        return found


def mask(row: models.Model, places: Mapping[str, Sequence[Place]]) -> dict[str, str]:
    """Take the words at these places out of these of the row's texts, and save nothing. Returns the new texts."""
    changes = {text: masked(text, some) for text, some in places.items()}
    if isinstance(row, ArchiveSettings | Event | OwnField | Tag):
        # A version may give the name in another script, where it was not noticed.
        row.versions = outdated(row.versions, [name for name in row.versions if getattr(row, name) in changes])
    for name in _columns_of(row):
        value = _rewritten(getattr(row, name), lambda text: changes.get(text, text))
        if name in ("url", "origin") and WITHHELD_NAME in value:
            value = ""
        limit = getattr(row._meta.get_field(name), "max_length", None)
        setattr(row, name, value[:limit] if isinstance(value, str) else value)
    return changes


def scrub(row: models.Model, record_id: str, places: Mapping[str, Sequence[Place]]) -> None:
    """Mask them for good."""
    if isinstance(row, SourceText):
        # Times and locators go by lines and pages, so a name that runs over two is taken from each.
        places = {text: _line_by_line(text, some) for text, some in places.items()}
    changes = mask(row, places)
    if isinstance(row, Tag):
        _rename(row)
    if isinstance(row, Letter) and WITHHELD_NAME in row.sender:
        row.reach = ""
    if isinstance(row, Claim):
        # A reviewed claim cannot be edited. It is back under its id before references to it are checked.
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {Claim._meta.db_table} WHERE id = %s", [row.pk])
    row.save(force_insert=isinstance(row, Claim))
    for text, some in places.items():
        _follow(row, record_id, text, changes[text], cuts_in(text, some))


def _line_by_line(text: str, places: Sequence[Place]) -> list[Place]:
    return [found.span() for start, end in cuts_in(text, places) for found in _LINE.finditer(text, start, end)]


def _rename(tag: Tag) -> None:
    """No page shows it any more. A number tells it from another only if it must."""
    others = Tag.objects.exclude(pk=tag.pk)
    names = (tag.name if number == 1 else f"{tag.name[:90]} ({number})" for number in count(1))
    tag.name = next(name for name in names if not others.filter(name__iexact=name).exists())
    tag.slug, tag.public = f"withheld-tag-{tag.pk}", False


def _follow(row: models.Model, record_id: str, old: str, new: str, cuts: Sequence[Place]) -> None:
    """What was asked and answered of other names in the text goes on holding for the text as it is now."""
    doubts = ErasureDoubt.objects.filter(digest=digest_of(old), table=row._meta.label_lower, row=str(row.pk))
    answers = MentionAnswer.objects.filter(digest=digest_of(old), record_id__in=["", record_id])
    following: list[ErasureDoubt | MentionAnswer] = [*doubts, *answers]
    for each in following:
        start, end = each.start, each.end
        if isinstance(each, ErasureDoubt) or each.record_id:
            type(each)._default_manager.filter(pk=each.pk).delete()
        if getattr(each, "discreet", False):
            start, end = 0, len(new)
        elif any(cut[0] < end and start < cut[1] for cut in cuts):
            continue
        else:
            shift = sum(len(WITHHELD_NAME) - (cut[1] - cut[0]) for cut in cuts if cut[1] <= start)
            start, end = start + shift, end + shift
        each.pk, each.digest, each.start, each.end = None, digest_of(new), start, end
        each.save()
