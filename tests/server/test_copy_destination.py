"""A real server keeps the static copy current through a real rsync, and nothing outlives it."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest

from tests.promises.public_outputs import where
from tests.static_site.destination.copies import URL, files_in
from tests.static_site.destination.test_destinations import RSYNC, has_ended

from .neighbours import need
from .program import ROOT, Server, eventually


@pytest.mark.usefixtures("ready_made")
def test_the_server_makes_the_copy_is_killed_in_an_upload_and_then_removes_her(program, tmp_path):
    need("rsync")
    (www := tmp_path / "www").mkdir()
    (script := tmp_path / "upload").write_text(
        f'if [ -e {tmp_path}/stall ]; then echo $$ > {tmp_path}/stalled; exec sleep 600; fi; exec "$@"'
    )
    program.variables = {"MEMORIAL_COPY_URL": URL, "MEMORIAL_COPY_COMMAND": f"sh {script} {RSYNC} {www}/"}
    enter = (
        "from tests.conftest import the_report; from tests.factories import published; source = the_report();"
        "published(source); print(published(source, 'Liesl Thornaby'))"
    )
    liesl = program.run("shell", "--no-imports", "--command", enter).stdout.strip()
    server = program.serve()
    assert eventually(lambda: program.sql("SELECT 1 FROM archive_copystatus WHERE sent_at IS NOT NULL"), 90)
    assert "Thornaby" in (www / "people" / liesl / "index.html").read_text()

    (tmp_path / "stall").touch()
    assert program.run("withdraw", liesl, "--reason", "Her parents asked.").returncode == 0
    assert eventually(lambda: (tmp_path / "stalled").exists() and (tmp_path / "stalled").read_text())
    assert server.get(f"/people/{liesl}/").status == 410
    server.process.kill()
    server.wait()
    assert eventually(lambda: has_ended(int((tmp_path / "stalled").read_text())))

    (tmp_path / "stall").unlink()
    server = program.serve()
    assert eventually(lambda: not (www / "people" / liesl).exists(), 90)
    # A cron job beside the server takes its turn.
    result = program.run("update_static", "--json")
    assert (result.returncode, json.loads(result.stdout)["people"]) == (0, 1)
    assert where("Thornaby", files_in(www)) == []
    assert (server.stop(), server.log) == (0, "")


@pytest.mark.usefixtures("ready_made")
def test_the_manuals_script_for_a_laptop_publishes_with_an_address_for_letters(on_sqlite, tmp_path):
    need("rsync")
    (www := tmp_path / "www").mkdir()
    script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/operators/laptop.md").read_text(), re.DOTALL)[1]
    script = script.replace("me@host.example:www/memorial", str(www)).replace("serve", "serve --port 0")
    enter = (
        "from tests.conftest import the_report; from tests.factories import published;"
        "from archive.curation.accounts.setup import operator; from archive.curation.site.settings import *;"
        "change_settings(operator(), {'contact': 'letters@town.example'}); print(published(the_report()))"
    )
    ines = on_sqlite.run("shell", "--no-imports", "--command", enter).stdout.strip()
    laptop = subprocess.Popen(
        ["sh", "-c", f'memorial() {{ {sys.executable} {ROOT}/manage.py "$@"; }}\n{script}'],
        cwd=on_sqlite.folder,
        env={"PATH": os.environ["PATH"], "HOME": str(tmp_path), "MEMORIAL_CAPTURE": "off"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    on_sqlite.started.append(laptop)
    server = Server(laptop)
    assert f"https://town.example/memorial/people/{ines}/" in server.get("/plaques/").text
    assert eventually((www / "people" / ines / "index.html").exists, 90)

    assert on_sqlite.run("withdraw", ines, "--reason", "Her parents asked.").returncode == 0
    os.killpg(laptop.pid, signal.SIGINT)
    assert server.wait() == 0, server.log
    assert where("Valderrey", files_in(www)) == []
    assert "mailto:letters@town.example" in (www / "write/index.html").read_text()
