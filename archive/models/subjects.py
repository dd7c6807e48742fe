"""The tables behind each kind of subject."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from archive.values.subjects import About

from .duplicates import group_of
from .events import Event
from .people import TaggedEvent, TaggedVictim, Victim
from .places import Place, place_group
from .public import PublicEvent, PublicPerson, PublicPlace


class Tables(NamedTuple):
    records: Any  # The model. It has an `id` and a `state`.
    tagged: Any  # The model that ties it to tags. With None it takes no tags, and no letters.
    public: Any  # The model of its public records.
    # The ids of all the records that are read as one with the given ones, the head of each group first.
    group_of: Callable[..., list[str]] = lambda *ids: list(ids)


# In the order in which they are built: a person's page depends on whether their places and events are public.
TABLES: Mapping[About, Tables] = {
    About.PLACE: Tables(Place, None, PublicPlace, place_group),
    About.EVENT: Tables(Event, TaggedEvent, PublicEvent),
    About.PERSON: Tables(Victim, TaggedVictim, PublicPerson, group_of),
}
