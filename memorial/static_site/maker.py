"""Make what is in each file of a copy, from the site's own answers. It writes nothing."""

import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.http import FileResponse
from django.urls import reverse
from django.utils import timezone, translation

from archive.public import read
from archive.public.documents import Bundle, EventDocument, PersonDocument
from memorial.api.files import CHUNK
from memorial.pages.languages import LANGUAGES, origin, other_origin, own_language
from memorial.pages.phrases import date_words
from memorial.pages.templates import render

from .answers import NOT_FOUND, answer, as_if_at
from .contents import Contents, contents_of, headings_of, versions_of
from .digests import digest_of
from .links import file_of, owner_of, relinked, way_from
from .people import references, whole_page


class Made(NamedTuple):
    contents: Contents
    body: bytes | Iterable[bytes] | None  # None if the site could not serve it.
    digest: str = ""  # Where it is not simply that of the body.
    links: Iterable[str] = ()  # The addresses that it leads to, of those that have the same owner.


class Maker:
    """For one pass. It can be sent to another process."""

    def __init__(self, site: read.Site, events: Iterable[EventDocument]) -> None:
        self.site, self._origin = site, other_origin.get()
        self.headings, self.versions = headings_of(events), versions_of(site)
        self.roots = ["" if code == own_language(site) else f"/{code}" for code in site.offered_languages]
        self._datelines = [_dateline(code) for code in site.offered_languages]

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        other_origin.set(self._origin)

    def file_at(self, address: str) -> Made:
        with read.noting() as noted:
            response: Any = answer(address, self.site)
        text = response.get("Location") or ("" if response.streaming else response.content.decode(errors="ignore"))
        contents = contents_of(address, noted, text, self.headings, self.versions)
        # The host shows its page for what is not found at any depth, where a relative link would lead astray.
        way_to = _from_the_top if address == NOT_FOUND else way_from(file_of(address))
        if response.status_code == 301:
            return Made(contents, self._leading_on(response["Location"], way_to))
        if response.status_code != 200 and address != NOT_FOUND:
            return Made(contents, None)
        if response.streaming:
            large = _zipped(response) if isinstance(response, FileResponse) else response.streaming_content
            return Made(contents, large)
        if response["Content-Type"].startswith("text/html"):
            return self._page(contents, *relinked(text, way_to))
        parts = re.findall(r"(/sitemap-[\w-]+\.xml)</loc>", text) if address == reverse("sitemap") else ()
        return Made(contents, response.content, links=parts)

    def pages_of(self, records: tuple[PersonDocument, Bundle]) -> list[Made]:
        """One in each language. Their references are the same in all."""
        (person, bundle), pages = records, []
        files = as_if_at("/", self.site, lambda _request: references(person, self.site))
        for root in self.roots:
            address = f"{root}/people/{person.id}/"
            with read.noting() as noted:
                html = as_if_at(address, self.site, lambda _request: whole_page(person, bundle, self.site))
            noted.update(bundle.events, bundle.sources, (fact.value.text for fact in person.facts_of("relative")))
            contents = contents_of(address, noted, html, self.headings, self.versions)
            held = {f"{address}reference.{extension}": each for extension, each in files.items()}
            html, links = relinked(html, way_from(file_of(address)), discreet=not person.for_search_engines, held=held)
            pages.append(self._page(contents, html, [each for each in links if "/portraits/" in each]))
        return pages

    def _page(self, contents: Contents, html: str, links: Iterable[str]) -> Made:
        """A printed page that differs only in its day is as true as it was."""
        undated, owner = html, owner_of(contents.address)
        for line in self._datelines:
            undated = undated.replace(line, "")
        onward = [each for each in links if owner_of(each) == owner]
        return Made(contents, html.encode(), digest_of(undated.encode()), onward)

    def _leading_on(self, address: str, way_to: Callable[[str], str]) -> bytes:
        code = address.split("/")[1]
        with translation.override(code if code in LANGUAGES else own_language(self.site)):
            return render("as_files/moved", {"to": way_to(file_of(address))}).encode()


def _from_the_top(file: str) -> str:
    return f"{urlsplit(origin()).path}/{file}"


def _dateline(language: str) -> str:
    with translation.override(language):
        return translation.gettext("As it stood on %(today)s.") % {
            "today": date_words(timezone.now().date().isoformat())
        }


def _zipped(response: FileResponse) -> Iterator[bytes]:
    """A file host may serve a stored web page as a page, in the site's origin. It cannot serve one that is in a zip."""
    assert response.file_to_stream
    with tempfile.TemporaryFile() as file, response.file_to_stream as stored:
        with zipfile.ZipFile(file, "w") as packed, packed.open(zipfile.ZipInfo(response.filename), "w") as inside:
            inside.writelines(iter(partial(stored.read, CHUNK), b""))
        file.seek(0)
        yield from iter(partial(file.read, CHUNK), b"")
