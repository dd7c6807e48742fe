"""Other programs that an archive runs beside, each started on loopback: a proxy, a pooler, an S3 server."""

import json
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import psycopg
import pytest

from archive.preservation.files.buckets import BucketStore

from .program import ROOT, eventually

KEY_ID, SECRET = "invented-id", "invented-secret"
READER_ID = "may-only-read"


def need(program):
    if not (found := shutil.which(program)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not on PATH.")
    return found


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def self_signed(folder):
    """A server's side of TLS for 127.0.0.1, and the certificate that a client must trust."""
    key, certificate = folder / "key", folder / "certificate"
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=ours"
    where = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*making.split(), *where], check=True, capture_output=True)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    return tls, certificate


def shakes_hands(port, authority):
    with socket.create_connection(("127.0.0.1", port)) as client, suppress(ssl.SSLError):
        ssl.create_default_context(cafile=authority).wrap_socket(client, server_hostname="localhost").close()
        return True
    return False


@contextmanager
def started(words, folder, port, **variables):
    with (folder / "log").open("w") as log:
        variables = {"PATH": os.environ["PATH"], "HOME": str(folder), **variables}
        process = subprocess.Popen(words, cwd=folder, env=variables, stdout=log, stderr=log)
    try:
        assert eventually(lambda: listens(port) or process.poll() is not None, 90)
        assert process.poll() is None, (folder / "log").read_text()
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def caddy(folder, https, http, upstream):
    """Our own Caddyfile, on ports of the test's, with a certificate that Caddy signs itself. Gives its authority."""
    folder.mkdir()
    local = "{\nadmin off\nlocal_certs\nskip_install_trust\ndefault_bind 127.0.0.1\n"
    local += f"http_port {http}\nhttps_port {https}\n"
    text = (ROOT / "deploy/Caddyfile").read_text().replace("\n{\n", f"\n{local}", 1)
    assert "local_certs" in text
    (folder / "Caddyfile").write_text(text.replace("lb_try_duration 10s", "lb_try_duration 1s"))
    variables = {"MEMORIAL_HOST": "localhost", "MEMORIAL_UPSTREAM": f"127.0.0.1:{upstream}"}
    with started([need("caddy"), "run", "--config", "Caddyfile"], folder, https, **variables):
        assert eventually(lambda: "certificate obtained" in (folder / "log").read_text())
        authority = next(folder.rglob("root.crt"))
        # The certificate is made a moment before it is in use.
        assert eventually(lambda: shakes_hands(https, authority))
        yield authority


@contextmanager
def pgbouncer(folder, database_url, mode="transaction"):
    """Gives the database's address by way of it. Each transaction gets another of its connections than the last."""
    folder.mkdir()
    (port,), url = free_ports(1), urlsplit(database_url)
    (folder / "users").write_text(f'"{url.username}" "{url.password}"\n')
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host={url.hostname} port={url.port or 5432}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = scram-sha-256\nauth_file = users\npool_mode = {mode}\nserver_round_robin = 1\n"
        + ("user = nobody\n" if os.geteuid() == 0 else "")  # It will not run as root.
    )
    with started([need("pgbouncer"), "pgbouncer.ini"], folder, port):
        pooled = url._replace(netloc=f"{url.username}:{url.password}@127.0.0.1:{port}").geturl()
        if mode == "transaction":
            with ExitStack() as stack:
                for _ in range(3):
                    stack.enter_context(psycopg.connect(pooled)).execute("SELECT 1")
        yield pooled


@contextmanager
def seaweedfs(folder):
    """Gives the variables that name a folder of a new bucket in it."""
    folder.mkdir()
    identity = {"name": "test", "credentials": [{"accessKey": KEY_ID, "secretKey": SECRET}], "actions": ["Admin"]}
    reader = {"name": "reader", "credentials": [{"accessKey": READER_ID, "secretKey": SECRET}], "actions": ["Read"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity, reader]}))
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    words = [need("weed"), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
    words += ["-master.peers=none", "-master.volumeSizeLimitMB=16", "-volume.max=20", "-volume.minFreeSpace=0"]
    words += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-filer.localSocket=filer", "-s3.localSocket=s3"]
    with started([*words, *(f"-{name}={port}" for name, port in ports.items())], folder, ports["s3.port"]):
        endpoint = f"http://127.0.0.1:{ports['s3.port']}"
        BucketStore(endpoint, "memorial", "", KEY_ID, SECRET, "us-east-1").client.create_bucket(Bucket="memorial")
        yield {
            "MEMORIAL_S3_URL": f"{endpoint}/memorial/town",
            "MEMORIAL_S3_KEY_ID": KEY_ID,
            "MEMORIAL_S3_SECRET": SECRET,
        }
