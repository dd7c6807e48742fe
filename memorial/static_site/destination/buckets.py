"""An S3-compatible bucket as the copy's destination."""

import io
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import TypeVar

from archive.preservation.files.buckets import StorageTrouble, bucket_store
from archive.values.errors import Refused
from memorial.api.files import MEDIA_TYPES
from memorial.pages.sources.references import FORMATS

from .base import MARKER, Check, VisibleDestination

T = TypeVar("T")

_CONNECTIONS = 8
# Not the machine's own table of types, which differs from one to the next.
TYPES = {
    **{f".{extension}": kind for extension, kind in MEDIA_TYPES.items()},
    **{f".{extension}": f"{kind}; charset=utf-8" for extension, (_name, kind, _write) in FORMATS.items()},
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".xml": "application/xml",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".mp3": "audio/mpeg",
    ".mp4": "video/mp4",
    ".vtt": "text/vtt; charset=utf-8",
    ".zip": "application/zip",
}
# As on the live site: a cache may keep a file, but must ask before each use. So none outlives a withdrawal.
_CACHING = "no-cache"


@contextmanager
def _plainly() -> Iterator[None]:
    """The advice is that for the stored files, with this bucket's settings named."""
    try:
        yield
    except StorageTrouble as trouble:
        raise Refused(str(trouble).replace("MEMORIAL_S3_", "MEMORIAL_COPY_S3_")) from None


class _Upload(io.FileIO):
    """A large file must not keep a removal waiting."""

    stopping: threading.Event

    def read(self, size: int | None = -1, /) -> bytes:
        if self.stopping.is_set():
            raise InterruptedError
        return super().read(size)


class BucketDestination(VisibleDestination):
    def __init__(self, place: dict[str, str]) -> None:
        self.store = bucket_store(**place)
        self.identity = "/".join(place[part] for part in ("endpoint", "bucket", "prefix"))
        self._stopping = threading.Event()

    def marker(self) -> str:
        with _plainly(), suppress(FileNotFoundError), self.store.open(MARKER) as file:
            return file.read(100).decode(errors="replace")
        return ""

    def write_marker(self, marker: str) -> None:
        with _plainly():
            self.store.publish(MARKER, io.BytesIO(marker.encode()), TYPES[".txt"], _CACHING)

    def occupied(self, paths: list[str]) -> set[str]:
        sizes = self._each(self.store.size, paths, lambda: None)
        return {path for path, size in zip(paths, sizes, strict=True) if size is not None}

    def write(self, root: Path, paths: list[str], check: Check, *, urgent: bool) -> None:
        def upload(path: str) -> None:
            with _Upload(root / path) as file:
                file.stopping = self._stopping
                kind = TYPES.get(PurePosixPath(path).suffix, "application/octet-stream")
                self.store.publish(path, file, kind, _CACHING)

        self._each(upload, paths, check)

    def delete(self, paths: list[str], check: Check) -> None:
        def delete(path: str) -> None:
            with suppress(FileNotFoundError):
                self.store.delete(path)

        self._each(delete, paths, check)

    def _each(self, work: Callable[[str], T], paths: list[str], check: Check) -> list[T]:
        """However it ends, no request is left on its way, which could land after a later removal."""
        self._stopping.clear()
        pool = ThreadPoolExecutor(_CONNECTIONS)
        try:
            with _plainly():
                waiting = set(futures := [pool.submit(work, each) for each in paths])
                while waiting:
                    done, waiting = wait(waiting, 0.1, FIRST_EXCEPTION)
                    for each in done:
                        each.result()
                    check()
                return [each.result() for each in futures]
        finally:
            self._stopping.set()
            pool.shutdown(cancel_futures=True)
