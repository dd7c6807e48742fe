"""What another archive had decided about one record, as `Arrival.decided` keeps it."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec
from django.db.models import Q, TextField
from django.db.models.functions import Cast

from archive.db.bulk import id_list, insert
from archive.models import Arrival, Import

GONE = "gone"  # In place of a claim's state: it stood there once, and no longer does.


class Verdict(NamedTuple):
    claim: int  # Its id here. 0 until it is written.
    state: str  # There.
    shown: bool = False  # A reviewer there chose to show it, though its field is private.


class Decided(msgspec.Struct, omit_defaults=True):
    claims: dict[str, Verdict] = {}  # By a digest of what each says and cites.
    # What has been done here on its word, so that it is not done again once a moderator has undone it.
    done: list[str] = []
    tags: list[str] = []  # Digests of their names.
    published: bool = False
    into: str = ""  # The record that it is merged into.
    apart: list[str] = []  # Those who were found to be someone else.
    links: list[str] = []  # The keys of the wordings whose places were accepted.
    consented: bool = False
    pictures: list[str] = []  # Those that the family agreed to.
    attributes_responsibility: bool = False
    stands_alone: bool = False
    exact: str = ""  # The digest of the claim whose coordinates are public in full.
    made: bool = False  # The record came with an import, and is not this archive's own.


def last_decided(archive: str, ids: Collection[str], *, up_to: int | None = None) -> dict[str, Decided]:
    arrivals = Arrival.objects.filter(record_id__in=id_list(ids))
    batches = Import.objects.filter(Q(id__lte=up_to) if up_to else Q(), archive=archive).values_list("id", flat=True)
    ours, rows = set(batches), arrivals.values_list("id", "batch", "record_id", Cast("decided", TextField()))
    latest = {id_: text for _order, batch, id_, text in sorted(rows) if batch in ours}
    return {id_: msgspec.json.decode(text, type=Decided) for id_, text in latest.items()}


def came_by_import(ids: Collection[str]) -> set[str]:
    """From any archive. The others are this archive's own, and another's word takes nothing of them down."""
    made = Arrival.objects.filter(record_id__in=id_list(ids), decided__has_key="made")
    return set(made.values_list("record_id", flat=True))


def note_decided(number: int, kind: str, decided: dict[str, Decided]) -> None:
    rows = [
        (number, kind, id_, id_ if kind == "person" else None, msgspec.json.encode(each).decode(), 0)
        for id_, each in decided.items()
    ]
    insert(Arrival, ("batch", "kind", "record_id", "victim", "decided", "followed"), rows)
