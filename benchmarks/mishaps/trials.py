"""Strike each operation in turn, and check the archive after each mishap."""

import os
import shutil
import signal
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from .archives import Archive, Ran
from .operations import OPERATIONS, Step

LARGEST_SMALL_DISK = 512 * 2**20


class Trial:
    def __init__(self, archive: Archive, operations: list[str]) -> None:
        self.archive, self.operations = archive, operations
        self.acknowledged: list[Step] = []
        self.seconds: dict[str, float] = {}
        for name in operations:
            step = OPERATIONS[name](archive)
            self.seconds[name] = archive.must(*step.words).seconds
            self.acknowledged.append(step)

    def repeat(self, mishap: Callable[[str, Step], bool], times: int) -> Counter[str]:
        """Take the operations in turn. One that got through untouched does not count, and is tried again."""
        struck: Counter[str] = Counter()
        for _try in range(4 * times + 4):
            if struck.total() == times:
                return struck
            name = self.operations[struck.total() % len(self.operations)]
            step = OPERATIONS[name](self.archive)
            if mishap(name, step):
                struck[name] += 1
                self.check()
                # Work that was committed but not yet reported may be refused as done already.
                again = self.archive.run(*step.words)
                assert again.status == 0 or step.is_done(), f"{step.words} failed when run again: {again.errors}"
            assert step.is_done(), f"{step.words} reported work that was not done"
            self.acknowledged.append(step)
        raise AssertionError(f"Only {struck.total()} of {times} mishaps struck.")

    def check(self) -> None:
        self.archive.must("verify")
        lost = [step.words for step in self.acknowledged if not step.is_done()]
        assert not lost, f"Acknowledged and then lost: {lost}"

    def kill(self, name: str, step: Step) -> bool:
        ran = self.archive.run(*step.words, kill_after=self.archive.chance.uniform(0, self.seconds[name]))
        assert ran.status in (0, -signal.SIGKILL), ran.errors
        if ran.status == 0:
            self.seconds[name] = ran.seconds
        return ran.status != 0

    def limit_files(self, name: str, step: Step) -> bool:
        return _refused_plainly(self.archive.run(*step.words, largest_file=self._room()))

    def fill_disk(self, name: str, step: Step) -> bool:
        ballast = self.archive.folder / "ballast"
        disk = shutil.disk_usage(self.archive.folder)
        assert disk.total <= LARGEST_SMALL_DISK, "This is not a small file system, so it will not be filled."
        try:
            with ballast.open("wb") as file, suppress(OSError):
                os.posix_fallocate(file.fileno(), 0, max(1, disk.free - self._room()))
            return _refused_plainly(self.archive.run(*step.words))
        finally:
            ballast.unlink()

    def _room(self) -> int:
        """Bytes, from almost none to about what a list takes, so that work fails at its start and part of the way."""
        return int(4096 * (self.archive.people / 2) ** self.archive.chance.random())


def _refused_plainly(ran: Ran) -> bool:
    if ran.status:
        lines = ran.errors.splitlines()
        assert ran.status in (1, 3) and "Traceback" not in ran.errors and "disk" in lines[-1], ran.errors
    return ran.status != 0
