import hashlib
import io

import pytest

from archive.curation.accounts.setup import operator
from archive.models import StoredFile
from archive.preservation.files.stored_files import open_stored, read_stored, store
from archive.values.errors import Refused

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.MEMORIAL_HOME = tmp_path


def test_a_file_is_kept_once_under_its_hash_for_its_owner_alone(tmp_path):
    first, second = (store(io.BytesIO(b"a list"), operator()) for _time in range(2))
    assert first == second == StoredFile.objects.get(sha256=hashlib.sha256(b"a list").hexdigest(), size=6)
    (path,) = tmp_path.glob("files/*/*")
    assert path.stat().st_mode & 0o077 == 0
    with open_stored(first) as file:
        assert file.read() == b"a list"


def test_a_failed_write_leaves_no_file_and_no_record(tmp_path, monkeypatch):
    def full(handle):
        raise OSError("No space left")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        store(io.BytesIO(b"a list"), operator())
    assert not list(tmp_path.glob("files/*/*"))
    assert not StoredFile.objects.exists()


def test_a_damaged_or_missing_file_is_reported(tmp_path):
    stored = store(io.BytesIO(b"a list"), operator())
    (path,) = tmp_path.glob("files/*/*")
    path.write_bytes(b"b list")
    with pytest.raises(Refused, match="damaged"):
        read_stored(stored)
    path.unlink()
    with pytest.raises(Refused, match="missing"):
        read_stored(stored)
