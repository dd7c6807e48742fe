"""Which addresses the archive may fetch from. Pure functions: nothing here touches a network."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

import idna

_PORTS = {"http": 80, "https": 443}
# IPv6 addresses outside this are local, multicast, unassigned, or an IPv4 address in disguise.
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
# What some releases of Python call global, though it is not, or leads on to an address that need not be.
_ALSO_REFUSED = tuple(
    map(
        ipaddress.ip_network,
        ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16", "3fff::/20"),
    )
)
# Names that are set aside for examples and for private use. They are refused without being looked up.
_RESERVED_NAMES = (
    *("example", "example.com", "example.net", "example.org", "test", "invalid"),
    *("localhost", "local", "internal", "home.arpa", "onion"),
)


def is_public(address: str) -> bool:
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return False
    if isinstance(ip, ipaddress.IPv6Address) and (ip.scope_id or ip not in _GLOBAL_UNICAST):
        return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _ALSO_REFUSED)


def is_reserved(host: str) -> bool:
    return f".{host.lower().rstrip('.')}".endswith(tuple(f".{name}" for name in _RESERVED_NAMES))


def host_in_ascii(host: str) -> str:
    """As browsers have it. Python's own codec follows older rules, by which "ß" becomes "ss", and so another host."""
    return host if host.isascii() else idna.encode(host, uts46=True).decode()


@dataclass(frozen=True, slots=True)
class Target:
    """A web address in the plain ASCII in which it is sent."""

    scheme: str
    host: str
    port: int
    path: str

    @classmethod
    def of(cls, url: str) -> "Target":
        """Raises ValueError for anything but http and https, and for an address that holds a password."""
        parts = urlsplit(url)
        host = host_in_ascii(parts.hostname or "")
        if parts.scheme not in _PORTS or not host or "@" in parts.netloc or quote(host, safe=":") != host:
            raise ValueError("Not a web address.")
        path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        path = quote(path, safe="%/?:@!$&'()*+,;=[]", errors="surrogateescape")
        return cls(parts.scheme, host, parts.port or _PORTS[parts.scheme], path)

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS[self.scheme] else f"{host}:{self.port}"

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}{self.path}"
