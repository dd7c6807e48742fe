"""Hold chosen files while their form goes back and forth, and large ones while they arrive in pieces."""

import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from django.core import signing
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.http import HttpRequest
from django.utils.translation import gettext as _

from archive.preservation.files.held_files import HELD_FOR, sweep_held
from archive.preservation.files.scratch import folder, new_path
from archive.values.errors import Refused

PREFIX = "held-"


def _signer(request: HttpRequest) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"held file of {request.user.pk}")


class HeldFile(UploadedFile):  # type: ignore[type-arg]
    def __init__(self, path: Path, name: str) -> None:
        super().__init__(path.open("rb"), name, size=path.stat().st_size)
        self.path = path


def _listed(request: HttpRequest, token: str) -> list[list[str]]:
    """Each file's name in the folder, and its own. Raises BadSignature."""
    listed: list[list[str]] = _signer(request).unsign_object(token, max_age=HELD_FOR)
    return listed


def bring_back(request: HttpRequest, closing: ExitStack) -> None:
    """Put the held files among the request's own, unless others were chosen in their place."""
    for key in (each for each in request.POST if each.startswith(PREFIX)):
        with suppress(signing.BadSignature, FileNotFoundError):
            listed = _listed(request, str(request.POST[key]))
            if (field := key.removeprefix(PREFIX)) in request.FILES or f"drop-{field}" in request.POST:
                for held, _name in listed:
                    (folder() / held).unlink()
            else:
                request.FILES.setlist(
                    field, [closing.enter_context(HeldFile(folder() / at, name)) for at, name in listed]
                )


def hold(request: HttpRequest, field: str) -> str:
    """Returns what the form must send, as `PREFIX + field`, to have the files again."""
    listed = []
    for file in request.FILES.getlist(field):
        if isinstance(file, HeldFile):
            os.utime(path := file.path)
        else:
            sweep_held()
            file.seek(0)
            with (path := new_path()).open("wb") as copy:
                shutil.copyfileobj(file, copy)
        listed.append([path.name, file.name])
    return _signer(request).sign_object(listed)


def hold_piece(request: HttpRequest, token: str, name: str, offset: int, piece: IO[bytes]) -> str:
    """Begin another file or, with an offset, go on with the last. A piece may be sent twice. Returns as `hold` does."""
    try:
        listed = _listed(request, token) if token or offset else []
        if not offset:
            (path := new_path()).touch(mode=0o600)
            listed.append([path.name, name])
        # The first must not be swept away while the last is still on its way.
        for held, _name in listed:
            os.utime(folder() / held)
        with (folder() / listed[-1][0]).open("r+b") as file:
            if file.seek(0, os.SEEK_END) < offset:
                raise FileNotFoundError
            file.truncate(file.seek(offset))
            shutil.copyfileobj(piece, file)
    except (signing.BadSignature, FileNotFoundError):
        raise Refused(_("The upload was interrupted for too long. Save again, to send it from the start.")) from None
    return _signer(request).sign_object(listed)


def let_go(request: HttpRequest) -> None:
    for _field, files in request.FILES.lists():
        for file in files:
            if isinstance(file, HeldFile):
                file.path.unlink(missing_ok=True)


def path_of(file: UploadedFile) -> Path | None:  # type: ignore[type-arg]
    """None for a small one, which is in memory."""
    if isinstance(file, TemporaryUploadedFile):
        return Path(file.temporary_file_path())
    return file.path if isinstance(file, HeldFile) else None
