"""The names in the order of a reader's language.

A list's ids are read once after each change, in order, and kept. Any page is then a slice of them, so a late page is as
quick as the first, and has a number that can be an address.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from django.db.models import OuterRef, QuerySet, Subquery

from archive.models import PublicCitation, PublicListing, PublicPart, PublicPerson
from archive.models.columns import ID_LENGTH
from archive.values.ordering import INITIAL_LENGTH, UNNAMED, initial_of, past_initial

from ..briefs import Brief
from ..documents import PersonDocument
from .lookups import as_id, briefs_by_id, people_by_id
from .people import People
from .remembering import until_a_change
from .rows import ids_and_starts
from .site import Site

T = TypeVar("T")

# In one process. A list of a million takes ten million.
MOST_BYTES = 48 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Roll:
    """A list of people. The unnamed come last."""

    ids: bytes  # One after another.
    letters: dict[int, str]  # By the place of the first name that is listed under each.
    named: int

    def __len__(self) -> int:
        return len(self.ids) // ID_LENGTH

    def weight(self) -> int:
        """In bytes, with the question that it answers, which anyone can make long."""
        return len(self.ids) + 100 * len(self.letters) + 3000

    def of_the_named(self) -> "Roll":
        return replace(self, ids=self.ids[: self.named * ID_LENGTH])

    def between(self, start: int, stop: int) -> list[tuple[int, PersonDocument]]:
        """The people at these places, each with their place. Whoever is stale is left out."""
        return self._read(start, stop, people_by_id)

    def briefs_between(self, start: int, stop: int) -> list[tuple[int, Brief]]:
        return self._read(start, stop, briefs_by_id)

    def _read(self, start: int, stop: int, by_id: Callable[[list[str]], dict[str, T]]) -> list[tuple[int, T]]:
        text = self.ids[start * ID_LENGTH : stop * ID_LENGTH].decode()
        found = by_id(ids := [text[at : at + ID_LENGTH] for at in range(0, len(text), ID_LENGTH)])
        return [(place, found[id_]) for place, id_ in enumerate(ids, start) if id_ in found]


def roll(people: People, language: str, site: Site) -> Roll:
    return _roll((simplest(people, site), language), site)


def simplest(people: People, site: Site) -> People:
    """Many an archive is of one event or from one list, and then to narrow by it is work for nothing."""
    if people.source and _is_cited_for_everyone(people.source, site):
        people = replace(people, source="")
    return replace(people, event="") if people.event and has_everyone(people.event, site) else people


@until_a_change(512)
def _is_cited_for_everyone(source_id: str) -> bool:
    cited = PublicCitation.objects.filter(source_id=as_id(source_id), person__isnull=False)
    return 0 < cited.count() == PublicPerson.objects.count()


@until_a_change(512)
def has_everyone(event_id: str) -> bool:
    return 0 < PublicPart.objects.filter(event_id=as_id(event_id)).count() == PublicPerson.objects.count()


@until_a_change(MOST_BYTES, Roll.weight)
def _roll(asked: tuple[People, str]) -> Roll:
    people, language = asked
    rows: QuerySet[Any]
    if people == People():
        listed = PublicListing.objects.filter(kind=language)
        rows = listed.order_by("key", "label", "person").values_list("person", "key")  # The order of the index.
    else:
        # "Starts with" keeps SQLite from the index of a whole language, where it should use that of the person.
        key = PublicListing.objects.filter(person=OuterRef("id"), kind__startswith=language).values("key")
        rows = people.whole().annotate(key=Subquery(key)).order_by("key", "id").values_list("id", "key")
    ids, starts = ids_and_starts(rows, INITIAL_LENGTH)

    def start_at(place: int) -> str:
        return starts[place * INITIAL_LENGTH : (place + 1) * INITIAL_LENGTH]

    named = range(bisect_left(range(len(ids) // ID_LENGTH), UNNAMED, key=start_at))
    letters, place, before = {}, 0, ""
    while place < len(named):
        if (letter := initial_of(start_at(place).rstrip())) and letter != before:
            letters[place] = before = letter
        place = bisect_left(named, past_initial(start_at(place)), place + 1, key=start_at)
    return Roll(ids.encode(), letters, len(named))
