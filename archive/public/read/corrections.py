"""Read the corrections that reviewers have published, the latest first."""

from archive.models import PublicCorrection, PublicEvent, PublicPerson
from archive.public.documents import EventDocument, PersonDocument, PlaceDocument, decode_event, decode_person

from .lookups import places_by_id


def corrections(
    size: int, offset: int = 0
) -> tuple[int, list[tuple[PersonDocument | EventDocument | PlaceDocument, int]]]:
    """How many there are, and a page of them: each record, with the correction's place among its own."""
    listed = PublicCorrection.objects.order_by("-day", "record_id", "-place")
    rows = list(listed.values_list("record_id", "place")[offset:][:size])
    ids = [id_ for id_, _place in rows]
    people = PublicPerson.objects.filter(id__in=ids, stale=False).values_list("id", "document")
    events = PublicEvent.objects.filter(id__in=ids).values_list("id", "document")
    found: dict[str, PersonDocument | EventDocument | PlaceDocument] = {
        id_: decode_person(each) for id_, each in people
    }
    found |= {id_: decode_event(each) for id_, each in events}
    found |= places_by_id(ids)
    return listed.count(), [
        (found[id_], place) for id_, place in rows if id_ in found and place < len(found[id_].corrections)
    ]
