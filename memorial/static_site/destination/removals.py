"""After a take-down, leave no file in the outbox that may show what was taken down, without a pass over the site.

What can be made again in a few seconds is. The rest is deleted, and comes back with the next pass.
"""

import time
from collections.abc import Iterator
from dataclasses import replace

from archive.public import read
from memorial.static_site import name_index
from memorial.static_site.builder import Pass, every_event
from memorial.static_site.contents import ANY_CHANGE, ANY_TAKE_DOWN, VERSION, Contents, Doubted, is_general
from memorial.static_site.links import DOWNLOADS

from .outbox import Outbox

SECONDS_TO_REMAKE = 3.0


def remove(outbox: Outbox, cleared: read.Mark, now: read.Mark, unsent_events: set[str]) -> None:
    """The outbox showed nothing that was down at `cleared`. Afterwards, what must reach the destination is first."""
    changed = read.changed_since(cleared.revision) | unsent_events if now.follows(cleared) else set()
    making = Pass(outbox, replace(read.site(), as_files=True))
    words = {*changed, ANY_TAKE_DOWN, VERSION, *([ANY_CHANGE] if now.stamp != cleared.stamp or unsent_events else [])}
    headings = frozenset({*making.maker.headings.values(), *making.maker.versions.values()})
    doubted = Doubted(frozenset(words), headings, everything=not now.follows(cleared))
    outbox.doubt(doubted)
    shared = outbox.doubted_addresses()
    if doubted.everything or ANY_CHANGE in words:
        _cut_from_the_index(outbox, None if doubted.everything else changed)
    for address in filter(is_general, shared):
        making.copy_alone(address)
    deadline = time.monotonic() + SECONDS_TO_REMAKE
    for owner, address in _in_order(outbox, shared):
        if time.monotonic() >= deadline:
            break
        if owner:
            making.copy_person(owner)
        else:
            making.copy_alone(address)
    outbox.sweep_the_doubted()
    outbox.hurry(doubted)


def _in_order(outbox: Outbox, shared: list[str]) -> Iterator[tuple[str, str]]:
    """Whatever readers would miss most comes first. The downloads take as long as the archive is large."""
    rest = [each for each in shared if not is_general(each)]
    slow = {
        each
        for each in rest
        if any(part in each for part in ("/book/", "/aloud/", "/screen/", "/copy", "/recordings/"))
    }
    yield from (("", each) for each in rest if each not in slow)
    yield from ((each, "") for each in outbox.doubted_owners() if each != DOWNLOADS)
    yield from (("", each) for each in rest if each in slow)


def _cut_from_the_index(outbox: Outbox, ids: set[str] | None) -> None:
    """Search goes on working for everyone else. With None, nobody is left in it."""
    shards = [path for path in outbox.paths_in(name_index.FOLDER) if outbox.has(path)]
    titles = {title for each in every_event() for title in each.every_title()}
    for path, content in name_index.without(ids, titles, outbox.root, shards):
        outbox.put(path, content, contents=Contents(words=ANY_CHANGE))
