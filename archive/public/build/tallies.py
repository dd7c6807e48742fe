"""Keep the running counts in step with the other public tables."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec
from django.db import connection, models

from archive.db.bulk import select
from archive.db.snapshots import snapshot
from archive.models import PublicCitation, PublicGroup, PublicListing, PublicPart, PublicPerson, PublicTally

_Steps = dict[tuple[str, ...], list[int]]


class Recount:
    """Have `leaving` see people before their rows are deleted, and `arriving` after the new ones are written."""

    def __init__(self) -> None:
        self._groups: _Steps = defaultdict(lambda: [0])
        self._tallies: _Steps = defaultdict(lambda: [0, 0])

    def leaving(self, ids: Collection[str]) -> None:
        self._count(ids, -1)

    def arriving(self, ids: Collection[str]) -> None:
        self._count(ids, 1)

    def less_what_is_stored(self) -> None:
        for *which, records in PublicGroup.objects.values_list("kind", "key", "label", "records").iterator():
            self._groups[tuple(which)][0] -= records
        for *which, records, people in PublicTally.objects.values_list("kind", "key", "cell", "records", "people"):
            steps = self._tallies[tuple(which)]
            steps[:] = steps[0] - records, steps[1] - people

    def keys(self, kind: str) -> set[str]:
        """Those of this kind whose counts are about to change."""
        return {key for (each, key, _label), steps in self._groups.items() if each == kind and any(steps)}

    def __bool__(self) -> bool:
        return any(any(each) for steps in (self._groups, self._tallies) for each in steps.values())

    def save(self) -> None:
        _add(PublicGroup, "label", ("records",), self._groups)
        _add(PublicTally, "cell", ("records", "people"), self._tallies)

    def _count(self, ids: Collection[str], sign: int) -> None:
        if not ids:
            return
        rows = select(PublicPerson, "id", "people", *PublicPerson.COUNTED_BY, id=ids)
        cells = {row[0]: (_cell(row[2:]), row[1]) for row in rows}
        for person, kind, key, label in _memberships(list(cells)):
            self._groups[kind, key, label][0] += sign
            # There may be as many sources or places as people, and their totals are seldom asked for.
            if kind not in (PublicGroup.SOURCE, PublicListing.AT, PublicListing.PLACE, PublicListing.OWN):
                cell, people = cells[person]
                steps = self._tallies[kind, key, cell]
                steps[0] += sign
                steps[1] += sign * people


def miscounted() -> Recount:
    """Saving it puts the running counts right."""
    error = Recount()
    with snapshot():
        everyone = PublicPerson.objects.order_by("id").values_list("id", flat=True).iterator()
        while ids := list(islice(everyone, 1000)):
            error.arriving(ids)
        error.less_what_is_stored()
    return error


@lru_cache(maxsize=4096)
def _cell(values: tuple[Any, ...]) -> str:
    """From the values of `PublicPerson.COUNTED_BY`, of which the last three are truths."""
    return msgspec.json.encode([*values[:-3], *map(bool, values[-3:])]).decode()


def _memberships(ids: Sequence[str]) -> Iterator[tuple[str, str, str, str]]:
    """Each of these people with the kind, key and label of each group that they are in."""
    yield from ((id_, PublicGroup.EVERYONE, "", "") for id_ in ids)
    yield from ((id_, PublicGroup.EVENT, key, "") for id_, key in select(PublicPart, "person", "event_id", person=ids))
    sources = select(PublicCitation, "person", "source_id", person=ids)
    yield from ((id_, PublicGroup.SOURCE, key, "") for id_, key in sources)
    # Only what is counted has a label.
    yield from (row for row in select(PublicListing, "person", "kind", "key", "label", person=ids) if row[3])


def _add(model: type[models.Model], third: str, counts: Sequence[str], steps: _Steps) -> None:
    """`third` is the column that tells rows apart, after the kind and the key. The first count is of records."""
    table, told_by = model._meta.db_table, f'kind, "key", {third}'
    rows: list[tuple[Any, ...]] = sorted((*which, *more) for which, more in steps.items() if any(more))
    values, sums = ", ".join(["%s"] * (3 + len(counts))), (f"{each} = t.{each} + excluded.{each}" for each in counts)
    with connection.cursor() as cursor:
        if rows:
            cursor.executemany(
                f"INSERT INTO {table} AS t ({told_by}, {', '.join(counts)}) VALUES ({values}) "
                f"ON CONFLICT ({told_by}) DO UPDATE SET {', '.join(sums)}",
                rows,
            )
        if fewer := [row[:3] for row in rows if row[3] < 0]:
            cursor.executemany(f"DELETE FROM {table} WHERE ({told_by}) = (%s, %s, %s) AND records <= 0", fewer)
