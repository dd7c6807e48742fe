"""Before a list is imported: which of its new people may be in the archive already, or in the list twice."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from archive.curation.duplicates.pairs import likely_for, profiles_in
from archive.matching.duplicates.profiles import Profile, profile_of
from archive.matching.duplicates.scores import Verdict, in_words
from archive.matching.duplicates.sweeps import sweep
from archive.models import PersonLabel

from .editions.matches import Listed
from .preview import Plan
from .rows.people import Row

# A preview must come back while its reader waits. Beyond these sizes it looks at a sample of the rows.
MOST_SWEPT = 7500
LOOKED_UP = 40


@dataclass(frozen=True, slots=True)
class Double:
    row: Listed
    other: Listed | str  # Another row, or the id of someone in the archive.
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Doubles:
    found: list[Double]
    rows: int  # That would add a named person.
    checked: int  # Against the archive.

    def as_data(self) -> dict[str, Any]:
        pairs = [
            {
                "row": each.row.row.number,
                **({"id": each.other} if isinstance(each.other, str) else {"other_row": each.other.row.number}),
                "score": round(each.verdict.score, 6),
                "reasons": in_words(each.verdict.reasons),
            }
            for each in self.found
        ]
        return {"rows": self.rows, "checked": self.checked, "pairs": pairs}

    def in_words(self) -> str:
        return (
            f"Possible duplicates: {len(self.found):,}, from {self.checked:,} of the {self.rows:,} new names. "
            "They are listed with --json, and by `memorial duplicates` after the import."
        )


def _profile(row: Listed, source: str) -> Profile:
    # An event is known by its title until it is imported, so it cannot be compared with the archive's.
    return profile_of(((each.field, each.value) for each in row.person.said if each.field != "event"), [source])


def _new(plan: Plan) -> Iterator[tuple[Row, int]]:
    """The named people whom the list would add, each as a row and a part of it."""
    # A sample is not matched with the earlier edition, so everyone in it would seem to be here twice.
    for row in () if plan.reading.is_sample and plan.compares else plan.reading.rows:
        for part, person in enumerate(row.people):
            place = row.number, part
            if person.names and place not in plan.matching.found and not plan.matching.leaves_out(place):
                yield row, part


def _spread(plan: Plan, new: int, most: int) -> list[Listed]:
    chosen = islice(_new(plan), 0, None, -(-new // most)) if new else ()
    return [Listed(row, part, row.people[part], row.people[part].digest()) for row, part in chosen]


def doubles_in(plan: Plan) -> Doubles:
    source = plan.source.id if plan.source else "this list"
    new = sum(1 for _each in _new(plan))
    present = PersonLabel.objects.count()
    archive = profiles_in(PersonLabel.objects.order_by("victim")) if new and present <= MOST_SWEPT * 2 // 3 else {}
    rows = _spread(plan, new, MOST_SWEPT - len(archive))
    people: list[Listed | str] = [*rows, *archive]
    pairs = sweep([*(_profile(each, source) for each in rows), *archive.values()], range(len(rows)))
    found = [Double(rows[first], people[second], verdict) for (first, second), verdict in pairs.items()]
    if present and not archive:
        rows = _spread(plan, new, LOOKED_UP)
        found += [Double(row, *each) for row in rows for each in likely_for(_profile(row, source), present).items()]
    return Doubles(sorted(found, key=lambda each: (-each.verdict.bits, each.row.place)), new, len(rows))
