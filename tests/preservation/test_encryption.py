import errno
import io
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from archive.curation.accounts.setup import first_administrator_token, operator
from archive.curation.backups.access import back_up, backup_key, set_backup_key
from archive.curation.people.publication import withdraw
from archive.models import PublicPerson, User, Victim
from archive.preservation.backups import contents, encryption
from archive.preservation.files import stored_files
from tests.admin.accounts.test_first_administrator import FORM
from tests.admin.conftest import Moderator
from tests.conftest import PASSWORD
from tests.factories import published, them
from tests.server.neighbours import need

from .test_backups import everything
from .test_verifying import run

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("home")]


@pytest.fixture
def key(tmp_path):
    (path := tmp_path / "key.txt").write_text(encryption.key_file(encryption.same_or_new()))
    set_backup_key(operator(), path.read_text())
    return path


def key_on(page):
    return re.search(r"AGE-SECRET-KEY-1\w+", page)[0]


def test_setting_up_makes_a_key_and_only_its_public_half_stays(client, backup, home):
    page = client.post(f"/admin/setup/{first_administrator_token()}/", FORM, follow=True)
    key, address = key_on(page.text), page.request["PATH_INFO"]
    assert "no-store" in page["Cache-Control"]
    for wrong in ("", key[:-1]):
        again = client.post(address, {"offered": key, "pasted": wrong})
        assert (again.status_code, key_on(again.text), backup_key()) == (200, key, "")
    assert "not encrypted yet" not in client.post(address, {"pasted": key}, follow=True).text
    assert backup_key() == encryption.public_half(key)
    assert key not in f"{everything()}{dict(client.session)}{[each.read_text() for each in home.iterdir()]}"
    assert run("backup", backup)[1]["encrypted"]


def test_the_desk_asks_an_archive_with_no_key_and_changing_one_takes_the_password(as_administrator, as_reviewer, home):
    assert "not encrypted yet" in as_administrator.text("index")
    assert "not encrypted yet" not in as_reviewer.text("index")
    first, second = (encryption.public_half(encryption.same_or_new()) for _ in range(2))
    as_administrator.submit("backup_key", pasted=first)
    file = SimpleUploadedFile("key.txt", encryption.same_or_new().encode())
    as_administrator.submit("backup_key", file=file, password="wrong")
    assert backup_key() == first
    assert [each for each in home.rglob("*") if each.is_file() and b"AGE-SECRET" in each.read_bytes()] == []
    as_administrator.submit("backup_key", pasted=second, password=PASSWORD)
    assert backup_key() == second
    User.objects.people().update(sees_confidential=False)
    assert as_administrator.submit("backup_key", pasted=first, password=PASSWORD).status_code == 403


def test_the_standard_tool_opens_a_backup_from_the_command_or_the_desk(key, administrator, source, tmp_path):
    published(source)
    download = Moderator(administrator).submit("backup", password=PASSWORD)
    written = Path(run("backup", tmp_path)[1]["file"])
    assert (download.filename[-8:], written.name[-8:]) == (".zip.age", ".zip.age")
    for data in (download.getvalue(), written.read_bytes()):
        assert b"memorial-backup" not in data
        plain = subprocess.run([need("age"), "--decrypt", "-i", key], input=data, capture_output=True, check=True)
        with zipfile.ZipFile(io.BytesIO(plain.stdout)) as bag:
            assert b"Valderrey" in bag.read("memorial-backup/data/tables/archive.claim.jsonl")


def test_only_its_key_restores_a_backup_and_no_plain_copy_is_left(
    key, source, backup, tmp_path, start_afresh, settings
):
    published(source)
    stored_files.store(io.BytesIO(b"A letter " * 50_000), operator())
    assert run("backup", backup)[0] == run("backup", backup)[0] == 0
    before, whole = everything(), backup.read_bytes()
    (other := tmp_path / "other.txt").write_text(encryption.same_or_new())
    start_afresh()
    for data, words, cause in (
        (whole, [], "--key"),
        (whole, ["--key", other], "another key"),
        (whole, ["--key", backup], "not a backup key"),
        (whole[:-100], ["--key", key], "cut short"),
        (whole[:70_000] + b"changed" + whole[70_007:], ["--key", key], "damaged"),
    ):
        backup.write_bytes(data)
        status, message = run("restore", backup, *words)
        assert (status, cause in message, Victim.objects.count()) == (1, True, 0), message
    backup.write_bytes(whole)
    assert (run("restore", backup, "--key", key)[0], everything()) == (0, before)
    assert [each for each in tmp_path.rglob("*") if each.is_file() and zipfile.is_zipfile(each)] == []
    next(settings.MEMORIAL_HOME.glob("files/*/*")).unlink()
    assert run("restore", backup, "--key", key, "--files-only")[1]["files"] == 1


def test_restoring_a_backup_from_before_the_key_leaves_later_ones_encrypted(source, backup, tmp_path, start_afresh):
    person = published(source)
    assert run("backup", backup)[1]["encrypted"] is False
    (tmp_path / "apart").mkdir()
    later, key = tmp_path / "apart/later.zip.age", tmp_path / "key.txt"
    withdraw(operator(), them(person), "Asked")
    assert run("backup", later, "--new-key", key)[1]["encrypted"]
    kept = key.read_text()
    assert (run("backup", later, "--new-key", key)[0], key.read_text(), key.stat().st_mode & 0o077) == (1, kept, 0)
    next(tmp_path.glob("removals-*")).unlink()
    start_afresh()
    assert run("restore", backup, "--removals", later, "--key", key)[0] == 0
    assert (backup_key(), PublicPerson.objects.count()) == (encryption.public_half(kept), 0)


def test_an_encrypted_backup_begins_again_if_a_file_is_erased_meanwhile(key, backup, monkeypatch, start_afresh):
    stored, real = stored_files.store(io.BytesIO(b"one"), operator()), contents._add_file
    monkeypatch.setattr(contents, "_add_file", lambda *given: stored_files.discard(stored) or real(*given))
    run("backup", backup)
    start_afresh()
    assert run("restore", backup, "--key", key)[1]["files"] == 0


@pytest.mark.parametrize("lacking", [1, 300_000])
def test_a_full_disk_fails_an_encrypted_backup_even_at_its_very_end(key, lacking):
    class Disk(io.BytesIO):
        room = 10**9

        def write(self, data):
            if self.tell() + len(data) > self.room:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    stored_files.store(io.BytesIO(bytes(500_000)), operator())
    back_up(operator(), trial := Disk())
    Disk.room = trial.tell() - lacking - 400  # age pads its header at random.
    with pytest.raises(OSError, match="No space"):
        back_up(operator(), Disk())
