"""Run a command or a server, and say what it cost. Memory is read as Linux gives it."""

import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

LOOPBACK = "127.0.0.1"
_SECONDS_TO_START = 120


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor: float
    megabytes: int
    finished: bool = True

    def __add__(self, other: "Cost") -> "Cost":
        most = max(self.megabytes, other.megabytes)
        return Cost(self.seconds + other.seconds, self.processor + other.processor, most)


def _peak_megabytes(process: Path) -> int:
    """0 for a process that has ended."""
    lines = (process / "status").read_text().splitlines()
    return next((int(line.split()[1]) // 1024 for line in lines if line.startswith("VmHWM")), 0)


def run(line: Sequence[object], environment: Mapping[str, str] | None = None, *, stop_after: float = 0) -> Cost:
    """Rows that need attention (status 3) are as much part of a list as the rest."""
    with tempfile.TemporaryFile() as errors:
        start = time.monotonic()
        process = subprocess.Popen(list(map(str, line)), env=environment, stdout=subprocess.DEVNULL, stderr=errors)
        megabytes = 0
        # The figure that comes with the exit status starts from this process's own peak, so it is read as it runs.
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            megabytes = max(megabytes, _peak_megabytes(Path(f"/proc/{process.pid}")))
            if 0 < stop_after <= time.monotonic() - start:
                os.kill(process.pid, signal.SIGKILL)
            time.sleep(0.01)
        _pid, status, used = ended
        process.returncode, seconds = os.waitstatus_to_exitcode(status), time.monotonic() - start
        stopped = 0 < stop_after <= seconds
        if process.returncode not in (0, 3) and not stopped:
            errors.seek(0)
            raise RuntimeError(f"{line} ended with status {process.returncode}:\n{errors.read()[-2000:].decode()}")
    return Cost(seconds, used.ru_utime + used.ru_stime, megabytes, not stopped)


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    def _processes(self) -> list[Path]:
        found = [Path(f"/proc/{self.pid}")]
        for each in found:
            for children in each.glob("task/*/children"):
                with suppress(OSError):
                    found += [Path(f"/proc/{pid}") for pid in children.read_text().split()]
        return found

    def processor(self) -> float:
        """Seconds so far, of all its processes."""
        fields = [(each / "stat").read_text().rpartition(")")[2].split() for each in self._processes()]
        return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> int:
        """The most that any one of its processes has held."""
        return max(map(_peak_megabytes, self._processes()))


@contextmanager
def serving(line: Sequence[object], log: Path, environment: Mapping[str, str] | None = None) -> Iterator[Server]:
    """The command must take --host and --port."""
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    line = [*line, "--host", LOOPBACK, "--port", port]
    with log.open("w") as errors:
        process = subprocess.Popen(list(map(str, line)), env=environment, stdout=subprocess.DEVNULL, stderr=errors)
    try:
        deadline = time.monotonic() + _SECONDS_TO_START
        while not _answers(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{line} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.2)
        yield Server(process.pid, port)
    finally:
        process.terminate()
        process.wait(60)


def _answers(port: int) -> bool:
    with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=5) as connection:
        connection.sendall(b"GET /robots.txt HTTP/1.0\r\nHost: localhost\r\n\r\n")
        return connection.recv(4) == b"HTTP"
    return False
