"""Hold a chosen file while its form goes back and forth, because a browser does not keep it."""

import secrets
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from archive.preservation.files.held_files import HELD_FOR, folder, sweep_held

PREFIX = "held-"


def _signer(request: HttpRequest) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"held file of {request.user.pk}")


class HeldFile(UploadedFile):  # type: ignore[type-arg]
    def __init__(self, path: Path, name: str) -> None:
        super().__init__(path.open("rb"), name, size=path.stat().st_size)
        self.path = path


def bring_back(request: HttpRequest, closing: ExitStack) -> None:
    """Put the held files among the request's own, unless others were chosen in their place."""
    for key in (each for each in request.POST if each.startswith(PREFIX)):
        with suppress(signing.BadSignature, FileNotFoundError):
            held, name = _signer(request).unsign_object(request.POST[key], max_age=HELD_FOR)
            if (field := key.removeprefix(PREFIX)) in request.FILES or f"drop-{field}" in request.POST:
                (folder() / held).unlink()
            else:
                request.FILES[field] = closing.enter_context(HeldFile(folder() / held, name))


def hold(request: HttpRequest, field: str) -> str:
    """Returns what the form must send, as `PREFIX + field`, to have the file again."""
    file = request.FILES[field]
    assert isinstance(file, UploadedFile)
    if isinstance(file, HeldFile):
        path = file.path
    else:
        sweep_held()
        folder().mkdir(mode=0o700, exist_ok=True)
        file.seek(0)
        with (path := folder() / secrets.token_hex()).open("wb") as copy:
            shutil.copyfileobj(file, copy)
    return _signer(request).sign_object([path.name, file.name])


def let_go(request: HttpRequest) -> None:
    for file in request.FILES.values():
        if isinstance(file, HeldFile):
            file.path.unlink(missing_ok=True)
