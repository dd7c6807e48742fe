"""A folder, a real rsync and a real S3 server as the destination, each also when it fails."""

import errno
import os
import shutil
from pathlib import Path

import pytest
from django.core.management import CommandError

from archive.curation.accounts.setup import operator
from archive.curation.people.publication import withdraw
from archive.curation.site.copy_status import standing
from archive.values.errors import Refused
from memorial.server import copy_settings, environment
from memorial.server.copy_settings import CopySettings
from memorial.static_site.destination import commands, outbox, rounds
from memorial.static_site.destination.buckets import BucketDestination
from tests.factories import published, them
from tests.images import give_portrait
from tests.promises.public_outputs import where
from tests.server.neighbours import KEY_ID, SECRET, need, seaweedfs
from tests.server.program import eventually
from tests.static_site.checks import broken_links

from .copies import URL, files_in, only_remove, update

RSYNC = "rsync -rt --delete --include-from={changes} --exclude=* {folder}/"


def read_settings(monkeypatch, home, stored_files=None, **variables):
    for name, value in {"URL": URL, **variables}.items():
        monkeypatch.setenv(f"MEMORIAL_COPY_{name}", str(value))
    return copy_settings.from_environment(home, stored_files)


BUCKET = {"S3_KEY_ID": "id", "S3_SECRET": "hunter2"}


@pytest.mark.parametrize(
    ("variables", "why"),
    [
        ({"FOLDER": "{home}"}, "apart from the data folder"),
        ({"FOLDER": "{home}/files"}, "apart from the data folder"),
        ({"FOLDER": "{home}/.."}, "apart from the data folder"),
        ({"FOLDER": "{home}/../link"}, "apart from the data folder"),
        ({"FOLDER": "www"}, "whole path"),
        ({"FOLDER": "{home}/../www", "URL": ""}, "where readers find"),
        ({"FOLDER": "{home}/../www", "COMMAND": "cp {folder} x"}, "only one"),
        ({"S3_URL": "https://other-name.example/private/site", **BUCKET}, "another bucket"),
        ({"S3_URL": "https://s3.example/public"}, "needs both MEMORIAL_COPY_S3_KEY_ID"),
        ({"COMMAND": "upload --password hunter2"}, "must have {folder}"),
        ({"COMMAND": "upload 'hunter2 {folder}"}, "not closed"),
        ({"COMMAND": "upload {folder} && echo hunter2"}, "without a shell"),
        ({"COMMAND": "upload {folder}/.. hunter2"}, "private data"),
        ({"COMMAND": "upload {folder} {home}"}, "private data"),
    ],
)
def test_a_destination_that_is_private_or_makes_no_sense_is_refused(monkeypatch, settings, variables, why):
    home = settings.MEMORIAL_HOME
    (home.parent / "link").symlink_to(home)
    variables = {name: value.replace("{home}", str(home)) for name, value in variables.items()}
    with pytest.raises(Refused, match=why) as refusal:
        read_settings(monkeypatch, home, {"bucket": "private"}, **variables)
    assert "hunter2" not in str(refusal.value)


def test_a_folder_gets_public_files_alone_and_keeps_everyone_elses(source, www):
    liesl = published(source, "Liesl Thornaby")
    for name in ("CNAME", "robots.txt"):
        (www / name).write_text("Theirs")
    umask = os.umask(0o077)
    try:
        with pytest.raises(CommandError) as failure:
            update()
    finally:
        os.umask(umask)
    assert failure.value.returncode == 3 and "Someone else’s files" in standing().left_out
    assert [each.name for each in www.glob(".*")] == [".memorial-copy-id"]
    assert [(www / each).stat().st_mode & 0o777 for each in ("people", "people/index.html")] == [0o755, 0o644]

    (note := www / "people" / liesl / "note.txt").write_text("Theirs")
    withdraw(operator(), them(liesl), "Asked.")
    only_remove()
    assert list(note.parent.iterdir()) == [note]
    assert [(www / name).read_text() for name in ("CNAME", "robots.txt")] == ["Theirs"] * 2
    (www / "robots.txt").unlink()
    assert update()["in_the_way"] == [] and not standing().left_out


@pytest.mark.parametrize(
    ("name", "why"),
    [("index.html", "no list"), (".memorial-copy-id", "no list"), ("memorial-20300101.zip.age", "its backups")],
)
def test_a_folder_that_holds_another_site_or_backups_is_left_alone(www, name, why):
    (www / name).write_text("Theirs")
    with pytest.raises(CommandError, match=why):
        update()
    assert list(files_in(www)) == [name] and why in standing().trouble


def test_a_folder_that_is_gone_unplugged_or_full_still_loses_her_as_soon_as_it_can(source, www, monkeypatch):
    published(source)
    liesl = published(source, "Liesl Thornaby")
    update()
    away = www.rename(www.with_name("away"))
    withdraw(operator(), them(liesl), "Asked.")
    for why in ("is not there", "no longer at its destination"):
        with pytest.raises(CommandError, match=why):
            update()
        assert standing().alarming
        www.mkdir(exist_ok=True)
    away.replace(www)

    def full(*_files):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(CommandError, match="is full"):
        patch.setattr(shutil, "copyfile", full)
        update()
    assert where("Thornaby", files_in(www)) == [] and not standing().alarming
    assert update()["current"] and broken_links(www, URL) == [] and not standing().trouble


def test_a_second_data_folder_leaves_the_copy_alone_until_it_is_told_to_take_over(source, www, settings, tmp_path):
    published(source)
    update()
    first, before = settings.MEMORIAL_HOME, files_in(www)
    settings.MEMORIAL_HOME = tmp_path / "second"
    settings.MEMORIAL_HOME.mkdir()
    with pytest.raises(CommandError, match="another data folder"):
        update()
    with pytest.raises(CommandError, match="no list"):
        update("--afresh")
    assert files_in(www) == before
    # The attempt that was refused has not taken the copy from the first.
    second, settings.MEMORIAL_HOME = settings.MEMORIAL_HOME, first
    only_remove()

    shutil.rmtree(www)
    www.mkdir()
    settings.MEMORIAL_HOME = second
    assert update("--afresh")["current"] and where("Valderrey", files_in(www))
    settings.MEMORIAL_HOME = first
    with pytest.raises(CommandError, match="another data folder"):
        update()


@pytest.mark.parametrize("command", [RSYNC, "rsync -rt --delete {folder}/"])
def test_rsync_uploads_the_copy_and_removes_her_from_it(source, www, settings, monkeypatch, command):
    need("rsync")
    settings.MEMORIAL_COPY = read_settings(monkeypatch, settings.MEMORIAL_HOME, COMMAND=f"{command} {www}/")
    published(source)
    give_portrait(liesl := published(source, "Liesl Thornaby"), source)
    (www / "theirs.html").write_text("Theirs")
    assert update()["current"] and broken_links(www, URL) == [] and list(www.glob(".*")) == []
    withdraw(operator(), them(liesl), "Asked.")
    only_remove()
    assert where("Thornaby", files_in(www)) == where(liesl, files_in(www)) == []
    assert (www / "theirs.html").exists() == (command == RSYNC)


def test_a_command_that_fails_is_missing_or_hangs_is_reported_without_its_secrets(source, www, settings, monkeypatch):
    published(source)
    monkeypatch.setenv("MEMORIAL_SECRET", "hunter2")
    monkeypatch.setattr(commands, "SECONDS_FOR_A_RUN", 1)
    log = outbox.workshop() / commands.LOG
    for words, why in [
        (["no-such-program-hunter2"], "cannot be started"),
        (["sh", "-c", "env; echo password swordfish; exit 23"], "with status 23"),
        (["sh", "-c", "sleep 60 & echo $!; wait"], "was stopped"),
    ]:
        settings.MEMORIAL_COPY = CopySettings(URL, command=(*words, "{folder}"))
        with pytest.raises(CommandError, match=why) as failure:
            update()
        assert failure.value.returncode == 1 and why in (told := standing().trouble)
        assert "hunter2" not in told + log.read_text() and "swordfish" not in told
    assert eventually(lambda: has_ended(int(log.read_text())))


def test_neither_an_empty_archive_nor_the_example_is_uploaded_over_a_memorial(www, settings, monkeypatch):
    (www / "index.html").write_text("The memorial")
    home = settings.MEMORIAL_HOME
    settings.MEMORIAL_COPY = read_settings(monkeypatch, home, COMMAND=f"cp -R {{folder}}/. {www}")
    with pytest.raises(CommandError, match="Nobody has been published"):
        update()
    assert [each.read_text() for each in www.iterdir()] == ["The memorial"]

    monkeypatch.setattr(os, "environ", dict(os.environ))
    environment.use_example()
    assert copy_settings.from_environment(home, None) is None


def has_ended(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except FileNotFoundError:
        return True


def test_a_take_down_stops_a_long_upload_and_goes_first(source, www, settings, monkeypatch, tmp_path):
    need("rsync")
    liesl, stall = published(source, "Liesl Thornaby"), tmp_path / "stall"
    script = (
        f'if rm {stall}; then exec sleep 60; fi; cat "$0" >> {tmp_path}/lists; echo - >> {tmp_path}/lists; exec "$@"'
    )
    settings.MEMORIAL_COPY = CopySettings(URL, command=("sh", "-c", script, "{changes}", *RSYNC.split(), f"{www}/"))
    update()
    newcomer = published(source)
    stall.touch()
    look = rounds.Round._look

    def withdraw_once_it_stalls(self):
        if not stall.exists() and them(liesl).get().state == "published":
            withdraw(operator(), them(liesl), "Asked.")
        look(self)

    monkeypatch.setattr(rounds.Round, "_look", withdraw_once_it_stalls)
    assert update()["current"] and where("Thornaby", files_in(www)) == []
    _first, removal, rest, _ = (tmp_path / "lists").read_text().split("-\n")
    assert (f"/people/{liesl}/" in removal, liesl in rest) == (True, False)
    assert (f"/people/{newcomer}/" in removal, newcomer in rest) == (False, True)


def test_a_bucket_gets_the_right_headers_and_keeps_no_version_that_names_her(source, settings, tmp_path, monkeypatch):
    published(source)
    give_portrait(liesl := published(source, "Liesl Thornaby"), source)
    with seaweedfs(tmp_path / "weed") as variables:
        given = {"S3_URL": variables["MEMORIAL_S3_URL"], "S3_KEY_ID": KEY_ID, "S3_SECRET": SECRET}
        right = settings.MEMORIAL_COPY = read_settings(monkeypatch, settings.MEMORIAL_HOME, **given)
        client = BucketDestination(right.bucket).store.client
        client.put_bucket_versioning(Bucket="memorial", VersioningConfiguration={"Status": "Enabled"})
        client.put_object(Bucket="memorial", Key="town/robots.txt", Body=b"Theirs")

        def versions():
            listed = client.list_object_versions(Bucket="memorial")
            assert not listed["IsTruncated"]
            return {
                (each["Key"], each["VersionId"]): client.get_object(
                    Bucket="memorial", Key=each["Key"], VersionId=each["VersionId"]
                )
                for each in listed["Versions"]
                if not each["Key"].endswith("/")
            }

        with pytest.raises(CommandError) as failure:
            update()
        assert failure.value.returncode == 3
        ours = {key: each for (key, _version), each in versions().items() if key != "town/robots.txt"}
        assert {each["CacheControl"] for each in ours.values()} == {"no-cache"}
        kinds = {key.rpartition(".")[2]: each["ContentType"] for key, each in ours.items()}
        assert "application/octet-stream" not in kinds.values()
        assert [kinds[each].split(";")[0] for each in ("html", "css", "js", "jpg", "csv")] == [
            *("text/html", "text/css", "text/javascript", "image/jpeg", "text/csv")
        ]

        withdraw(operator(), them(liesl), "Asked.")
        settings.MEMORIAL_COPY = read_settings(monkeypatch, settings.MEMORIAL_HOME, **given | {"S3_SECRET": "hunter2"})
        with pytest.raises(CommandError, match="Check MEMORIAL_COPY_S3_SECRET"):
            update()
        assert standing().alarming and "hunter2" not in standing().trouble

        settings.MEMORIAL_COPY = right
        only_remove()
        left = {name: f"{name} {each['Body'].read().decode(errors='replace')}" for name, each in versions().items()}
        assert where("Thornaby", left) == where(liesl, left) == [] and where("Valderrey", left)
        assert [key for key, _version in where("Theirs", left)] == ["town/robots.txt"]
        assert not standing().alarming
