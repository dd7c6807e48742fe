"""Write a fetched page as a WARC file, and find the page in one."""

import io
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParserException
from warcio.warcwriter import WARCWriter

from archive.values.errors import BadValue

from .texts import LARGEST_FILE, is_pdf

if TYPE_CHECKING:  # Reading must work without the models.
    from .fetcher import Exchange

_READABLE = ("text/html", "application/xhtml+xml", "text/plain")
_MOST_RECORDS = 2000
# A small file can unpack into an enormous one.
_MOST_UNPACKED = 8 * LARGEST_FILE


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    content_type: str  # The whole header.
    body: bytes


class _Verbatim(StatusAndHeaders):  # type: ignore[misc]
    """warcio would take a head apart and write it afresh, which fails on much that is not ASCII."""

    def __init__(self, head: bytes) -> None:
        super().__init__("as it came", [])
        self.head = head

    def to_ascii_bytes(self, filter_func: object = None) -> bytes:
        return self.head


def write_warc(hops: Sequence["Exchange"]) -> bytes:
    """Each request and response, redirects included."""
    writer = WARCWriter(file := io.BytesIO(), gzip=True, warc_version="1.1")
    writer.write_record(writer.create_warcinfo_record("page.warc.gz", {"software": "Memorial"}))
    for hop in hops:
        url, more = str(hop.target), {"WARC-IP-Address": hop.ip}
        request, response = (
            writer.create_warc_record(
                url, kind, io.BytesIO(body), len(body), warc_headers_dict=more, http_headers=_Verbatim(head)
            )
            for kind, head, body in (("request", hop.request, b""), ("response", hop.head, hop.body))
        )
        writer.write_request_response_pair(request, response)
    return file.getvalue()


def is_warc(data: bytes) -> bool:
    try:
        start = zlib.decompressobj(31).decompress(data[:4096], 16) if data[:2] == b"\x1f\x8b" else data
    except zlib.error:
        return False
    return start.startswith(b"WARC/")


def page_in(warc: bytes) -> Page | None:
    """The first web page or PDF that was served whole, or else the first plain text."""
    plain, unpacked = None, 0
    try:
        for record in islice(ArchiveIterator(io.BytesIO(warc)), _MOST_RECORDS):
            if record.length is None or (unpacked := unpacked + record.length) > _MOST_UNPACKED:
                break
            served = record.rec_type == "response" and record.http_headers
            if not (record.http_headers.get_statuscode() == "200" if served else record.rec_type == "resource"):
                continue
            content_type = (record.http_headers if served else record.rec_headers).get_header("Content-Type", "")
            media_type = content_type.partition(";")[0].strip().lower() or "text/plain"
            url = record.rec_headers.get_header("WARC-Target-URI", "")
            if not url.startswith(("http://", "https://")) or url.endswith("/robots.txt"):
                continue
            if served and (coding := record.http_headers.get_header("Transfer-Encoding")):
                record.http_headers.replace_header("Transfer-Encoding", coding.lower())  # warcio knows no capitals.
            # A PDF is sent under many types, "application/octet-stream" above all.
            if not is_pdf(body := (content := record.content_stream()).read(1024)) and media_type not in _READABLE:
                continue
            if len(body := body + content.read(LARGEST_FILE)) > LARGEST_FILE:
                raise BadValue(_("The page in this file is larger than the limit of %d MB.") % (LARGEST_FILE >> 20))
            unpacked += len(body)
            page = Page(url, content_type, body)
            if media_type != "text/plain" or is_pdf(body):
                return page
            plain = plain or page
    except BadValue:
        raise
    except (ArchiveLoadFailed, StatusAndHeadersParserException, zlib.error, EOFError, ValueError, AttributeError):
        raise BadValue(_("This WARC file is damaged, and could not be read.")) from None
    return plain
