"""The tables behind each kind of subject."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from archive.values.subjects import About

from .duplicates import group_of
from .events import Event
from .people import TaggedEvent, TaggedVictim, Victim
from .public import PublicEvent, PublicPerson, PublicRecord


class Tables(NamedTuple):
    records: Any  # The model. It has an `id`, a `state` and `letters_closed`.
    tagged: Any  # The model that ties it to tags.
    public: type[PublicRecord]
    # The ids of all the records that are read as one with the given ones, the head of each group first.
    group_of: Callable[..., list[str]] = lambda *ids: list(ids)


# In the order in which they are built: a person's page depends on whether their events are public.
TABLES: Mapping[About, Tables] = {
    About.EVENT: Tables(Event, TaggedEvent, PublicEvent),
    About.PERSON: Tables(Victim, TaggedVictim, PublicPerson, group_of),
}
