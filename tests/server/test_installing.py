"""The requirements files, and the scripts that install them."""

import os
import runpy
import shutil
import subprocess

import pytest

from .program import ROOT, refusal


@pytest.mark.parametrize("file", ["requirements.txt", "requirements-dev.txt"])
def test_the_requirements_pin_exactly_what_the_project_declares(file):
    wanted = runpy.run_path(str(ROOT / "bin/pin"))["files"]()[file]
    lines = (ROOT / file).read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith(("#", "-r ")))

    assert set(pins) == set(wanted), "Run bin/pin."
    assert [each for name in pins for each in wanted[name] if pins[name] not in each.specifier] == []


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "bin", tmp_path / "a clone/bin")
    (tmp_path / "a clone/requirements.txt").write_text("one==1\n")
    return tmp_path / "a clone"


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def serve(clone, **variables):
    command = [clone / "bin/serve", "--port", "8123"]
    return subprocess.run(command, cwd=clone.parent, env=os.environ | variables, capture_output=True, text=True)


def test_a_python_that_is_too_old_gets_one_sentence(clone):
    script(clone / "old-python", "exit 1")

    assert "Python 3.11 or newer" in refusal(serve(clone, PYTHON=str(clone / "old-python")))
    assert not (clone / ".venv").exists()


def test_packages_are_installed_again_only_when_the_requirements_change(clone):
    script(clone / ".venv/bin/pip", "")
    script(clone / ".venv/bin/python", 'echo "$@"')

    first, second = serve(clone), serve(clone)
    (clone / "requirements.txt").write_text("one==2\n")
    third = serve(clone)

    assert ["pip install" in run.stderr for run in (first, second, third)] == [True, False, True]
    assert second.stdout == f"{clone}/manage.py serve --port 8123\n"
