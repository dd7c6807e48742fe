"""What is counted as a list's rows go by, so that none of them has to be held or read again."""

from array import array
from collections import Counter
from collections.abc import Iterable

from django.utils.translation import gettext as _

from archive.curation.imports.batches import Problem

from .people import Row, problem_in

_BUCKETS = 256


class Tally:
    def __init__(self) -> None:
        self.rows = self.people = self.headcount = 0  # Rows with anyone in them, their records, and whom those count.
        self.without_outcome = 0
        self.names_anyone = False
        self.problems: list[Problem] = []
        # Hashes, which take a tenth of the room of the refs themselves.
        self._refs = [array("q") for _each in range(_BUCKETS)]

    def add(self, row: Row) -> None:
        self.problems += row.problems
        if not row.people:
            return
        self.rows += 1
        self.people += len(row.people)
        if ref := row.people[0].ref:
            self._refs[hash(ref) % _BUCKETS].append(hash(ref))
        for person in row.people:
            fields = {each.field for each in person.said}
            self.headcount += person.headcount if "count" in fields else 1
            self.without_outcome += "outcome" not in fields
            self.names_anyone |= "name" in fields

    def repeated_refs(self, rows: Iterable[Row]) -> list[Problem]:
        """`rows` are those that were added, and are read only if some ref may be in two of them."""
        if not (twice := {each for bucket in self._refs for each, times in Counter(bucket).items() if times > 1}):
            return []
        found = [(row.number, ref) for row in rows if row.people and hash(ref := row.people[0].ref) in twice]
        times, message = Counter(ref for _number, ref in found), _("Another row has the same number. Both were read.")
        return [problem_in(number, "ref", ref, message) for number, ref in found if ref and times[ref] > 1]
