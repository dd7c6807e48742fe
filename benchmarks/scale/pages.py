"""How many pages a second one process gives, ours and Datasette's in turn."""

import asyncio
import itertools
import statistics
import time
from collections.abc import Iterable, Iterator
from typing import Any

from .addresses import SEEN, Questions
from .archives import Archive
from .peers import Peers
from .processes import Server
from .reader import Reader

READERS = 8
ROUNDS = 3


def rate(server: Server, addresses: Iterator[str], seconds: float) -> tuple[float, float]:
    """Pages a second, and the server's processor time for each in milliseconds."""
    count = 0

    async def read() -> None:
        nonlocal count
        async with Reader(server.port) as reader:
            while time.monotonic() < start + seconds:
                await reader.page(next(addresses))
                count += 1

    async def together() -> None:
        await asyncio.gather(*(read() for _ in range(READERS)))

    start, used = time.monotonic(), server.processor()
    asyncio.run(together())
    return count / (time.monotonic() - start), 1000 * (server.processor() - used) / count


def waits(server: Server, addresses: Iterable[str], cookie: str = "") -> list[float]:
    """Milliseconds for each, asked one at a time."""

    async def read() -> list[float]:
        found = []
        async with Reader(server.port, cookie) as reader:
            for address in addresses:
                start = time.monotonic()
                await reader.page(address)
                found.append(1000 * (time.monotonic() - start))
        return found

    return asyncio.run(read())


def rates(
    ours: Server, our_addresses: Iterator[str], theirs: Server, their_addresses: Iterator[str], seconds: float
) -> dict[str, float]:
    waits(ours, itertools.islice(our_addresses, SEEN))
    waits(theirs, itertools.islice(their_addresses, 20))
    rounds = [(*rate(ours, our_addresses, seconds), *rate(theirs, their_addresses, seconds)) for _ in range(ROUNDS)]
    medians = map(statistics.median, zip(*rounds, strict=True))
    return dict(zip(("ours", "our processor", "theirs", "their processor"), medians, strict=True))


def _first_lists(server: Server, asked: Questions) -> dict[str, float]:
    (whole,) = waits(server, ["/people/"])
    narrowed = waits(server, itertools.islice(asked.names(), len(asked.narrowings)))
    return {"everyone": whole, "median": statistics.median(narrowed), "slowest": max(narrowed)}


def measure(archive: Archive, peers: Peers, seconds: float) -> dict[str, Any]:
    asked = Questions(archive, archive.described())
    tables = list(itertools.islice(asked.tables(), 1000))
    kinds = {
        "Person page, seen before": (asked.seen_people(), asked.rows(SEEN)),
        "Person page, first visit": (asked.unseen(asked.any_people()), asked.rows()),
        "Names with a filter, seen before": (
            itertools.cycle(itertools.islice(asked.names(), SEEN)),
            itertools.cycle(tables),
        ),
        "Names with a filter, first visit": (asked.unseen(asked.names()), itertools.cycle(tables)),
        "Search page, varied names": (asked.unseen(asked.searches()), asked.their_searches()),
        "Search page, a given name with a place": (
            asked.unseen(asked.remembered_searches()),
            asked.their_remembered_searches(),
        ),
        "Search page, names from another list": (
            asked.unseen(asked.searches(in_vain=True)),
            asked.their_searches(in_vain=True),
        ),
    }
    found = {}
    with archive.serving() as ours, peers.serving(archive) as theirs:
        waits(ours, itertools.islice(asked.seen_people(), 8))
        first = {"the server starts": _first_lists(ours, asked)}
        archive.edit(asked.people[-1])
        first["a change"] = _first_lists(ours, asked)
        for kind, (our_addresses, their_addresses) in kinds.items():
            found[kind] = rates(ours, our_addresses, theirs, their_addresses, seconds)
        return {"rates": found, "first": first, "megabytes": ours.megabytes()}
