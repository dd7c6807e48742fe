"""The settings file, as the service, the nightly timer and `sudo memorial` read it."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from archive.values.errors import Refused
from memorial.server import settings_file

from .program import ROOT, refusal

PROGRAM = "/opt/memorial/.venv/bin/memorial"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("postgres://db/names?sslmode=require&connect_timeout=5", None),
        ("a$HOME`id`$(id);b|c>d", None),
        ("Ada O'Rell <ada@example.org>", None),
        ('a"b=c#d', None),
        ("#first", None),
        ("plain    # a comment, with 'quotes'", "plain"),
        ("   # only a comment", ""),
        ("  spaced  out\t", "spaced  out"),
        ("' a # b \\ \" '  # a comment", ' a # b \\ " '),
        (r'"a # \"b\" \$c \\ \d"', r'a # "b" $c \ \d'),
        (r"a\&b\ #c", "a&b #c"),
        ("Zoë\u2028Άλφα", None),
    ],
)
def test_a_value_is_taken_as_it_is_written(written, read):
    assert settings_file.parse(f"NAME={written}\n") == {"NAME": written if read is None else read}


@pytest.mark.parametrize("line", ["lantern", "A='lantern", 'A="lantern" more', "A=lantern\\", "A B=lantern", "A=\0"])
def test_a_line_that_cannot_be_understood_is_refused_by_its_number_and_not_quoted(line):
    with pytest.raises(Refused, match="Line 3 ") as caught:
        settings_file.parse(f"# A comment\n\n{line}\nB=2")
    assert "lantern" not in str(caught.value)


@pytest.mark.parametrize(("content", "advice"), [(None, "Cannot read"), ("A=1".encode("utf-16"), "UTF-8")])
def test_a_file_that_cannot_be_read_stops_the_command_before_it_creates_anything(on_sqlite, content, advice):
    if content:
        (on_sqlite.folder / "settings").write_bytes(content)

    assert advice in refusal(on_sqlite.run("let_in", MEMORIAL_SETTINGS_FILE="settings"))
    assert not on_sqlite.home.exists()


def test_the_manuals_example_leaves_no_comment_in_a_value():
    example = re.search(r"```sh\n(MEMORIAL_URL=.*?)```", (ROOT / "docs/operators/several-servers.md").read_text(), re.S)

    # systemd and Docker would keep one, for whoever gives them the file.
    assert not re.search(r"^\w+=.*#", example[1], re.M)
    assert "MEMORIAL_SECRET" in settings_file.parse(example[1])


def test_the_units_and_the_wrapper_see_the_same_settings_in_a_file_saved_on_windows(tmp_path):
    wanted = {
        "MEMORIAL_HOME": f"{tmp_path}/our $archive",
        "DATABASE_URL": "postgres://ana@127.0.0.1/names?sslmode=require&connect_timeout=5",
        "MEMORIAL_SECRET": "s" * 50,
    }
    lines = "MEMORIAL_HOME={}\r\n; Ours\r\nexport DATABASE_URL={}\r\nMEMORIAL_SECRET={}  # the first server's\r\n"
    (tmp_path / "settings").write_bytes(lines.format(*wanted.values()).encode("utf-8-sig"))
    (tmp_path / "show.py").write_text(
        f"import json, os, sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from memorial.server import settings_file; settings_file.load()\n"
        "print(json.dumps({k: v for k, v in os.environ.items() if k.startswith(('MEMORIAL', 'DATABASE'))}))"
    )
    show = [sys.executable, str(tmp_path / "show.py")]

    def here(name):
        return (ROOT / "deploy" / name).read_text().replace("/etc/memorial.env", str(tmp_path / "settings"))

    wrapper = here("memorial").replace("runuser -u memorial -- ", "").replace(PROGRAM, shlex.join(show))
    roots_own = {"PATH": os.environ["PATH"], "MEMORIAL_S3_URL": "left over in the shell"}
    assert json.loads(subprocess.check_output(["sh", "-c", wrapper], env=roots_own)) == wanted
    for unit in map(here, ["memorial.service", "memorial-nightly.service"]):
        assert "EnvironmentFile=" not in unit
        given = dict(re.findall(r"^Environment=(\w+)=(.*)", unit, re.M))
        assert json.loads(subprocess.check_output(show, env=given)) == wanted
