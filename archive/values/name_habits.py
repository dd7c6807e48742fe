"""Tell from a whole column how it writes its names."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from .name_casing import is_capitals

BRACKETS = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
GAP = re.compile(r"(?<=\S)\s{2,}(?=\S)")


@dataclass(frozen=True, slots=True)
class NameHabits:
    """What is known of how one column writes its names."""

    gap: bool = False  # A wide gap follows the surname.
    comma: bool = False  # A comma follows the surname, even one of several words.
    capitals: bool = False  # The surname comes first, and alone is in capitals.
    first_word: bool = False  # The first word is the surname.
    wives: bool = False  # Married women are under their husbands' names, with their own in brackets.
    numbered: bool = False  # "(2)" tells namesakes apart, and is no age.
    as_written: bool = False  # The user has said that given names come first.

    @classmethod
    def of(cls, cells: Sequence[str]) -> "NameHabits":
        outside = [BRACKETS.sub("x", cell) for cell in cells]
        numbers = [int(each) for cell in cells for each in re.findall(r"\((\d{1,3})\)", cell)]
        return cls(
            numbered=bool(numbers) and max(numbers) <= 3,
            gap=len(cells) > 1 and sum(len(GAP.findall(cell)) == 1 for cell in outside) >= 0.8 * len(cells),
            comma=sum("," in cell for cell in outside) >= 0.3 * len(cells),
            capitals=sum(bool(capitals_first(cell)) for cell in outside) >= 0.6 * len(cells),
            wives=sum(bool(re.search(r", Mrs\.? [^(]+\(\w+ \w", cell)) for cell in cells) >= 2,
        )


def script_of(text: str) -> str:
    return unicodedata.name(next(filter(str.isalpha, text), " "), "").partition(" ")[0]


def capitals_first(text: str) -> tuple[str, str] | None:
    parts = text.split()
    count = next((at for at, part in enumerate(parts) if not is_capitals(part) or len(part.strip(".")) < 2), len(parts))
    if 0 < count < len(parts) and "." not in parts[0] and not is_capitals(" ".join(parts[count:])):
        return " ".join(parts[:count]), " ".join(parts[count:])
    return None
