"""Store files under their SHA-256, whole or not at all, and open them again. A stored file is never altered."""

import datetime
import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, BinaryIO, Literal, NamedTuple, cast

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.models import Revision, StoredFile, User
from archive.values.errors import Refused

from .stores import current_store

Fault = Literal["missing", "damaged"]

# Bytes are written before their record. Younger than this, they may be waiting for it.
_STRAY_AFTER = datetime.timedelta(hours=1)
_OUR_NAMES = re.compile(r"[0-9a-f]{2}/(?:([0-9a-f]{64})|\w+\.partial)")


def name_of(sha256: str) -> str:
    return f"{sha256[:2]}/{sha256}"


def is_hash(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{64}", text))


def measure(file: IO[bytes]) -> tuple[str, int]:
    """The SHA-256 and the size of what is left to read."""
    digest, size = hashlib.sha256(), 0
    while chunk := file.read(1 << 20):
        digest.update(chunk)
        size += len(chunk)
    return digest.hexdigest(), size


class Stowed(NamedTuple):
    """Bytes that are in the store, and wait for their record."""

    file: IO[bytes]
    sha256: str
    size: int


def _save(file: IO[bytes], sha256: str) -> None:
    file.seek(0)
    current_store().save(name_of(sha256), file)


def _stow(file: IO[bytes]) -> Stowed:
    """The bytes come first, so that a record never points at nothing."""
    file.seek(0)
    sha256, size = measure(file)
    if fault_of(sha256):
        _save(file, sha256)
    return Stowed(file, sha256, size)


@contextmanager
def stowing(files: Iterable[IO[bytes]]) -> Iterator[list[Stowed]]:
    """For large files, which must be copied before the lock is taken. Those that are given no `record` go again."""
    stowed: list[Stowed] = []
    try:
        for file in files:
            stowed.append(_stow(file))
        yield stowed
    finally:
        recorded = set(StoredFile.objects.filter(pk__in=[each.sha256 for each in stowed]).values_list("pk", flat=True))
        for sha256 in {each.sha256 for each in stowed} - recorded:
            remove(sha256)


def record(stowed: Stowed, user: User) -> StoredFile:
    with Revision.locked():
        # Bytes are removed under this lock too, and may have been just now.
        if current_store().size(name_of(stowed.sha256)) is None:
            _save(stowed.file, stowed.sha256)
        defaults = {"size": stowed.size, "added_by": user, "added_at": timezone.now()}
        return StoredFile.objects.get_or_create(sha256=stowed.sha256, defaults=defaults)[0]


def store(file: IO[bytes], user: User) -> StoredFile:
    """Keep the file, from its start. Storing the same contents again gives the same record, and mends damage."""
    return record(_stow(file), user)


def _missing(stored: StoredFile) -> Refused:
    return Refused(_("The stored file %s is missing. Restore it from a backup.") % stored.sha256[:12])


def open_stored(stored: StoredFile) -> BinaryIO:
    try:
        return cast(BinaryIO, current_store().open(name_of(stored.sha256)))
    except FileNotFoundError:
        raise _missing(stored) from None


def open_part(stored: StoredFile, start: int, length: int) -> IO[bytes]:
    """Read no more than `length` from it. From a bucket, only that much is fetched."""
    try:
        return current_store().open_from(name_of(stored.sha256), start, length)
    except FileNotFoundError:
        raise _missing(stored) from None


@contextmanager
def path_of(stored: StoredFile) -> Iterator[Path]:
    with ExitStack() as stack:
        try:
            path = stack.enter_context(current_store().on_disk(name_of(stored.sha256)))
        except FileNotFoundError:
            raise _missing(stored) from None
        yield path


def read_stored(stored: StoredFile) -> bytes:
    """The contents, checked against their hash."""
    with open_stored(stored) as file:
        data = file.read()
    if hashlib.sha256(data).hexdigest() != stored.sha256:
        raise Refused(_("The stored file %s has been damaged. Restore it from a backup.") % stored.sha256[:12])
    return data


def fault_of(sha256: str) -> Fault | None:
    try:
        with current_store().open(name_of(sha256)) as file:
            return None if measure(file)[0] == sha256 else "damaged"
    except FileNotFoundError:
        return "missing"


def discard(stored_file: StoredFile) -> None:
    """Delete a file's record now, and its bytes when the transaction commits. Nothing may refer to it any more."""
    sha256 = stored_file.sha256
    StoredFile.objects.filter(sha256=sha256).delete()
    transaction.on_commit(partial(remove, sha256))


def remove(sha256: str) -> None:
    """Delete the bytes of a file whose record is gone."""
    with Revision.locked():
        if not StoredFile.objects.filter(sha256=sha256).exists():
            current_store().delete(name_of(sha256))


def remove_hidden() -> None:
    """Delete what a versioned bucket keeps behind delete markers, unless the archive has a record of the file."""
    for name in list(current_store().hidden()):
        if (ours := _OUR_NAMES.fullmatch(name)) and ours[1]:
            remove(ours[1])


def strays() -> Iterator[str]:
    """The names of bytes that have no record: what a killed process, or the archive before a restore, left behind."""
    before = timezone.now() - _STRAY_AFTER
    old = (each.name for each in current_store().everything() if each.since < before)
    ours = (found for name in old if (found := _OUR_NAMES.fullmatch(name)))
    while some := list(islice(ours, 1000)):
        known = set(StoredFile.objects.filter(sha256__in=[each[1] for each in some]).values_list("sha256", flat=True))
        yield from (each[0] for each in some if each[1] not in known)


def sweep() -> int:
    """Delete the strays, and say how many there were."""
    remove_hidden()
    names = list(strays())
    for name in names:
        if name.endswith(".partial"):
            current_store().delete(name)
        else:
            remove(name.partition("/")[2])
    return len(names)
