"""What reading people, events and sources has in common."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet

from archive.models import Gone, PublicEvent, PublicPerson, PublicSource
from archive.models.columns import ID_LENGTH
from archive.models.merges import head_of

from ..documents import Bundle, FactsDocument, PersonDocument, decode_event, decode_person, decode_source

T = TypeVar("T")

_ID = re.compile(f"[a-z0-9]{{{ID_LENGTH}}}")


class NotPublic(Exception):
    """There is no such record for the public. A draft and an id that never existed look alike."""


class NotShown(NotPublic):
    """The record was public once."""


class Moved(NotShown):
    """The person has been merged into another, who is public."""

    def __init__(self, old_id: str, new_id: str) -> None:
        self.old_id, self.new_id = old_id, new_id


@dataclass(frozen=True, slots=True)
class Listing(Generic[T]):
    """One page of a longer list. `next` is the id to go on from, where there is more."""

    items: list[T]
    next: str | None = None


def as_id(text: str) -> str:
    """The text if it could be an id, and otherwise something that matches no record and that any database takes."""
    return text if _ID.fullmatch(text) else "-"


def absence(kind: str, record_id: str) -> NotPublic:
    if (
        kind == "person"
        and (head := head_of(as_id(record_id))) != record_id
        and PublicPerson.objects.filter(id=head).exists()
    ):
        return Moved(record_id, head)
    return NotShown() if Gone.objects.filter(id=as_id(record_id), kind=kind).exists() else NotPublic()


def one(records: QuerySet[Any], kind: str, record_id: str) -> str:
    """A record's stored document."""
    for document in records.filter(id=as_id(record_id)).values_list("document", flat=True):
        return str(document)
    raise absence(kind, record_id)


def page_by_id(records: QuerySet[Any], decode: Callable[[str], T], after: str, size: int) -> Listing[T]:
    """Records in the order of their ids, which no change to the archive can disturb."""
    rows = list(records.filter(id__gt=as_id(after)).order_by("id").values_list("id", "document")[: size + 1])
    return Listing([decode(document) for _, document in rows[:size]], rows[size - 1][0] if len(rows) > size else None)


def people_by_id(ids: Collection[str]) -> dict[str, PersonDocument]:
    """Those of them who can be shown now."""
    # With `stale` in the condition, SQLite would walk the index of everyone who is not stale.
    rows = PublicPerson.objects.filter(id__in=ids).values_list("id", "stale", "document")
    return {id_: decode_person(document) for id_, stale, document in rows if not stale}


def relatives_of(documents: Collection[FactsDocument]) -> dict[str, PersonDocument]:
    return people_by_id({fact.value.text for each in documents for fact in each.facts_of("relative")})


def bundle_for(documents: Collection[FactsDocument]) -> Bundle:
    """The events and sources that these records refer to.

    One may have left the site since the records were read: check with `Bundle.covers`.
    """
    event_ids: set[str] = set()
    source_ids: set[str] = set()
    for document in documents:
        event_ids.update(document.event_ids())
        source_ids.update(document.source_ids())
    events = PublicEvent.objects.filter(id__in=event_ids).values_list("id", "document")
    sources = PublicSource.objects.filter(id__in=source_ids).values_list("id", "document")
    return Bundle(
        {id_: decode_event(each) for id_, each in events},
        {id_: decode_source(each) for id_, each in sources},
        relatives_of(documents),
    )
