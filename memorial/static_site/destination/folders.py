"""A folder as the copy's destination."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.utils.translation import gettext as _

from archive.values.errors import Refused
from memorial.static_site.folder import delete_file, holds_private_files, is_inside

from .base import MARKER, Check, VisibleDestination

# Each file is written under this one name first, so that a kill leaves none that we would not find again.
_DRAFT = ".memorial-copy-draft"


@contextmanager
def _plainly() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise Refused(_("The disk that holds the copy’s folder is full. Make room on it.")) from None
        # Not the file's name, which may hold someone's id.
        why = os.strerror(error.errno or errno.EIO).lower()
        raise Refused(_("The copy’s folder cannot be written to (%s). Check MEMORIAL_COPY_FOLDER.") % why) from None


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class FolderDestination(VisibleDestination):
    def __init__(self, root: Path) -> None:
        self.root, self.identity = root, str(root)

    def _require_it(self) -> None:
        """It is never made here: it may belong on a disk that is not connected."""
        if not self.root.is_dir():
            raise Refused(_("The copy’s folder is not there. Connect its disk, or check MEMORIAL_COPY_FOLDER."))

    def marker(self) -> str:
        with _plainly():
            self._require_it()
            (self.root / _DRAFT).unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                return (self.root / MARKER).read_text(errors="replace")
        return ""

    def write_marker(self, marker: str) -> None:
        with _plainly():
            if holds_private_files(self.root):
                raise Refused(_("The copy’s folder holds an archive, its backups or its program. Choose another."))
            (self.root / _DRAFT).write_text(marker)
            _flush(self.root / _DRAFT)
            (self.root / _DRAFT).replace(self.root / MARKER)

    def occupied(self, paths: list[str]) -> set[str]:
        return {each for each in paths if not is_inside(self.root, each) or os.path.lexists(self.root / each)}

    def write(self, root: Path, paths: list[str], check: Check, *, urgent: bool) -> None:
        draft = self.root / _DRAFT
        for path in paths:
            check()
            with _plainly():
                if not is_inside(self.root, path):
                    raise Refused(_("A link stands in the copy’s folder where one of its own folders was."))
                try:
                    shutil.copyfile(root / path, draft)
                    (target := self.root / path).parent.mkdir(parents=True, exist_ok=True)
                    if urgent:
                        _flush(draft)
                    draft.replace(target)
                    if urgent:
                        _flush(target.parent)
                finally:
                    draft.unlink(missing_ok=True)

    def delete(self, paths: list[str], check: Check) -> None:
        with _plainly():
            self._require_it()
            for path in paths:
                delete_file(self.root, path)
            # So that a power cut does not bring back what the ledger is about to forget.
            for folder in {self.root / parent for path in paths for parent in Path(path).parents}:
                with suppress(FileNotFoundError):
                    _flush(folder)
        check()
