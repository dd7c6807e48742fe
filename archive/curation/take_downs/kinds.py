"""What a kind of take-down is: which changes log it, how to read what is down, and how to take that down again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import Write
from archive.models import Action
from archive.values.subjects import Subject

# By the id of each record, what is down on it. Where there is nothing to tell apart, the one item is DOWN.
Down = Mapping[str, Collection[str]]
Pairs = Iterable[tuple[object, object]]  # The same, as (id, item).
DOWN = "down"
# Begins the items of a kind that lists what may still be shown, so that a list of nothing still says something.
ONLY = "only"
ARCHIVE = "archive"  # The id of the archive as a whole.


class Entry(NamedTuple):
    """A history entry."""

    action: str
    subject: Subject | None
    source: str | None
    detail: dict[str, Any]

    def id_of(self, kind: str) -> str | None:
        """Of its subject or its source, if that is of this kind."""
        if kind == "source":
            return self.source
        return self.subject.id if self.subject and self.subject.about == kind else None


@dataclass(frozen=True, slots=True)
class Kind:
    what: str  # Its word in the log, which must never change.
    about: str  # The kind of record.
    # Gives (id, item) for all that is down on these records now. An item is an id or a fixed word, unless sealed.
    read: Callable[[Sequence[str]], Pairs]
    # Takes it down, passing over records that are not here and whatever is down already. Returns how much changed.
    apply: Callable[[Write, Down], int]
    down_by: Collection[Action]
    back_by: Collection[Action] = ()
    # The record that an entry is about, where that is not its subject. A person stands for their merged group.
    record: Callable[[Entry], object] | None = None
    sealed: bool = False


def reason() -> str:
    return archive_gettext("Taken down after the backup that this archive was restored from.")


def grouped(pairs: Pairs) -> dict[str, tuple[str, ...]]:
    items = defaultdict(set)
    for id_, item in pairs:
        items[str(id_)].add(str(item))
    return {id_: tuple(sorted(found)) for id_, found in items.items()}


def flagged(ids: Iterable[object]) -> list[tuple[object, str]]:
    return [(id_, DOWN) for id_ in ids]


def allowing(ids: Iterable[str], allowed: Pairs) -> list[tuple[object, object]]:
    return [*((id_, ONLY) for id_ in ids), *allowed]


def named(down: Down, rows: Iterable[tuple[object, Any]]) -> list[Any]:
    """Of (record, item) as this archive has them, the items that the log names on that same record."""
    wanted = {id_: set(items) for id_, items in down.items()}
    return [item for id_, item in rows if str(item) in wanted[str(id_)]]


def for_each(items: Iterable[Any], change: Callable[[Any], object]) -> int:
    for item in (every := list(items)):
        change(item)
    return len(every)
