"""Write every public page to a folder, following links from the home page and from each public record."""

import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from django.http import FileResponse
from django.urls import reverse
from django.utils import timezone, translation

from archive.public import read
from archive.public.documents import Bundle, EventDocument, PersonDocument
from archive.values.errors import Refused
from memorial.api.files import CHUNK, MEDIA_TYPES
from memorial.pages.events.tolls import figures_of
from memorial.pages.languages import LANGUAGES, origin, other_origin, own_language
from memorial.pages.phrases import date_words
from memorial.pages.templates import render

from .answers import NOT_FOUND, answer
from .contents import ANY_CHANGE, Contents, contents_of, headings_of, versions_of
from .digests import digest_of
from .folder import Folder, opened
from .links import DOWNLOADS, file_of, owner_of, relinked, way_from
from .name_index import NameIndex

MOST_PASSES = 5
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
                (last := Pass(folder, site)).run()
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
        self.folder, self.site = folder, site
        self.people, self.failed = 0, list[str]()
        self._frame = repr((replace(site, stamp=""), read.release_mark(), origin()))
        self._roots = ["" if code == own_language(site) else f"/{code}" for code in site.offered_languages]
        self._datelines = [_dateline(code) for code in site.offered_languages]
        self.headings, self.versions = headings_of(every_event()), versions_of(site)

    def is_current(self) -> bool:
        return read.site().stamp == self.site.stamp

    def run(self) -> None:
        for people in self._everyone():
            self._people(people)
            self._follow(self._cohorts_of(people))
        for event in every_event():
            figures = [reverse("figure", args=[event.id, each.key]) for each in figures_of(event)]
            self._follow([reverse("event", args=[event.id]), *figures])
        for source in _all(read.source_page):
            self._follow([reverse("source", args=[source.id])])
        after = ""
        while merged := read.merged_away(after, _AT_ONCE):
            for after in merged:
                self._lead_on_from(after)
        self._follow(f"{root}/places/{id_}/" for id_ in read.merged_places() for root in self._roots)
        self._follow(["/", NOT_FOUND, reverse("robots"), reverse("sitemap")])
        self._index()
        if not self.folder.keep(DOWNLOADS, made_from := digest_of(f"{self._frame}{self.site.stamp}".encode())):
            files = [reverse("download", args=[each]) for each in MEDIA_TYPES]
            self._make(DOWNLOADS, made_from, files + [reverse("download_places")] * self.site.has_places)
        self.folder.sweep()

    def _everyone(self) -> Iterator[list[PersonDocument]]:
        everyone = read.name_list(read.People(), own_language(self.site), self.site)
        for start in range(0, len(everyone), _AT_ONCE):
            yield [person for _place, person in everyone.between(start, start + _AT_ONCE)]

    def _cohorts_of(self, people: list[PersonDocument]) -> Iterator[str]:
        """Only their people's pages lead to them, and those are not read again unless they have changed."""
        for kind, id_ in {(fact.value.type, fact.value.text) for each in people for fact in each.cohort_facts()}:
            yield reverse("event" if kind == "incident" else kind, args=[id_])

    def _index(self) -> None:
        with NameIndex(self.site.offered_languages) as index:
            for people in self._everyone():
                index.add_people(people)
            for event in every_event():
                index.add_event(event)
            for place_id, names in read.place_names():
                index.add_place(place_id, names)
            for path, content in index.files():
                self.folder.put(path, content, contents=Contents(words=ANY_CHANGE))

    def _people(self, people: list[PersonDocument]) -> None:
        """Nearly all the files are theirs, so they are made only if something that they are made from has changed."""
        bundle = read.bundle_for(people)
        for person in people:
            self.people += person.headcount()
            if not self.folder.keep(person.id, self._made_from(person, bundle)):
                self.copy_person(person.id)

    def copy_person(self, person_id: str) -> None:
        stamp = read.site().stamp
        try:
            now, around = read.person(person_id)
        except read.Moved:
            self._lead_on_from(person_id)
        except read.NotPublic:
            return
        else:
            address, discreet = reverse("person", args=[now.id]), not now.for_search_engines
            self._make(now.id, self._made_from(now, around), [address], stamp, discreet=discreet)

    def _lead_on_from(self, merged_id: str) -> None:
        self._follow([f"{root}/people/{merged_id}/" for root in self._roots], merged_id)

    def copy_alone(self, address: str) -> None:
        """A file that has no owner, and nothing that it leads to."""
        if self.folder.want(path := file_of(address)):
            self._copy(address, path, "", discreet=False)

    def _made_from(self, person: PersonDocument, bundle: Bundle) -> str:
        events = [bundle.events.get(id_) for id_ in sorted(person.event_ids())]
        sources = [bundle.sources.get(id_) for id_ in sorted(person.source_ids())]
        relatives = [bundle.relatives.get(fact.value.text) for fact in person.facts_of("relative")]
        cohorts = [read.cohort_as_it_is(fact.value.type, fact.value.text) for fact in person.cohort_facts()]
        titled = list(read.events_by_id([each.id for each in cohorts]).values())
        return digest_of(msgspec.json.encode([self._frame, person, events, sources, relatives, cohorts, titled]))

    def _make(self, owner: str, made_from: str, starts: list[str], stamp: str = "", *, discreet: bool = False) -> None:
        troubles = len(self.failed), len(self.folder.in_the_way)
        self._follow(starts, owner, discreet=discreet)
        whole = troubles == (len(self.failed), len(self.folder.in_the_way))
        if whole and read.site().stamp == (stamp or self.site.stamp):
            self.folder.made(owner, made_from)

    def _follow(self, starts: Iterable[str], owner: str = "", *, discreet: bool = False) -> None:
        """Copy these addresses, and whatever they lead to that has the same owner."""
        waiting = dict.fromkeys(starts)
        while waiting:
            address, _ = waiting.popitem()
            if address not in self.failed and self.folder.want(path := file_of(address, discreet=discreet)):
                links = self._copy(address, path, owner, discreet=discreet)
                waiting |= dict.fromkeys(each for each in links if owner_of(each) == owner)

    def _copy(self, address: str, path: str, owner: str, *, discreet: bool) -> list[str]:
        with read.noting() as noted:
            response: Any = answer(address, self.site)
        text = response.get("Location") or ("" if response.streaming else response.content.decode(errors="ignore"))
        contents = contents_of(address, noted, text, self.headings, self.versions)
        # The host shows its page for what is not found at any depth, where a relative link would lead astray.
        way_to = (lambda file: f"{urlsplit(origin()).path}/{file}") if address == NOT_FOUND else way_from(path)
        if response.status_code == 301:
            self.folder.put(path, self._leading_on(response["Location"], way_to), owner, contents=contents)
        elif response.status_code != 200 and address != NOT_FOUND:
            self.folder.forgo(path)
            # After a change, it may simply have left the site, and there will be another pass.
            if self.is_current():
                self.failed.append(address)
        elif isinstance(response, FileResponse):
            self.folder.put_large(path, _zipped(response), owner, contents)
        elif response.streaming:
            self.folder.put_large(path, response.streaming_content, owner, contents)
        elif response["Content-Type"].startswith("text/html"):
            html, links = relinked(response.text, way_to, discreet=discreet)
            digest = digest_of(self._undated(html).encode())
            self.folder.put(path, html.encode(), owner, digest=digest, contents=contents)
            return links
        else:
            self.folder.put(path, response.content, owner, contents=contents)
            if address == reverse("sitemap"):
                return re.findall(r"(/sitemap-[\w-]+\.xml)</loc>", response.text)
        return []

    def _leading_on(self, address: str, way_to: Callable[[str], str]) -> bytes:
        code = address.split("/")[1]
        with translation.override(code if code in LANGUAGES else own_language(self.site)):
            return render("as_files/moved", {"to": way_to(file_of(address))}).encode()

    def _undated(self, html: str) -> str:
        """A printed page that differs only in its day is as true as it was."""
        for line in self._datelines:
            html = html.replace(line, "")
        return html


def _dateline(language: str) -> str:
    with translation.override(language):
        return translation.gettext("As it stood on %(today)s.") % {
            "today": date_words(timezone.now().date().isoformat())
        }


def every_event() -> Iterator[EventDocument]:
    return _all(read.event_page)


def _all(listing: Callable[[int, str], tuple[int, read.Listing[Any]]]) -> Iterator[Any]:
    after: str | None = ""
    while after is not None:
        page = listing(_AT_ONCE, after)[1]
        yield from page.items
        after = page.next


def _zipped(response: FileResponse) -> Iterator[bytes]:
    """A file host may serve a stored web page as a page, in the site's origin. It cannot serve one that is in a zip."""
    assert response.file_to_stream
    with tempfile.TemporaryFile() as file, response.file_to_stream as stored:
        with zipfile.ZipFile(file, "w") as packed, packed.open(zipfile.ZipInfo(response.filename), "w") as inside:
            inside.writelines(iter(partial(stored.read, CHUNK), b""))
        file.seek(0)
        yield from iter(partial(file.read, CHUNK), b"")
