"""A list of invented people, the same for each size every time.

    python benchmarks/invented.py FILE PEOPLE

Names are made of syllables. As in real lists, a few are very common and most are rare. Everyone has a name in Latin
letters or in one of five other scripts, and three in ten have both.
"""

import csv
import itertools
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

CONSONANTS, VOWELS = "bdghklmnprstz", "aeiou"
# Each script's consonants and vowels, in the order above. A space is a vowel that is not written.
ALPHABETS = {
    "Arabic": ("بدجهكلمنفرستز", "ا يوو"),
    "Cyrillic": ("бдгхклмнпрстз", "аеиоу"),
    "Greek": ("βδγχκλμνπρστζ", "αειου"),
    "Hebrew": ("בדגהקלמנפרסטז", "א יוו"),
}
# The same, as the places of Hangul's letters in Unicode's order.
HANGUL = ((7, 3, 0, 18, 15, 5, 6, 2, 17, 5, 9, 16, 12), (0, 5, 20, 8, 13))
SCRIPTS = (*ALPHABETS, "Hangul")
OCCUPATIONS = ("farmer", "teacher", "student", "nurse", "driver", "weaver", "clerk", "baker", "fisher", "mason")
EVENTS = 12


class Person(NamedTuple):
    """A row of the list."""

    ref: int
    name: str
    other_name: str
    born: str
    died: str
    died_place: str
    sex: str
    home: str
    occupation: str
    event: str


FIELDS = {column: column for column in Person._fields} | {"other_name": "name", "died_place": "died.place"}
# The options with which `import_list` reads the list.
MAPPING = [f"--map={column}={field}" for column, field in FIELDS.items()]


def written_in(script: str, name: str) -> str:
    if script == "Hangul":
        syllables = (
            [(CONSONANTS.index(word[at]), VOWELS.index(word[at + 1])) for at in range(0, len(word) - 1, 2)]
            for word in name.lower().split()
        )
        return " ".join(
            "".join(chr(0xAC00 + HANGUL[0][c] * 588 + HANGUL[1][v] * 28) for c, v in each) for each in syllables
        )
    letters = zip(CONSONANTS + VOWELS, "".join(ALPHABETS[script]), strict=True)
    return name.lower().translate({ord(latin): other.strip() for latin, other in letters}).title()


class Stock:
    """Words to draw from, of which the nth is drawn in proportion to 1 / (n + `flatness`)."""

    def __init__(self, chance: random.Random, count: int, syllables: Sequence[int], flatness: int) -> None:
        def word() -> str:
            pairs = (chance.choice(CONSONANTS) + chance.choice(VOWELS) for _ in range(chance.choice(syllables)))
            return ("".join(pairs) + chance.choice(("", "", "n", "r", "l", "s"))).title()

        self.chance, self.words = chance, [word() for _ in range(count)]
        self.weights = list(itertools.accumulate(1 / (n + flatness) for n in range(count)))

    def draw(self) -> str:
        return self.chance.choices(self.words, cum_weights=self.weights)[0]


def people(size: int) -> Iterator[Person]:
    chance = random.Random(size)
    given = Stock(chance, 3000, (2, 3), 8)
    # More people have more family names, though not in proportion.
    family = Stock(chance, int(8 * size**0.75), (3, 3, 4), 20)
    places, events = Stock(chance, 400, (3,), 3), Stock(chance, EVENTS, (3,), 1)

    def day(first: int, last: int) -> str:
        return f"{chance.randint(first, last)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"

    for ref in range(1, size + 1):
        name = " ".join([*(given.draw() for _ in range(chance.choice((1, 2, 2, 3)))), family.draw()])
        other, kind = written_in(chance.choice(SCRIPTS), name), chance.random()
        yield Person(
            ref,
            *((name, other) if kind < 0.3 else (other, "") if kind < 0.45 else (name, "")),
            day(1900, 1970),
            day(1971, 1990),
            places.draw(),
            chance.choice(("female", "male")),
            places.draw(),
            chance.choice(OCCUPATIONS),
            f"The war in {events.draw()}",
        )


def write_list(path: Path, size: int) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(itertools.chain([Person._fields], people(size)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    write_list(Path(sys.argv[1]), int(sys.argv[2]))
