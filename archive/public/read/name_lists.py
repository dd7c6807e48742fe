"""The names in the order of a reader's language.

A list's ids are read once, in order, and kept. Any page is then a slice of them, so a late page is as quick as the
first, and has a number that can be an address. After a change, only the people who changed are placed again.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from django.db.models import QuerySet, Subquery

from archive.db.snapshots import snapshot
from archive.models import Gone, PublicListing, PublicPerson, Revision
from archive.public.documents import PersonDocument
from archive.public.summaries import PersonSummary
from archive.values.names.collation import INITIAL_LENGTH

from .cache import Recent, Turns
from .counts import simplest
from .lookups import people_by_id, summaries_by_id
from .order import Order
from .people import People
from .rows import all_rows, ids_and_starts
from .site import Site

T = TypeVar("T")

# In one process. A list of a million takes ten million.
MOST_BYTES = 48 * 1024 * 1024
# Placing one person costs about as much as reading ten in order. With more to place, the list is read whole.
_PLACED_PER_NAME = 0.1
_MOST_PLACED = 10_000


@dataclass(frozen=True, slots=True)
class NameList:
    """A list of people. The unnamed come last."""

    order: Order
    letters: dict[int, str]  # By the place of the first name that is listed under each.
    named: int
    length: int

    @classmethod
    def of(cls, order: Order) -> "NameList":
        letters, before = {}, ""
        for place, letter in order.runs.items():
            if letter and letter != before:
                letters[place] = before = letter
        named = next((place for place, letter in order.runs.items() if letter is None), len(order))
        return cls(order, letters, named, len(order))

    def __len__(self) -> int:
        return self.length

    def weight(self) -> int:
        """In bytes, with the question that it answers, which anyone can make long."""
        return len(self.order.ids) + 200 * len(self.order.runs) + 3000

    def of_the_named(self) -> "NameList":
        return replace(self, length=self.named)

    def between(self, start: int, stop: int) -> list[tuple[int, PersonDocument]]:
        """The people at these places, each with their place. Whoever is stale is left out."""
        return self._read(start, stop, people_by_id)

    def summaries_between(self, start: int, stop: int) -> list[tuple[int, PersonSummary]]:
        return self._read(start, stop, summaries_by_id)

    def _read(self, start: int, stop: int, by_id: Callable[[list[str]], dict[str, T]]) -> list[tuple[int, T]]:
        found = by_id(ids := self.order.between(start, min(stop, self.length)))
        return [(place, found[id_]) for place, id_ in enumerate(ids, start) if id_ in found]


class _Dated(NamedTuple):
    stamp: str
    name_list: NameList


_name_lists = Recent[tuple[People, str], _Dated](MOST_BYTES, lambda each: each.name_list.weight())
_turns = Turns()


def name_list(people: People, language: str, site: Site) -> NameList:
    asked = simplest(people, site), language
    if not (kept := _name_lists.get(asked)) or kept.stamp != site.stamp:
        with _turns.of(asked):
            if not (kept := _name_lists.get(asked)) or kept.stamp != site.stamp:
                _name_lists.put(asked, kept := _as_it_stands(*asked, kept))
    return kept.name_list


def _as_it_stands(people: People, language: str, kept: _Dated | None) -> _Dated:
    with snapshot():
        now = Revision.objects.first() or Revision()
        if kept and kept.stamp == now.stamp:
            return kept
        if kept and (changed := _changed(now.public_at(kept.stamp), len(kept.name_list))) is not None:
            newcomers = _keys(people.among(changed), language)
            order = kept.name_list.order.without(changed)
            order = order.joined_by(newcomers, lambda ids: _keys(People().among(ids), language))
        else:
            order = _read_whole(people, language)
        return _Dated(now.stamp, NameList.of(order))


def _changed(revision: int | None, length: int) -> list[str] | None:
    """Who has come, changed or gone since that revision, if it is known and they are few beside a list so long."""
    if revision is None:
        return None
    most, changed = min(int(length * _PLACED_PER_NAME), _MOST_PLACED), []
    for rows in (PublicPerson.objects.all(), Gone.objects.filter(kind="person")):
        changed += [id_ for (id_,) in all_rows(rows.filter(revision__gt=revision).values_list("id")[: most + 1])]
    return changed if len(changed) <= most else None


def _with_keys(people: QuerySet[PublicPerson], language: str) -> QuerySet[Any]:
    key = PublicListing.of_each_person(language).values("key")
    return people.annotate(key=Subquery(key)).values_list("id", "key")


def _keys(people: QuerySet[PublicPerson], language: str) -> dict[str, str]:
    return dict(all_rows(_with_keys(people, language)))


def _read_whole(people: People, language: str) -> Order:
    rows: QuerySet[Any]
    if people == People():
        listed = PublicListing.objects.filter(kind=language)
        rows = listed.order_by("key", "label", "person").values_list("person", "key")  # The order of the index.
    else:
        rows = _with_keys(people.whole(), language).order_by("key", "id")
    return Order.of(*ids_and_starts(rows, INITIAL_LENGTH))
