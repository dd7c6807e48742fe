"""How each kind of subject is loaded, described and stored."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from archive.public.documents import FactsDocument
from archive.values.subjects import About

from .places.place_data import load_places
from .places.store import store_places
from .preview import describe_event_now, describe_person_now, describe_place_now
from .reasons import Built
from .record_data import RecordData, load_events, load_people
from .store import Rebuild


class Builder(NamedTuple):
    load: Callable[[Collection[str]], Sequence[RecordData]]
    describe: Callable[[Any], Built[FactsDocument]]  # The page as it is or, for a draft, as publishing would make it.
    store: Callable[[Rebuild, Any], None]  # Takes what `load` gave.


BUILDERS: Mapping[About, Builder] = {
    About.PLACE: Builder(load_places, describe_place_now, store_places),
    About.EVENT: Builder(load_events, describe_event_now, Rebuild.events),
    About.PERSON: Builder(load_people, describe_person_now, Rebuild.people),
}
