"""The shape of public records. What has no place here cannot be shown anywhere.

A person's record holds the ids of events and sources, not their text, and values rather than their words: the words
depend on the reader's language.
"""

import builtins
from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar, Literal

import msgspec

from archive.models.columns import ID_LENGTH
from archive.values.subjects import About
from archive.values.types.base import Absent, Value
from archive.values.types.choices import Outcome
from archive.values.types.cohorts import COHORTS
from archive.values.types.coordinates import Coordinates, Spot
from archive.values.types.counts import Headcount
from archive.values.types.names import Name
from archive.values.types.places import PlaceName
from archive.values.types.registry import VALUE_TYPES, restore
from archive.values.words.text import WITHHELD_TEXT

Status = Literal["accepted", "disputed"]


# No document can refer to itself, so the garbage collector need not follow them.
class Document(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


class PublicValue(Document, frozen=True):
    type: str
    text: str
    detail: dict[str, str] = {}

    @property
    def kind(self) -> builtins.type[Value]:
        return VALUE_TYPES[self.type]

    def typed(self) -> Value:
        return _restored(self.type, self.text, *self.detail.items())


@lru_cache(maxsize=128)
def _restored(type_name: str, text: str, *detail: tuple[str, str]) -> Value:
    """Whatever is made from a record asks for the same few values again and again."""
    return restore(type_name, text, dict(detail))


class PublicCitation(Document, frozen=True):
    source: str
    locator: str = ""
    quotation: str = ""
    attributed_to: str = ""
    inferred: bool = False
    # What this source gives, where that agrees with the fact but is less precise.
    says: PublicValue | None = None


class PublicFact(Document, frozen=True):
    field: str
    value: PublicValue
    citations: tuple[PublicCitation, ...]
    status: Status = "accepted"
    label: str = ""  # Only for a field of the archive's own.
    # Only for a toll: the day on which it was first shown and, for an earlier one, the day on which it was replaced.
    since: str = ""
    until: str = ""
    places: tuple[str, ...] = ()  # The place that its wording means, and then the places around that.

    @property
    def inferred(self) -> bool:
        """No source says it outright."""
        return all(each.inferred for each in self.citations if not each.says)


class PublicCorrection(Document, frozen=True):
    fact: int  # The place, among the record's facts, of the one that stands now.
    day: str
    text: str


class FactsDocument(Document, frozen=True):
    about: ClassVar[About]
    id: str
    facts: tuple[PublicFact, ...]
    tags: tuple[str, ...] = ()
    corrections: tuple[PublicCorrection, ...] = ()
    reviewed: str = ""  # The day on which a fact shown here was last reviewed.

    def facts_of(self, field: str) -> list[PublicFact]:
        return [fact for fact in self.facts if fact.field == field]

    def settled(self, field: str) -> Value | None:
        """The field's first value, unless it is disputed, not known or withheld."""
        for fact in self.facts:
            if fact.field == field:
                value = fact.value.typed()
                return None if fact.status == "disputed" or isinstance(value, Absent) else value
        return None

    def source_ids(self) -> list[str]:
        return list(dict.fromkeys(citation.source for fact in self.facts for citation in fact.citations))

    def event_ids(self) -> list[str]:
        return [fact.value.text for fact in self.facts if fact.value.type == "event"]


class PersonDocument(FactsDocument, frozen=True):
    about = About.PERSON
    listed_under: tuple[str, ...] = ()  # Their events, and the events that those are part of.
    # A family may wish for a page and no more.
    in_downloads: bool = True  # And in the API.
    for_search_engines: bool = True

    def encode(self) -> str:
        """As a `_StoredPerson`, which is a third of the size."""
        citations: list[tuple[PublicCitation, ...]] = []
        facts = []
        for fact in self.facts:
            if fact.citations not in citations:
                citations.append(fact.citations)
            value, more = fact.value, (fact.value.detail, fact.places, fact.status, fact.label)
            # The defaults at the end are left out.
            needed = 4 if fact.label or fact.status != "accepted" else 2 if fact.places else bool(value.detail)
            facts.append((fact.field, value.type, value.text, citations.index(fact.citations), *more[:needed]))
        rest = self.tags, self.corrections, self.reviewed, self.listed_under, self.in_downloads, self.for_search_engines
        return msgspec.json.encode((self.id, facts, citations, *rest)).decode()

    def names(self) -> list[Name]:
        """The leading name comes first. Someone unnamed has none."""
        return [name for fact in self.facts if fact.field == "name" and isinstance(name := fact.value.typed(), Name)]

    def cohort_facts(self) -> list[PublicFact]:
        return [fact for fact in self.facts if fact.value.type in COHORTS]

    def may_be_living(self) -> bool:
        return any(fact.value.text in Outcome.LIVING for fact in self.facts_of("outcome"))

    def headcount(self) -> int:
        """How many people this stands for: one, unless it is of several whose names are not known."""
        counts = [count.people for fact in self.facts_of("count") if isinstance(count := fact.value.typed(), Headcount)]
        return min(counts) if counts and not self.names() else 1


class _StoredFact(Document, frozen=True, array_like=True):
    field: str
    type: str
    text: str
    cited: int  # The place of its citations among the person's.
    detail: dict[str, str] = {}
    places: tuple[str, ...] = ()
    status: Status = "accepted"
    label: str = ""


class _StoredPerson(Document, frozen=True, array_like=True):
    """Most of a person's facts are cited alike, so each run of citations stands once."""

    id: str
    facts: list[_StoredFact]
    citations: list[tuple[PublicCitation, ...]]
    tags: tuple[str, ...]
    corrections: tuple[PublicCorrection, ...]
    reviewed: str
    listed_under: tuple[str, ...]
    in_downloads: bool
    for_search_engines: bool

    def __post_init__(self) -> None:
        if not all(0 <= each.cited < len(self.citations) for each in self.facts):
            raise ValueError("A fact has no citations.")

    def document(self) -> PersonDocument:
        id_, stored, citations, *rest = msgspec.structs.astuple(self)
        facts = [
            PublicFact(
                e.field, PublicValue(e.type, e.text, e.detail), citations[e.cited], e.status, e.label, places=e.places
            )
            for e in stored
        ]
        return PersonDocument(id_, tuple(facts), *rest)


class TitleVersion(Document, frozen=True):
    language: str
    text: str


class EventDocument(FactsDocument, frozen=True):
    about = About.EVENT
    title: str = ""
    parent: str = ""
    leading_scope: str = ""
    earlier_tolls: tuple[PublicFact, ...] = ()  # Figures that were shown once, and have been replaced.
    titles: tuple[TitleVersion, ...] = ()  # In other languages.

    def every_title(self) -> list[str]:
        return [self.title, *(each.text for each in self.titles)]

    def source_ids(self) -> list[str]:
        facts = (*self.facts, *self.earlier_tolls)
        return list(dict.fromkeys(citation.source for fact in facts for citation in fact.citations))


class PlaceDocument(FactsDocument, frozen=True):
    about = About.PLACE
    around: tuple[str, ...] = ()  # The places that contain it, the smallest first.
    in_downloads: bool = True  # Not where all who are there are kept out of them.

    def names(self) -> list[PlaceName]:
        """The leading name comes first."""
        return [name for fact in self.facts if isinstance(name := fact.value.typed(), PlaceName)]

    @property
    def title(self) -> str:
        return next((name.text for name in self.names()), WITHHELD_TEXT)

    @property
    def parent(self) -> str:
        return self.around[0] if self.around else ""

    @property
    def spot(self) -> Spot | None:
        return found.spot if isinstance(found := self.settled("coordinates"), Coordinates) else None


class SourceDocument(Document, frozen=True):
    id: str
    kind: str
    # A confidential source has nothing but its kind.
    confidential: bool = False
    title: str = ""
    author: str = ""
    publisher: str = ""
    date: str = ""
    url: str = ""
    derives_from: str = ""  # The id of the source that it was copied from. It is shown only if that is public.
    copy_held: bool = False  # Its link is dead, and the archive keeps a copy.
    has_recordings: bool = False  # Some were cleared. Whether they can be heard is judged when they are asked for.


def shared_source_id(kind: str) -> str:
    """Confidential sources of one kind are cited as one. Its own id would tie together all that a witness said."""
    return kind.ljust(ID_LENGTH, "0")


class Bundle(msgspec.Struct, frozen=True):
    """The events and sources that some records refer to, by id."""

    events: dict[str, EventDocument]
    sources: dict[str, SourceDocument]
    relatives: dict[str, PersonDocument] = {}  # Only those who are public at this moment.
    shared_cohorts: frozenset[str] = frozenset()  # Those of which two people are in downloads at this moment.
    places: dict[str, PlaceDocument] = {}  # Those that contain the records, where these are places.

    def covers(self, document: FactsDocument) -> bool:
        return all(each in self.sources for each in document.source_ids()) and all(
            each in self.events for each in document.event_ids()
        )


_people = msgspec.json.Decoder(_StoredPerson)


def decode_person(text: str) -> PersonDocument:
    return _people.decode(text).document()


def decode_people(lines: str) -> list[PersonDocument]:
    return [each.document() for each in _people.decode_lines(lines)]


decode_event = msgspec.json.Decoder(EventDocument).decode
decode_place = msgspec.json.Decoder(PlaceDocument).decode
decode_source = msgspec.json.Decoder(SourceDocument).decode
DECODERS: dict[str, Callable[[str], Any]] = {
    "person": decode_person,
    "event": decode_event,
    "place": decode_place,
    "source": decode_source,
}
