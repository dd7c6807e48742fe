"""The same questions, as addresses of ours and of Datasette's."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from benchmarks import invented

from .archives import Archive

NAMES_PER_PAGE = 120
RESULTS_PER_PAGE = 50
# What a list of ours shows of each person. Datasette takes much longer to draw every column.
LISTED = {"_col": ("name", "born", "died")}
ROWS_SAMPLED = 20_000
PLACES = 20
SEEN = 200


@dataclass(frozen=True)
class Narrowing:
    ours: dict[str, str]
    theirs: dict[str, str]
    people: int
    rows: list[dict[str, str]]  # Some of them.


def _tilde_encoded(text: str) -> str:
    """As Datasette writes a value in the token for its next page."""
    return "".join(chr(byte) if bytes([byte]).isalnum() else f"~{byte:02X}" for byte in text.encode())


def first_visits(addresses: Iterator[str], numbers: Iterator[int]) -> Iterator[str]:
    """A parameter that no page reads makes each a first visit, however small the archive."""
    return (f"{each}{'&' if '?' in each else '?'}visit={next(numbers)}" for each in addresses)


class Questions:
    """Each method is an endless, seeded run of addresses."""

    def __init__(self, archive: Archive, described: dict[str, Any]) -> None:
        self._size, self.people, self._visits = archive.size, described["people"], itertools.count()
        self._rows: list[dict[str, str]] = []
        counts: Counter[tuple[str, str]] = Counter()
        for number, row in enumerate(archive.rows()):
            counts.update(self._groups(row))
            if number % -(-archive.size // ROWS_SAMPLED) == 0:
                self._rows.append(row)
        places = [group for group, _count in counts.most_common() if group[0] == "place"]
        self.narrowings = []
        for kind, value in sorted(counts.keys() - places[PLACES:]):
            ours, theirs = {
                "event": (described["events"].get(value), {"event": value}),
                "year": (value, {"died__gte": value + "-00", "died__lt": value + "-13"}),
                "place": (value, {"died_place": value}),
            }[kind]
            rows = [row for row in self._rows if (kind, value) in self._groups(row)]
            self.narrowings.append(Narrowing({kind: ours}, theirs, counts[kind, value], rows))

    @staticmethod
    def _groups(row: dict[str, str]) -> tuple[tuple[str, str], ...]:
        return ("event", row["event"]), ("year", row["died"][:4]), ("place", row["died_place"])

    def unseen(self, addresses: Iterator[str]) -> Iterator[str]:
        return first_visits(addresses, self._visits)

    def seen_people(self) -> Iterator[str]:
        return (f"/people/{id_}/" for id_ in itertools.cycle(self.people[:SEEN]))

    def any_people(self) -> Iterator[str]:
        return (f"/people/{id_}/" for id_ in itertools.cycle(self.people))

    def rows(self, among: int = 0) -> Iterator[str]:
        return (f"/peer/people/{row['ref']}" for row in itertools.cycle(self._rows[: among or None]))

    def _narrowed(self) -> Iterator[tuple[Narrowing, random.Random]]:
        chance = random.Random(self._size)
        return ((each, chance) for each in itertools.cycle(chance.sample(self.narrowings, len(self.narrowings))))

    def names(self) -> Iterator[str]:
        for narrowing, chance in self._narrowed():
            number = chance.randint(1, max(1, narrowing.people // NAMES_PER_PAGE))
            yield f"/people/{f'page/{number}/' if number > 1 else ''}?{urlencode(narrowing.ours)}"

    def tables(self) -> Iterator[str]:
        for narrowing, chance in self._narrowed():
            # Not so near the end that the page would be short.
            rows = sorted(narrowing.rows, key=lambda row: row["name"])
            rows = rows[: int(len(rows) * max(0, 1 - NAMES_PER_PAGE / narrowing.people))]
            asked = {**narrowing.theirs, **LISTED, "_sort": "name", "_size": NAMES_PER_PAGE}
            if rows:
                asked["_next"] = f"{_tilde_encoded((row := chance.choice(rows))['name'])},{row['ref']}"
            yield f"/peer/people?{urlencode(asked, doseq=True)}"

    def _queries(self, in_vain: bool) -> Iterator[str]:
        """Whole names, and as often only the first and last words of one.

        Those `in_vain` are from another invented list, with other words. They may still find a similar name.
        """
        others = (each.name for each in invented.people(self._size + 1))
        for number, name in enumerate(itertools.cycle(others if in_vain else (row["name"] for row in self._rows))):
            words = name.split()
            yield " ".join(words if number % 2 else (words[0], words[-1]))

    def searches(self, *, in_vain: bool = False) -> Iterator[str]:
        return (f"/search/?{urlencode({'q': query})}" for query in self._queries(in_vain))

    def their_searches(self, *, in_vain: bool = False) -> Iterator[str]:
        shown = urlencode({**LISTED, "_size": RESULTS_PER_PAGE}, doseq=True)
        return (f"/peer/people?{urlencode({'_search': query})}&{shown}" for query in self._queries(in_vain))

    def _remembered(self) -> Iterator[tuple[str, str, str]]:
        """A given name and a place, and every other time a year."""
        for number, row in enumerate(itertools.cycle(self._rows)):
            yield row["name"].split()[0], row["died_place"], row["died"][:4] * (number % 2)

    def remembered_searches(self) -> Iterator[str]:
        return (f"/search/?{urlencode({'q': ' '.join(each)})}" for each in self._remembered())

    def their_remembered_searches(self) -> Iterator[str]:
        """Datasette is told which word is which."""
        for name, place, year in self._remembered():
            asked = {"_search": name, "died_place": place, **({"died__startswith": year} if year else {})}
            yield f"/peer/people?{urlencode({**asked, **LISTED, '_size': RESULTS_PER_PAGE}, doseq=True)}"
