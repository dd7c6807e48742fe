"""A list that is kept in a temporary file, so that memory does not grow with it."""

import os
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar, overload

import msgspec

T = TypeVar("T")

BLOCK = 500  # Items that are written, and read back, together.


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
            if len(self._ends) == 1:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._file.seek(0, os.SEEK_END)
            self._ends.append(self._ends[-1] + self._file.write(msgspec.msgpack.encode(self._pack(self._filling))))
            self._file.flush()
            self._filling = []
        self._filling.append(item)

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
