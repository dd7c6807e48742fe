"""Finds out whether a port can be had, before anything is created for the server that wants it."""

import errno
import ipaddress
import socket
import sys
from dataclasses import dataclass

from archive.values.errors import Refused

from .environment import Address


@dataclass(frozen=True)
class Port:
    """A port that was found free. Other Memorial servers keep off it for as long as this object lives."""

    ip: str
    number: int
    # The address by which this machine reaches the port.
    address: Address
    marker: socket.socket | None

    def answers(self) -> bool:
        try:
            socket.create_connection((self.address.host.strip("[]"), self.number), timeout=1).close()
        except OSError:
            return False
        return True


def claim(host: str, number: int) -> Port:
    """Granian binds with SO_REUSEPORT, so by itself it would silently share a port with another server."""
    try:
        # IPv4 first: "localhost" should answer on 127.0.0.1.
        family, _, _, _, where = min(socket.getaddrinfo(host.strip("[]"), number, type=socket.SOCK_STREAM))
        with socket.socket(family) as probe:
            # Connections still closing after the last run are not in the way.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(where)
            probe.listen()
            ip, number = probe.getsockname()[:2]
        marker = _mark(ip, number)
    except (OSError, UnicodeError) as error:
        raise Refused(_explain(error, host, number)) from error
    if ipaddress.ip_address(ip).is_unspecified:
        host = "::1" if family == socket.AF_INET6 else "127.0.0.1"
    host = host.strip("[]").lower()
    return Port(ip, number, Address("http", f"[{host}]" if ":" in host else host, number), marker)


def _mark(ip: str, number: int) -> socket.socket | None:
    """Take a name that lasts as long as this process, to stop a second server while the first is still starting."""
    if sys.platform != "linux":
        return None
    marker = socket.socket(socket.AF_UNIX)
    try:
        marker.bind(f"\0memorial-serve {ip} {number}")
    except OSError:
        marker.close()
        raise
    return marker


def _explain(error: Exception, host: str, number: int) -> str:
    code = getattr(error, "errno", None)
    if code == errno.EADDRINUSE:
        return f"Port {number} is already in use on {host}, so stop what is using it or choose another with --port."
    if code == errno.EACCES:
        return f"This user may not listen on port {number}, so choose one above 1023 with --port."
    return f"“{host}” is not an address of this machine, so choose another with --host."
