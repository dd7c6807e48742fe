"""Watch what a save does to the public documents. `store.Rebuild` has each one before and after, and tells us here.

The watcher is asked before each transaction commits, and can undo it by raising. So a change that is shown first and
the change that is then made come from the same code.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.db.models import QuerySet

from archive.models import PublicPerson
from archive.public.documents import FactsDocument
from archive.public.read import Site, site

from .mentions.text_index import Reading
from .reasons import Built, Why
from .record_data import RecordData

# More than one save rebuilds in its own transaction: a wider change only marks people as stale.
_MOST_KEPT = 5000
_STALE_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class Grounds:
    """What a person's or an event's new document was built from, or why there is none."""

    data: RecordData
    built: Built[FactsDocument] | None
    no_page: tuple[Why, ...] = ()


@dataclass(frozen=True, slots=True)
class Difference:
    kind: str  # person, event or source
    id: str
    # The stored document, or "" where there is no page.
    before: str
    after: str
    grounds: Grounds | None = None
    reading: Reading | None = None  # Of the names in its texts.


@dataclass(slots=True)
class Watch:
    before_commit: Callable[["Watch"], None]
    site_before: Site  # The settings, as readers had them.
    differences: dict[tuple[str, str], Difference] = field(default_factory=dict)
    uncounted: int = 0  # Pages that changed, and are not among `differences`.
    stale: set[str] = field(default_factory=set)  # People whose pages this save leaves to be rebuilt in the background.
    examples: dict[str, str] = field(default_factory=dict)  # A few of those, with the documents that readers had.
    # Stale since an earlier save: readers had another page than the stored one, so the difference is not all ours.
    outdated: set[str] = field(default_factory=set)
    # By source: the hash of the copy that readers could download, and of the one that they now can. No document says.
    copies: dict[str, tuple[str, str]] = field(default_factory=dict)
    touched: bool = False  # A public record was looked at again, whether or not it changed.
    advanced: bool = False  # Something public has changed, though perhaps no document.

    @property
    def matters(self) -> bool:
        """Whether there is anything to report, if only that nothing has changed."""
        return self.touched or self.advanced

    def note_stale(self, people: QuerySet[PublicPerson]) -> None:
        """Call it before they are marked. Whoever is stale already is no example: readers had another document."""
        self.stale.update(people.values_list("id", flat=True).iterator())
        wanted = _STALE_EXAMPLES - len(self.examples)
        self.examples.update(people.filter(stale=False).order_by("id").values_list("id", "document")[:wanted])

    def note(self, difference: Difference) -> None:
        key = difference.kind, difference.id
        earlier = self.differences.pop(key, difference)
        if len(self.differences) >= _MOST_KEPT:
            self.uncounted += 1
        elif earlier.before != difference.after:
            self.differences[key] = Difference(
                *key, earlier.before, difference.after, difference.grounds, difference.reading
            )


_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)


def current_watch() -> Watch | None:
    return _watch.get()


@contextmanager
def watching(before_commit: Callable[[Watch], None] | None) -> Iterator[None]:
    """With None, nobody is told: for work that makes the public tables afresh."""
    token = _watch.set(Watch(before_commit, site()) if before_commit else None)
    try:
        yield
    finally:
        _watch.reset(token)
