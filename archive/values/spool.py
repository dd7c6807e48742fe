"""Lists that are kept in a temporary file, so that memory does not grow with them."""

import heapq
import os
import tempfile
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import IO, Generic, TypeVar, overload

import msgspec
from django.utils.translation import gettext as _

from .errors import Refused

T = TypeVar("T")
Sortable = TypeVar("Sortable", int, bytes)

BLOCK = 500  # Items that are written together.
RUN = 150_000  # Items that are sorted together.


class NoTemporaryRoom(Refused):
    """The temporary folder is often on another disk than the archive, and a small one."""


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # Closing tries a failed write again.
        file.close()


class _Pieces:
    """Runs of bytes, by number. Their file has no name, so it goes with the process however that ends."""

    def __init__(self) -> None:
        self._ends = array("q", [0])

    def add(self, pieces: Sequence[bytes]) -> None:
        try:
            if not self:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, _discard, self._file)
            self._file.seek(self._ends[-1])
            self._file.write(b"".join(pieces))
            self._file.flush()
        except OSError as error:
            raise NoTemporaryRoom(
                _("The server's temporary folder is full or cannot be written to. Free some space, or set TMPDIR.")
            ) from error
        for piece in pieces:
            self._ends.append(self._ends[-1] + len(piece))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, number: int) -> bytes:
        start = self._ends[number]
        return os.pread(self._file.fileno(), self._ends[number + 1] - start, start)


class Spool(Sequence[T]):
    """It only grows. It is quick to read in order, and an item may come back as a copy: do not change one.

    Items are text, numbers and lists of them. A list of one block needs no file.
    """

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._blocks = _Pieces()
        self._read: dict[int, list[T]] = {}  # The last two, so that an item's neighbours are at hand.
        rest = iter(items)
        self._filling: list[T] = list(islice(rest, BLOCK))
        while following := list(islice(rest, BLOCK)):
            self._blocks.add([msgspec.msgpack.encode(self._filling)])
            self._filling = following

    def append(self, item: T) -> None:
        if len(self._filling) == BLOCK:
            self._blocks.add([msgspec.msgpack.encode(self._filling)])
            self._filling = []
        self._filling.append(item)

    def __len__(self) -> int:
        return len(self._blocks) * BLOCK + len(self._filling)

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(map(self._block, range(len(self._blocks) + 1)))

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
        if number == len(self._blocks):
            return self._filling
        if number not in self._read:
            if len(self._read) > 1:
                del self._read[next(iter(self._read))]
            self._read[number] = msgspec.msgpack.decode(self._blocks[number])
        return self._read[number]


class Shelf(Sequence[T]):
    """Like a spool, but as quick to read in any order. `pack` gives bytes for each item of a block."""

    def __init__(self, pack: Callable[[list[T]], list[bytes]], unpack: Callable[[bytes], T]) -> None:
        self._pack, self._unpack = pack, unpack
        self._packed = _Pieces()
        self._filling: list[T] = []

    def append(self, item: T) -> None:
        if len(self._filling) == BLOCK:
            self._packed.add(self._pack(self._filling))
            self._filling = []
        self._filling.append(item)

    def __len__(self) -> int:
        return len(self._packed) + len(self._filling)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        at, packed = index if index >= 0 else range(len(self))[index], len(self._packed)
        return self._unpack(self._packed[at]) if at < packed else self._filling[at - packed]


class Sorter(Generic[Sortable]):
    """Gives back what it was given, in order. Each run is sorted in memory and spooled, and the runs are merged."""

    def __init__(self) -> None:
        self._runs: list[Spool[Sortable]] = []
        self._filling: list[Sortable] = []

    def extend(self, items: Iterable[Sortable]) -> None:
        self._filling += items
        if len(self._filling) >= RUN:
            self._runs.append(Spool(sorted(self._filling)))
            self._filling = []

    def __iter__(self) -> Iterator[Sortable]:
        return iter(heapq.merge(*self._runs, sorted(self._filling)))
