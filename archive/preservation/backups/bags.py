"""Write a BagIt bag into a zip file, and open one, zipped or unpacked, with every hash checked."""

import hashlib
import io
import re
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from archive.preservation.files.stored_files import measure
from archive.values.errors import Refused

from .encryption import decrypted, is_encrypted

_FOLDER = "memorial-backup"
_DECLARATION = b"BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"
_MANIFEST = "manifest-sha256.txt"
_TAG_MANIFEST = "tagmanifest-sha256.txt"
_LINE = re.compile(r"([0-9a-fA-F]{64})[ \t]+(.+)")
# What zipfile raises for a broken header, a wrong checksum, an unknown method or a password.
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OverflowError)


class Damaged(Refused):
    def __init__(self, what: str) -> None:
        super().__init__(_("This backup is damaged, and nothing was changed: %s. Try another copy.") % what)


class BagWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._zip = archive
        self._payload: dict[str, str] = {}
        self._bytes = 0

    def _write(self, name: str, chunks: Iterable[bytes], compress: bool = True) -> tuple[str, int]:
        entry = zipfile.ZipInfo(f"{_FOLDER}/{name}", time.gmtime()[:6])
        entry.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        entry.external_attr = 0o100600 << 16
        digest = hashlib.sha256()
        with self._zip.open(entry, "w", force_zip64=True) as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
        return digest.hexdigest(), entry.file_size

    def add(self, name: str, chunks: Iterable[bytes], *, compress: bool = True) -> str:
        """Add a file under data/, and return its SHA-256."""
        sha256, size = self._write(f"data/{name}", chunks, compress)
        self._payload[f"data/{name}"] = sha256
        self._bytes += size
        return sha256

    def finish(self, info: Mapping[str, str]) -> None:
        info = {**info, "Payload-Oxum": f"{self._bytes}.{len(self._payload)}"}
        tags = {
            "bagit.txt": [_DECLARATION],
            "bag-info.txt": [f"{key}: {value}\n".encode() for key, value in info.items()],
            _MANIFEST: _listing(self._payload),
        }
        self._write(_TAG_MANIFEST, _listing({name: self._write(name, lines)[0] for name, lines in tags.items()}))


def _listing(hashes: Mapping[str, str]) -> list[bytes]:
    return [f"{sha256}  {name}\n".encode() for name, sha256 in hashes.items()]


class Bag:
    """A bag that has been checked. Names in it are only ever looked up, and never used as paths to write to."""

    def __init__(self, members: Mapping[str, Path | zipfile.ZipInfo], archive: zipfile.ZipFile | None) -> None:
        self._members, self._zip = members, archive
        self._check(tags := self._hashes(_TAG_MANIFEST))
        if _MANIFEST not in tags:
            raise Damaged(_("%s is not in its manifest") % _MANIFEST)
        payload = self._hashes(_MANIFEST)
        if unlisted := [name for name in members if name.startswith("data/") and name not in payload]:
            raise Damaged(_("%s is not in its manifest") % ascii(unlisted[0][:120]))
        self._check(payload)
        self.hashes = {name.removeprefix("data/"): sha256 for name, sha256 in payload.items()}

    def open(self, name: str) -> IO[bytes]:
        """A file under data/."""
        return self._open(f"data/{name}")

    def _open(self, name: str) -> IO[bytes]:
        member = self._members.get(name)
        if member is None:
            raise Damaged(_("%s is missing") % ascii(name[:120]))
        if isinstance(member, Path):
            return member.open("rb")
        assert self._zip
        return self._zip.open(member)

    def _hashes(self, manifest: str) -> dict[str, str]:
        hashes = {}
        with _unzipping(manifest), io.TextIOWrapper(self._open(manifest), encoding="utf-8") as lines:
            while line := lines.readline(2000):
                if not (found := _LINE.fullmatch(line.rstrip("\n"))):
                    raise Damaged(_("%s cannot be read") % manifest)
                hashes[found[2]] = found[1].lower()
        return hashes

    def _check(self, hashes: Mapping[str, str]) -> None:
        for name, sha256 in hashes.items():
            with _unzipping(name), self._open(name) as file:
                if measure(file)[0] != sha256:
                    raise Damaged(_("%s does not match its hash") % ascii(name[:120]))


@contextmanager
def _unzipping(name: str) -> Iterator[None]:
    try:
        yield
    except (*_BROKEN_ZIP, OSError):
        raise Damaged(_("%s cannot be read") % ascii(name[:120])) from None


@contextmanager
def open_bag(path: Path, key: str = "") -> Iterator[Bag]:
    """`key` is the text of an age identity file, for a bag that is encrypted."""
    with ExitStack() as stack:
        members: dict[str, Path | zipfile.ZipInfo]
        if path.is_dir():
            archive = None
            root = path if (path / "bagit.txt").exists() else path / _FOLDER
            members = {each.relative_to(root).as_posix(): each for each in root.rglob("*") if each.is_file()}
        else:
            file = stack.enter_context(decrypted(path, key) if is_encrypted(path) else path.open("rb"))
            try:
                archive = stack.enter_context(zipfile.ZipFile(file))
            except (*_BROKEN_ZIP, OSError):
                raise Refused(_("This file is not a backup, or it was cut short. Nothing was changed.")) from None
            members = {each.filename.partition("/")[2]: each for each in archive.infolist() if not each.is_dir()}
        if "bagit.txt" not in members:
            raise Refused(_("This is not a backup: it has no bagit.txt. Nothing was changed."))
        yield Bag(members, archive)
