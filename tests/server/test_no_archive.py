"""A command that is pointed at the wrong place says so, and does not work on a new, empty archive."""

import pytest

from memorial.management import command_list

from .program import refusal

TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"


def test_only_the_commands_that_can_begin_an_archive_create_one():
    def creates(name, *words):
        command = command_list.find(name)
        return command.creates_archive(**vars(command.create_parser("memorial", name).parse_args(words)))

    others = set(command_list.names()) - {"restore"}
    bringing_in = {"import_list", "import_archive", "import_sources", "add_source"}
    assert {name for name in others if command_list.find(name).creates_archive()} == {"serve", "let_in", *bringing_in}
    assert creates("restore", "backup.zip")
    assert not creates("restore", "--open")
    assert not creates("restore", "backup.zip", "--files-only")


@pytest.mark.parametrize("words", ["backup backup.zip", "verify", "clearsessions"])
def test_a_folder_or_database_with_no_archive_is_refused_and_nothing_is_created(program, words):
    assert "There is no archive in" in refusal(program.run(*words.split()))
    assert not list(program.folder.iterdir())
    assert not (program.database_url and program.sql(TABLES))


def test_an_empty_database_file_is_no_archive_and_stays_empty(on_sqlite):
    on_sqlite.home.mkdir()
    (on_sqlite.home / "archive.sqlite3").touch()

    assert str(on_sqlite.home) in refusal(on_sqlite.run("verify"))
    assert [each.stat().st_size for each in on_sqlite.home.iterdir()] == [0]
