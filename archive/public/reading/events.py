"""Read events, and count who is remembered under each."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Count, Q

from archive.models import PublicEvent, PublicPart
from archive.models.words import MOST_SEARCH_WORDS
from archive.values.choices import Outcome
from archive.values.counts import Toll
from archive.values.wording import words_of

from ..documents import Bundle, EventDocument, PublicFact, decode_event
from .lookups import Listing, bundle_for, one, page_by_id
from .site import Site


def event(event_id: str) -> tuple[EventDocument, Bundle]:
    while True:
        document = decode_event(one(PublicEvent.objects.all(), "event", event_id))
        bundle = bundle_for([document])
        # An event is rebuilt in the transaction that removes what it refers to, so a second reading sees that.
        if bundle.covers(document) or decode_event(one(PublicEvent.objects.all(), "event", event_id)) == document:
            return document, bundle


def events_by_id(ids: Collection[str]) -> dict[str, EventDocument]:
    rows = PublicEvent.objects.filter(id__in=ids).values_list("id", "document")
    return {id_: decode_event(document) for id_, document in rows}


def event_page(size: int, after: str = "") -> tuple[int, Listing[EventDocument]]:
    return PublicEvent.objects.count(), page_by_id(PublicEvent.objects.all(), decode_event, after, size)


def parts_of(parent_id: str, size: int, offset: int = 0) -> tuple[int, list[EventDocument]]:
    """How many parts an event has, and a page of them by title. With no id, the events that are part of no other."""
    return _by_title(Q(parent_id=parent_id), size, offset)


def find_events(query: str, size: int) -> list[EventDocument]:
    if not (words := words_of(query)[:MOST_SEARCH_WORDS]):
        return []
    starts = (Q(search_text__startswith=word) | Q(search_text__contains=f" {word}") for word in words)
    return _by_title(Q(*starts), size, 0)[1]


def _by_title(condition: Q, size: int, offset: int) -> tuple[int, list[EventDocument]]:
    documents = PublicEvent.objects.filter(condition).order_by("sort_key", "id").values_list("document", flat=True)
    return documents.count(), [decode_event(each) for each in documents[offset:][:size]]


@dataclass(frozen=True, slots=True)
class Remembered:
    """An event's people, set against the toll that its moderators chose to lead."""

    named: int
    leading_toll: PublicFact | None
    # Those in the leading toll who have no name here, whether it is unknown, withheld or withdrawn.
    not_named: int
    # Whether the toll is a range or a floor, so that there may be more.
    at_least: bool


def remembered(document: EventDocument, site: Site) -> Remembered:
    named, named_lost = _named(document.id, site.stamp)
    tolls = [
        (toll, fact)
        for fact in document.facts_of("toll")
        if isinstance(toll := fact.value.typed(), Toll) and toll.scope_key == document.leading_scope
    ]
    if not tolls:
        return Remembered(named, None, 0, False)
    toll, fact = max(tolls, key=lambda each: (each[0].as_of and each[0].as_of.earliest) or 0)
    if fact.status == "disputed":
        return Remembered(named, None, 0, False)
    return Remembered(named, fact, max(0, toll.lowest - named_lost), toll.highest != toll.lowest)


@lru_cache(maxsize=512)
def _named(event_id: str, stamp: str) -> tuple[int, int]:
    """How many are named, and how many of those are not known to be living."""
    counts = PublicPart.objects.filter(event_id=event_id, person__stale=False, person__named=True).aggregate(
        named=Count("id"), lost=Count("id", filter=~Q(person__outcome__in=Outcome.LIVING))
    )
    return counts["named"], counts["lost"]
