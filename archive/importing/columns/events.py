"""Read a column of events' titles."""

from collections.abc import Sequence

from archive.curation.events.records import TITLE_LIMIT
from archive.values.types.events import EventLink
from archive.values.words.placeholders import absence
from archive.values.words.text import required

from .base import ColumnReader, Said


class EventReader(ColumnReader):
    TYPE = "event"

    @classmethod
    def confirm(cls, key: str, header: str, sample: Sequence[str]) -> str | None:
        # So many different texts describe what happened, and each would become an event with a public title.
        return None if len(set(sample)) > max(20, len(sample) / 2) else key

    def values(self, text: str) -> tuple[Said, ...]:
        return () if absence(text) else (Said(self.feed.key, EventLink(required(text, TITLE_LIMIT))),)

    def typed(self, text: str) -> tuple[Said, ...]:
        return self.values(text)
