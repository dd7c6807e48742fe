"""The working export: the whole record, with its drafts, disputes and provenance, as it stood at one moment."""

import hashlib
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from archive.curation.exports import note_export
from archive.curation.transactions import chunks
from archive.db.snapshots import snapshot
from archive.models import ArchiveSettings, Event, HistoryEntry, OwnField, Place, StoredFile, Tombstone, User, Victim
from archive.preservation.files.scratch import scratch_folder
from archive.preservation.files.stored_files import open_stored
from archive.preservation.take_downs.log_format import archive_id
from archive.values.errors import Refused
from archive.values.spool import Spool
from archive.values.subjects import About
from archive.values.text_versions import as_cell, current
from archive.values.working_tables import CONFIDENTIAL_TABLES, FORMAT, TABLES, ErasedRow, FieldRow, ModeratorRow, Origin

from .disclosure import Disclosure
from .packages import CODEBOOK, DESCRIPTOR, WORKBOOK, Package
from .record_tables import RecordTables
from .source_tables import add_sources

_OUR_NAMES = {DESCRIPTOR, CODEBOOK, WORKBOOK, "files", *(f"{name}.csv" for name in TABLES)}


@dataclass(frozen=True, slots=True)
class Exported:
    rows: dict[str, int]  # By table.
    files: int
    left_out: list[str]
    unsound_files: list[str]  # Missing or damaged in the archive, and so left out.


def check_destination(folder: Path) -> None:
    """An earlier export is replaced, so that nobody who has since been erased stays in it. Nothing else ever is."""
    if not folder.resolve().parent.is_dir():
        raise Refused(_("The folder %s does not exist.") % folder.resolve().parent)
    if folder.exists() and not folder.is_dir():
        raise Refused(_("%s is a file. Give the name of a new folder.") % folder)
    held = {each.name for each in folder.iterdir()} if folder.exists() else set()
    if held and not (held <= _OUR_NAMES and {DESCRIPTOR, CODEBOOK, WORKBOOK} <= held):
        raise Refused(_("%s holds other files. Give a new or empty folder, or that of an earlier export.") % folder)


def export_to_folder(
    user: User, folder: Path, *, confidential: bool = False, progress: Callable[[int, int], None] | None = None
) -> Exported:
    """The folder appears whole or not at all, and only its owner can read it."""
    check_destination(folder := folder.resolve())
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".export-") as beside:
        (draft := Path(beside, "new")).mkdir(mode=0o700)
        result = _export(user, draft, confidential, progress)
        check_destination(folder)
        if folder.exists():
            folder.rename(Path(beside, "old"))
        draft.rename(folder)
    return result


def export_to_zip(user: User, file: IO[bytes], *, confidential: bool = False) -> Exported:
    with unless_erased_meanwhile(), scratch_folder() as folder:
        result = _export(user, folder, confidential, None)
        with zipfile.ZipFile(file, "w") as bundle:
            for path in sorted(each for each in folder.rglob("*") if each.is_file()):
                packing = zipfile.ZIP_DEFLATED if path.suffix in (".csv", ".txt", ".json") else zipfile.ZIP_STORED
                bundle.write(path, path.relative_to(folder), packing)
    return result


@contextmanager
def unless_erased_meanwhile() -> Iterator[None]:
    erased = Tombstone.objects.count()
    try:
        yield
    finally:  # An erasure also sweeps the scratch files, so the work may have failed for want of them.
        if Tombstone.objects.count() != erased:
            raise Refused(_("Someone was erased while this was being made, so it was thrown away. Make it again."))


def _export(user: User, folder: Path, confidential: bool, progress: Callable[[int, int], None] | None) -> Exported:
    note_export(user, "working", people=Victim.objects.filter(merge=None).count(), confidential=confidential)
    with translation.override("en"), unless_erased_meanwhile(), ExitStack() as stack:
        with snapshot():
            made_at = f"{timezone.now():%Y-%m-%dT%H:%M:%SZ}"
            tables = RecordTables(disclosure := Disclosure(confidential=confidential))
            name, last_entry = disclosure.unanswered.masked_text(ArchiveSettings.load().name), HistoryEntry.latest_id()
            origin = Origin(FORMAT, archive_id(), name, last_entry, made_at, confidential)
            names = [each for each in TABLES if confidential or each not in CONFIDENTIAL_TABLES]
            package = Package(folder, names, tables.columns, stack)
            _add_records(package, tables, progress)
            add_sources(package, disclosure, tables.sources_used)
            _add_the_rest(package, disclosure)
        unsound = sorted({sha256 for path, sha256 in package.stored.items() if not _copy(sha256, folder / path)})
        left_out = _left_out(disclosure, tables.claims_left_out, unsound)
        package.finish(origin, left_out)
    files = sum(1 for _each in (folder / "files").iterdir())
    return Exported({name: package.rows[name] for name in names}, files, left_out, unsound)


def _add_records(package: Package, tables: RecordTables, progress: Callable[[int, int], None] | None) -> None:
    records = {
        About.EVENT: Event.objects.all(),
        About.PLACE: Place.objects.filter(merged_into=None),
        About.PERSON: Victim.objects.filter(merge=None),
    }
    every = {
        about: Spool(some.order_by("id").values_list("id", flat=True).iterator()) for about, some in records.items()
    }
    done, total = 0, sum(map(len, every.values()))
    for about in About:
        for ids in chunks(every[about]):
            tables.add(package, about, ids)
            done += len(ids)
            if progress:
                progress(done, total)


def _add_the_rest(package: Package, disclosure: Disclosure) -> None:
    registry = OwnField.registry()
    own = {each.key: disclosure.unanswered.masked(OwnField, each.pk) or each for each in OwnField.objects.all()}
    for about in About:
        for each in registry.of(about).values():
            row = FieldRow(about.value, each.key, str(each.label), each.type, each.many, each.privacy.value, each.own)
            if each.own:
                row.key, row.label = disclosure.key_of(each.key), own[each.key].label
                row.versions = as_cell(current(own[each.key].versions, "label", row.label))
            package.add("fields", row)
    for id_, at in Tombstone.objects.order_by("id").values_list("id", "erased_at"):
        package.add("erased", ErasedRow(id_, at.date().isoformat()))
    for account in User.objects.order_by("id") if disclosure.confidential else ():
        package.add("moderators", ModeratorRow(account.pk, str(account)))


def copy_stored(sha256: str, to: IO[bytes]) -> bool:
    """Returns whether it was whole. It is never read into memory."""
    digest = hashlib.sha256()
    try:
        with open_stored(StoredFile(sha256=sha256)) as file:
            while chunk := file.read(1 << 20):
                digest.update(chunk)
                to.write(chunk)
    except Refused:
        return False
    return digest.hexdigest() == sha256


def _copy(sha256: str, path: Path) -> bool:
    with path.open("wb") as file:
        whole = copy_stored(sha256, file)
    if not whole:
        path.unlink()
    return whole


def _left_out(disclosure: Disclosure, claims: int, unsound: list[str]) -> list[str]:
    lines = [
        "Letters from the public, open questions, accounts, settings and the memorial's own pages. A backup has those.",
        "The files of imported lists, which may hold columns that were never read. `sources` has their hashes.",
        "Files that name someone who was erased, and the files and texts of which that is still in question.",
    ]
    if not disclosure.confidential:
        lines += [
            f"Confidential sources ({len(disclosure.stand_ins):,}), and the claims that rest on them and that the "
            f"public cannot read ({claims:,}).",
            "Family contacts, the files of letters, and the moderators' names.",
        ]
    return lines + [f"The stored file {each}, which is missing or damaged in the archive." for each in unsound]
