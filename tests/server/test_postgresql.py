"""What the archive needs of a PostgreSQL server, and of a pooler in front of it."""

import json

import pytest

from tests.databases import program_on_postgresql

from .neighbours import pgbouncer
from .program import refusal
from .test_upgrades import SESSIONS, make_older
from .visitor import Visitor

LOCKS = "SELECT * FROM pg_locks JOIN pg_database ON oid = database AND datname = current_database() "
LOCKS += "WHERE locktype = 'advisory'"


def test_an_archive_is_made_and_used_through_a_pooler_that_shares_its_connections(on_postgresql, tmp_path):
    program = on_postgresql
    program.sql(f"ALTER DATABASE {program.database_url.rpartition('/')[2]} SET timezone = 'Asia/Beirut'")
    (tmp_path / "list.csv").write_text("name,died\nInes Valderrey,1994-11-17\nTobit Marlen,1994-11-18\n")

    def succeed(*words):
        result = program.run(*words)
        assert result.returncode == 0, result.stdout + result.stderr
        assert program.sql(LOCKS) == []
        return result.stdout

    with pgbouncer(tmp_path / "pooler", program.database_url) as pooled:
        program.database_url, direct = pooled, program.database_url
        succeed("import_list", "list.csv", "--source", "Report of the inquiry")
        succeed("publish", "--import", 1, "--basis", "public-record")
        (erased,), (withdrawn,) = program.sql("SELECT DISTINCT victim_id FROM archive_claim")
        succeed("erase", erased, "--reason", "Asked", "--yes")
        server = program.serve()
        moderator = Visitor(server.port)
        moderator.set_up(server.setup_path)
        assert withdrawn in server.get("/people/").text
        moderator.submit(f"/admin/people/{withdrawn}/withdraw/", reason="Her sister asked")
        assert server.get(f"/people/{withdrawn}/").status == 410
        assert (server.stop(), server.log) == (0, "")
        succeed("backup", "backup.zip")
        assert json.loads(succeed("verify", "--json"))["ok"]
        program.database_url = direct


@pytest.mark.usefixtures("ready_made")
def test_an_upgrade_is_not_backed_up_through_a_pooler(on_postgresql, tmp_path):
    make_older(on_postgresql)
    with pgbouncer(tmp_path / "pooler", on_postgresql.database_url) as pooled:
        assert "pooler" in refusal(on_postgresql.open(DATABASE_URL=pooled))
        assert on_postgresql.open(DATABASE_URL=pooled, MEMORIAL_SKIP_BACKUP="1").returncode == 0
    assert on_postgresql.sql(SESSIONS)


def test_what_a_pooler_cannot_do_gets_one_sentence(on_postgresql, tmp_path):
    with pgbouncer(tmp_path / "pooler", on_postgresql.database_url, mode="statement") as pooled:
        assert "pool_mode" in refusal(on_postgresql.open(DATABASE_URL=pooled))
        assert "option" in refusal(on_postgresql.open(DATABASE_URL=f"{pooled}?options=-cwork_mem%3D8MB"))


def test_a_server_that_is_too_old_gets_one_sentence(on_postgresql):
    newer = "from django.db.backends.postgresql.features import DatabaseFeatures as needs\n"
    newer += "needs.minimum_database_version = (99,)\nfrom memorial.cli import main; main()"

    assert "PostgreSQL 99 or newer" in refusal(on_postgresql.run("let_in", launcher=("-c", newer)))
    assert not on_postgresql.home.exists()


def test_no_archive_is_begun_in_a_database_that_is_not_utf8(on_postgresql, tmp_path):
    with program_on_postgresql(tmp_path, "template0 ENCODING LATIN1 LOCALE 'C'") as program:
        assert "UTF-8" in refusal(program.open())
        assert not program.home.exists()
