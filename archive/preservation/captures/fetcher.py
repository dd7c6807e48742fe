"""Fetch one page, within limits, from public addresses only, and keep the bytes exactly as they crossed the wire.

The connection is made here and not by a library, so that the address that was checked is the address that is used.
No proxy is used, no cookie is kept, and nothing that the page links to is fetched.
"""

import http.client
import io
import socket
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from archive.models import Failure

from . import addresses
from .addresses import Target

_REDIRECTS = (301, 302, 303, 307, 308)
_SECONDS_TO_CONNECT = 8


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 45  # For every hop together, as is the size.
    size: int = 50 * 1024 * 1024
    redirects: int = 8
    may_connect_to: Callable[[str], bool] = addresses.is_public


class NotFetched(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


@dataclass(frozen=True, slots=True)
class Exchange:
    target: Target
    ip: str
    request: bytes
    response: bytes
    status: int
    location: str


class _Budget:
    def __init__(self, limits: Limits) -> None:
        self.deadline, self.size = time.monotonic() + limits.seconds, limits.size

    def seconds(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left


class _Wire(io.RawIOBase):
    """Stands between a socket and http.client. It keeps what passes, and holds even a trickle to the deadline."""

    def __init__(self, connection: socket.socket, budget: _Budget) -> None:
        self.connection, self.budget, self.received = connection, budget, bytearray()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.connection.settimeout(self.budget.seconds())
        count = self.connection.recv_into(buffer)
        self.budget.size -= count
        if self.budget.size < 0:
            raise NotFetched(Failure.TOO_LARGE)
        self.received += buffer[:count]
        return count

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)


def fetch(url: str, limits: Limits, *, whole: bool = True) -> list[Exchange]:
    """Every hop, the last of which answered 200. Unless `whole`, only headers are read."""
    budget, hops = _Budget(limits), list[Exchange]()
    try:
        while True:
            hops.append(hop := _exchange(Target.of(url), limits, budget, whole))
            if not (hop.status in _REDIRECTS and hop.location):
                break
            if len(hops) > limits.redirects:
                raise NotFetched(Failure.REDIRECTS)
            url = urljoin(str(hop.target), hop.location)
    except TimeoutError:
        raise NotFetched(Failure.TOO_SLOW) from None
    except ssl.SSLError:
        raise NotFetched(Failure.CERTIFICATE) from None
    except http.client.HTTPException:
        raise NotFetched(Failure.BROKEN) from None
    except OSError:
        raise NotFetched(Failure.UNREACHABLE) from None
    except ValueError:
        raise NotFetched(Failure.NOT_PUBLIC) from None
    # Many sites send every address that they no longer know to their front page.
    sent_home = hop.target.path == "/" and hops[0].target.path != "/" and not hops[0].target.path.startswith("/index.")
    if hop.status in (404, 410) or (hop.status == 200 and sent_home):
        raise NotFetched(Failure.GONE)
    if hop.status != 200:
        raise NotFetched(Failure.BROKEN if hop.status >= 500 else Failure.TURNED_AWAY)
    return hops


def _connect(target: Target, limits: Limits, budget: _Budget) -> socket.socket:
    if addresses.is_reserved(target.host):
        raise NotFetched(Failure.NOT_PUBLIC)
    failure: Exception = NotFetched(Failure.NOT_PUBLIC)
    for family, kind, protocol, _name, address in socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM):
        if not limits.may_connect_to(str(address[0])):
            continue
        connection = None
        try:
            connection = socket.socket(family, kind, protocol)
            connection.settimeout(min(budget.seconds(), _SECONDS_TO_CONNECT))
            connection.connect(address)
            if limits.may_connect_to(connection.getpeername()[0]):
                return connection
        except OSError as error:
            failure = error
        if connection:
            connection.close()
    raise failure


def _exchange(target: Target, limits: Limits, budget: _Budget, whole: bool) -> Exchange:
    request = (
        f"GET {target.path} HTTP/1.1\r\nHost: {target.authority}\r\n"
        "User-Agent: Mozilla/5.0 (compatible; Memorial; keeps a copy of a page that an archive cites)\r\n"
        "Accept: text/html, application/pdf, */*;q=0.5\r\nAccept-Encoding: identity\r\nConnection: close\r\n\r\n"
    ).encode()
    connection = _connect(target, limits, budget)
    try:
        ip = connection.getpeername()[0]
        connection.settimeout(budget.seconds())
        if target.scheme == "https":
            connection = ssl.create_default_context().wrap_socket(connection, server_hostname=target.host)
        connection.sendall(request)
        wire: Any = _Wire(connection, budget)
        with http.client.HTTPResponse(wire, method="GET") as response:
            response.begin()
            if whole:
                _read_to_the_end(response, budget)
            # http.client reads headers as Latin-1, and sites write them in UTF-8.
            location = response.getheader("Location", "").encode("latin-1").decode(errors="surrogateescape")
            return Exchange(target, ip, request, bytes(wire.received), response.status, location)
    finally:
        connection.close()


def _read_to_the_end(response: http.client.HTTPResponse, budget: _Budget) -> None:
    if (response.length or 0) > budget.size:
        raise NotFetched(Failure.TOO_LARGE)
    while response.read(1 << 16):
        pass
    if response.length:  # Fewer bytes came than were promised.
        raise NotFetched(Failure.BROKEN)
