"""On a small file system of its own, which another program has filled to the last byte."""

import os
import shutil
import subprocess
from contextlib import closing, suppress

import pytest

from tests.conftest import PASSWORD

from .program import Program, refusal
from .visitor import Visitor

SET_UP = f"""
from archive.curation.accounts.setup import create_first_administrator, first_administrator_token, operator
from archive.curation.sources.records import SourceDetails, add_source
from tests.factories import published
create_first_administrator(first_administrator_token(), "ada", "Ada", {PASSWORD!r})
source = add_source(operator(), SourceDetails("Report of the inquiry", "official"))
print(*(published(source, name) for name in ("Ines Valderrey", "Mara Oster", "Tobit Quell")))
"""


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", folder], capture_output=True)
    if mounted.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the right to mount a tmpfs")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with (disk / "ballast").open("ab", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(1 << 20))
    assert shutil.disk_usage(disk).free == 0


def test_a_full_disk_stops_neither_a_take_down_nor_the_site_nor_a_backup(small_disk, empty_sqlite, tmp_path):
    with closing(Program(small_disk)) as program:
        program.variables["TMPDIR"] = str(small_disk)
        program.home.mkdir()
        shutil.copy(empty_sqlite, program.home / "archive.sqlite3")
        ines, mara, tobit = program.run("shell", "--no-imports", "--command", SET_UP).stdout.split()

        fill(small_disk)
        assert program.run("withdraw", ines, "--reason", "Asked").stdout == "Withdrawn.\n"
        assert ines in (program.home / "removals.jsonl").read_text()
        assert (program.home / "reserve").stat().st_size > 24 << 20  # What was not needed is kept back again.

        fill(small_disk)
        assert program.run("backup", tmp_path / "backup.zip").returncode == 0
        fill(small_disk)
        assert "disk is almost full" in refusal(program.run("publish", tobit, "--basis", "public-record"))

        fill(small_disk)
        visitor = Visitor(program.serve().port)
        assert [visitor.get(f"/people/{each}/").status for each in (ines, mara)] == [410, 200]
        fill(small_disk)
        visitor.submit("/admin/login/", username="ada", password=PASSWORD)
        assert "nothing else can be saved" in visitor.get("/admin/").text
        fill(small_disk)
        visitor.submit(f"/admin/people/{mara}/withdraw/", reason="Asked")
        assert visitor.get(f"/people/{mara}/").status == 410
        assert mara in (program.home / "removals.jsonl").read_text()

        (small_disk / "ballast").unlink()
        assert "is filling up" in visitor.get("/admin/").text
        visitor.submit(f"/admin/people/{mara}/reinstate/", reason="She asked", basis="public-record")
