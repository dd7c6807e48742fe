"""Store files under their SHA-256, whole or not at all, and open them again. A stored file is never altered."""

import hashlib
import os
import tempfile
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.models import StoredFile, User
from archive.values.errors import Refused


class _WholeFiles(FileSystemStorage):
    """A file takes its name only once it is complete and on the disk. The same name means the same contents."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: "File[Any]") -> str:
        path = Path(self.path(name))
        for folder in (path.parent.parent, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, partial = tempfile.mkstemp(dir=path.parent, suffix=".partial")
        try:
            with os.fdopen(handle, "wb") as file:
                file.writelines(content.chunks())
                file.flush()
                os.fsync(file.fileno())
            Path(partial).replace(path)
        finally:
            Path(partial).unlink(missing_ok=True)
        return name


def _storage() -> Storage:
    return _WholeFiles(Path(settings.MEMORIAL_HOME) / "files")


def _name(sha256: str) -> str:
    return f"{sha256[:2]}/{sha256}"


def store(file: IO[bytes], user: User) -> StoredFile:
    """Keep the file, from its start. Storing the same contents again gives the same record."""
    digest, size = hashlib.sha256(), 0
    file.seek(0)
    while chunk := file.read(1 << 20):
        digest.update(chunk)
        size += len(chunk)
    storage, name = _storage(), _name(digest.hexdigest())
    # The bytes come first, so that a record never points at nothing.
    if not storage.exists(name) or storage.size(name) != size:
        file.seek(0)
        storage.save(name, File(file))
    defaults = {"size": size, "added_by": user, "added_at": timezone.now()}
    return StoredFile.objects.get_or_create(sha256=digest.hexdigest(), defaults=defaults)[0]


def open_stored(stored: StoredFile) -> BinaryIO:
    try:
        return cast(BinaryIO, _storage().open(_name(stored.sha256), "rb"))
    except FileNotFoundError:
        raise Refused(_("The stored file %s is missing. Restore it from a backup.") % stored.sha256[:12]) from None


def read_stored(stored: StoredFile) -> bytes:
    """The contents, checked against their hash."""
    with open_stored(stored) as file:
        data = file.read()
    if hashlib.sha256(data).hexdigest() != stored.sha256:
        raise Refused(_("The stored file %s has been damaged. Restore it from a backup.") % stored.sha256[:12])
    return data


def remove(sha256: str) -> None:
    """Delete the bytes of a file whose record is gone."""
    if not StoredFile.objects.filter(sha256=sha256).exists():
        _storage().delete(_name(sha256))
