"""A list that is kept in a temporary file, so that memory does not grow with it."""

import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import IO, Any, TypeVar, overload

import msgspec
from django.utils.translation import gettext as _

from .errors import Refused

T = TypeVar("T")

BLOCK = 500  # Items that are written, and read back, together.


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # Closing tries a failed write again.
        file.close()


class Spool(Sequence[T]):
    """It only grows. It is quick to read in order, and an item may come back as a copy: do not change one.

    Items are text, numbers and lists of them, or else `pack` turns a block of them into that, and `unpack` back.
    The file has no name, so it goes with the process however that ends. A list of one block needs none.
    """

    def __init__(
        self,
        items: Iterable[T] = (),
        pack: Callable[[list[T]], object] = lambda block: block,
        unpack: Callable[[Any], list[T]] = lambda block: block,
    ) -> None:
        self._pack, self._unpack = pack, unpack
        self._ends = [0]  # Of the blocks in the file.
        self._filling: list[T] = []
        self._read: dict[int, list[T]] = {}  # The last two, so that an item's neighbours are at hand.
        for item in items:
            self.append(item)

    def append(self, item: T) -> None:
        if len(self._filling) == BLOCK:
            self._write(msgspec.msgpack.encode(self._pack(self._filling)))
            self._filling = []
        self._filling.append(item)

    def _write(self, block: bytes) -> None:
        try:
            if len(self._ends) == 1:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, _discard, self._file)
            self._file.seek(self._ends[-1])
            self._file.write(block)
            self._file.flush()
        except OSError as error:
            # It is often another disk than the archive's, and a small one.
            raise Refused(
                _("The server's temporary folder is full or cannot be written to. Free some space, or set TMPDIR.")
            ) from error
        self._ends.append(self._ends[-1] + len(block))

    def __len__(self) -> int:
        return (len(self._ends) - 1) * BLOCK + len(self._filling)

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(map(self._block, range(len(self._ends))))

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        number, at = divmod(index if index >= 0 else range(len(self))[index], BLOCK)
        return (self._read.get(number) or self._block(number))[at]

    def _block(self, number: int) -> list[T]:
        if number == len(self._ends) - 1:
            return self._filling
        if number not in self._read:
            start, end = self._ends[number], self._ends[number + 1]
            if len(self._read) > 1:
                del self._read[next(iter(self._read))]
            self._file.seek(start)
            self._read[number] = self._unpack(msgspec.msgpack.decode(self._file.read(end - start)))
        return self._read[number]
