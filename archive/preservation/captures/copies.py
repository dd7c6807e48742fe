"""Read a copy of a source, whether it was uploaded or captured: its text, what it says of itself, and its origin."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from archive.preservation.child_process import SECONDS, Unreadable, call_in_child
from archive.values.errors import BadValue

from .addresses import Target
from .page_details import Offers, offers_of_page, offers_of_pdf
from .texts import decoded, is_page, is_pdf, text_of_file
from .warcs import is_warc, page_in

# What browsers, and the SingleFile extension, write at the top of a page that they save.
_SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")


@dataclass(frozen=True, slots=True)
class Copy:
    text: str = ""
    offers: Offers = field(default_factory=dict)
    origin: str = ""  # The web address that it came from, where that is known.


def read_copy(data: bytes, name: str, seconds: float = SECONDS) -> Copy:
    try:
        return call_in_child(f"{__name__}:decode_copy", Copy, data, name, seconds=seconds)
    except Unreadable:
        raise BadValue(_("This file is damaged, or too much for us to read. Paste its text instead.")) from None


def decode_copy(data: bytes, name: str) -> Copy:
    """For the child process."""
    if not is_warc(data):
        return _read(data, name)
    if not ((page := page_in(data)) and page.body):
        raise BadValue(_("This WARC file holds no web page, PDF or text."))
    body = page.body
    if page.charset and not is_pdf(body):
        # A label that is wrong, or names no encoding, leaves the page to speak for itself.
        with suppress(LookupError, ValueError):
            body = body.decode("cp1252" if page.charset in ("iso-8859-1", "latin1") else page.charset).encode()
    return _read(body, "page.html" if "html" in page.media_type else "", page.url)


def _read(data: bytes, name: str, origin: str = "") -> Copy:
    text, offers = text_of_file(data, name), {}
    if is_pdf(data):
        offers = offers_of_pdf(data)
    elif is_page(html := decoded(data), name):
        offers = offers_of_page(html)
        if not origin and (saved := _SAVED_FROM.search(html[:4096])):
            origin = saved[1]
    try:
        origin = str(Target.of(origin))
    except ValueError:
        origin = ""
    return Copy(text, offers, origin if len(origin) <= 2000 else "")
