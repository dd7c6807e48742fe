"""A real server keeps the static copy current through a real rsync, and nothing outlives it."""

import json

import pytest

from tests.promises.public_outputs import where
from tests.static_site.destination.copies import URL, files_in
from tests.static_site.destination.test_destinations import RSYNC, has_ended

from .neighbours import need
from .program import eventually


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
