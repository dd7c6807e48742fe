"""`memorial serve`, on loopback."""

import http.client
import os
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from archive.values.errors import Refused
from memorial.server import ports
from memorial.server.worker import TaskWorker

from .program import eventually, refusal

STYLESHEET = "/static/admin/css/base.css"


def test_an_empty_folder_becomes_a_working_site_with_a_link_for_the_first_administrator(program):
    server = program.serve()

    assert f"http://127.0.0.1:{server.port}/admin/setup/" in server.greeting
    home, setup = server.get("/"), server.get(server.setup_path)
    assert (home.status, home.getheader("Set-Cookie")) == (200, None)
    assert setup.status == 200
    assert "Path=/admin/" in setup.getheader("Set-Cookie")
    assert server.get(STYLESHEET).status == 200
    assert server.get("/nowhere/?q=Varnholt").status == 404
    stranger = server.get("/", Host="elsewhere.example")
    assert stranger.status == 400
    assert "MEMORIAL_URL" in stranger.text
    assert (server.stop(), server.log) == (0, "")


@pytest.mark.usefixtures("ready_made")
def test_an_https_address_is_printed_and_makes_cookies_secure(on_sqlite):
    server = on_sqlite.serve(MEMORIAL_URL="https://names.example.org/")

    page = server.get(server.setup_path, Host="names.example.org", X_Forwarded_Proto="https")

    assert "https://names.example.org/admin/setup/" in server.greeting
    assert page.status == 200
    assert "Secure" in page.getheader("Set-Cookie")
    assert "max-age" in page.getheader("Strict-Transport-Security")


def test_the_example_keeps_to_a_folder_of_its_own_whatever_database_is_named(on_sqlite):
    server = on_sqlite.serve("--example", DATABASE_URL="nonsense")

    assert "invented" in server.get("/").text.lower()
    assert [path.name for path in on_sqlite.home.iterdir()] == ["example"]


def test_a_port_in_use_gets_one_sentence_and_creates_nothing(on_sqlite):
    with socket.create_server(("127.0.0.1", 0)) as other:
        result = on_sqlite.run("serve", "--port", other.getsockname()[1])

    assert "already in use" in refusal(result)
    assert not on_sqlite.home.exists()


@pytest.mark.usefixtures("ready_made")
def test_a_second_server_cannot_share_the_port_but_can_follow_at_once(on_sqlite):
    first = on_sqlite.serve()
    first.get(STYLESHEET, Connection="close")

    assert "already in use" in refusal(on_sqlite.run("serve", "--port", first.port, MEMORIAL_HOME="second"))
    assert not (on_sqlite.folder / "second").exists()

    first.stop()
    assert on_sqlite.serve("--port", first.port).get(STYLESHEET).status == 200


def test_a_port_is_taken_from_the_moment_that_a_server_begins_to_start():
    port = ports.claim("127.0.0.1", 0)
    if not port.marker:
        pytest.skip("needs Linux")

    with port.marker, pytest.raises(Refused, match="already in use"):
        ports.claim("127.0.0.1", port.number)


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 0), (os.kill, signal.SIGHUP, 0), (os.kill, signal.SIGKILL, -signal.SIGKILL)],
    ids=["ctrl-c", "terminal closed", "killed"],
)
@pytest.mark.usefixtures("ready_made")
def test_however_the_server_is_stopped_it_leaves_no_process_behind(on_sqlite, send, number, status):
    server = on_sqlite.serve("--workers", 2)
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as idle_reader:
        idle_reader.request("GET", STYLESHEET)
        idle_reader.getresponse().read()

        sent = time.monotonic()
        send(server.process.pid, number)

        assert server.wait() == status
    assert time.monotonic() - sent < 9, "A process had to be killed."
    assert server.log == ""
    with pytest.raises(ConnectionRefusedError):
        server.get("/")


@pytest.mark.usefixtures("ready_made")
def test_a_request_in_hand_is_finished_when_a_service_manager_signals_every_process(on_postgresql):
    server = on_postgresql.serve()
    waiting = "SELECT pid FROM pg_locks WHERE NOT granted AND relation = 'archive_user'::regclass"
    with ThreadPoolExecutor() as reader, psycopg.connect(on_postgresql.database_url) as other:
        other.execute("LOCK TABLE archive_user")
        page = reader.submit(server.get, server.setup_path)
        assert eventually(lambda: on_postgresql.sql(waiting))

        os.killpg(server.process.pid, signal.SIGTERM)
        time.sleep(0.5)

    assert page.result().status == 200
    assert server.wait() == 0


@pytest.mark.usefixtures("ready_made")
def test_the_site_and_its_tasks_reconnect_when_the_database_drops_them(on_postgresql):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    server = on_postgresql.serve()
    assert server.get("/").status == 200

    assert on_postgresql.sql(f"SELECT pg_terminate_backend(pid, 5000) {others}")

    assert eventually(lambda: on_postgresql.sql(f"SELECT pid {others}"))
    assert server.get("/").status == 200
    assert server.stop() == 0


def test_background_work_goes_on_after_a_failure(caplog):
    answers = [RuntimeError("broken"), True, True, False]
    idle = threading.Event()

    def run_due():
        answer = answers.pop(0) if answers else idle.set()
        if isinstance(answer, Exception):
            raise answer
        return bool(answer)

    worker = TaskWorker(run_due, pause=0.01)
    worker.start()

    assert idle.wait(10)
    worker.stop(10)
    assert not worker.is_alive()
    assert [record.name for record in caplog.records] == ["memorial.server.worker"]
