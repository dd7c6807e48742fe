"""Drives `memorial` as an operator does."""

import http.client
import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psycopg

ROOT = Path(__file__).resolve().parents[2]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def refusal(result, status=1):
    """The one line with which the program refused."""
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


class Program:
    def __init__(self, folder, database_url=None):
        self.folder = folder
        self.home = folder / "data"
        self.database_url = database_url
        self.variables = {}
        self.started = []

    def start(self, *words, launcher=(ROOT / "manage.py",), **variables):
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("MEMORIAL_")}
        inherited |= {"MEMORIAL_CAPTURE": "off", **self.variables}
        process = subprocess.Popen(
            [sys.executable, *launcher, *map(str, words)],
            cwd=self.folder,
            env=inherited | {"DATABASE_URL": self.database_url or "", "PYTHONPATH": str(ROOT)} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
            # A background job ignores Ctrl-C, and one under nohup a closed terminal. That would be inherited.
            preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGHUP)],
        )
        self.started.append(process)
        return process

    def run(self, *words, **variables):
        process = self.start(*words, **variables)
        output, errors = process.communicate(timeout=90)
        return subprocess.CompletedProcess(words, process.returncode, output, errors)

    def open(self, **variables):
        """Run a command that needs the archive and does nothing more."""
        return self.run("shell", "--no-imports", "--command", "pass", **variables)

    def serve(self, *words, **variables):
        return Server(self.start("serve", "--port", 0, "--workers", 1, *words, **variables))

    def sql(self, statement):
        if self.database_url:
            connection = psycopg.connect(self.database_url, autocommit=True)
        else:
            connection = sqlite3.connect(self.home / "archive.sqlite3", isolation_level=None)
        with closing(connection):
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def close(self):
        for process in self.started:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.communicate()
        for reserve in self.folder.glob("*/reserve"):  # pytest keeps the folders of its last runs.
            reserve.unlink()


class Server:
    def __init__(self, process):
        self.process = process
        self.greeting = ""
        while "/admin/" not in self.greeting:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            self.greeting += line
        self.port = int(re.search(r"(?:127\.0\.0\.1:|, port )(\d+)", self.greeting)[1])
        link = re.search(r"/admin/setup/\S+", self.greeting)
        self.setup_path = link and link[0]

    def get(self, path, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("GET", path, headers={key.replace("_", "-"): value for key, value in headers.items()})
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def wait(self):
        """Every process of the server holds its pipes, so this returns only when the last of them has gone."""
        self.log = self.process.communicate(timeout=30)[1]
        return self.process.returncode

    def stop(self):
        self.process.terminate()
        return self.wait()
