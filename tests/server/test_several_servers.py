"""Two servers with folders of their own, on one PostgreSQL and a real S3 server. So it runs on PostgreSQL alone."""

import json
import secrets

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.images import photograph
from tests.markup import attributes

from .neighbours import seaweedfs
from .program import refusal
from .visitor import Visitor


@pytest.mark.usefixtures("ready_made")
def test_two_servers_share_one_archive(on_postgresql, tmp_path):
    program = on_postgresql
    (tmp_path / "list.csv").write_text("name,died,age\nInes Valderrey,1994-11-17,41\n")
    with seaweedfs(tmp_path / "weed") as bucket:
        program.variables = bucket | {"MEMORIAL_SECRET": secrets.token_urlsafe(50), "MEMORIAL_HOME": "one"}
        assert program.run("import_list", "list.csv", "--source", "Report of the inquiry").returncode == 0
        assert program.run("publish", "--import", 1, "--basis", "public-record").returncode == 0
        ((person, source),) = program.sql("SELECT DISTINCT victim_id, source_id FROM archive_claim")
        first, second = program.serve(), program.serve(MEMORIAL_HOME="two")
        one = Visitor(first.port)
        one.set_up(second.setup_path)
        two, reader = Visitor(second.port, cookies=one.cookies), Visitor(second.port)
        assert two.get("/admin/").status == 200, "signed in on one is signed in on both"

        said = {"alt": "Ines at the gate", "credit": "Her family", "rights": "By permission"}
        file = SimpleUploadedFile("ines.jpg", photograph())
        one.submit(f"/admin/people/{person}/portrait/", picture=file, how="picked", source=source, **said)
        page = reader.get(f"/people/{person}/")
        portrait = attributes(page.text, ".portraits img", "src")[0]
        assert reader.get(portrait).body[:3] == b"\xff\xd8\xff"
        assert list(tmp_path.glob("*/files")) == []

        one.submit(f"/admin/people/{person}/withdraw/", reason="Her sister asked")
        assert reader.get(f"/people/{person}/", **{"If-None-Match": page.headers["ETag"]}).status == 410
        assert reader.get(portrait).status in (404, 410)
        assert person not in reader.get("/search/?q=Valderrey").text + reader.get("/api/v1/people/").text

        # Out of the bucket into a folder, and from there into another part of the bucket.
        files = json.loads(program.run("backup", "backup.zip", "--json").stdout)["files"]
        alone = {"DATABASE_URL": "", "MEMORIAL_HOME": "three", "MEMORIAL_S3_URL": ""}
        assert program.run("restore", "backup.zip", **alone).returncode == 0
        assert len(list(tmp_path.glob("three/files/*/*"))) == files >= 3
        alone["MEMORIAL_S3_URL"] = bucket["MEMORIAL_S3_URL"] + "2"
        assert len(json.loads(program.run("verify", "--json", **alone).stdout)["problems"]) == files
        assert program.run("restore", "backup.zip", "--files-only", **alone).returncode == 0
        assert program.run("verify", **alone).returncode == 0

        discard = (
            "import io; from archive.curation.accounts.setup import operator\n"
            "from archive.preservation.files import stored_files as files, stores\n"
            "count = lambda: print(len(list(stores.current_store().everything())))\n"
            "stored = files.store(io.BytesIO(b'A letter'), operator()); count(); files.discard(stored); count()"
        )
        assert program.run("shell", "--no-imports", "-c", discard).stdout.split() == [str(files + 1), str(files)]
        assert "Check MEMORIAL_S3_SECRET" in refusal(program.run("verify", MEMORIAL_S3_SECRET="wrong"))
    assert "cannot be reached" in refusal(program.run("backup", "later.zip"))
    assert list(tmp_path.glob("later*")) == []
