"""Background work: make the copies that browsers can show, read scans, and cut excerpts. None of it holds the lock."""

import datetime
import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import NoneType
from typing import Generic, TypeVar

from cachetools.func import ttl_cache
from django.db.models import QuerySet
from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.transactions import Write, chunks, writing
from archive.db.disk_reserve import LEAST_FREE, has_room, require_room, spare
from archive.models import Ability, ArchiveSettings, Excerpt, FileKind, SourceFile, SourcePage, StoredFile, Trouble
from archive.preservation.child_process import Unreadable, call_in_child
from archive.preservation.files import stored_files
from archive.preservation.files.scratch import scratch_path
from archive.preservation.media import ocr
from archive.values.errors import BadValue, Refused

from .machine_texts import pages_to_read, store_reading

Row = TypeVar("Row", SourceFile, Excerpt)

# How long work that was killed is left alone, and the wait for room, or for the storage to mend.
LEASE, LATER = datetime.timedelta(minutes=5), datetime.timedelta(minutes=15)
TRIES = 3

_PAGES_AT_ONCE = 8
_SECONDS_A_PAGE = 60
# For each second of a recording. A small server needs several for one of 4K video.
_SECONDS_A_SECOND = 10
_BYTES_A_SECOND = {False: 20_000, True: 250_000}  # Of a usual copy, without and with pictures.
_MEDIA = "archive.preservation.media"


class _Overtaken(Exception):
    """The work was asked for afresh, or its file was erased, while we were at it."""


class _Job(Generic[Row]):
    def __init__(self, row: Row) -> None:
        self.row: Row = row

    def _ours(self) -> QuerySet[Row]:
        return type(self.row).objects.filter(pk=self.row.pk, due_at=self.row.due_at)

    @contextmanager
    def saving(self, **columns: object) -> Iterator[Write]:
        """Each save renews the lease, unless it says when the work is due."""
        with writing(operator(), Ability.REVIEW) as write:
            columns = {"due_at": write.now + LEASE, **columns}
            if not self._ours().update(**columns):
                raise _Overtaken
            yield write
        for name, value in columns.items():
            setattr(self.row, name, value)

    def save(self, **columns: object) -> None:
        with self.saving(**columns):
            pass

    def run(self, work: Callable[["_Job[Row]"], None]) -> None:
        with suppress(_Overtaken):
            if self.row.tries >= TRIES:  # Every try has failed, or ended the process that made it.
                self.save(due_at=None, trouble=Trouble.DAMAGED)
                return
            self.save(tries=self.row.tries + 1)
            try:
                work(self)
            except BadValue:
                self.save(due_at=None, trouble=Trouble.DAMAGED)
            except Unreadable:
                self.save(due_at=timezone.now())
            except Refused:  # No room, or the storage cannot be reached. That is no fault of the file's.
                self.save(due_at=timezone.now() + LATER, tries=0)


def _next(rows: QuerySet[Row]) -> Row | None:
    due = rows.filter(due_at__lte=timezone.now()).order_by("due_at", "pk").first()
    return due if due and has_room() else None


@ttl_cache(1, ttl=60)
def _notice_new_packs() -> None:
    """Scans that waited for Tesseract, or for their language, are read once it is installed."""
    waiting = SourceFile.objects.filter(trouble__in=[Trouble.NO_TESSERACT, Trouble.NO_LANGUAGE], due_at=None)
    languages = set(waiting.values_list("language", flat=True).distinct())
    if languages and (packs := ocr.installed_packs()) and has_room():
        ready = [each for each in languages if ocr.pack_for(each or _own_language()) in packs]
        if ready:
            with writing(operator(), Ability.REVIEW) as write:
                waiting.filter(language__in=ready).update(due_at=write.now, trouble="")


def prepare_some() -> bool:
    """One file, to the end. Returns whether there was one."""
    _notice_new_packs()
    files = SourceFile.objects.filter(set_aside=False)
    # A long video takes hours, so all else comes first.
    if file := _next(files.exclude(kind=FileKind.VIDEO)) or _next(files):
        prepare(file)
    return bool(file)


def prepare(file: SourceFile) -> None:
    _Job(file).run(_copy_recording if file.is_recording else _copy_and_read_pages)


def prepare_now(file: SourceFile) -> SourceFile:
    """For a command. If a server's worker has taken the file first, this waits for it. Gives the file as it is then."""
    while (file := SourceFile.objects.get(pk=file.pk)).due_at and file.due_at <= timezone.now() + LEASE:
        if file.due_at <= timezone.now():
            prepare(file)
        else:
            time.sleep(0.2)
    return file


def cut_some() -> bool:
    """One excerpt, from the copy to which its reviewer listened. Returns whether there was one."""
    if excerpt := _next(Excerpt.objects.filter(source_file__access_copy__isnull=False)):
        _Job(excerpt).run(_cut)
    return bool(excerpt)


@contextmanager
def _copied(job: _Job[Row], stored: StoredFile, with_picture: bool, start: int, end: int) -> Iterator[StoredFile]:
    """Gives the copy inside the write that ends the job."""
    seconds = (end - start) // 1000
    require_room(2 * seconds * _BYTES_A_SECOND[with_picture])
    with stored_files.path_of(stored) as path, scratch_path() as target:
        job.save()
        call_in_child(
            f"{_MEDIA}.recordings:copy",
            NoneType,
            *(bytes(path), bytes(target), int(with_picture), start, end),
            seconds=120 + _SECONDS_A_SECOND * seconds,
            # It is stored by being copied, so it needs its room twice.
            room=max(0, spare() - LEAST_FREE) // 2,
            meanwhile=job.save,
        )
        with _opened(target) as made, stored_files.stowing([made]) as (stowed,), job.saving(due_at=None) as write:
            yield stored_files.record(stowed, write.user)
            if isinstance(job.row, Excerpt):
                write.change_public_settings()


def _opened(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except FileNotFoundError:  # An erasure sweeps away whatever is not stored yet.
        raise Unreadable from None


def _copy_recording(job: _Job[SourceFile]) -> None:
    file = job.row
    if file.access_copy_id:
        job.save(due_at=None)
        return
    with _copied(job, file.original, file.kind == FileKind.VIDEO, 0, file.milliseconds) as copy:
        SourceFile.objects.filter(pk=file.pk).update(access_copy=copy)


def _cut(job: _Job[Excerpt]) -> None:
    excerpt, recording = job.row, job.row.source_file
    assert recording.access_copy
    whole = (0, recording.milliseconds, recording.kind == FileKind.VIDEO)
    if (excerpt.start, excerpt.end, excerpt.with_picture) == whole:
        with job.saving(due_at=None, file=recording.access_copy) as write:
            write.change_public_settings()
        return
    with _copied(job, recording.access_copy, excerpt.with_picture, excerpt.start, excerpt.end) as copy:
        Excerpt.objects.filter(pk=excerpt.pk).update(file=copy)


def _copy_and_read_pages(job: _Job[SourceFile]) -> None:
    _copy_pages(job)
    file = job.row
    if not (wanted := pages_to_read(file)):
        job.save(due_at=None, trouble="")
        return
    packs, pack = ocr.installed_packs(), ocr.pack_for(language_of(file))
    if not packs or pack not in packs:
        job.save(due_at=None, tries=0, trouble=Trouble.NO_TESSERACT if packs is None else Trouble.NO_LANGUAGE)
        return
    trouble = ""
    for page in file.pages.filter(number__in=wanted, is_read=False).select_related("file").order_by("number"):
        try:
            words = ocr.read_page(
                stored_files.read_stored(page.file), pack, may_turn="osd" in packs, meanwhile=job.save
            )
        except Unreadable:
            words, trouble = "", Trouble.NOT_READ
        with job.saving(tries=1):
            SourcePage.objects.filter(pk=page.pk).update(is_read=True, words=words)
    with job.saving(due_at=None, trouble=trouble) as write:
        store_reading(write, file, language_of(file))


def language_of(file: SourceFile) -> str:
    return file.language or _own_language()


def _own_language() -> str:
    return ArchiveSettings.load().languages.split(", ")[0]


def _copy_pages(job: _Job[SourceFile]) -> None:
    file = job.row
    if not (missing := sorted(set(range(1, file.page_count + 1)) - set(file.pages.values_list("number", flat=True)))):
        return
    with stored_files.path_of(file.original) as path:
        for numbers in chunks(missing, _PAGES_AT_ONCE):
            pages = call_in_child(
                f"{_MEDIA}.pages:render",
                list[tuple[int, int, bytes]],
                bytes(path),
                *numbers,
                seconds=_SECONDS_A_PAGE * len(numbers),
                meanwhile=job.save,
            )
            with stored_files.stowing(io.BytesIO(each[2]) for each in pages) as stowed, job.saving(tries=1) as write:
                for number, (width, height, _jpeg), each in zip(numbers, pages, stowed, strict=True):
                    copy = stored_files.record(each, write.user)
                    SourcePage.objects.create(source_file=file, number=number, file=copy, width=width, height=height)
