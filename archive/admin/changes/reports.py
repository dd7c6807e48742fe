"""What a save did, or would do, to the public pages: the first few line by line, and a count of the rest."""

import hashlib
from collections import Counter
from typing import Any, Literal

import msgspec
from django.urls import reverse
from django.utils.translation import gettext as _

from archive.models import PublicSource
from archive.models.subjects import TABLES
from archive.public import read
from archive.public.build.copies import stored_copies
from archive.public.build.differences import Difference, Watch
from archive.public.documents import (
    DECODERS,
    FactsDocument,
    PersonDocument,
    SourceDocument,
)
from archive.values.source_kinds import SOURCE_KINDS
from archive.values.subjects import About

from .page_changes import Change, Comparison
from .reasons import because
from .site_changes import PAGE, site_changes

PAGES_TOLD = 10
LINES_TOLD = 60

_TABLES: dict[str, Any] = {"source": PublicSource} | {about: tables.public for about, tables in TABLES.items()}
# These neither remove nor publish anything.
_HARMLESS = ("orders", "dates")


class PageReport(msgspec.Struct, frozen=True):
    kind: str
    id: str
    title: str
    fate: Literal["appears", "goes", "changes"]
    why: str
    changes: list[Change]
    more: int = 0  # Further changes.
    years: str = ""  # For a person who has a namesake in the report.

    @property
    def url(self) -> str:
        return reverse("about") if self.kind == "site" else reverse(self.kind, args=[self.id])

    @property
    def removes_or_publishes(self) -> bool:
        if self.kind == "site":
            # The settings' own form shows what readers will see, unless something is withheld from it.
            return any(each.why or each.key == PAGE for each in self.changes)
        return self.fate != "changes" or any(each.verb not in _HARMLESS for each in self.changes)


class Report(msgspec.Struct, frozen=True):
    pages: list[PageReport] = []
    # Further pages.
    appear: int = 0
    go: int = 0
    change: int = 0
    stale: int = 0  # People whose pages are rebuilt in the background. A few of them are among `pages`.

    @property
    def others(self) -> int:
        return self.appear + self.go + self.change

    @property
    def removes_or_publishes(self) -> bool:
        return bool(self.stale or self.others or any(each.removes_or_publishes for each in self.pages))

    def mark(self) -> str:
        """The same for a trial and the save that follows it. A source that the save makes has a new id each time."""
        pages = sorted(msgspec.json.encode(msgspec.structs.replace(each, id="")) for each in self.pages)
        return hashlib.sha256(msgspec.json.encode([pages, self.appear, self.go, self.change, self.stale])).hexdigest()


class _Titles:
    """From the public documents alone, as they are or as they were until this save."""

    def __init__(self, watch: Watch) -> None:
        self._watch, self._found = watch, dict[tuple[str, str], str]()

    def __call__(self, kind: str, id_: str) -> str:
        if (kind, id_) not in self._found:
            changed = self._watch.differences.get((kind, id_))
            stored = _TABLES[kind].objects.filter(id=id_).values_list("document", flat=True)
            text = (changed.after or changed.before) if changed else stored.first()
            self._found[kind, id_] = _title(DECODERS[kind](text)) if text else _("one that is not public")
        return self._found[kind, id_]


def _title(document: Any) -> str:
    if isinstance(document, PersonDocument):
        return names[0].text if (names := document.names()) else _("A person with no name recorded")
    if isinstance(document, SourceDocument) and document.confidential:
        return _("%s held by the archive") % SOURCE_KINDS[document.kind]
    return str(document.title)


def _fate(difference: Difference) -> Literal["appears", "goes", "changes"]:
    return "goes" if not difference.after else "changes" if difference.before else "appears"


def _page(difference: Difference, titles: _Titles, *, namesake: bool) -> PageReport:
    kind, grounds = difference.kind, difference.grounds
    before, after = (DECODERS[kind](text) if text else None for text in (difference.before, difference.after))
    changes, why = list[Change](), ""
    if after is None:
        why = because(*grounds.no_page) if grounds else _("no public page cites it by name any more")
    else:
        comparison = Comparison(None if kind == "source" else About(kind), difference, titles)
        changes += comparison.of_facts(before, after) if isinstance(after, FactsDocument) else ()
        # A new page's title is its heading.
        changes += (each for each in comparison.of_columns(before, after) if before or each.key != "title")
        if before and not changes:
            changes.append(Change("dates", "reviewed", ""))
    title, more = titles(kind, difference.id), max(0, len(changes) - LINES_TOLD)
    years = _years(before or after) if namesake and kind == "person" else ""
    return PageReport(kind, difference.id, title, _fate(difference), why, changes[:LINES_TOLD], more, years)


def _years(person: Any) -> str:
    dates = {_("born %s"): person.settled("born"), _("died %s"): person.settled("died")}
    return " · ".join(words % date.words() for words, date in dates.items() if date)


def _copy_page(source_id: str, before: str, now: str, titles: _Titles) -> PageReport:
    names, label = stored_copies(source_id), _("A file to download")
    changes = [Change("drops", "copy", label, names.get(before, ""), _("it is no longer cleared"))] * bool(before)
    changes += [Change("says", "copy", label, names.get(now, ""))] * bool(now)
    return PageReport("source", source_id, titles("source", source_id), "changes", "", changes)


def report_of(watch: Watch, *, counts_only: bool = False) -> Report:
    """Call it before the transaction ends. People come first, and of those the pages that go."""
    titles, kinds, fates = _Titles(watch), list(DECODERS), ("goes", "appears", "changes")

    def place(each: Difference) -> tuple[int, int, str]:
        return kinds.index(each.kind), fates.index(_fate(each)), each.id if each.before or each.grounds else ""

    every = sorted(watch.differences.values(), key=place)
    told = 0 if counts_only else PAGES_TOLD
    rest = [_fate(each) for each in every[told:]]
    headings = Counter(titles(each.kind, each.id) for each in every[:told])
    pages = [_page(each, titles, namesake=headings[titles(each.kind, each.id)] > 1) for each in every[:told]]
    pages += [_copy_page(id_, *copies, titles) for id_, copies in watch.copies.items()]
    if watch.advanced and not counts_only and (changes := site_changes(watch.site_before, read.site())):
        own = any(each.key in (PAGE, "menu") for each in changes)
        title = _("The memorial’s own pages") if own else _("The home page and the About page")
        pages.append(
            PageReport("site", "", title, "changes", "", changes[:LINES_TOLD], max(0, len(changes) - LINES_TOLD))
        )
    return Report(
        pages,
        rest.count("appears"),
        rest.count("goes"),
        rest.count("changes") + watch.uncounted,
        len(watch.stale),
    )
