"""Readers are served while slow clients hang on, with our proxy and with none."""

import http.client
import resource
import shutil
import socket
import ssl
from contextlib import ExitStack, closing

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from .neighbours import caddy, free_ports
from .program import Program
from .visitor import Visitor

# More than the system's buffers take, so that a reader who does not read holds the server up.
PAGE = b"<!doctype html><html><p>Eleven were lost.</p><!--" + b"x" * 12_000_000 + b"--></html>"
DOWNLOAD = "/admin/source-files/1/"
FORM = "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 5000\r\n"


@pytest.fixture(scope="module")
def moderator(tmp_path_factory, empty_sqlite):
    with closing(Program(tmp_path_factory.mktemp("slow"))) as program:
        program.home.mkdir()
        shutil.copy(empty_sqlite, program.home / "archive.sqlite3")
        server = program.serve()
        visitor = Visitor(server.port)
        visitor.set_up(server.setup_path)
        visitor.submit("/admin/sources/add/", title="A page", file=SimpleUploadedFile("page.html", PAGE))
        yield visitor
        assert (server.stop(), server.log) == (0, "")


@pytest.fixture(scope="module", params=["no proxy", "caddy"])
def site(request, moderator, tmp_path_factory):
    if request.param == "no proxy":
        yield moderator
        return
    https, http = free_ports(2)
    with caddy(tmp_path_factory.mktemp("proxy") / "caddy", https, http, moderator.port) as authority:
        yield Visitor(https, ssl.create_default_context(cafile=authority), moderator.cookies)


@pytest.fixture
def begin():
    """Sends the start of a request, and leaves the connection open until the test ends."""

    def send(site, start, rest=""):
        client = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), timeout=10))
        if site.tls:
            client = stack.enter_context(site.tls.wrap_socket(client, server_hostname="localhost"))
        cookies = "; ".join(f"{name}={each.value}" for name, each in site.cookies.items())
        client.sendall(f"{start} HTTP/1.1\r\nHost: localhost\r\nCookie: {cookies}\r\n{rest}".encode())
        return client

    with ExitStack() as stack:
        yield send


def answer(client):
    response = http.client.HTTPResponse(client)
    response.begin()
    return response


def test_stalled_uploads_keep_no_reader_waiting_and_can_go_on_later(site, begin):
    body = f"csrfmiddlewaretoken={site.cookies['csrftoken'].value}&title={site.port}&pasted=".ljust(5000, "a")
    stalled = [begin(site, "POST /admin/login/", f"{FORM}Expect: 100-continue\r\n\r\n") for _ in range(8)]
    for client in stalled:
        assert b"100 Continue" in client.recv(1000), "The server has begun to wait for it."
    late = begin(site, "POST /admin/sources/add/", f"{FORM}\r\n{body[:100]}")

    assert site.get("/people/").status == 200

    late.sendall(body[100:].encode())
    assert answer(late).status == 302


def test_downloads_that_are_not_read_keep_no_reader_waiting_and_can_go_on_later(site, begin):
    downloads = [answer(begin(site, f"GET {DOWNLOAD}", "\r\n")) for _ in range(6)]

    assert site.get("/people/").status == 200
    assert downloads[0].read() == PAGE


def test_unfinished_headers_keep_no_reader_waiting(site, begin):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(most[0], 2000), most[1]))
    # By itself granian takes 1,024 connections. Caddy passes none of these on.
    for _ in range(8 if site.tls else 1100):
        begin(site, "GET /")

    assert site.get("/people/").status == 200


def test_a_request_that_is_too_large_is_refused_before_it_is_sent(moderator, begin):
    huge = "Content-Length: 300000000\r\n\r\n"

    desk, letter = (answer(begin(moderator, f"POST {path}", huge)) for path in ("/admin/sources/add/", "/write/"))

    assert (desk.status, letter.status) == (413, 413)
    assert b"256 MB" in desk.read()
    assert b"That attachment is too large" in letter.read()
