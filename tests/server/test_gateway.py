"""What the gateway does with clients that stop, leave or send too much, on real granian."""

import hashlib
import http.client
import json
import select
import socket
import sys
import time
from contextlib import closing

import pytest

from .neighbours import free_ports, started
from .program import ROOT, eventually
from .visitor import Visitor


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    (port,) = free_ports(1)
    words = [sys.executable, "-m", "granian", "--interface=asginl", "--http=1", f"--port={port}"]
    words += ["--workers-kill-timeout=1", "tests.server.small_site:application"]
    with started(words, tmp_path_factory.mktemp("gateway"), port, PYTHONPATH=str(ROOT)) as process:
        yield Visitor(port)
        process.terminate()
        process.wait()


def begin(site, method, path="/", length=0):
    client = http.client.HTTPConnection("127.0.0.1", site.port, timeout=10)
    client.request(method, path, headers={"Content-Length": length})
    return closing(client)


def seen(response):
    return json.loads(response.text)


def test_an_upload_that_keeps_moving_may_take_longer_than_one_that_has_stopped_is_given(site):
    with begin(site, "POST", length=500_000) as slow, begin(site, "POST", length=10) as stopped:
        for _ in range(10):
            slow.send(bytes(50_000))
            time.sleep(0.2)

        assert json.load(slow.getresponse())["body"] == hashlib.sha256(bytes(500_000)).hexdigest()
        assert stopped.getresponse().status == 408
        assert stopped.sock is None, "The connection is closed."


def test_half_a_form_never_reaches_the_site(site):
    with begin(site, "POST", length=10) as client:
        client.send(b"half")
        client.sock.shutdown(socket.SHUT_WR)

        assert b" 200 " not in client.sock.recv(1000)


def test_a_body_of_no_stated_length_arrives_whole_and_has_the_same_limit(site):
    assert seen(site.ask("POST", "/", iter([b"one", b"two"])))["body"] == hashlib.sha256(b"onetwo").hexdigest()
    assert site.ask("POST", "/", iter([bytes(1_000_001)])).status == 413


def test_uploads_together_have_a_limit_which_never_stops_a_small_form_and_is_given_back(site):
    with begin(site, "POST", length=900_000) as one, begin(site, "POST", length=900_000) as other:
        one.send(bytes(600_000))
        other.send(bytes(600_000))
        assert site.ask("POST", "/", bytes(1000)).status == 200
        one.send(bytes(1))

        (refused, *_), _, _ = select.select([one.sock, other.sock], [], [], 10)
        assert b" 503 " in refused.recv(1000)
    assert eventually(lambda: site.ask("POST", "/", bytes(700_000)).status == 200)


def test_a_download_that_is_not_read_is_given_up_and_never_looks_whole(site):
    with begin(site, "GET", "/endless") as client:
        response = client.getresponse()
        assert eventually(lambda: not seen(site.get("/"))["downloads"])

        with pytest.raises(http.client.IncompleteRead):
            response.read()


def test_a_download_that_fails_never_looks_whole(site):
    with pytest.raises(http.client.IncompleteRead):
        site.get("/failing")


def test_a_download_ends_when_its_reader_leaves(site):
    with begin(site, "GET", "/endless") as client:
        client.getresponse().close()

    assert eventually(lambda: not seen(site.get("/"))["downloads"])


def test_the_site_is_told_the_path_as_it_was_sent_and_no_header_can_pose_as_the_proxys(site):
    told = seen(site.get("/Zo%C3%AB/%FF?q=%20", **{"X-Forwarded-For": "192.0.2.7", "X_Forwarded_For": "made up"}))

    assert (told["PATH_INFO"].encode("latin-1"), told["QUERY_STRING"]) == ("/Zoë/".encode() + b"\xff", "q=%20")
    assert (told["HTTP_X_FORWARDED_FOR"], told["REMOTE_ADDR"]) == ("192.0.2.7", "127.0.0.1")
