"""Read sources. A source is public for as long as a public person or event cites it."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from archive.models import PublicCitation, PublicEvent, PublicSource

from ..building.preview import build_now
from ..documents import EventDocument, SourceDocument, decode_event, decode_source
from .lookups import Listing, NotShown, one, page_by_id

_STALE_TRIED = 5


def _standing() -> QuerySet[PublicSource]:
    """Not those that only stale records cite: they may be about to go, and a title can name a person."""
    citing = PublicCitation.objects.filter(Q(person=None) | Q(person__stale=False), source_id=OuterRef("id"))
    return PublicSource.objects.filter(Exists(citing))


def source(source_id: str) -> SourceDocument:
    document = decode_source(one(PublicSource.objects.all(), "source", source_id))
    if not _standing().filter(id=source_id).exists():
        stale = PublicCitation.objects.filter(source_id=source_id).values_list("person", flat=True)[:_STALE_TRIED]
        if not any((built := build_now(each)) and source_id in built[1].sources for each in stale):
            raise NotShown
    return document


def source_page(size: int, after: str = "") -> tuple[int, Listing[SourceDocument]]:
    return _standing().count(), page_by_id(_standing(), decode_source, after, size)


def events_citing(source_id: str, size: int) -> list[EventDocument]:
    events = PublicEvent.objects.filter(cited__source_id=source_id).order_by("sort_key", "id")
    return [decode_event(each) for each in events.values_list("document", flat=True)[:size]]
