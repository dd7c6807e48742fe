"""Whose request it is, behind whatever proxies there are. It is used to limit letters, and never stored as it is."""

import ipaddress
import os

from django.conf import settings
from django.http import HttpRequest

from archive.values.errors import Refused

# How a server that has only IPv6 sees visitors who have only IPv4 (RFC 6052).
_TRANSLATED = ipaddress.IPv6Network("64:ff9b::/96")


def count_from_environment() -> int | None:
    if not (text := os.environ.get("MEMORIAL_PROXIES", "").strip()):
        return None
    if len(text) != 1 or text not in "0123456789":
        raise Refused("MEMORIAL_PROXIES must be the number of proxies in front of the archive, from 0 to 9.")
    return int(text)


def _ipv4_within(address: ipaddress.IPv6Address) -> ipaddress.IPv4Address | None:
    """By their /64, everyone who comes through a translator or Teredo would be one sender, and a 6to4 user 65,536."""
    if address in _TRANSLATED:
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or (address.teredo[1] if address.teredo else None)


def _network(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network | None:
    """One household has a whole /64 of IPv6 addresses."""
    host = text.strip()
    # Some proxies add a port.
    host = (
        host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0] if host.count(":") == 1 else host
    )
    try:
        address = ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        return None
    if isinstance(address, ipaddress.IPv6Address):
        address = _ipv4_within(address) or address
    return ipaddress.ip_network((address, 32 if address.version == 4 else 64), strict=False)


def client_of(request: HttpRequest) -> str:
    """Each proxy adds whom it heard from to the end of X-Forwarded-For. Whatever comes before, the sender made up."""
    heard = request.META.get("REMOTE_ADDR", "")
    proxies = settings.MEMORIAL_PROXIES
    if proxies is None:
        proxies = int(heard == "::1" or heard.removeprefix("::ffff:").startswith("127."))
    chain = [each for each in request.headers.get("X-Forwarded-For", "").split(",") if each.strip()]
    return str((proxies and chain and _network(chain[-proxies:][0])) or _network(heard))
