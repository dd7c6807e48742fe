"""Write every public page to a folder, following links from the home page and from each public record."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
from django.urls import reverse

from archive.public import read
from archive.public.documents import Bundle, EventDocument, PersonDocument
from archive.values.errors import Refused
from memorial.api.files import MEDIA_TYPES
from memorial.pages.cohorts.fellows import others_in
from memorial.pages.events.tolls import figures_of
from memorial.pages.languages import origin, other_origin, own_language

from . import helpers
from .answers import NOT_FOUND
from .contents import ANY_CHANGE, Contents
from .digests import digest_of
from .folder import Folder, opened
from .helpers import Spread
from .links import DOWNLOADS, file_of
from .maker import Made, Maker
from .name_index import NameIndex
from .people import own_bundle

MOST_PASSES = 5
# For no more than these, it is not worth starting helpers.
MOST_PEOPLE_ALONE = 1000
_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Built:
    people: int
    files: int
    written: int
    removed: int
    revision: int  # Nothing in the copy is older.
    settled: bool  # Nothing public changed during the last pass.
    failed: list[str]  # Addresses that the site could not serve.
    in_the_way: list[str]  # Files of someone else's, where ours would be.


def build(root: Path, catch_up: Callable[[], None], url: str = "") -> Built:
    """Pass over the site until a pass meets no change, so that a withdrawal meanwhile is not missed.

    `catch_up` rebuilds stale records, which lists would leave out. `url` is where the copy will be, if not at
    MEMORIAL_URL.
    """
    refuse_if_closed(read.site())
    token = other_origin.set(url)
    try:
        with opened(root) as folder:
            for _ in range(MOST_PASSES):
                catch_up()
                site, revision = replace(read.site(), as_files=True), read.latest_revision()
                (last := Pass(folder, site)).run_on_every_core()
                if settled := last.is_current():
                    break
            counts = last.people, folder.count(), folder.written, folder.removed
            return Built(*counts, revision, settled, last.failed, sorted(folder.in_the_way))
    finally:
        other_origin.reset(token)


def refuse_if_closed(site: read.Site) -> None:
    if site.closed:
        raise Refused(
            "The archive was restored from a backup and is closed to readers, so it is not copied. An administrator "
            "can check it and open it at the desk."
        )


class Pass:
    def __init__(self, folder: Folder, site: read.Site) -> None:
        self.folder, self.site, self.maker = folder, site, Maker(site, every_event())
        self.people, self.failed, self._forgone = 0, list[str](), 0
        self._frame = repr((replace(site, stamp=""), read.release_mark(), origin()))
        self._spread: Spread = lambda method, items: map(getattr(self.maker, method), items)

    def is_current(self) -> bool:
        return read.site().stamp == self.site.stamp

    def run_on_every_core(self) -> None:
        cores = min(os.cpu_count() or 1, helpers.MOST)
        if cores == 1 or read.count(read.People(), self.site) <= MOST_PEOPLE_ALONE:
            return self.run()
        with helpers.helpers_of(self.maker, cores) as self._spread:
            return self.run()

    def run(self) -> None:
        with NameIndex(self.site.offered_languages) as index:
            everyone = read.name_list(read.People(), own_language(self.site), self.site)
            for start in range(0, len(everyone), _AT_ONCE):
                self._people([person for _place, person in everyone.between(start, start + _AT_ONCE)], index)
            self._finish(index)
        starts = ["/", NOT_FOUND, reverse("robots"), reverse("sitemap")]
        for event in every_event():
            starts += [reverse("figure", args=[event.id, each.key]) for each in figures_of(event)]
            starts.append(reverse("event", args=[event.id]))
        starts += [f"{root}/places/{id_}/" for id_ in read.merged_places() for root in self.maker.roots]
        self._follow([*starts, *(reverse("source", args=[each.id]) for each in _all(read.source_page))])
        after = ""
        while merged := read.merged_away(after, _AT_ONCE):
            for after in merged:
                self._lead_on_from(after)
        if not self.folder.keep(DOWNLOADS, made_from := digest_of(f"{self._frame}{self.site.stamp}".encode())):
            files = [reverse("download", args=[each]) for each in MEDIA_TYPES]
            with self._making(DOWNLOADS, made_from, self.site.stamp):
                self._follow(files + [reverse("download_places")] * self.site.has_places, DOWNLOADS)
        self.folder.sweep()

    def _finish(self, index: NameIndex) -> None:
        for event in every_event():
            index.add_event(event)
        for place_id, names in read.place_names():
            index.add_place(place_id, names)
        for path, content in index.files():
            self.folder.put(path, content, contents=Contents(words=ANY_CHANGE))

    def _people(self, people: list[PersonDocument], index: NameIndex) -> None:
        """Nearly all the files are theirs, so they are made only if something that they are made from has changed."""
        stamp, bundle, wanted = read.site().stamp, read.bundle_for(people), {}
        for person in people:
            self.people += person.headcount()
            if not bundle.covers(person):
                self.copy_person(person.id)
                continue
            made_from = self._made_from(person, own := own_bundle(person, bundle))
            if not self.folder.keep(person.id, made_from):
                wanted[made_from] = person, own
        made = self._spread("pages_of", list(wanted.values()))
        index.add_people(people)  # While any helpers work.
        for (made_from, (person, _own)), pages in zip(wanted.items(), made, strict=True):
            self._put_person(person, made_from, stamp, pages)
        # Only their people's pages lead to these, and those are not read again unless they have changed.
        cohorts = {(fact.value.type, fact.value.text) for each in people for fact in each.cohort_facts()}
        self._follow(reverse("event" if kind == "incident" else kind, args=[id_]) for kind, id_ in cohorts)

    def copy_person(self, person_id: str) -> None:
        try:
            person, bundle = read.person(person_id)
        except read.Moved:
            self._lead_on_from(person_id)
        except read.NotPublic:
            return
        else:
            records, stamp = (person, own_bundle(person, bundle)), read.site().stamp
            self._put_person(person, self._made_from(*records), stamp, self.maker.pages_of(records))

    def _put_person(self, person: PersonDocument, made_from: str, stamp: str, pages: list[Made]) -> None:
        with self._making(person.id, made_from, stamp if person.cohort_facts() else None):
            for each in pages:
                self._follow(self._put(each, person.id), person.id, discreet=not person.for_search_engines)

    def _lead_on_from(self, merged_id: str) -> None:
        self._follow([f"{root}/people/{merged_id}/" for root in self.maker.roots], merged_id)

    def copy_alone(self, address: str) -> None:
        """A file that has no owner, and nothing that it leads to."""
        if self.folder.want(file_of(address)):
            self._put(self.maker.file_at(address), "")

    def _made_from(self, person: PersonDocument, bundle: Bundle) -> str:
        cohorts = [read.cohort_as_it_is(fact.value.type, fact.value.text) for fact in person.cohort_facts()]
        titled = list(read.events_by_id([each.id for each in cohorts]).values())
        # What tells namesakes apart can be another record's: a relative's name, or a source's title.
        apart = [[one.apart for one in others_in(each, person)] for each in cohorts]
        return digest_of(msgspec.json.encode([self._frame, person, bundle, cohorts, titled, apart]))

    @contextmanager
    def _making(self, owner: str, made_from: str, stamp: str | None) -> Iterator[None]:
        """With a `stamp`, more is read than `made_from` was worked out from, so nothing may have changed since."""
        troubles = self._forgone, len(self.folder.in_the_way)
        yield
        whole = troubles == (self._forgone, len(self.folder.in_the_way))
        if whole and (stamp is None or stamp == read.site().stamp):
            self.folder.made(owner, made_from)

    def _follow(self, starts: Iterable[str], owner: str = "", *, discreet: bool = False) -> None:
        """Copy these addresses, and whatever they lead to that has the same owner."""
        waiting = dict.fromkeys(starts)
        while waiting:
            some = [waiting.popitem()[0] for _ in range(min(len(waiting), _AT_ONCE))]
            some = [e for e in some if e not in self.failed and self.folder.want(file_of(e, discreet=discreet))]
            # Anything but a page may be too large to hand from one process to another.
            pages = self._spread("file_at", [each for each in some if each.endswith("/")])
            for made in chain((self.maker.file_at(each) for each in some if not each.endswith("/")), pages):
                waiting |= dict.fromkeys(self._put(made, owner, discreet=discreet))

    def _put(self, made: Made, owner: str, *, discreet: bool = False) -> Iterable[str]:
        """Returns the addresses that it leads to."""
        path = file_of(made.contents.address, discreet=discreet)
        if made.body is None:
            self.folder.forgo(path)
            self._forgone += 1
            # After a change, it may simply have left the site, and there will be another pass.
            if self.is_current():
                self.failed.append(made.contents.address)
        elif isinstance(made.body, bytes):
            self.folder.put(path, made.body, owner, digest=made.digest, contents=made.contents)
        else:
            self.folder.put_large(path, made.body, owner, made.contents)
        return made.links


def every_event() -> Iterator[EventDocument]:
    return _all(read.event_page)


def _all(listing: Callable[[int, str], tuple[int, read.Listing[Any]]]) -> Iterator[Any]:
    after: str | None = ""
    while after is not None:
        page = listing(_AT_ONCE, after)[1]
        yield from page.items
        after = page.next
