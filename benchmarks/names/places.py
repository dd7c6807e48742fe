"""Names made of two towns' names, for scripts of which there is no list of people. The spellings are real ones."""

import json
import random
import re
from pathlib import Path

from .samples import SEED
from .searching import measure_search

NAMES = 20_000
LETTERS = {"Hebrew": "[\u05d0-\u05ea'\u05f3]+", "Greek": "[\u0386-\u03ce]+"}


def towns(script: str, data: Path) -> None:
    """Some towns have quite another name in the other language, and those count as misses."""
    if not (file := data / "cities1000.json").exists():
        print(f"\nLeft out: {script} needs {file}.")
        return
    pairs = []
    for town in json.loads(file.read_text(encoding="utf-8")).values():
        spellings = [each for each in town["alternatenames"] if re.fullmatch(LETTERS[script], each)]
        if len(spellings) == 1 and re.fullmatch(r"\w{4,}", town["name"]):
            pairs.append((town["name"], spellings[0]))
    chance = random.Random(SEED)
    names = dict(map(" ".join, zip(*chance.sample(pairs, 2), strict=True)) for _ in range(NAMES))
    queries = [(latin, (native,)) for latin, native in names.items()]
    measure_search([each for _, each in queries], {f"Two towns as a name, Latin against {script}": queries})
