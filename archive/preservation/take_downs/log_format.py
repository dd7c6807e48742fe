"""The log of take-downs as lines of JSON, so that restoring an older backup cannot bring back what they took down.

A copy lies in the clear beside encrypted backups. So a line holds ids, fixed words and a time, and all else is sealed.
Each line names the one before it, and a heading names the last, so a log that has lost any is known for what it is.
"""

import datetime
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import IO

import msgspec
from django.utils.translation import gettext as _

from archive.db.bulk import insert
from archive.models import User
from archive.models.backups import TakeDown
from archive.values.errors import Refused

FILE_NAME = "removals.jsonl"
FORMAT = 2
HEADING_SIZE = 128  # It is rewritten in place.

_LONGEST_LINE = 64 * 1024 * 1024


class Removal(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that is down, of one kind and on one record, after a change."""

    what: str
    kind: str  # Of the record.
    id: str
    at: datetime.datetime
    key: str = ""  # Release 0.1.0 gave none.
    after: str = ""  # The key of the line before.
    items: tuple[str, ...] = ()
    sealed: str = ""  # The items, where they are someone's words.
    through: str = ""  # Only from 0.1.0: the record on which it was entered, if this one was merged with that.


class Heading(msgspec.Struct, frozen=True):
    log: int
    archive: str
    last: str
    size: int = 0  # Of the file when this was written.

    def encode(self) -> bytes:
        return msgspec.json.encode(self).ljust(HEADING_SIZE - 1) + b"\n"


@dataclass(slots=True)
class Log:
    path: Path
    archive: str = ""  # Release 0.1.0 did not say.
    lines: list[Removal] = field(default_factory=list)
    stops_short: bool = False


def archive_id() -> str:
    """From the moment at which the Operator's account was made, which every backup of every release holds."""
    made = User.objects.filter(is_operator=True).values_list("joined_at", flat=True).first()
    return hashlib.sha256(made.isoformat().encode() if made else b"").hexdigest()[:16]


def topic(what: str, id_: str) -> str:
    return f"{what} {id_}"


def last_key() -> str:
    return TakeDown.objects.order_by("-id").values_list("key", flat=True).first() or ""


def store(lines: Sequence[Removal]) -> None:
    rows = [(each.key, topic(each.what, each.id), msgspec.json.encode(each).decode()) for each in lines]
    insert(TakeDown, ("key", "about", "line"), rows)


def stored_log() -> Iterator[bytes]:
    """The whole log, with its heading."""
    yield Heading(FORMAT, archive_id(), last_key()).encode()
    for line in TakeDown.objects.order_by("id").values_list("line", flat=True).iterator():
        yield f"{line}\n".encode()


def heading_in(line: bytes) -> Heading | None:
    try:
        return msgspec.json.decode(line, type=Heading)
    except msgspec.DecodeError:
        return None


def line_in(line: bytes) -> Removal | None:
    try:
        return msgspec.json.decode(line, type=Removal)
    except msgspec.DecodeError:
        return None


def read(file: IO[bytes], path: Path) -> Log:
    heading = heading_in(first := file.readline(_LONGEST_LINE))
    if heading and heading.log > FORMAT:
        raise Refused(_("%s was written by a newer release of Memorial. Upgrade Memorial to read it.") % path)
    log, whole = Log(path, heading.archive if heading else ""), True
    for line in chain([] if heading else [first], iter(lambda: file.readline(_LONGEST_LINE), b"")):
        if removal := line_in(line):
            log.lines.append(removal)
        # A kill or a full disk can cut a line short. Anything else is some other file.
        elif not heading and (line.strip().endswith(b"}") or not b'{"what":"'.startswith(line.strip()[:9])):
            raise Refused(_("%s is neither a list of removals nor a backup. Nothing was changed.") % path)
        whole = bool(removal or not line.strip())
    if heading:
        log.stops_short = not whole or bool(heading.last and all(each.key != heading.last for each in log.lines))
    return log
