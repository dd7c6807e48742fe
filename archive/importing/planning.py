"""The preview of an import: what a file would add, change and leave. The admin and the command both start here."""

import datetime
import hashlib
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.curation.importing import Entry, Problem, events_titled, latest_import, source_titled, sources_at
from archive.curation.writing import chunks
from archive.models import Import, OwnField, Source, User
from archive.models.imports import RowResult
from archive.values.errors import BadValue, Refused
from archive.values.fields import About
from archive.values.wording import required

from .changes import Known, entries_for, event_titles, urls
from .editions import Listed, Matching
from .files import read_grids
from .mapping import Mapping, Request
from .pace import Pace
from .reading import Progress, Reading, read_list, shape_of
from .tables import Table, choose_table


@dataclass(frozen=True, slots=True)
class ListFile:
    name: str
    data: bytes

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass
class Plan:
    user: User
    file: ListFile
    request: Request
    source: Source | None  # None if it is new.
    reading: Reading
    listed: list[Listed]
    matching: Matching
    editions_seen: int  # The source's latest import when this plan was made, or 0.
    pace: Pace = field(default_factory=lambda: Pace(most=8000))  # In claims.

    @property
    def problems(self) -> list[Problem]:
        return [problem for row in self.reading.rows for problem in row.problems]

    @cached_property
    def updates(self) -> list[Entry]:
        """What would be proposed for people of earlier editions."""
        found = []
        for part in chunks([each for each in self.listed if each.place in self.matching.found]):
            known = Known(
                self.source.id if self.source else "",
                events_titled(event_titles(part)),
                sources_at(self.user, urls(part)),
            )
            found += [each for each in entries_for(part, self.matching, known) if each.result is RowResult.UPDATED]
        return found

    @property
    def results(self) -> Counter[str]:
        matched, updated = sum(each.place in self.matching.found for each in self.listed), len(self.updates)
        return Counter(created=len(self.listed) - matched, updated=updated, unchanged=matched - updated)

    @property
    def headcount(self) -> int:
        return sum(each.person.headcount for each in self.listed)

    def mapping_used(self) -> Mapping:
        """The request's mapping, with whatever columns were recognised written in."""
        pairs = [(feed.column.name, feed.key) for feed in self.reading.layout.feeds if feed.column]
        return msgspec.structs.replace(self.request.mapping, map=Mapping.columns(pairs))

    def repeats(self) -> Import | None:
        """The earlier import that already holds all that this one would bring."""
        if not self.source or self.results["created"] or self.results["updated"]:
            return None
        standing = self.source.imports.filter(undone_by=None, finished_at__isnull=False).order_by("id")
        return standing.filter(file=self.file.sha256, sheet=self.reading.table.grid.sheet).last()


def table_of(file: ListFile, request: Request) -> Table:
    return choose_table(read_grids(file.data, request.mapping.encoding), request.mapping)


def mapping_last_used(user: User, table: Table) -> tuple[int, Mapping] | None:
    """The latest import with the same headers, and its columns and meanings.

    What was said of that list as a whole (a value for every row, its centuries, its day-month order) is left behind.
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
    table, sha256 = table or table_of(file, request), file.sha256
    standing = Import.objects.filter(file=sha256, sheet=table.grid.sheet, undone_by=None)
    # That a confidential source gave this file is itself confidential.
    standing = standing.filter(source__in=Source.all_visible_to(user))
    if other := (standing.exclude(source=source) if source else standing).first():
        raise Refused(
            _("This file is already import %d, under another source's title. Use that title, or undo that import.")
            % other.pk
        )
    today: datetime.date = (resuming.started_at if resuming else timezone.now()).date()
    reading = read_list(table, request, OwnField.registry().of(About.PERSON), today, progress, sample=sample)
    listed = [
        Listed(row, part, person, person.digest()) for row in reading.rows for part, person in enumerate(row.people)
    ]
    matching = (
        Matching([], Request(title), None, sha256, table.grid.sheet)
        if reading.is_sample
        else Matching(listed, request, source, sha256, table.grid.sheet, resuming.pk if resuming else 0)
    )
    return Plan(user, file, request, source, reading, listed, matching, seen)
