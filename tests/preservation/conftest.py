"""A data folder of each test's own, and web servers on loopback that the tests start."""

import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from django.core.management import call_command

from archive.curation.sources import captures
from archive.preservation.captures.fetcher import Limits
from tests.admin.conftest import as_administrator, as_contributor, as_reviewer  # noqa: F401

ONLY_OURS = Limits(seconds=10, may_connect_to=lambda address: address == "127.0.0.1")
ARTICLE = """<!doctype html><html><head><title>Town names its dead | The Averil Courier</title>
<meta property="og:site_name" content="The Averil Courier"><meta name="author" content="Józefa Kalinar">
<meta property="article:published_time" content="1994-11-18T23:30:00-05:00"><script>document.title = "ran"</script>
</head><body><nav>Menu</nav><p>Eleven were lost.</p><p>A vigil was held.</p></body></html>"""


@pytest.fixture
def home(settings, tmp_path):
    settings.MEMORIAL_HOME = tmp_path / "home"
    settings.MEMORIAL_HOME.mkdir()
    return settings.MEMORIAL_HOME


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def start_afresh(settings, tmp_path):
    """An empty database and a new data folder, as after the loss of a server."""

    def start():
        call_command("flush", interactive=False, verbosity=0, inhibit_post_migrate=True)
        settings.MEMORIAL_HOME = Path(tempfile.mkdtemp(dir=tmp_path))

    return start


def answer(body=b"", status=200, **headers):
    body = body.encode() if isinstance(body, str) else body
    headers = {"Content_Type": "text/html", "Content_Length": len(body)} | headers
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items() if value is not None)
    return f"HTTP/1.1 {status} Status\r\n{lines}\r\n".encode() + body


class Site(ThreadingHTTPServer):
    """`pages` holds each path's raw answer, or a function that writes it."""

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__((host, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages, self.asked, self.connections = {}, [], 0
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def handle_error(self, request, client_address):
        """A client that hangs up is what several tests are about."""

    def __exit__(self, *raised):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path, answer(status=404))
        page(self.wfile) if callable(page) else self.wfile.write(page)


@pytest.fixture
def site():
    with Site() as started:
        yield started


@pytest.fixture
def web(site, settings, monkeypatch, home):
    """Visits are made, and can reach this site alone."""
    settings.MEMORIAL_CAPTURE = True
    monkeypatch.setattr(captures, "LIMITS", ONLY_OURS)
    site.pages["/story"] = answer(ARTICLE)
    return site
