"""Take in another archive's sources, with their files and texts, and honour their retraction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from archive.curation.column_edits import apply
from archive.curation.imports.batches import Problem
from archive.curation.media.excerpts import end_excerpts, standing
from archive.curation.media.transcripts import ask_about_the_erased
from archive.curation.questions.discussions import ask
from archive.curation.site.languages import archive_gettext
from archive.curation.sources.records import SourceDetails, edit_source, retract_source, web_address
from archive.curation.transactions import Write
from archive.models import Action, Excerpt, FileKind, Source, SourceFile, SourceKind, SourceText, StoredFile
from archive.public.build.recordings import describe_recording
from archive.values.types.dates import Date
from archive.values.working_tables import FileRow, SourceRow, TextRow

from .decisions import Decided, came_by_import, last_decided, note_decided
from .incoming import Terms, digest


@dataclass(slots=True)
class IncomingSource:
    number: int  # Its place in the import.
    row: SourceRow
    files: Sequence[FileRow] = ()
    texts: Sequence[TextRow] = ()


@dataclass(slots=True)
class SourceDifference:
    incoming: IncomingSource
    id: str
    here: Source | None
    is_ours: bool
    before: Decided
    to_do: dict[str, FileRow | TextRow | None] = field(default_factory=dict)  # By its mark in `Decided.done`.

    @property
    def changes(self) -> bool:
        return not self.here or bool(self.to_do)


@dataclass(frozen=True, slots=True)
class Contents:
    """What was read from the export before the lock was taken, by path. Whatever is missing or damaged is not here."""

    stored: Mapping[str, StoredFile]
    texts: Mapping[str, str]
    times: Mapping[str, list[tuple[int, int]]]


def details_of(row: SourceRow, terms: Terms) -> SourceDetails:
    """Raises BadValue."""
    kind = row.kind if row.kind in SourceKind.values else SourceKind.OTHER
    # Not translated: it is compared with what an earlier import stored.
    title = f"Confidential sources of {terms.origin.name}: {kind}"
    details = SourceDetails(
        title if row.stands_in else row.title,
        kind,
        row.author,
        row.publisher,
        Date.parse(row.date) if row.date else None,
        web_address(row.url),
        confidential=row.confidential or row.stands_in,
        note=row.note,
    )
    details.columns()
    return details


def compare_sources(terms: Terms, incoming: Sequence[IncomingSource]) -> list[SourceDifference]:
    here = Source.objects.in_bulk([terms.source_id(each.row.id) for each in incoming])
    before, arrived, found = last_decided(terms.origin.archive, here), came_by_import(here), []
    for each in incoming:
        source = here.get(id_ := terms.source_id(each.row.id))
        difference = SourceDifference(each, id_, source, id_ in here and id_ not in arrived, before.get(id_, Decided()))
        marks: dict[str, FileRow | TextRow | None] = {}
        if each.row.retracted_at and not (source and source.retracted_at):
            marks[f"retracted {digest(each.row.retracted_at)}"] = None
        if each.row.confidential and source and not source.confidential:
            marks["confidential"] = None
        if not difference.is_ours and (not source or source.visible_to(terms.user)):
            marks |= {f"file {digest(one.number, one.path)}": one for one in each.files}
            marks |= {f"text {digest(one.number, one.path, one.times, one.copy)}": one for one in each.texts}
        difference.to_do = {mark: one for mark, one in marks.items() if mark not in difference.before.done}
        found.append(difference)
    return found


def write_sources(
    write: Write, terms: Terms, number: int, differences: Sequence[SourceDifference], contents: Contents
) -> list[Problem]:
    """An original comes before the sources that derive from it."""
    problems, decided = list[Problem](), {}
    for each in (one for one in differences if one.changes):
        row, done = each.incoming.row, list(each.before.done)
        source = each.here or _add(write, terms, number, row)
        sent = {None, *(file.number for file in each.incoming.files)}
        for mark, item in each.to_do.items():
            if withheld := isinstance(item, TextRow) and item.number not in sent:
                trouble = _("One of its texts was left out, because the file that it belongs to is not here.")
            elif isinstance(item, FileRow):
                trouble = _add_file(write, source, item, contents)
            elif isinstance(item, TextRow):
                trouble = _add_text(write, terms, source, item, contents)
            else:
                trouble = _restrict(write, terms, each, source, retracting=mark != "confidential")
            problems += [Problem(each.incoming.number, "source", each.id, trouble)] * bool(trouble)
            done += [mark] * (not trouble or not item or withheld)
        if any(each.to_do.values()):
            write.log(Action.TEXT_ADDED, source=source.id, detail={"import": number})
        decided[each.id] = Decided(done=done, made=each.before.made or not each.here)
    note_decided(number, "source", decided)
    return problems


def _add(write: Write, terms: Terms, number: int, row: SourceRow) -> Source:
    source = Source(id=terms.source_id(row.id), entered_by=write.user, entered_at=write.now)
    source.retracted_at = write.now if row.retracted_at else None
    original = Source.objects.filter(id=row.derives_from).values_list("id", flat=True).first()
    apply(source, details_of(row, terms).columns() | {"derives_from_id": original})
    write.log(Action.IMPORTED, source=source.id, detail={"import": number, "made": True})
    return source


def _restrict(write: Write, terms: Terms, difference: SourceDifference, source: Source, *, retracting: bool) -> str:
    words = _("The other archive has retracted this source.") if retracting else _("It is confidential there.")
    if not source.visible_to(write.user):
        return f"{words} " + _("You may not see it here, so nothing was done.")
    if difference.is_ours:
        words += " " + _("It is this archive’s own. Should it be so here?")
        ask(write.user, "source", source.id, terms.says(words))
        return words
    if not retracting:
        date = Date.parse(source.date) if source.date else None
        kept = source.title, source.kind, source.author, source.publisher, date, source.url, source.derives_from_id
        edit_source(write.user, source.id, SourceDetails(*kept, confidential=True, note=source.note))
    elif difference.here:
        retract_source(write.user, source.id, terms.says(archive_gettext("Retracted there.")))
    return ""


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def _add_file(write: Write, source: Source, row: FileRow, contents: Contents) -> str:
    if row.path not in contents.stored:
        return _("File %d is missing from the export, or damaged.") % row.number
    if same := source.files.filter(number=row.number).first():
        taken = same.original != contents.stored[row.path]
        return _("File %d was left out: this source has another of that number here.") % row.number if taken else ""
    SourceFile.objects.create(
        source=source,
        number=row.number,
        kind=row.kind,
        original=contents.stored[row.path],
        file_name=_printable(row.name),
        language=_printable(row.language),
        page_count=row.pages,
        milliseconds=row.milliseconds,
        due_at=None if row.kind == FileKind.DOCUMENT.value else write.now,
        added_by=write.user,
        added_at=write.now,
    )
    return ""


def _add_text(write: Write, terms: Terms, source: Source, row: TextRow, contents: Contents) -> str:
    wanted = ((row.path, contents.texts), (row.times, contents.times), (row.copy, contents.stored))
    if any(path and path not in found for path, found in wanted):
        return _("One of its texts is missing from the export, or damaged.")
    text, times = contents.texts.get(row.path, ""), contents.times.get(row.times, [])
    file = source.files.filter(number=row.number).first() if row.number else None
    if row.number and not file:
        return _("One of its texts was left out, because the file that it belongs to is not here.")
    cleared = {each: describe_recording(each) for each in standing(file)} if file else {}
    added = SourceText.objects.create(
        source=source,
        source_file=file,
        text=text,
        times=times if file else [],
        language=_printable(row.language),
        is_translation=row.is_translation,
        machine_pages=list(map(int, row.machine_pages.split())),
        file=contents.stored.get(row.copy),
        file_name=_printable(row.name),
        origin=_printable(row.origin),
        answered=True,
        added_by=write.user,
        added_at=write.now,
    )
    ask_about_the_erased(added)
    # Readers get no words that a reviewer here has not cleared.
    reworded = Excerpt.objects.filter(
        id__in=[each.id for each, was in cleared.items() if describe_recording(each) != was]
    )
    end_excerpts(write, reworded, terms.says(archive_gettext("It was corrected there.")))
    if cleared:
        write.change_public_settings()
    return ""
