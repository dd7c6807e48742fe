"""Read sources. A source is public for as long as a public person or event cites it."""

from archive.models import PublicEvent, PublicSource

from ..documents import EventDocument, SourceDocument, decode_event, decode_source
from .lookups import Listing, one, page_by_id


def source(source_id: str) -> SourceDocument:
    return decode_source(one(PublicSource.objects.all(), "source", source_id))


def source_page(size: int, after: str = "") -> tuple[int, Listing[SourceDocument]]:
    return PublicSource.objects.count(), page_by_id(PublicSource.objects.all(), decode_source, after, size)


def events_citing(source_id: str, size: int) -> list[EventDocument]:
    events = PublicEvent.objects.filter(cited__source_id=source_id).order_by("sort_key", "id")
    return [decode_event(each) for each in events.values_list("document", flat=True)[:size]]
