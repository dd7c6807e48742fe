"""Match a list's rows with the people whom earlier editions of the same source brought in.

Each row comes to one of four ends: it is someone of an earlier edition, it is someone new, it is someone who was
erased, or it waits for the user to say which.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.curation.duplicates.lookalikes import ListedAs
from archive.curation.imports.batches import Problem
from archive.importing.mapping.request import NEW_PERSON, Request, answers_in
from archive.importing.rows.erased_rows import rows_of_the_erased
from archive.importing.rows.people import Person, Row, problem_in
from archive.models import Import, ImportRow, Source, Tombstone, Victim
from archive.models.duplicates import group_of
from archive.models.imports import Stage
from archive.values.errors import Refused
from archive.values.words.text import tidy

from .earlier import Earlier, Place, editions_of, people_in, ref_of_part, sketches_of
from .likeness import Fact, Sketch
from .row_pairs import Doubt, Pair, Pairing, Why, is_a_count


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

    ref: str
    digest: str
    index: int  # Of their row.


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A row that may be someone from an earlier edition. Only the user can say that they are one person."""

    row: int
    name: str
    person_id: str
    likely: bool  # Nothing else in the row speaks against it, and nobody else fits.
    confirmed: bool
    why: Why
    part: int


class Matching:
    def __init__(
        self, rows: Sequence[Row], request: Request, source: Source | None, file: str, sheet: str, resuming: int = 0
    ) -> None:
        self.found: dict[Place, str] = {}
        self.asked: set[Place] = set()  # These are not imported until the user has answered.
        self.erased: set[Place] = set()  # These are never imported.
        self.suggestions: list[Suggestion] = []
        self.earlier: dict[str, Earlier] = {}
        self.problems: list[Problem] = []
        self.renumbered = False  # Whether a number has passed from one person to another, as a running count's do.
        self.placed_before: dict[Place, str] = {}  # By an import of this very file.
        self._rows, self._free = rows, dict[str, Earlier]()
        editions = editions_of(source, file, sheet, resuming) if source else []
        if not (rows and (editions or request.matches or Tombstone.objects.exists())):
            return
        self._new = {
            (row.number, part): _New(ref_of_part(person.ref, part), person.digest(), index)
            for index, row in enumerate(rows)
            for part, person in enumerate(row.people)
        }
        self._open = dict(self._new)
        self.earlier, self.placed_before = people_in(editions, file)
        self._free = dict(self.earlier)
        for number, part, victim in ImportRow.objects.filter(batch=resuming).values_list("number", "part", "victim"):
            self._take((number, part), victim)
        written = set(self.found)
        for place, victim in self.placed_before.items():
            if victim in self._free and place in self._open:
                self._take(place, victim)
        self._take_answers(request, written)
        self._take_all(self._alike(lambda each: (each.ref, each.digest)))
        moved = self._take_all(self._alike(lambda each: each.digest))
        self._pass_over(ListedAs(source.id if source else "", tidy(request.source)), editions, file)
        if source and (moved or (self._open and self._free)):
            self._match(request, source, resuming, moved)

    @property
    def absent(self) -> list[Earlier]:
        """Those whom this edition no longer lists. Nothing happens to them."""
        in_question = {each.person_id for each in self.suggestions if (each.row, each.part) in self.asked}
        return [each for each in self._free.values() if not each.set_aside and each.id not in in_question]

    def is_as_before(self, listed: Listed) -> bool:
        old = self.earlier.get(self.found.get(listed.place, ""))
        same = old and old.intact and old.digest == listed.digest
        return bool(old and same and old.ref.partition("\n")[0] == listed.person.ref)

    def leaves_out(self, place: Place) -> bool:
        return place in self.asked or place in self.erased

    def _person(self, place: Place) -> Person:
        return self._rows[self._new[place].index].people[place[1]]

    def _take(self, place: Place, victim: str) -> None:
        self.found[place] = victim
        self._open.pop(place, None)
        self._free.pop(victim, None)

    def _take_all(self, pairs: list[Pair]) -> list[Pair]:
        for pair in pairs:
            self._take(*pair)
        return pairs

    def _take_answers(self, request: Request, written: set[Place]) -> None:
        answers = answers_in(request.matches)
        if again := [id_ for id_, times in Counter(answers.values()).items() if times > 1 and id_ != NEW_PERSON]:
            raise Refused(_("Two rows are matched with the person %s.") % again[0])
        for place, id_ in answers.items():
            if place not in self._new:
                raise Refused(_("The list has no person in row %d to match.") % place[0])
            group = [] if id_ == NEW_PERSON else group_of(id_)
            if place in self.found:
                if group and self.found[place] not in group and place not in written:
                    raise Refused(_("Row %d has been imported as someone else. Undo that import first.") % place[0])
            elif id_ == NEW_PERSON:
                del self._open[place]
            elif listed := [each for each in (id_, *group) if each in self._free]:
                self._take(place, listed[0])
            elif self.earlier.keys().isdisjoint(group) and Victim.objects.filter(id=id_).exists():
                self._take(place, id_)
            elif Tombstone.objects.filter(id=id_).exists():
                self.erased.add(place)
                del self._open[place]
            else:
                raise Refused(_("No person with the id %s is left to match.") % id_)

    def _alike(self, key: Callable[[_New | Earlier], Hashable], *, unique: bool = False) -> list[Pair]:
        """Unmatched rows and people with the same key, in order. An empty key matches nothing."""
        olds, news = defaultdict(list), defaultdict(list)
        for old in self._free.values():
            olds[key(old)].append(old.id)
        for place, new in self._open.items() if olds else ():
            news[key(new)].append(place)
        return [
            pair
            for same, places in news.items()
            if same and (not unique or len(places) == len(olds[same]) == 1)
            for pair in zip(places, olds[same], strict=False)
        ]

    def _pass_over(self, listed_as: ListedAs, editions: Sequence[Import], file: str) -> None:
        # A row that an import of this very file wrote is gone only if its person was erased.
        whole = [each for each in editions if each.sha256 == file and each.stage is Stage.FINISHED]
        troubled = {
            number for each in whole for number in each.problems.filter(victim=None).values_list("row", flat=True)
        }
        rows = (
            (place, self._person(place), new.digest, bool(whole) and place[0] not in troubled)
            for place, new in self._open.items()
        )
        self.erased |= rows_of_the_erased(rows, listed_as)
        for place in self.erased:
            self._open.pop(place, None)

    def _match(self, request: Request, source: Source, resuming: int, moved: list[Pair]) -> None:
        strangers = self._with_strange_numbers(moved)
        places = [*self._open, *(place for place, _id in strangers)] if self._free or strangers else []
        rows = {place: Sketch.of(each[:2] for each in self._person(place).said) for place in places}
        people = sketches_of([*self._free, *(id_ for _place, id_ in strangers)] if rows else [], source, resuming)
        pairing = Pairing(rows, people, self._rare_facts(people.values()))
        for pair in strangers:
            pairing.take(*pair)
        for pair in (changed := self._take_all(pairing.by_what_they_say())):
            pairing.take(*pair)
        kept = self._kept_numbers()
        self.renumbered = self._is_renumbered()
        for place, id_ in [] if self.renumbered else (*strangers, *self._with_strange_numbers(changed)):
            # Where the others have kept their numbers, a new one may be a namesake's. Two with no name are two.
            if any(kept.values()) or not rows[place].names:
                pairing.release(place, id_)
                self._open[place], self._free[id_] = self._new[place], self.earlier[id_]
                del self.found[place]
        numbered, vouched = self._with_the_same_number(kept)
        for pair in self._take_all(
            pairing.by_number(numbered, vouched, counted=is_a_count(each.ref for each in self._new.values()))
        ):
            pairing.take(*pair)

        def told_apart(pair: Pair) -> bool:
            return not self.renumbered and self._differ_in_number(pair)

        doubts = pairing.doubts(numbered, told_apart)
        for place, some in doubts.items() if request.accept_matches else ():
            for doubt in (each for each in some if each.likely):
                self._suggest(place, [doubt], confirmed=True)
                self._take(place, doubt.person_id)
                pairing.take(place, doubt.person_id)
        for place, some in (pairing.doubts(numbered, told_apart) if self.suggestions else doubts).items():
            self._ask(place, some, adding=request.rest_are_new)

    def _rare_facts(self, people: Iterable[Sketch]) -> set[Fact]:
        wanted = {fact for each in people for fact in each.facts_and_names()}
        every = (person for row in (self._rows if wanted else ()) for person in row.people)
        sketches = (Sketch.of(each[:2] for each in person.said) for person in every)
        times = Counter(fact for each in sketches for fact in each.facts_and_names() & wanted)
        return {fact for fact, count in times.items() if count == 1}

    def _differ_in_number(self, pair: Pair) -> bool:
        now, before = self._new[pair[0]].ref, self.earlier[pair[1]].number
        return bool(now and before and now != before)

    def _with_strange_numbers(self, pairs: list[Pair]) -> list[Pair]:
        """Those whose number has changed, where neither number is anyone else's in either edition."""
        if not (differing := list(filter(self._differ_in_number, pairs))):
            return []
        now, before = {each.ref for each in self._new.values()}, {each.number for each in self.earlier.values()}
        return [
            (place, id_)
            for place, id_ in differing
            if self._new[place].ref not in before and self.earlier[id_].number not in now
        ]

    def _matched(self) -> list[Pair]:
        return [(place, id_) for place, id_ in self.found.items() if id_ in self.earlier and place in self._new]

    def _is_renumbered(self) -> bool:
        differing = list(filter(self._differ_in_number, self._matched()))
        return len(differing) > len(self._with_strange_numbers(differing))

    def _kept_numbers(self) -> dict[Place, int]:
        """For each numbered row that is matched, the edition whose number it still has, or else 0."""
        return {
            place: old.edition if old.number == self._new[place].ref else 0
            for place, id_ in sorted(self._matched())
            if (old := self.earlier[id_]).number and self._new[place].ref
        }

    def _with_the_same_number(self, kept: dict[Place, int]) -> tuple[dict[Pair, None], set[Pair]]:
        """A number says something only where the nearest matched rows have kept theirs from the same edition.

        Also gives the pairs that have such rows at all.
        """
        places, numbered, vouched = list(kept), dict[Pair, None](), set[Pair]()
        for place, id_ in self._alike(lambda each: each.ref, unique=True):
            at = bisect_left(places, place)
            around = {kept[each] for each in places[max(at - 1, 0) : at + 1]}
            # Someone who was missing from the last edition has an older one's number.
            if around <= {self.earlier[id_].edition}:
                numbered[place, id_] = None
                vouched |= {(place, id_)} if around else set()
        return numbered, vouched

    def _suggest(self, place: Place, doubts: list[Doubt], *, confirmed: bool = False) -> str:
        names = self._person(place).names
        name = names[0].text if names else ""
        self.suggestions += [
            Suggestion(place[0], name, each.person_id, each.likely, confirmed, each.why, place[1]) for each in doubts
        ]
        return name

    def _ask(self, place: Place, doubts: list[Doubt], *, adding: bool) -> None:
        name = self._suggest(place, doubts)
        if not adding:
            self.asked.add(place)
            message = _(
                "This may be %(ids)s of an earlier edition. %(why)s It is not imported until you say who it is."
            )
            ids = _(" or ").join(each.person_id for each in doubts)
            self.problems.append(problem_in(place[0], "", name, message % {"ids": ids, "why": doubts[0].why.label}))
