"""Match a list's rows with the people whom earlier editions of the same source brought in."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from archive.curation.importing import Problem
from archive.models import Claim, Import, ImportRow, Source, Victim
from archive.values.ages import Age
from archive.values.dates import Date
from archive.values.errors import Refused
from archive.values.wording import fold

from .mapping import NEW_PERSON, Request
from .rows import Person, Row, problem_in

Place = tuple[int, int]  # A row's number, and a part of it.

# An age worked out on another day differs by a year. A wider gap may be a namesake's.
_AGE_GAP = 1
_COMPARED = ("age", "sex", "born", "died", "disappeared")


@dataclass(slots=True)
class Earlier:
    """Someone from an earlier edition, as the latest one to list them had them."""

    id: str
    ref: str
    digest: str
    intact: bool  # False once that edition has been undone.
    names: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Listed:
    row: Row
    part: int
    person: Person
    digest: str

    @property
    def place(self) -> Place:
        return self.row.number, self.part


def listed_in(rows: Iterable[Row]) -> Iterator[Listed]:
    return (Listed(row, part, person, person.digest()) for row in rows for part, person in enumerate(row.people))


@dataclass(slots=True)
class _New:
    """As much of a listed person as is held while all are matched."""

    place: Place
    ref: str
    digest: str
    index: int  # Of their row.


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A row with the same name as someone from an earlier edition. Only the user can say that they are one person."""

    row: int
    name: str
    person_id: str
    likely: bool  # Nothing else in the row speaks against it.
    confirmed: bool


class Matching:
    def __init__(
        self, rows: Sequence[Row], request: Request, source: Source | None, file: str, sheet: str, resuming: int = 0
    ) -> None:
        self.found: dict[Place, str] = {}
        self.suggestions: list[Suggestion] = []
        self.earlier: dict[str, Earlier] = {}
        self.problems: list[Problem] = []
        self._rows, self._free = rows, dict[str, Earlier]()
        editions = _editions(source, file, sheet, resuming) if source else []
        if not editions and not request.matches:
            return
        self._open = {
            (place := (row.number, part)): _New(place, person.ref, person.digest(), index)
            for index, row in enumerate(rows)
            for part, person in enumerate(row.people)
        }
        self._refs = {each.ref for each in self._open.values() if not each.place[1]}
        same_file = self._load(editions, file, source, resuming)
        self._free = dict(self.earlier)
        for number, part, victim in ImportRow.objects.filter(batch=resuming).values_list("number", "part", "victim"):
            self._take((number, part), victim)
        for place, victim in same_file.items():
            if victim in self._free and place in self._open:
                self._take(place, victim)
        self._take_confirmed(request)
        if self._free:
            self._match(request)

    @property
    def absent(self) -> list[Earlier]:
        """Those whom this edition no longer lists. Nothing happens to them."""
        return list(self._free.values())

    def _load(self, editions: list[Import], file: str, source: Source | None, resuming: int) -> dict[Place, str]:
        same_file = {}
        for edition in editions:
            for number, part, victim, ref, digest in (
                edition.rows.order_by("number", "part")
                .values_list("number", "part", "victim", "ref", "digest")
                .iterator()
            ):
                self.earlier[victim] = Earlier(victim, _ref_of_part(ref, part), digest, not edition.undone_by_id)
                if edition.file_id == file:
                    same_file[number, part] = victim
        if self.earlier:
            claims = Claim.objects.filter(source=source, field__in=("name", *_COMPARED)).exclude(value="")
            for victim, key, value in (
                claims.exclude(batch=resuming).order_by("id").values_list("victim", "field", "value").iterator()
            ):
                if (person := self.earlier.get(victim)) and key == "name":
                    person.names.append(value)
                elif person:
                    person.facts[key] = value
        return same_file

    def _person(self, new: _New) -> Person:
        return self._rows[new.index].people[new.place[1]]

    def _take(self, place: Place, victim: str) -> None:
        self.found[place] = victim
        self._open.pop(place, None)
        self._free.pop(victim, None)

    def _take_confirmed(self, request: Request) -> None:
        if again := [
            id_ for id_, times in Counter(request.matches.values()).items() if times > 1 and id_ != NEW_PERSON
        ]:
            raise Refused(_("Two rows are matched with the person %s.") % again[0])
        for number, victim in request.matches.items():
            if (number, 0) in self.found:
                continue
            if (number, 0) not in self._open:
                raise Refused(_("The list has no person in row %d to match.") % number)
            if victim == NEW_PERSON:
                del self._open[number, 0]
            elif victim in self._free or (victim not in self.earlier and Victim.objects.filter(id=victim).exists()):
                self._take((number, 0), victim)
            else:
                raise Refused(_("No person with the id %s is left to match.") % victim)

    def _pairs(
        self, new_key: Callable[[_New], Hashable], old_key: Callable[[Earlier], Hashable], *, unique: bool
    ) -> list[tuple[_New, Earlier]]:
        """Unmatched rows and people with the same key, in order. An empty key matches nothing."""
        olds, news = defaultdict(list), defaultdict(list)
        for old in self._free.values():
            olds[old_key(old)].append(old)
        for new in self._open.values():
            news[new_key(new)].append(new)
        return [
            pair
            for key, group in news.items()
            if key and (not unique or len(group) == len(olds[key]) == 1)
            for pair in zip(group, olds[key], strict=False)
        ]

    def _match(self, request: Request) -> None:
        def ref(new: _New) -> str:
            return _ref_of_part(new.ref, new.place[1])

        for new, old in self._pairs(
            lambda new: (ref(new), new.digest), lambda old: (old.ref, old.digest), unique=False
        ):
            self._take(new.place, old.id)
        # The same words under another number. Two unnamed people can be described alike, so this is for the named.
        moved = [
            pair for pair in self._pairs(lambda new: new.digest, lambda old: old.digest, unique=True) if pair[1].names
        ]
        renumbered = sum(bool(old.ref) and old.ref in self._refs for _new, old in moved) > len(self.found) / 10
        if renumbered:
            moved = self._pairs(lambda new: new.digest, lambda old: old.digest, unique=False)
        for new, old in moved:
            if renumbered or not (old.ref and ref(new)):
                self._take(new.place, old.id)
        for new, old in [] if renumbered else self._pairs(ref, lambda old: old.ref, unique=True):
            if _may_be_one_name([name.text for name in self._person(new).names], old.names):
                self._take(new.place, old.id)
            else:
                message = _("In an earlier edition this number had another name (%s), so this row adds a new person.")
                self.problems.append(problem_in(new.place[0], "ref", new.ref, message % old.id))
        self._suggest(request)

    def _suggest(self, request: Request) -> None:
        for new, old in self._pairs(
            lambda new: not new.place[1] and _name_key([name.text for name in self._person(new).names]),
            lambda old: _name_key(old.names),
            unique=True,
        ):
            likely = _nothing_against(person := self._person(new), old)
            name, confirmed = person.names[0].text, likely and request.accept_matches
            self.suggestions.append(Suggestion(new.place[0], name, old.id, likely, confirmed))
            if confirmed:
                self._take(new.place, old.id)
            else:
                message = _(
                    "This may be %s of an earlier edition. The match is not confirmed, so this row adds a new person."
                )
                self.problems.append(problem_in(new.place[0], "", name, message % old.id))


def _editions(source: Source, file: str, sheet: str, resuming: int) -> list[Import]:
    """Each sheet of a workbook is a list of its own."""
    imports = list(source.imports.exclude(id=resuming).order_by("id"))
    others = {each.sheet for each in imports if each.file_id == file and each.sheet != sheet}
    sheets_by_file = Counter(file for file, _sheet in {(each.file_id, each.sheet) for each in imports})
    return [
        each
        for each in imports
        if each.sheet == sheet or (each.sheet not in others and sheets_by_file[each.file_id] == 1)
    ]


def _ref_of_part(ref: str, part: int) -> str:
    return f"{ref}\n{part}" if ref and part else ref


def _name_key(names: list[str]) -> str:
    # Lists differ in where they put the spaces of one name.
    return fold(names[0]).replace(" ", "") if names else ""


def _may_be_one_name(new: list[str], old: list[str]) -> bool:
    """A name may be corrected, filled in or given in another script. It may not become someone else's."""
    pairs = [(fold(first), fold(second)) for first in new for second in old]
    pairs = [(first, second) for first, second in pairs if first.isascii() == second.isascii()]
    return not pairs or any(
        set(first.split()) <= set(second.split())
        or set(second.split()) <= set(first.split())
        or difflib.SequenceMatcher(None, first, second).ratio() >= 0.6
        for first, second in pairs
    )


def _nothing_against(person: Person, old: Earlier) -> bool:
    for key, before in old.facts.items():
        for now in filter(None, (value.store().text for value in person.values(key))):
            if key == "age" and now.isdecimal() and before.isdecimal():
                if abs(int(now) - int(before)) > _AGE_GAP:
                    return False
            elif key == "sex":
                if now != before:
                    return False
            elif not _agree(key, now, before):
                return False
    return True


def _agree(key: str, first: str, second: str) -> bool:
    if key == "age":
        return Age.restore(first, {}).agrees_with(Age.restore(second, {}))
    return Date.restore(first, {}).agrees_with(Date.restore(second, {}))
