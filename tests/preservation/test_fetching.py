"""The address rule is tested as a pure function, and fetching only against servers that these tests start."""

import gzip
import io
import socket
import time
from dataclasses import replace
from email.utils import formatdate

import pytest
from warcio.archiveiterator import ArchiveIterator

from archive.models import Failure
from archive.preservation.captures import warcs
from archive.preservation.captures.addresses import Target, is_public, is_reserved
from archive.preservation.captures.copies import decode_copy, read_copy
from archive.preservation.captures.fetcher import Limits, NotFetched, fetch
from archive.preservation.captures.warcs import write_warc
from archive.values.errors import BadValue
from tests.admin.sources.test_reading_a_source import pdf
from tests.server.neighbours import self_signed

from .conftest import ARTICLE, ONLY_OURS, Site, answer


def failure(url, limits=ONLY_OURS):
    with pytest.raises(NotFetched) as stopped:
        fetch(url, limits)
    return stopped.value.failure


def test_the_rule_admits_public_addresses_and_no_others():
    refused = """0.0.0.0 0.1.2.3 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.9
        192.0.2.1 192.168.1.1 198.18.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%lo
        fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1
        2001:db8::1 2130706433 0x7f.1 words"""
    assert [each for each in refused.split() if is_public(each)] == []
    assert all(map(is_public, ["11.0.0.1", "100.128.0.1", "172.32.0.1", "2a00::1"]))


def test_names_set_aside_for_examples_and_private_use_are_known_without_looking_them_up():
    assert all(map(is_reserved, ["localhost", "news.example", "WWW.Example.ORG.", "printer.local", "db.internal"]))
    assert not any(map(is_reserved, ["counterexample.org", "example.news", "latest"]))


@pytest.mark.parametrize(
    "url", ["file:///notes", "ftp://a.example/", "http://me:pw@a.example/", "http:///", "http://a b/"]
)
def test_only_plain_web_addresses_are_targets(url):
    with pytest.raises(ValueError, match="web address"):
        Target.of(url)


def test_an_address_is_sent_as_ascii_that_cannot_break_out_of_its_line():
    assert str(Target.of("https://Café.example:443/año 1?q=a b\r\nX: y#z")) == (
        "https://xn--caf-dma.example/a%C3%B1o%201?q=a%20bX:%20y"
    )


def test_a_host_is_the_one_that_a_browser_would_go_to():
    assert Target.of("https://Straße.example/").host == "xn--strae-oqa.example"
    assert Target.of("https://old_site.example/").host == "old_site.example"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1"])
def test_by_default_our_own_machine_is_refused_before_any_connection(site, host):
    assert failure(f"http://{host}:{site.server_port}/", Limits()) == Failure.NOT_PUBLIC
    assert site.connections == 0


def test_every_hop_is_held_to_the_rule(site):
    with Site("127.0.0.2") as inner:
        site.pages = {"/a": answer(status=301, Location="/b"), "/b": answer(status=302, Location=f"{inner.url}/c")}
        assert failure(f"{site.url}/a") == Failure.NOT_PUBLIC
        assert (site.asked, inner.connections) == (["/a", "/b"], 0)


def test_a_name_is_looked_up_once_and_the_address_that_was_checked_is_the_one_used(site, monkeypatch):
    answers = iter([["127.0.0.2", "127.0.0.1"], ["127.0.0.2"]])
    with Site("127.0.0.2") as inner:
        ports = {"127.0.0.1": site.server_port, "127.0.0.2": inner.server_port}

        def changing(host, port, **more):
            return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (ip, ports[ip])) for ip in next(answers)]

        monkeypatch.setattr(socket, "getaddrinfo", changing)
        site.pages["/a"] = answer(status=302, Location="/b")
        assert failure(f"{site.url}/a") == Failure.NOT_PUBLIC
        assert (site.asked, inner.connections) == (["/a"], 0)


def trickle(wire):
    wire.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    for _ in range(400):
        wire.write(b"x")
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (trickle, Failure.TOO_SLOW),
        (answer(Content_Length=10**12), Failure.TOO_LARGE),
        (answer(b"x" * 200_000, Content_Length=None), Failure.TOO_LARGE),
        (answer(status=302, Location="/page"), Failure.REDIRECTS),
        (answer(status=302, Location="file:///notes"), Failure.NOT_PUBLIC),
        (answer(status=302, Location="/"), Failure.GONE),
        (answer(status=410), Failure.GONE),
        (answer(status=403), Failure.TURNED_AWAY),
        (answer(status=503), Failure.BROKEN),
        (answer(status=503, Retry_After=60), Failure.BUSY),
        (answer(status=429), Failure.BUSY),
        (answer(status=302, Location="/#/"), Failure.GONE),
        (b"HTTP/1.1 103 Early Hints\r\n\r\n", Failure.BROKEN),
        (answer("Cut sh", Content_Length=500), Failure.BROKEN),
        (b"Not the web at all\r\n", Failure.BROKEN),
    ],
    ids=lambda each: each if isinstance(each, Failure) else "",
)
def test_a_page_that_cannot_be_had_says_why(site, page, expected):
    site.pages = {"/page": page, "/": answer("Front page")}
    seconds = 0.3 if expected == Failure.TOO_SLOW else 10
    assert failure(f"{site.url}/page", replace(ONLY_OURS, seconds=seconds, size=100_000)) == expected


def test_https_needs_a_certificate_that_is_trusted(tmp_path, monkeypatch):
    tls, certificate = self_signed(tmp_path)
    with Site(tls=tls) as site:
        site.pages["/story"] = answer(ARTICLE)
        assert failure(f"{site.url}/story") == Failure.CERTIFICATE
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        (hop,) = fetch(f"{site.url}/story", ONLY_OURS)
        assert hop.head + hop.body == site.pages["/story"]


@pytest.mark.parametrize("coding", ["chunked", "Chunked"])
def test_the_warc_holds_every_hop_and_reads_back_as_the_page(site, coding):
    packed = gzip.compress("<html><p>Погибли одиннадцать.".encode("koi8-r"))
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    how = {"Content_Encoding": "gzip", "Transfer_Encoding": coding, "Content_Length": None}
    site.pages = {
        "/old": answer("Moved", status=301, Location="/año"),
        "/a%C3%B1o": answer(chunked, Content_Type="text/html; charset=KOI8-R", **how),
    }
    warc = write_warc(fetch(f"{site.url}/old", ONLY_OURS))
    records = [
        (each.rec_type, each.raw_stream.read()) for each in ArchiveIterator(io.BytesIO(warc), check_digests="raise")
    ]
    assert [body for kind, body in records if kind == "response"] == [b"Moved", chunked]
    assert [kind for kind, _ in records].count("request") == 2
    for saved in (warc, gzip.decompress(warc)):
        copy = read_copy(saved, "anything")
        assert (copy.text, copy.origin) == ("Погибли одиннадцать.", f"{site.url}/a%C3%B1o")


def captured(site, page):
    site.pages["/page"] = page
    return write_warc(fetch(f"{site.url}/page", ONLY_OURS))


HINTS = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 102 Processing\r\n\r\n"


@pytest.mark.parametrize(
    ("before", "page"),
    [
        (HINTS, answer("<p>Eleven were lost.")),
        (b"", answer("<p>Eleven were lost.").replace(b"Status", "Хорошо".encode("koi8-r"))),
        (b"", answer("<p>Eleven were lost.", Set_Cookie="año=é; Path=/")),
    ],
)
def test_an_unusual_answer_is_stored_as_it_came_and_read(site, before, page):
    warc = captured(site, before + page)
    assert page in gzip.decompress(warc) and b"Early Hints" not in gzip.decompress(warc)
    for record in ArchiveIterator(io.BytesIO(warc), check_digests="raise"):
        record.raw_stream.read()
    assert read_copy(warc, "").text == "Eleven were lost."


def test_a_redirect_to_a_page_of_a_site_that_is_one_script_is_not_a_dead_link(site):
    site.pages = {"/page": answer(status=301, Location="/#/stories/11"), "/": answer("The site")}
    assert fetch(f"{site.url}/page", ONLY_OURS)[-1].status == 200


@pytest.mark.parametrize(("said", "seconds"), [("120", 120), (lambda: formatdate(time.time() + 900), 900), ("soon", 0)])
def test_a_busy_site_says_when_to_come_back_in_seconds_or_by_a_date(site, said, seconds):
    site.pages["/page"] = answer(status=429, Retry_After=said() if callable(said) else said)
    with pytest.raises(NotFetched) as stopped:
        fetch(f"{site.url}/page", ONLY_OURS)
    assert stopped.value.retry_after == pytest.approx(seconds, abs=60)


LOST = "<p>Погибли одиннадцать человек, и город помнит каждого из них по имени.".encode()


@pytest.mark.parametrize(
    ("label", "body", "text"),
    [
        ("; charset=utf-8", LOST + b"\x92", LOST[3:].decode() + "\ufffd"),
        ("", b'<meta charset="utf-8">' + LOST + b"\x92", LOST[3:].decode() + "\ufffd"),
        # Too short to detect, and behind a long head.
        ("", b"<head>" + b" " * 600 + b'<meta charset="iso-8859-2"><p>\xa3\xf3d\xbc', "Łódź"),
        ("; charset=latin1", b"<p>Oster\x92s", "Oster’s"),
        ("; charset=none", LOST, LOST[3:].decode()),
    ],
)
def test_a_page_is_decoded_as_a_browser_decodes_it(site, label, body, text):
    assert decode_copy(captured(site, answer(body, Content_Type=f"text/html{label}")), "").text == text


def test_a_page_that_was_saved_from_a_browser_is_not_ruined_by_one_bad_byte():
    assert decode_copy(b'<meta charset="utf-8">' + LOST + b"\x92", "saved.html").text == LOST[3:].decode() + "\ufffd"


@pytest.mark.parametrize("label", ["application/octet-stream", "application/x-download", None])
def test_a_pdf_is_read_whatever_it_is_sent_as(site, label):
    assert "Eleven" in decode_copy(captured(site, answer(pdf("Eleven"), Content_Type=label)), "").text


def test_a_small_warc_that_unpacks_into_a_huge_page_is_refused(site):
    site.pages["/page"] = answer(gzip.compress(b" " * (warcs.LARGEST_FILE + 1)), Content_Encoding="gzip")
    with pytest.raises(BadValue, match="limit of 50 MB"):
        read_copy(write_warc(fetch(f"{site.url}/page", ONLY_OURS)), "page.warc.gz")


@pytest.mark.parametrize(
    "data", [b"WARC/9 and nothing", b"WARC/1.0\r\nWARC-Type: response\r\nContent-Length: x\r\n\r\n"]
)
def test_a_damaged_warc_is_refused_in_words(data):
    with pytest.raises(BadValue, match="WARC"):
        read_copy(data, "page.warc")
