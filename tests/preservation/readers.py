"""Parsers that go wrong, for a child process to run."""

import os
import time
from pathlib import Path


def hang():
    time.sleep(600)


def crash():
    os.abort()


def take(megabytes):
    return len(bytes(int(megabytes) << 20)) >> 20


def write(path):
    return Path(path).write_text("Left behind")


def variables():
    return sorted(os.environ)
