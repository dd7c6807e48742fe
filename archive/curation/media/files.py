"""Add recordings, pictures and documents to a source, and set one aside. `preparation` makes their copies."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import Max
from django.utils.translation import gettext as _

from archive.curation.site.appearance import clear_copy
from archive.curation.sources.records import may_add_text, source_for
from archive.curation.transactions import Write, need_reason, require, writing
from archive.db.disk_reserve import require_room
from archive.db.write_lock import urgently
from archive.models import Ability, Action, FileKind, Source, SourceFile, SourceText, User
from archive.preservation.files.stored_files import Stowed, record, stowing
from archive.preservation.media.uploads import Given
from archive.values.errors import Refused
from archive.values.transcripts import Transcript
from archive.values.words.text import language_tag, tidy

from .excerpts import end_excerpts
from .transcripts import replace_transcript


@dataclass(frozen=True, slots=True)
class Arrival:
    given: Given
    transcript: Transcript | None = None  # It comes before any text that the file has.


Ready = tuple[Arrival, Stowed]


@contextmanager
def made_ready(user: User, arrivals: Sequence[Arrival]) -> Iterator[list[Ready]]:
    """Put it around the write, since copying a long video takes minutes. If the write is undone, the bytes go too."""
    require(user, Ability.PROPOSE)
    require_room(sum(each.given.file.seek(0, io.SEEK_END) for each in arrivals))
    with stowing(each.given.file for each in arrivals) as stowed:
        yield list(zip(arrivals, stowed, strict=True))


def add_files(user: User, source_id: str, files: Sequence[Ready], language: str = "") -> list[SourceFile]:
    """One text or web page by itself becomes the source's own text. No file is added to it twice."""
    with writing(user, Ability.PROPOSE) as write:
        source, language = source_for(user, source_id), language_tag(language)
        if not may_add_text(user, source):
            require(user, Ability.REVIEW)
        made = (_add(write, source, *each, language, alone=len(files) == 1) for each in files)
        return [each for each in made if each]


def _add(
    write: Write, source: Source, arrival: Arrival, stowed: Stowed, language: str, *, alone: bool
) -> SourceFile | None:
    found, stored, file = arrival.given.found, record(stowed, write.user), None
    name = tidy("".join(filter(str.isprintable, arrival.given.name))[-255:])
    added = {"source": source, "language": language, "added_by": write.user, "added_at": write.now}
    if found.kind or not alone:
        if same := source.files.filter(original=stored, set_aside=False).first():
            if arrival.transcript:
                replace_transcript(write, same, arrival.transcript, language)
            return None
        kind = found.kind or FileKind.DOCUMENT
        file = SourceFile.objects.create(
            number=(source.files.aggregate(last=Max("number"))["last"] or 0) + 1,
            kind=kind,
            original=stored,
            file_name=name,
            page_count=found.page_count,
            milliseconds=found.milliseconds,
            due_at=None if kind == FileKind.DOCUMENT else write.now,
            **added,
        )
    # Only these can be cleared as a copy for readers. The others' originals may tell where they were made, and by whom.
    is_a_copy = found.is_pdf or not found.kind
    text, times = arrival.transcript or (found.copy.text, [])
    if text or is_a_copy:
        copy = {"file": stored, "file_name": name, "origin": found.copy.origin, "offers": found.copy.offers}
        SourceText.objects.create(source_file=file, text=text, times=times, **(copy if is_a_copy else {}), **added)
    write.log(Action.FILE_ADDED if file else Action.TEXT_ADDED, source=source.id)
    return file


def file_for(user: User, file_id: int) -> SourceFile:
    file = SourceFile.objects.get(id=file_id)
    source_for(user, file.source_id)
    return file


def prepare_again(user: User, file_id: int, language: str) -> None:
    """Make whatever copy is missing and, in this language, read again the pages that nobody has corrected."""
    with writing(user, Ability.PROPOSE) as write:
        file = file_for(user, file_id)
        if file.names_the_erased:
            raise Refused(_("This file names someone who was erased, so nothing more is made or read from it."))
        file.language, file.due_at, file.tries, file.trouble = language_tag(language), write.now, 0, ""
        file.save()
        file.pages.update(is_read=False, words="")
        file.excerpts.filter(ended_at=None, file=None).update(due_at=write.now, tries=0, trouble="")


@urgently()
def set_aside(user: User, file_id: int, reason: str) -> None:
    with writing(user, Ability.REVIEW) as write:
        file, reason = file_for(user, file_id), need_reason(reason)
        if file.source.cleared_file_id == file.original_id:
            clear_copy(user, file.source_id, None, reason)
        SourceFile.objects.filter(id=file_id).update(set_aside=True)
        end_excerpts(write, file.excerpts.all(), reason)
        write.log(Action.FILE_SET_ASIDE, source=file.source_id, reason=reason)


def bring_back(user: User, file_id: int, reason: str) -> None:
    with writing(user, Ability.REVIEW) as write:
        file = file_for(user, file_id)
        SourceFile.objects.filter(id=file_id).update(set_aside=False)
        write.log(Action.FILE_BROUGHT_BACK, source=file.source_id, reason=need_reason(reason))
