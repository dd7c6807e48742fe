"""Read public records. Pages, the API and downloads use this alone, and have no privacy rule of their own."""

from .events import Remembered, event, event_page, events_by_id, find_events, parts_of, remembered
from .lookups import Listing, Moved, NotPublic, NotShown, bundle_for
from .people import People, every_person, person
from .portraits import portrait_image
from .search import Found, search, search_events
from .site import Site, site
from .sources import events_citing, source, source_page

__all__ = [
    "Found",
    "Listing",
    "Moved",
    "NotPublic",
    "NotShown",
    "People",
    "Remembered",
    "Site",
    "bundle_for",
    "event",
    "event_page",
    "events_by_id",
    "events_citing",
    "every_person",
    "find_events",
    "parts_of",
    "person",
    "portrait_image",
    "remembered",
    "search",
    "search_events",
    "site",
    "source",
    "source_page",
]
