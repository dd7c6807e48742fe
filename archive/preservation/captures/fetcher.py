"""Fetch one page, within limits, from public addresses only, and keep the bytes exactly as they crossed the wire.

The connection is made here, so that the address that was checked is the address that is used. h11 speaks HTTP over it.
No proxy is used, no cookie is stored, and nothing that the page links to is fetched.
"""

import datetime
import socket
import ssl
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from urllib.parse import urljoin, urlsplit

import h11

from archive.models import Failure

from . import addresses
from .addresses import Target

_REDIRECTS = (301, 302, 303, 307, 308)
_SECONDS_TO_CONNECT = 8
_LONGEST_HEAD = 256 * 1024
_HEADERS = (
    ("User-Agent", "Mozilla/5.0 (compatible; Memorial; keeps a copy of a page that an archive cites)"),
    ("Accept", "text/html, application/pdf, */*;q=0.5"),
    ("Accept-Encoding", "identity"),
    ("Connection", "close"),
)


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 45  # For every hop together, as is the size.
    size: int = 50 * 1024 * 1024
    redirects: int = 8
    may_connect_to: Callable[[str], bool] = addresses.is_public


class NotFetched(Exception):
    def __init__(self, failure: Failure, retry_after: float = 0) -> None:
        self.failure, self.retry_after = failure, retry_after  # In seconds, where the site has said.


@dataclass(frozen=True, slots=True)
class Exchange:
    target: Target
    ip: str
    request: bytes
    head: bytes  # The answer's status line and headers.
    body: bytes
    status: int
    headers: Mapping[bytes, bytes]  # By their names in lower case.


class _Budget:
    def __init__(self, limits: Limits) -> None:
        self.deadline, self.size = time.monotonic() + limits.seconds, limits.size

    def seconds(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left


def fetch(url: str, limits: Limits, *, whole: bool = True) -> list[Exchange]:
    """Every hop, the last of which answered 200. Unless `whole`, only headers are read."""
    budget, hops, fragment = _Budget(limits), list[Exchange](), ""
    try:
        while True:
            hops.append(hop := _exchange(Target.of(url), limits, budget, whole))
            if not (hop.status in _REDIRECTS and (location := hop.headers.get(b"location"))):
                break
            if len(hops) > limits.redirects:
                raise NotFetched(Failure.REDIRECTS)
            url = urljoin(str(hop.target), location.decode(errors="surrogateescape"))
            fragment = urlsplit(url).fragment or fragment
    except TimeoutError:
        raise NotFetched(Failure.TOO_SLOW) from None
    except ssl.SSLError:
        raise NotFetched(Failure.CERTIFICATE) from None
    except h11.ProtocolError:
        raise NotFetched(Failure.BROKEN) from None
    except OSError:
        raise NotFetched(Failure.UNREACHABLE) from None
    except ValueError:
        raise NotFetched(Failure.NOT_PUBLIC) from None
    # Many sites send every address that they no longer know to their front page. One that is a single script has its
    # pages after the "#".
    at_the_front = hop.target.path == "/" and not fragment.strip("/!")
    sent_home = at_the_front and hops[0].target.path != "/" and not hops[0].target.path.startswith("/index.")
    if hop.status in (404, 410) or (hop.status == 200 and sent_home):
        raise NotFetched(Failure.GONE)
    if hop.status in (408, 429) or (hop.status == 503 and b"retry-after" in hop.headers):
        raise NotFetched(Failure.BUSY, _seconds_until(hop.headers.get(b"retry-after", b"").decode("latin-1")))
    if hop.status != 200:
        raise NotFetched(Failure.BROKEN if hop.status >= 500 else Failure.TURNED_AWAY)
    return hops


def _seconds_until(retry_after: str) -> float:
    """The header is a number of seconds, or a date."""
    try:
        if retry_after.isdecimal():
            return float(retry_after)
        then = parsedate_to_datetime(retry_after)
        return then.replace(tzinfo=then.tzinfo or datetime.UTC).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0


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
    http = h11.Connection(h11.CLIENT, max_incomplete_event_size=_LONGEST_HEAD)
    request = http.send(h11.Request(method="GET", target=target.path, headers=[("Host", target.authority), *_HEADERS]))
    connection = _connect(target, limits, budget)
    received = bytearray()

    def next_event() -> object:
        """Holds even a trickle to the deadline."""
        while (event := http.next_event()) is h11.NEED_DATA:
            connection.settimeout(budget.seconds())
            data = connection.recv(1 << 16)
            budget.size -= len(data)
            if budget.size < 0:
                raise NotFetched(Failure.TOO_LARGE)
            received.extend(data)
            http.receive_data(data)
        return event

    def take_what_was_read() -> bytes:
        taken = bytes(received[: len(received) - len(http.trailing_data[0])])
        del received[: len(taken)]
        return taken

    try:
        ip = connection.getpeername()[0]
        connection.settimeout(budget.seconds())
        if target.scheme == "https":
            connection = ssl.create_default_context().wrap_socket(connection, server_hostname=target.host)
        connection.sendall(request)
        while not isinstance(answer := next_event(), h11.Response):
            take_what_was_read()  # "103 Early Hints" and the like come before the answer.
        head, headers = take_what_was_read(), dict(answer.headers)
        if whole and int(headers.get(b"content-length", 0)) > budget.size + len(received):
            raise NotFetched(Failure.TOO_LARGE)
        while whole and not isinstance(next_event(), h11.EndOfMessage):
            pass
        return Exchange(target, ip, request, head, take_what_was_read(), answer.status_code, headers)
    finally:
        connection.close()
