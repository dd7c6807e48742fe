import io
import subprocess
import sys

import pytest

from archive.preservation import child_process
from archive.preservation.captures.copies import read_copy
from archive.preservation.child_process import Unreadable, call_in_child
from archive.preservation.images.logos import read_logo
from archive.preservation.images.uploads import read_picture
from archive.values.errors import BadValue
from tests.images import HEIC, decoded, encoded, photograph, quarters
from tests.server.program import ROOT

READERS = "tests.preservation.readers"


@pytest.mark.parametrize(("reader", "seconds"), [("hang", 0.5), ("crash", 60)])
def test_a_parser_that_hangs_or_crashes_takes_only_its_own_process_with_it(reader, seconds):
    with pytest.raises(Unreadable):
        call_in_child(f"{READERS}:{reader}", int, seconds=seconds)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no such limit")
def test_a_parser_has_only_so_much_memory():
    assert call_in_child(f"{READERS}:take", int, "100") == 100
    with pytest.raises(Unreadable):
        call_in_child(f"{READERS}:take", int, "2100")


def test_a_parser_is_given_no_settings_and_writes_to_no_file(tmp_path):
    assert "MEMORIAL_HOME" not in call_in_child(f"{READERS}:variables", list[str])
    with pytest.raises(Unreadable):
        call_in_child(f"{READERS}:write", int, str(tmp_path / "file"))
    assert (tmp_path / "file").read_text() == ""


def test_a_picture_and_a_refusal_come_back_from_the_child_as_they_are():
    picture = read_picture(io.BytesIO(HEIC.read_bytes()))
    assert picture == decoded(HEIC.read_bytes())
    assert [each.width for each in picture.sizes] == [64]
    with pytest.raises(BadValue, match="moving picture"):
        read_picture(io.BytesIO(encoded(quarters(), "PNG", save_all=True, append_images=[quarters().rotate(180)])))


@pytest.mark.parametrize(
    "read", [read_picture, read_logo, lambda file: read_copy(b"%PDF-1.4", "a.pdf")], ids=["portrait", "logo", "copy"]
)
def test_every_upload_is_read_within_the_limits_and_refused_in_words_beyond_them(read, monkeypatch):
    monkeypatch.setattr(child_process, "MEMORY", 1 << 20)
    with pytest.raises(BadValue, match=r"we can read|for us to read"):
        read(io.BytesIO(photograph()))


def test_the_server_itself_never_loads_libheif():
    script = "import sys, archive.preservation.images.uploads; sys.exit(any('heif' in each for each in sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
