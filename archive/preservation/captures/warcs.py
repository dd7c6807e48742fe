"""Write a fetched page as a WARC file, and find the page in one."""

import io
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from email.message import Message
from itertools import islice
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException
from warcio.warcwriter import WARCWriter

from archive.values.errors import BadValue

from .texts import LARGEST_FILE

if TYPE_CHECKING:  # Reading must work without the models.
    from .fetcher import Exchange

_READABLE = ("text/html", "application/xhtml+xml", "application/pdf", "text/plain")
_MOST_RECORDS = 2000
# A small file can unpack into an enormous one.
_MOST_UNPACKED = 8 * LARGEST_FILE


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    media_type: str
    charset: str
    body: bytes


def write_warc(hops: Sequence["Exchange"]) -> bytes:
    """Each request and response, redirects included."""
    writer = WARCWriter(file := io.BytesIO(), gzip=True, warc_version="1.1")
    writer.write_record(writer.create_warcinfo_record("page.warc.gz", {"software": "Memorial"}))
    for hop in hops:
        request, response = (
            writer.create_warc_record(
                str(hop.target), kind, io.BytesIO(data), len(data), warc_headers_dict={"WARC-IP-Address": hop.ip}
            )
            for kind, data in (("request", hop.request), ("response", hop.response))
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
            header = Message()
            header["Content-Type"] = (record.http_headers if served else record.rec_headers).get_header(
                "Content-Type", ""
            )
            url, media_type = record.rec_headers.get_header("WARC-Target-URI", ""), header.get_content_type()
            if (
                media_type not in _READABLE
                or not url.startswith(("http://", "https://"))
                or url.endswith("/robots.txt")
            ):
                continue
            if len(body := record.content_stream().read(LARGEST_FILE + 1)) > LARGEST_FILE:
                raise BadValue(_("The page in this file is larger than the limit of %d MB.") % (LARGEST_FILE >> 20))
            unpacked += len(body)
            page = Page(url, media_type, header.get_content_charset(""), body)
            if media_type != "text/plain":
                return page
            plain = plain or page
    except BadValue:
        raise
    except (ArchiveLoadFailed, StatusAndHeadersParserException, zlib.error, EOFError, ValueError, AttributeError):
        raise BadValue(_("This WARC file is damaged, and could not be read.")) from None
    return plain
