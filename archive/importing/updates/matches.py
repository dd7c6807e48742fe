"""Match each row with the person whose id it gives. A row whose person was changed meanwhile is a question."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from archive.curation.claims.proposals import Says
from archive.curation.imports.batches import Entry, events_titled, past_the_gate
from archive.curation.imports.review_undo import taken_back
from archive.curation.people.standing_claims import Claims, standing_claims, unseen_sources
from archive.curation.people.tags import tag_called
from archive.curation.transactions import chunks
from archive.exporting.cells import TAGS, cells_of, mark_of, names_referred_to, tags_of
from archive.importing.editions.changes import Known, Terms, event_titles
from archive.importing.editions.cohort_ids import CohortIds
from archive.importing.editions.matches import Listed, Matching, listed_in
from archive.importing.mapping.request import Request, answers_in
from archive.importing.rows.people import Row, problem_in
from archive.models import Tombstone, Victim
from archive.models.duplicates import heads_of
from archive.values.errors import Refused
from archive.values.facts import Citation

from .changes import Comparison
from .sheets import Sheet


@dataclass(frozen=True, slots=True)
class Meanwhile:
    """A row that waits for the user to say whether it still holds."""

    row: int
    person_id: str
    now: list[tuple[str, str]]  # Each column that a colleague has changed, with what it now says.
    confirmed: bool


class ById(Matching):
    def __init__(self, rows: Sequence[Row], sheet: Sheet, request: Request, source_id: str) -> None:
        super().__init__([], Request(request.source), None, "", "")
        self.sheet, self.meanwhile = sheet, list[Meanwhile]()
        self._answers, self._met = answers_in(request.matches), dict[str, int]()
        for indexes in chunks(range(len(rows))):
            listed = list(listed_in(self._place([(at, rows[at]) for at in indexes])))
            self._ask_about(listed, Known(source_id, events_titled(event_titles(listed)), {}, CohortIds()))

    def leaves_out(self, place: tuple[int, int]) -> bool:
        return place not in self.found

    def _place(self, rows: Sequence[tuple[int, Row]]) -> Iterator[Row]:
        ids = {id_ for index, _row in rows if (id_ := self.sheet.id_at(index)).isalnum() and id_.isascii()}
        heads = heads_of(list(Victim.objects.filter(id__in=ids).values_list("id", flat=True)))
        erased = set(Tombstone.objects.filter(id__in=ids).values_list("id", flat=True))
        for index, row in rows:
            id_, version = self.sheet.id_at(index), self.sheet.version_at(index)
            if id_ in erased or (version and version[0] in erased):
                self.erased.add((row.number, 0))
            elif not row.people:
                continue
            elif why := self._why_not(id_, heads.get(id_, ""), version[0] if version else id_, row):
                self.problems.append(problem_in(row.number, self.sheet.id_column, id_, why))
            else:
                self.found[row.number, 0] = heads[id_]
                yield row

    def _why_not(self, id_: str, head: str, went_out_as: str, row: Row) -> str:
        if not id_:
            return _("This row has no id, so it was left out. Import new people as a list of their own.")
        if not head:
            return _("Nobody in the archive has this id, so the row was left out.")
        if went_out_as != id_:
            return _("This row went out with another id. Were only some of the columns sorted? It was left out.")
        if (row.people[0].said or row.people[0].tags) and self._met.setdefault(head, row.number) != row.number:
            return _("Row %d changes this person already, so this one was left out.") % self._met[head]
        return ""

    def _ask_about(self, listed: Sequence[Listed], known: Known) -> None:
        for each, entries, now in self._compared(listed, known, Terms(True, {})):
            if not (now and any(entry.says or entry.tags for entry in entries)):
                continue
            head, answer = self.found[each.place], self._answers.get(each.place)
            if answer and heads_of([answer])[answer] != head:
                raise Refused(_("Row %d gives its own id, and cannot be matched with anyone else.") % each.row.number)
            self.meanwhile.append(Meanwhile(each.row.number, head, now, bool(answer)))
            if not answer:
                self.asked.add(each.place)
                del self.found[each.place]
                self.problems.append(problem_in(each.row.number, "", head, _changed_meanwhile(now)))

    def entries(self, listed: Sequence[Listed], known: Known, terms: Terms) -> list[Entry]:
        """Asked again under the lock, since a colleague may have been at work since the preview."""
        found = []
        for each, entries, now in self._compared(listed, known, terms):
            if now and each.place not in self._answers and any(entry.says or entry.tags for entry in entries):
                remark = problem_in(each.row.number, "", self.found[each.place], _changed_meanwhile(now))
                entries = [replace(entries[0], says=[], tags=[], remarks=[remark], whole=False)]
            found += entries
        return found

    def _compared(
        self, listed: Sequence[Listed], known: Known, terms: Terms
    ) -> Iterator[tuple[Listed, list[Entry], list[tuple[str, str]]]]:
        sheet, heads = self.sheet, heads_of([self.found[each.place] for each in listed])
        indexes = {each.place: bisect_left(sheet.table.numbers, each.row.number) for each in listed}
        changed = {place: sheet.changed_at(index) for place, index in indexes.items()}
        ids = [heads[self.found[place]] for place, keys in changed.items() if keys]
        keys = {*sheet.columns, *(said.field for each in listed for said in each.person.said)}
        people = standing_claims(ids, keys, unseen_sources(None))
        cells, tags = cells_of(people, sheet.marked), tags_of(ids) if TAGS in keys else {}
        undone = taken_back([id_ for id_, claims in people.items() if claims.set_aside])
        for each in listed:
            head, version = heads[self.found[each.place]], sheet.version_at(indexes[each.place])
            entry = Entry(each.row.number, 0, "", "", head, [], [])
            if not changed[each.place]:
                yield each, [entry], []
                continue
            comparison = Comparison(each.row.number, people[head], bool(version), undone)
            given = _says(each, known, people[head])
            for key in (key for key in sheet.fields if key in given or key in changed[each.place]):
                # A cell that could not be read says nothing, not even that a value is to go.
                if key in given or not any(one.column == sheet.columns.get(key) for one in each.row.problems):
                    comparison.add(sheet.fields[key], sheet.columns.get(key, ""), given.get(key, ()))
            entry = _with_tags(replace(entry, remarks=comparison.remarks), each, tags.get(head, ()), terms)
            now = [
                (sheet.columns[key], text)
                for key, text in cells[head].items()
                if version and mark_of(text) != version[1].get(key, "")
            ]
            yield each, _by_record(entry, comparison.says, people[head]), now


def _changed_meanwhile(now: Sequence[tuple[str, str]]) -> str:
    words = _(
        "Someone has changed this person (%s) since the spreadsheet was made. The row waits until you confirm it."
    )
    return words % ", ".join(column for column, _text in now)


def _says(listed: Listed, known: Known, claims: Claims) -> dict[str, list[Says]]:
    """By field. Of events with the same title, the person's own is meant."""
    found = defaultdict(list)
    if listed.person.values("event"):
        own = {title: id_ for id_, title in names_referred_to(claims.by_field["event"]).items()}
        known = replace(known, events={**known.events, **own})
    for each in dict.fromkeys(listed.person.said):
        cited = Citation(known.source, listed.row.locator, inferred=each.inferred)
        found[each.field].append(Says(each.field, known.with_ids(each.value), cited, each.wording))
    return dict(found)


def _with_tags(entry: Entry, listed: Listed, present: Sequence[str], terms: Terms) -> Entry:
    had = {name.lower() for name in present}
    added = list({name.lower(): name for name in listed.person.tags if name.lower() not in had}.values())
    guarded = added and not terms.reviews and past_the_gate([str(entry.person_id)])
    barred = [name for name in added if guarded and (tag := tag_called(name)) and tag.public]
    message = _("Only a reviewer can give a published person a public tag. Ask one to import this file again.")
    remarks = [*entry.remarks, *(problem_in(entry.row, TAGS, name, message) for name in barred)]
    return replace(entry, tags=[name for name in added if name not in barred], remarks=remarks)


def _by_record(entry: Entry, says: Sequence[Says], claims: Claims) -> list[Entry]:
    """A correction goes to the record whose claim it corrects, and an undo must look for it there."""
    owned = defaultdict(list)
    for each in says:
        owned[claims.owners[each.corrects] if each.corrects else entry.person_id].append(each)
    parts = [replace(entry, person_id=id_, says=some) for id_, some in owned.items()] or [entry]
    return [parts[0], *(replace(each, part=at, tags=[], remarks=[]) for at, each in enumerate(parts[1:], start=1))]
