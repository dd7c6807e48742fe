"""Encrypt a backup with age as it is written, and open one with the administrator's key."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import pyrage
from django.conf import settings
from django.utils.translation import gettext as _

from archive.values.errors import BadValue, Refused

SIGNATURE = b"age-encryption.org/v1\n"
LONGEST_KEY_FILE = 64 * 1024


def same_or_new(key: str = "") -> str:
    """The key, if it is one, and otherwise a new one."""
    try:
        return str(pyrage.x25519.Identity.from_str(key))
    except pyrage.IdentityError:
        return str(pyrage.x25519.Identity.generate())


def key_file(key: str) -> str:
    """An identity file, as age-keygen writes one."""
    return f"# Opens the backups of a Memorial archive.\n# public key: {public_half(key)}\n{key}\n"


def _key_lines(text: str) -> list[str]:
    return [line for each in text.splitlines() if (line := each.strip()) and not line.startswith("#")]


def _not_a_key() -> BadValue:
    return BadValue(_("That is not a backup key. A key’s file has a line that begins with AGE-SECRET-KEY-."))


def _identities(text: str) -> list[Any]:
    try:
        if identities := [pyrage.x25519.Identity.from_str(line) for line in _key_lines(text)]:
            return identities
    except pyrage.IdentityError:
        pass
    raise _not_a_key()


def key_text(file: IO[bytes]) -> str:
    return file.read(LONGEST_KEY_FILE).decode("utf-8-sig", "replace")


def public_half(text: str) -> str:
    """Of the key in an identity file. A public key alone is taken too."""
    with suppress(pyrage.RecipientError):
        return str(pyrage.x25519.Recipient.from_str(text.strip()))
    return str(_identities(text)[0].to_public())


class _Output:
    """Keeps a failure to write, which pyrage would turn into an error of its own, or lose with its last buffer."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.failure: OSError | None = None

    def write(self, data: bytes) -> int:
        try:
            return self._file.write(data)
        except OSError as error:
            self.failure = error
            raise

    def flush(self) -> None:
        """Whoever opened the file flushes it."""

    @contextmanager
    def watched(self) -> Iterator["_Output"]:
        try:
            yield self
        finally:
            if self.failure:
                raise self.failure


@contextmanager
def encrypting(file: IO[bytes], public_key: str) -> Iterator[IO[bytes]]:
    """Gives a pipe. What is written to it reaches the file encrypted, and no disk in any other form."""
    recipient, (public_view, inlet) = pyrage.x25519.Recipient.from_str(public_key), os.pipe()

    def encrypt(output: _Output) -> None:
        with os.fdopen(public_view, "rb") as plain:
            pyrage.encrypt_io(plain, output, [recipient])

    with _Output(file).watched() as output, ThreadPoolExecutor(1) as thread:
        done = thread.submit(encrypt, output)
        with os.fdopen(inlet, "wb") as pipe:
            yield pipe
        done.result()


def is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE


@contextmanager
def decrypted(path: Path, key: str) -> Iterator[IO[bytes]]:
    """A zip must be read out of order. The file for that has no name, so it is gone however this process ends."""
    if not key:
        raise Refused(_("%s is encrypted. Give the file of its key with --key. Nothing was changed.") % path)
    identities = _identities(key)
    with path.open("rb") as file, tempfile.TemporaryFile(dir=settings.MEMORIAL_HOME) as plain:
        with _Output(plain).watched() as output:
            try:
                pyrage.decrypt_io(file, output, identities)
            except (pyrage.DecryptError, OSError):
                problem = _("%s was made for another key, or is damaged or cut short. Nothing was changed.")
                raise Refused(problem % path) from None
        plain.seek(0)
        yield plain
