"""The preview of an import: what a file would add, change and leave. The admin and the command both start here."""

import datetime
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from archive.curation.imports.batches import Entry, Problem, events_titled, latest_import, source_titled, sources_at
from archive.curation.pace import Pace
from archive.curation.transactions import BATCH_SIZE
from archive.models import Import, OwnField, PersonLabel, Source, User
from archive.models.duplicates import heads_of
from archive.models.imports import Kind, RowResult
from archive.values.errors import BadValue, Refused
from archive.values.subjects import About
from archive.values.types.cohorts import COHORTS
from archive.values.words.numbers import number_words
from archive.values.words.text import required

from .editions.changes import Known, Terms, entries_for, event_titles, urls
from .editions.cohort_ids import CohortIds, earlier_cohorts, with_own_ids
from .editions.matches import Listed, Matching, listed_in
from .mapping.request import Mapping, Request
from .readers import read_grids
from .rows.erased_rows import without_the_erased
from .rows.list_reader import Progress, Reading, read_list, shape_of
from .rows.people import Row
from .rows.shuffle import order_of
from .rows.tables import Table, choose_table
from .updates.matches import ById


@dataclass(frozen=True)
class ListFile:
    name: str
    data: bytes

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass
class Plan:
    user: User
    file: ListFile
    request: Request
    source: Source | None  # None if it is new.
    reading: Reading
    matching: Matching
    editions_seen: int  # The source's latest import when this plan was made, or 0.
    resumed: int = 0  # The number of the import that it goes on with.
    pace: Pace = field(default_factory=lambda: Pace(most=12_000))  # In claims.
    titles_met: set[str] = field(default_factory=set)  # Of the events and tags in the batches so far.
    _orders: dict[str, Sequence[int]] = field(default_factory=dict)

    @cached_property
    def _between_rows(self) -> dict[int, list[Problem]]:
        """The problems that no row shows by itself, by row."""
        found = defaultdict(list)
        for problem in (*self.reading.tally.repeated_refs(self.reading.rows), *self.matching.problems):
            found[problem.row].append(problem)
        return dict(found)

    @cached_property
    def problems(self) -> list[Problem]:
        every = chain(self.reading.tally.problems, *self._between_rows.values())
        kept = (each for each in every if each.row not in self.erased_rows or each in self.matching.problems)
        return sorted(chain(kept, *(each.remarks for each in self._compared)), key=lambda each: each.row)

    @cached_property
    def erased_rows(self) -> set[int]:
        """The numbers of the rows that have someone in them who was erased."""
        return {number for number, _part in self.matching.erased}

    @property
    def terms(self) -> Terms:
        return Terms.of(self.user, self.reading.layout)

    @cached_property
    def cohorts(self) -> CohortIds:
        ids, rows = CohortIds(), self.reading.rows
        if not (self.matching.found and self.terms.columns.keys() & COHORTS.keys()):
            return ids
        if self.source:
            ids = earlier_cohorts(listed_in(rows), self.matching, self.source.id, self.resumed)
        return with_own_ids(ids, listed_in(rows)) if isinstance(self.matching, ById) else ids

    def order(self, key: str) -> Sequence[int]:
        """The indexes of the rows, as the import that has this key writes them."""
        if key not in self._orders:
            self._orders[key] = order_of(len(self.reading.rows), key)
        return self._orders[key]

    def row(self, index: int) -> Row:
        """With all its problems."""
        row = self.reading.rows[index]
        if row.number in self.erased_rows:
            asked = [each for each in self.matching.problems if each.row == row.number]
            return replace(without_the_erased(row), problems=asked)
        return replace(row, problems=row.problems + more) if (more := self._between_rows.get(row.number)) else row

    @cached_property
    def updates(self) -> list[Entry]:
        """What would be proposed for people of earlier editions."""
        return [each for each in self._compared if each.result is RowResult.UPDATED]

    @cached_property
    def _compared(self) -> list[Entry]:
        found = []
        rows = (without_the_erased(row) if row.number in self.erased_rows else row for row in self.reading.rows)
        matched = (each for each in listed_in(rows) if each.place in self.matching.found)
        while self.matching.found and (part := list(islice(matched, BATCH_SIZE))):
            known = Known(
                self.source.id if self.source else "",
                events_titled(event_titles(part)),
                sources_at(self.user, urls(part)),
                self.cohorts,
            )
            found += [each for each in self.entries(part, known) if each.remarks or each.result is RowResult.UPDATED]
        return found

    def entries(self, listed: Sequence[Listed], known: Known) -> list[Entry]:
        if isinstance(self.matching, ById):
            return self.matching.entries(listed, known, self.terms)
        return entries_for(listed, self.matching, known, self.terms)

    @property
    def kind(self) -> Kind:
        return Kind.UPDATE if self.reading.sheet else Kind.LIST

    @property
    def compares(self) -> bool:
        """Whether its rows may be people who are here already. What it changes can then be seen only in full."""
        return bool(self.editions_seen or self.reading.sheet)

    @property
    def results(self) -> Counter[str]:
        matched, updated = len(self.matching.found), len(self.updates)
        created = self.reading.tally.people - matched - len(self.matching.asked) - len(self.matching.erased)
        return Counter(created=0 if self.reading.sheet else created, updated=updated, unchanged=matched - updated)

    @property
    def headcount(self) -> int:
        return self.reading.tally.headcount

    def mapping_used(self) -> Mapping:
        """The request's mapping, with whatever columns were recognised written in."""
        return msgspec.structs.replace(self.request.mapping, map=Mapping.columns(self.reading.layout.pairs()))

    def repeats(self) -> Import | None:
        """The earlier import that already holds all that this one would bring."""
        if not self.source or self.results["created"] or self.results["updated"]:
            return None
        if not self.reading.sheet and self.matching.found.items() - self.matching.placed_before.items():
            return None  # An answer that changes no fact must still be remembered.
        standing = Import.of_file(self.file.sha256).filter(
            source=self.source, undone_by=None, finished_at__isnull=False
        )
        return standing.filter(sheet=self.reading.table.grid.sheet).order_by("id").last()


def table_of(file: ListFile, request: Request) -> Table:
    return choose_table(read_grids(file.data, request.mapping.encoding), request.mapping)


def _as_begun(request: Request, batch: Import) -> Request:
    """With the encoding that was found then, which a later release might not find again. Only a notice keeps it."""
    said = re.search(r"not in UTF-8 and was read as ([\w-]+)", " ".join(batch.notices))
    if not said:
        return request
    return msgspec.structs.replace(request, mapping=msgspec.structs.replace(request.mapping, encoding=said[1]))


def mapping_last_used(user: User, table: Table) -> tuple[int, Mapping] | None:
    """The latest import with the same headers, and its columns and meanings.

    What was said of that list as a whole (a value for every row, its centuries, its calendar) is left behind.
    """
    same = Import.objects.filter(headers=shape_of(table), undone_by=None, source__in=Source.all_visible_to(user))
    if not (earlier := same.exclude(headers="").order_by("id").last()):
        return None
    mapping = Mapping.from_file(earlier.mapping.encode())
    return earlier.pk, Mapping(mapping.map, mapping.value, name_order=mapping.name_order)


def make_plan(
    user: User,
    file: ListFile,
    request: Request,
    *,
    table: Table | None = None,
    resuming: Import | None = None,
    progress: Progress | None = None,
    sample: int = 0,
) -> Plan:
    """A plan made from a `sample` of the rows matches nobody, and is only for looking at."""
    try:
        title = required(request.source)
    except BadValue as error:
        raise Refused(_("The source needs a title. %s") % error) from None
    source = resuming.source if resuming else source_titled(user, title)
    if source and source.retracted_at:
        raise Refused(_("That source has been retracted, so nothing new can rest on it. Choose another."))
    seen = latest_import(source) if source else 0
    table, sha256 = table or table_of(file, _as_begun(request, resuming) if resuming else request), file.sha256
    standing = Import.of_file(sha256).filter(sheet=table.grid.sheet, undone_by=None)
    # That a confidential source gave this file is itself confidential.
    standing = standing.filter(source__in=Source.all_visible_to(user))
    if other := (standing.exclude(source=source) if source else standing).first():
        raise Refused(
            _("This file is already import %d, under another source's title. Use that title, or undo that import.")
            % other.pk
        )
    today: datetime.date = (resuming.started_at if resuming else timezone.now()).date()
    reading = read_list(table, request, OwnField.registry().of(About.PERSON), today, progress, sample=sample)
    if reading.is_sample:
        matching = Matching([], Request(title), None, sha256, table.grid.sheet)
    elif reading.sheet:
        matching = ById(reading.rows, reading.sheet, request, source.id if source else "")
    else:
        matching = Matching(reading.rows, request, source, sha256, table.grid.sheet, resuming.pk if resuming else 0)
    if not (reading.is_sample or reading.sheet) and (number := _without_outcome(reading, matching)):
        reading.notices.append(
            ngettext(
                "%s person has no outcome, and cannot be published until one is given.",
                "%s people have no outcome, and cannot be published until one is given.",
                number,
            )
            % number_words(number)
        )
    return Plan(user, file, request, source, reading, matching, seen, resuming.pk if resuming else 0)


def _without_outcome(reading: Reading, matching: Matching) -> int:
    """Someone of an earlier edition may have an outcome already, though this row gives none."""
    number = reading.tally.without_outcome
    if not (number and (matching.found or matching.asked or matching.erased)):
        return number
    silent = (
        (row.number, part)
        for row in reading.rows
        for part, person in enumerate(row.people)
        if not person.values("outcome")
    )
    while places := list(islice(silent, BATCH_SIZE)):
        heads = heads_of(ids := [matching.found[each] for each in places if each in matching.found])
        labels = PersonLabel.objects.filter(victim__in=set(heads.values())).exclude(outcome="")
        known = set(labels.values_list("victim", flat=True))
        number -= sum(heads[each] in known for each in ids) + sum(map(matching.leaves_out, places))
    return number
