"""How long each of the admin's pages takes, for one administrator."""

import statistics
from collections import Counter
from urllib.parse import quote

from .archives import Archive
from .pages import waits

REPEATS = 5
ADDRESSES = (
    *("", "review/", "people/", "people/?after={person}", "people/?q={name}", "people/?q={given}"),
    *("people/?show=waiting&source={source}", "people/?show=waiting&batch=1", "people/?batch=1"),
    *("people/?event={event}", "people/?event={event}&q={given}", "people/?show=ready", "people/?show=withdrawn"),
    *("people/?lacks:born=&columns=born,died,home,event", "people/?has:home=", "people/?is:sex=female"),
    *("people/?between:died=1990~~1995", "people/?disputed:any=", "people/?one-source:died=", "questions/"),
    *("people/{person}/", "people/{person}/erase/", "people/add/", "preview/person/{person}/"),
    *("preview/event/{event}/", "events/", "events/{event}/", "pick/events/?q=war", "sources/", "sources/{source}/"),
    *("sources/{source}/?after={claim}", "sources/{source}/retract/", "imports/1/", "imports/1/undo/"),
    *("duplicates/", "duplicates/?batch=1", "letters/", "keeping/"),
)


def measure(archive: Archive) -> dict[str, float]:
    """Median milliseconds, by address. The event is the largest, and the given name the commonest."""
    found = archive.described()
    rows = [(row["event"], row["name"].split()[0]) for row in archive.rows()]
    event, given = (Counter(column).most_common(1)[0][0] for column in zip(*rows, strict=True))
    parts = {**found, "event": found["events"][event], "name": quote(found["name"]), "given": quote(given)}
    with archive.serving() as server:
        return {
            address: statistics.median(waits(server, [f"/admin/{address.format(**parts)}"] * REPEATS, found["cookie"]))
            for address in ADDRESSES
        }
