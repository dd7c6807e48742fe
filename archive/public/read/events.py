"""Read events."""

from django.db.models import Q

from archive.models import PublicEvent
from archive.models.name_index.tables import MOST_SEARCH_WORDS
from archive.public.documents import Bundle, EventDocument, decode_event
from archive.values.words.text import words_of

from .lookups import Listing, bundle_for, one, page_by_id


def event(event_id: str) -> tuple[EventDocument, Bundle]:
    while True:
        document = decode_event(one(PublicEvent.objects.all(), "event", event_id))
        bundle = bundle_for([document])
        # An event is rebuilt in the transaction that removes what it refers to, so a second reading sees that.
        if bundle.covers(document) or decode_event(one(PublicEvent.objects.all(), "event", event_id)) == document:
            return document, bundle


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
