"""Tell from a whole column how it writes its names."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from archive.values.words.lexicon import words
from archive.values.words.phrases import UNSPACED, bare

from .letter_case import is_capitals, is_family_first
from .titles import are_letters, is_one_surname, is_suffix, is_title_after

BRACKETS = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
GAP = re.compile(r"(?<=\S)\s{2,}(?=\S)")


@dataclass(frozen=True, slots=True)
class NameHabits:
    """What is known of how one column writes its names."""

    gap: bool = False  # A wide gap follows the surname.
    comma: bool = False  # A comma follows the surname, even one of several words.
    no_comma: bool = False  # Whole names are written without one, so what follows a comma is likely something else.
    capitals: bool = False  # The surname comes first, and alone is in capitals.
    first_word: bool = False  # The first word is the surname.
    family_first: bool = False  # The names are of a language that says the surname first, and are never turned round.
    wives: bool = False  # Married women are under their husbands' names, with their own in brackets.
    numbered: bool = False  # "(2)" tells namesakes apart, and is no age.
    as_written: bool = False  # The user has said that given names come first.
    name_words: frozenset[str] = frozenset()  # In lower case. Empty unless the column gives names their capitals.

    @classmethod
    def of(cls, cells: Sequence[str]) -> "NameHabits":
        outside = [BRACKETS.sub("x", cell) for cell in cells]
        numbers = [int(each) for cell in cells for each in re.findall(r"\((\d{1,3})\)", cell)]
        halves = [cell.split(",")[:2] for cell in outside if "," in cell]
        # "Tobias Quillon, VC" and "Mara Oster, nurse" show nothing, unless every name has a comma.
        sure = sum(is_one_surname(first) for first, _second in halves)
        likely = sum(is_one_surname(first) or not are_letters(second) for first, second in halves)
        without = sum("," not in cell and " " in cell for cell in outside)
        comma = likely >= 0.3 * len(cells) and (sure >= 0.1 * len(halves) or likely > 2 * without)
        proper = [cell for cell in outside if not cell.islower() and not is_a_sentence(cell)]
        is_careless = len(cells) - len(proper) > max(10, len(cells) / 10)
        return cls(
            name_words=frozenset(() if is_careless else " ".join(proper).lower().split()),
            numbered=bool(numbers) and max(numbers) <= 3,
            gap=len(cells) > 1 and sum(len(GAP.findall(cell)) == 1 for cell in outside) >= 0.8 * len(cells),
            comma=comma,
            no_comma=not comma and without > 0,
            capitals=sum(bool(capitals_first(cell)) for cell in outside) >= 0.6 * len(cells),
            family_first=are_family_first(cells),
            wives=sum(bool(re.search(r", Mrs\.? [^(]+\(\w+ \w", cell)) for cell in cells) >= 2,
        )


def is_a_sentence(text: str) -> bool:
    """Several words, of which only the first has a capital. In any language, that is how a remark is written."""
    first, _space, rest = text.partition(" ")
    is_shaped = first.istitle() and rest.islower() and "," not in first and not UNSPACED.search(text)
    return is_shaped and not (is_suffix(rest) or is_title_after(rest))


def are_family_first(names: Sequence[str]) -> bool:
    found = sum(map(is_family_first, names))
    return found > 0 and found >= len(names) / 2


def begin_with_eastern_surnames(names: Sequence[str]) -> bool:
    firsts = [name.split()[0] for name in names if name.strip()]
    found = sum(bool(UNSPACED.match(first)) or bare(first) in words("name", "surname") for first in firsts)
    return found > 0 and found >= len(firsts) / 2


def script_of(text: str) -> str:
    return unicodedata.name(next(filter(str.isalpha, text), " "), "").partition(" ")[0]


def capitals_first(text: str) -> tuple[str, str] | None:
    parts = text.split()
    count = next((at for at, part in enumerate(parts) if not is_capitals(part) or len(part.strip(".")) < 2), len(parts))
    if 0 < count < len(parts) and "." not in parts[0] and not is_capitals(" ".join(parts[count:])):
        # "JW Oster" has initials.
        is_initials = count == 1 and re.fullmatch(r"[B-DF-HJ-MP-TV-XZ]{2,3}", parts[0])
        return None if is_initials or is_capitals(text) else (" ".join(parts[:count]), " ".join(parts[count:]))
    return None
