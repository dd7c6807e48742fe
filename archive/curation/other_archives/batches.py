"""Begin the import of another archive's export, and note how far it has come."""

from collections.abc import Collection, Mapping, Sequence

from django.db.models import Count

from archive.curation.column_edits import apply
from archive.curation.imports.batches import Problem, begin_batch, replace_file
from archive.curation.people.publication import withdraw
from archive.curation.questions.discussions import ask
from archive.curation.site.languages import archive_gettext
from archive.curation.sources.records import SourceDetails, add_source
from archive.curation.transactions import Write, require, writing
from archive.db.bulk import id_list, insert
from archive.models import Ability, Action, Import, ImportProblem, ImportRow, OwnField, Victim
from archive.models.imports import Kind, RowResult
from archive.models.site import OWN_TYPES
from archive.values.fields import BUILT_IN, LIST_KEYS, Privacy
from archive.values.subjects import About
from archive.values.text_versions import from_cell
from archive.values.working_tables import FieldRow

from .decisions import Decided, came_by_import, last_decided, note_decided
from .differences import Difference
from .incoming import Terms

_ERASED = "erased"


def fields_to_add(terms: Terms) -> list[FieldRow]:
    taken = {*BUILT_IN.of(About.PERSON), *LIST_KEYS, *OwnField.objects.values_list("key", flat=True)}
    own = (each for each in terms.fields.values() if each.own and each.about == About.PERSON)
    return [each for each in own if each.key not in taken and each.type in OWN_TYPES and "." not in each.key]


def begin(terms: Terms, details: Import) -> Import:
    """Its source stands for the other archive. No claim cites that: each keeps its own, and says that it came so."""
    if terms.origin.confidential:
        require(terms.user, Ability.SEE_CONFIDENTIAL)
    with writing(terms.user, Ability.ADMINISTER) as write:
        details.kind, details.archive = Kind.ARCHIVE, terms.origin.archive
        earlier = Import.objects.filter(archive=details.archive).order_by("id").last()
        title = archive_gettext("Working export of %s") % terms.origin.name
        source = earlier.source if earlier else add_source(terms.user, SourceDetails(title))
        batch = begin_batch(write, source, details)
        for each in fields_to_add(terms):
            public = each.privacy == Privacy.PUBLIC.value
            apply(
                OwnField(versions=from_cell(each.versions, "label", each.label, 80)),
                {"key": each.key, "label": each.label, "type": each.type, "many": each.many, "public": public},
            )
            write.log(Action.FIELD_CHANGED, detail={"field": each.key, "import": batch.pk})
            write.change_public_settings()
    return batch


def still_here(terms: Terms, erased: Collection[str]) -> dict[str, Decided]:
    """Those whom the other archive has erased, and who have not yet been dealt with here."""
    here = list(Victim.objects.filter(id__in=id_list(erased)).values_list("id", flat=True))
    before = last_decided(terms.origin.archive, here)
    return {id_: last for id_ in here if _ERASED not in (last := before.get(id_, Decided())).done}


def erasure_problem(id_: str, number: int) -> Problem:
    words = archive_gettext("The other archive has erased this person. An administrator should erase them here too.")
    return Problem(number, "person", id_, words)


def honour_erasures(write: Write, terms: Terms, number: int, erased: Mapping[str, int]) -> list[Problem]:
    """They are withdrawn at once. An erasure cannot be undone, so it is never made on a file's word."""
    found, problems = still_here(terms, erased), []
    arrived = came_by_import(found)
    withdraw(write.user, Victim.objects.filter(id__in=arrived), terms.says(archive_gettext("Erased there.")))
    for id_, last in found.items():
        problems.append(problem := erasure_problem(id_, erased[id_]))
        ask(write.user, "person", id_, terms.says(problem.message), None if write.user.is_operator else write.user)
        last.done, last.published = [*last.done, _ERASED], False
    note_decided(number, "person", found)
    return problems


def result_of(records: Sequence[Difference]) -> RowResult:
    """Of one person, with all their records."""
    if not any(each.is_here for each in records):
        return RowResult.CREATED
    return RowResult.UPDATED if any(each.changes for each in records) else RowResult.UNCHANGED


def add_rows(number: int, people: Sequence[Sequence[Difference]]) -> None:
    """The first of a person's rows is the one that is counted. An undo goes by each record's own."""
    rows = []
    for records in people:
        for part, each in enumerate(records):
            result = result_of(records if not part and each.is_here else [each])
            rows.append((number, each.incoming.number, each.id, part, result.value, "", "", True, ""))
    insert(ImportRow, ("batch", "number", "victim", "part", "result", "ref", "digest", "whole", "kept_because"), rows)


def advance(write: Write, batch: Import, done: int, problems: Sequence[Problem]) -> None:
    """The last batch finishes it, and lets go of the export, which must not outlast an erasure."""
    named = [each.value for each in problems if each.column == "person"]
    people = set(Victim.objects.filter(id__in=named).values_list("id", flat=True))
    insert(
        ImportProblem,
        ("batch", "victim", "row", "column", "value", "message"),
        [(batch.pk, e.value if e.value in people else None, e.row, e.column, e.value, e.message) for e in problems],
    )
    this = Import.objects.filter(id=batch.pk)
    this.update(done=done, stopped_because="", moved_at=write.now)
    if done >= batch.total:
        results = batch.rows.filter(part=0).values_list("result").annotate(Count("id"))
        this.update(finished_at=write.now, results=dict(results))
        replace_file(write.user, batch.pk, None)
