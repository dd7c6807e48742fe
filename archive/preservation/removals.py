"""A list of who was withdrawn or erased, kept outside the database so that an older backup cannot bring them back.

It holds ids and times, and no names or reasons. A hold, an ended consent and a family's taking a page down count as
withdrawals.
"""

import datetime
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.models import Action, HistoryEntry, Hold, Standing, State, Tombstone, Wish, WishState
from archive.models.merges import groups_of
from archive.models.take_downs import TakeDown  # noqa: F401
from archive.values.errors import Refused
from archive.values.wishes import Matter

FILE_NAME = "removals.jsonl"


class Removal(msgspec.Struct, frozen=True, omit_defaults=True):
    what: Literal["withdrawn", "erased"]
    kind: Literal["person", "event"]
    id: str
    at: datetime.datetime
    through: str = ""  # The record on which it was entered, if that is another with which this one was merged.


def own_list() -> Path:
    return Path(settings.MEMORIAL_HOME) / FILE_NAME


def encode(removals: Iterable[Removal]) -> bytes:
    return msgspec.json.Encoder().encode_lines(removals)


def _with_the_merged(removals: Sequence[Removal]) -> list[Removal]:
    """A hold or a wish is entered on one record and covers its group. In an older backup they may be apart."""
    people = {each.id for each in removals if (each.what, each.kind) == ("withdrawn", "person")}
    groups = {id_: group for group in groups_of(people).values() for id_ in group} if people else {}
    listed = {(each.id, each.at) for each in removals}
    others = (
        Removal("withdrawn", "person", id_, each.at, each.id)
        for each in removals
        for id_ in groups.get(each.id, ())
        if (id_, each.at) not in listed
    )
    return [*removals, *others]


def note(removals: Sequence[Removal]) -> None:
    """Add to the list once the transaction commits. A failure is logged, and never stands in a withdrawal's way."""
    if removals:
        lines = encode(_with_the_merged(removals))
        transaction.on_commit(lambda: _append(lines), robust=True)


def _append(lines: bytes) -> None:
    with os.fdopen(os.open(own_list(), os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600), "a+b") as file:
        size = file.seek(0, os.SEEK_END)
        cut_short = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write(b"\n" + lines if cut_short else lines)
        file.flush()
        os.fsync(file.fileno())


def read(file: IO[bytes]) -> Iterator[Removal]:
    decode = msgspec.json.Decoder(Removal).decode
    while line := file.readline(1000):
        try:
            removal = decode(line)
        except msgspec.DecodeError:
            # A kill or a full disk can cut a line short. Anything else is some other file.
            if line.strip().endswith(b"}") or not b'{"what":"'.startswith(line.strip()[:9]):
                raise Refused(_("That is neither a list of removals nor a backup. Nothing was changed.")) from None
        else:
            yield removal


def in_force() -> Iterator[Removal]:
    """What the database says, for a backup to carry."""
    withdrawals = HistoryEntry.objects.filter(action=Action.WITHDRAWN)
    no_consent = HistoryEntry.objects.filter(action=Action.CONSENT_ENDED, victim__consented=False)
    objections = Wish.objects.filter(matter=Matter.PAGE, show=False, state=WishState.IN_FORCE)
    people: list[QuerySet[Any, Any]] = [
        withdrawals.filter(victim__state=State.WITHDRAWN).values_list("victim", "at"),
        no_consent.values_list("victim", "at"),
        Hold.objects.filter(lifted_at=None).values_list("victim", "placed_at"),
        objections.exclude(contact__standing=Standing.REJECTED).values_list("contact__victim", "made_at"),
    ]
    for rows in people:
        every = (Removal("withdrawn", "person", *row) for row in rows.order_by("id").iterator())
        while some := list(islice(every, 1000)):
            yield from _with_the_merged(some)
    for row in withdrawals.filter(event__state=State.WITHDRAWN).order_by("id").values_list("event", "at"):
        yield Removal("withdrawn", "event", *row)
    for row in Tombstone.objects.order_by("id").values_list("id", "erased_at"):
        yield Removal("erased", "person", *row)
