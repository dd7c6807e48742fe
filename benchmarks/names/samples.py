"""Read the lists, draw from them, and print a row of figures."""

import csv
import os
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from anyascii import anyascii
from rapidfuzz import utils

# The rules were tried on samples drawn with other seeds.
SEED, ROWS = 2026, 2000
QUERIES = int(os.environ.get("QUERIES", 1000))

T = TypeVar("T")
Row = dict[str, str]
Names = tuple[str, ...]

# Other conventions for writing Arabic names in English.
_RESPELLINGS = (
    *(("Mohammed", "Muhammad"), ("Ahmed", "Ahmad"), ("Abdel ", "Abd al-"), ("Al-", "El "), ("ou", "u"), ("ei", "ay")),
    *(("q", "k"), ("ss", "s"), (r"i(?=[mdrl]\b)", "ee"), (r"a\b", "ah"), (r"e(?=[dhr]\b)", "i"), ("O", "U")),
)


def rows_of(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def sample(items: Sequence[T], size: int) -> list[T]:
    return random.Random(SEED).sample(items, min(size, len(items)))


def respelled(name: str, chance: random.Random) -> str:
    """As another organisation might have it: spelled otherwise, and half the time without the middle names."""
    words = re.findall(r"(?:Abdel |Abu )?\S+(?: Al-Din| Allah)?", name)
    name = " ".join([words[0], words[-1]] if chance.random() < 0.5 else words)
    for old, new in _RESPELLINGS:
        name = re.sub(old, new, name) if chance.random() < 0.6 else name
    return name


def plain(name: str) -> str:
    return utils.default_process(anyascii(name))


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)
