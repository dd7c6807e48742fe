"""What each file of a copy shows, as a few words, by which a take-down finds the files that must go.

| Word            | The file shows                                                                |
| an id           | something of that person, event, place or source                              |
| id:digest       | only an event's title, place and date, as they were when they had that digest |
| VERSION:digest  | a version of the memorial's name, a tag or a label, in those very words       |
| ANY_CHANGE      | everyone, or the settings                                                     |
| ANY_TAKE_DOWN   | a source's copy or recording, which can be kept back while no record changes  |
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import escape

from archive.public import read
from archive.public.documents import EventDocument

from .digests import digest_of
from .links import LANGUAGE

ANY_CHANGE, ANY_TAKE_DOWN, VERSION = "*", "!", "~"

_RECORD = re.compile(r"/(?:people|events|places|sources)/(\w{10})/")
_RECORDING = re.compile(r"/sources/\w{10}/recordings/")
_GENERAL = re.compile(
    rf"{LANGUAGE}/(?:(?:about|write|search|downloads|people|events|places)/|pages/[\w-]+/|notices(?:/|(?:/\w+)?\.ics)|pictures/\w+/\d+\.jpg|404\.html|logo\.png)?"
)
# Every other page has no more of an event than its heading, so that a corrected toll does not take down them all.
_WITH_WHOLE_EVENTS = re.compile(
    rf"{LANGUAGE}/(?:events/\w+/(?!names/|book/|aloud/|screen/)|sources/\w+/$|corrections/)"
)


class Contents(NamedTuple):
    address: str = ""  # Where it can be asked for again.
    words: str = ""


def is_general(address: str) -> bool:
    """One of the few pages that show the settings, or by which readers find all the others."""
    return bool(_GENERAL.fullmatch(address))


def headings_of(events: Iterable[EventDocument]) -> dict[str, str]:
    def word(event: EventDocument) -> str:
        heading = event.every_title(), [value.words() for key in ("place", "date") if (value := event.settled(key))]
        return f"{event.id}:{digest_of(repr(heading).encode())[:8]}"

    return {each.id: word(each) for each in events}


def versions_of(site: read.Site) -> dict[str, str]:
    """The word for each, by how a page writes it. A label's first letter may be made a capital, so that is left off."""
    texts = (text for each in site.lines.values() for text in each.values())
    return {str(escape(each[1:] or each)): f"{VERSION}:{digest_of(each.encode())[:8]}" for each in texts}


def contents_of(
    address: str, noted: set[str], text: str, headings: dict[str, str], versions: dict[str, str]
) -> Contents:
    """From the records that were read for it, and those that its address and its text lead to."""
    words = {*noted, *_RECORD.findall(f"{address} {text}")}
    if not _WITH_WHOLE_EVENTS.match(address):
        words = {headings.get(each, each) for each in words}
    words.update(word for written, word in versions.items() if written in text)
    if is_general(address) or address.startswith("/downloads/"):
        words.add(ANY_CHANGE)
    if address.endswith("/copy") or _RECORDING.search(f"{address} {text}"):
        words.add(ANY_TAKE_DOWN)
    return Contents(address, " ".join(sorted(words)))


@dataclass(frozen=True, slots=True)
class Doubted:
    """What a take-down may have touched."""

    words: frozenset[str]
    headings: frozenset[str]  # As they are now.
    everything: bool = False

    def __contains__(self, words: str) -> bool:
        each = words.split()
        if self.everything or not self.words.isdisjoint(each):
            return True
        return any(":" in word and word not in self.headings and word.partition(":")[0] in self.words for word in each)
