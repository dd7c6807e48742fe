"""The order in which an export is taken in, who is passed over, and what importing it would do."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from graphlib import CycleError, TopologicalSorter
from itertools import groupby

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.curation.duplicates.lookalikes import ListedAs
from archive.curation.imports.batches import Problem
from archive.curation.other_archives import batches
from archive.curation.other_archives.claim_values import checked_value
from archive.curation.other_archives.differences import Comparison, Difference
from archive.curation.other_archives.incoming import Incoming, Terms, stand_in_id
from archive.curation.other_archives.sources import IncomingSource, compare_sources, details_of
from archive.curation.pace import Pace
from archive.curation.transactions import BATCH_SIZE, chunks, require
from archive.importing.columns.base import Said
from archive.importing.rows.erased_rows import rows_of_the_erased
from archive.importing.rows.people import Person
from archive.models import Ability, Import, Tombstone, User, Victim
from archive.values.errors import BadValue, Refused
from archive.values.facts import OPEN
from archive.values.fields import BUILT_IN
from archive.values.spool import Spool
from archive.values.subjects import About
from archive.values.words.text import required
from archive.values.working_tables import ID, Origin

from .packages import WorkingExport

_TABLE_OF = {About.PERSON: "people", About.EVENT: "events", About.PLACE: "places"}
_PARTS = ("claims", "merges", "pairs", "holds", "wishes", "contacts", "tags", "portraits", "protected_names")
_TELLING = ("name", "born", "age", "sex", "died", "disappeared")


class Phase(Enum):
    """In order. Claims come last, because they refer to all the rest."""

    ERASURES = auto()
    SOURCES = auto()
    NEW_EVENTS = auto()
    NEW_PLACES = auto()
    EVENTS = auto()
    PLACES = auto()
    PEOPLE = auto()

    @property
    def about(self) -> About:
        return About.EVENT if "EVENTS" in self.name else About.PLACE if "PLACES" in self.name else About.PERSON


@dataclass(frozen=True, slots=True)
class Part:
    """What one transaction writes."""

    phase: Phase
    start: int
    numbers: dict[str, int]  # The place of each id in the import, from 1.

    @property
    def end(self) -> int:
        return self.start + len(self.numbers)


@dataclass(slots=True)
class Preview:
    results: Counter[str] = field(default_factory=Counter)  # Of people.
    others: Counter[str] = field(default_factory=Counter)  # The sources, events and places that are new or changed.
    claims: int = 0
    withdrawn: int = 0  # People who are here, and will be withdrawn.
    taken_down: int = 0  # Claims that came from there, and no longer stand.
    problems: list[Problem] = field(default_factory=list)

    @property
    def changes(self) -> bool:
        return bool(self.results["created"] or self.results["updated"] or self.others.total() or self.withdrawn)


class Plan:
    def __init__(self, user: User, export: WorkingExport) -> None:
        require(user, Ability.ADMINISTER)
        if export.origin.confidential:
            require(user, Ability.SEE_CONFIDENTIAL)
        self.export, self.pace = export, Pace(BATCH_SIZE)
        self.terms = Terms(user, export.origin, {(each.about, each.key): each for each in export.every("fields")})
        sources, events = self._checked_sources(), self._checked_events()
        places = Spool(export.ids("places"))
        self.phases: Mapping[Phase, Sequence[str]] = {
            Phase.ERASURES: Spool(export.ids("erased")),
            Phase.SOURCES: sources,
            Phase.NEW_EVENTS: events,
            Phase.NEW_PLACES: places,
            Phase.EVENTS: events,
            Phase.PLACES: places,
            Phase.PEOPLE: Spool(export.ids("people")),
        }
        self.total = sum(map(len, self.phases.values()))
        self.passed_over = self._erased_here() if Tombstone.objects.exists() else set()
        self._left_out = self.passed_over | export.leave_out(self.passed_over)

    def _checked_sources(self) -> list[str]:
        parents, stand_ins = {}, {}
        for row in self.export.every("sources"):
            parents[row.id] = row.derives_from
            try:
                details_of(row, self.terms)
                if row.stands_in:
                    stand_ins[row.id] = stand_in_id(self.terms.origin.archive, row.id)
                elif not re.fullmatch(ID, row.id):
                    raise BadValue(_("That is no id."))
            except BadValue as error:
                raise Refused(_("The source %(id)s cannot be read. %(why)s") % {"id": row.id, "why": error}) from None
        self.terms.stand_ins = stand_ins
        return _parents_first(parents)

    def _checked_events(self) -> list[str]:
        parents = {}
        for row in self.export.every("events"):
            parents[row.id] = row.parent
            try:
                required(row.title)
            except BadValue as error:
                raise Refused(_("The event %(id)s cannot be read. %(why)s") % {"id": row.id, "why": error}) from None
        return _parents_first(parents)

    def _erased_here(self) -> set[str]:
        """By their ids or, if they were entered here apart, by their name and birthday.

        Anyone else who resembles one comes in as a draft, which the gate holds until a reviewer has checked.
        """
        found, today = set[str](), timezone.now().date()
        for ids in chunks(self.phases[Phase.PEOPLE]):
            merges, claims = self.export.about("merges", ids), self.export.about("claims", ids)
            heads = {id_: id_ for id_ in ids} | {each.record: id_ for id_ in merges for each in merges[id_]}
            found.update(heads[id_] for id_ in Tombstone.objects.filter(id__in=heads).values_list("id", flat=True))
            here, rows = set(Victim.objects.filter(id__in=ids).values_list("id", flat=True)), []
            for at, id_ in enumerate(ids):
                said = []
                for row in (each for each in claims[id_] if each.field in _TELLING and each.state in OPEN):
                    with suppress(BadValue):
                        said.append(Said(row.field, checked_value(BUILT_IN.get(About.PERSON, row.field), row, today)))
                rows += [((at, 0), Person(said), "", False)] * (id_ not in here)
            found.update(ids[at] for at, _part in rows_of_the_erased(rows, ListedAs("", "")))
        return found

    def part(self, start: int, size: int) -> Part:
        """The next after so many have been done."""
        before = 0
        for phase, ids in self.phases.items():
            if start < before + len(ids):
                # Each of the others is saved by itself, and a source's files are read beforehand.
                some = ids[start - before : start - before + (size if phase is Phase.PEOPLE else max(1, size // 5))]
                return Part(phase, start, {id_: number for number, id_ in enumerate(some, start + 1)})
            before += len(ids)
        return Part(Phase.ERASURES, start, {})

    def sources(self, part: Part) -> list[IncomingSource]:
        rows, files, texts = (self.export.about(table, part.numbers) for table in ("sources", "files", "texts"))
        wanted = (each for each in part.numbers.items() if each[0] not in self._left_out)
        return [IncomingSource(number, rows[id_][0], files[id_], texts[id_]) for id_, number in wanted]

    def records(self, part: Part) -> list[Incoming]:
        about, ids = part.phase.about, [id_ for id_ in part.numbers if id_ not in self._left_out]
        rows, parts = self.export.about(_TABLE_OF[about], ids), {each: self.export.about(each, ids) for each in _PARTS}
        found = [Incoming(about, part.numbers[id_], rows[id_][0], **{t: parts[t][id_] for t in _PARTS}) for id_ in ids]
        # Of a place that only confidential sources tell of, the export has no more than the id.
        return [each for each in found if each.claims or part.phase is not Phase.NEW_PLACES]

    def check_order(self) -> None:
        """An older export would bring back what a later one has taken down."""
        for batch in Import.objects.filter(archive=self.terms.origin.archive, undone_by=None).order_by("-id")[:1]:
            last = msgspec.json.decode(batch.request, type=Origin)
            if last.last_entry > self.terms.origin.last_entry and last.made_at >= self.terms.origin.made_at:
                raise Refused(_("Import %d was of a later export of that archive. Ask it for a new one.") % batch.pk)

    def preview(self) -> Preview:
        found, terms = Preview(), replace(self.terms, coming=set())
        terms.coming.update(each.key for each in batches.fields_to_add(terms))
        for part in self._parts():
            if part.phase is Phase.ERASURES:
                erased = batches.still_here(terms, part.numbers)
                found.withdrawn += len(erased)
                found.problems += [batches.erasure_problem(id_, part.numbers[id_]) for id_ in erased]
            elif part.phase is Phase.SOURCES:
                differences = compare_sources(terms, self.sources(part))
                terms.coming.update(each.id for each in differences if not each.incoming.row.retracted_at)
                found.others["sources"] += sum(each.changes for each in differences)
            elif part.phase in (Phase.NEW_EVENTS, Phase.NEW_PLACES):
                terms.coming.update(id_ for each in self.records(part) for id_ in each.records)
            else:
                _count(found, comparison := Comparison(terms, part.phase.about, self.records(part)))
                found.problems += comparison.problems_of_nobody
        return found

    def _parts(self) -> Iterator[Part]:
        start = 0
        while start < self.total:
            yield (part := self.part(start, BATCH_SIZE))
            start = part.end


def by_subject(differences: Sequence[Difference]) -> list[list[Difference]]:
    return [list(records) for _number, records in groupby(differences, lambda each: each.incoming.number)]


def _count(found: Preview, comparison: Comparison) -> None:
    for records in by_subject(list(comparison)):
        if comparison.about is About.PERSON:
            found.results[batches.result_of(records)] += 1
            withdrawing = (each for each in records if each.is_here and not each.is_ours)
            found.withdrawn += any(mark.startswith("withdrawn ") for each in withdrawing for mark in each.to_do)
        else:
            found.others[_TABLE_OF[comparison.about]] += any(each.changes for each in records)
        for each in records:
            found.claims += len(each.new)
            found.taken_down += len(each.gone)
            found.problems += each.problems


def _parents_first(parents: Mapping[str, str]) -> list[str]:
    try:
        return [
            id_
            for id_ in TopologicalSorter({id_: [of] for id_, of in parents.items()}).static_order()
            if id_ in parents
        ]
    except CycleError as error:
        raise Refused(_("In the export, %s is part of itself, or derives from itself.") % error.args[1][0]) from None
