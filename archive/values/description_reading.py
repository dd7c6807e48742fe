"""Read what stands in a name's cell in place of a name or beside it: "N.N.", "unknown woman", "(boy, 6 months)"."""

import re
from contextlib import suppress
from dataclasses import dataclass

from .age_reading import band_named, read_age
from .ages import Age
from .base import NOT_KNOWN, Absent
from .choices import Sex
from .errors import BadValue
from .name_words import ALSO_SURNAMES, DESCRIPTIONS, NO_NAME, SEX_LETTERS
from .number_words import in_digits, number_named
from .phrases import bare, phrases, plain
from .placeholder_reading import UNKNOWN_PHRASES, absence

_UNKNOWN = re.compile(
    r"\b(?:"
    + "|".join(sorted((UNKNOWN_PHRASES | NO_NAME) - {"n d", "s d", "k a", "s f", "n k"}, key=len, reverse=True))
    + r")\b"
)

_INITIALS = re.compile(r"(?:[A-Z]\. ?){1,3}[A-Z]?")
_FOUND_IN = re.compile(r"(an? \w+(?: \w+)?) (?:from|of|with|in|aged) .+", re.IGNORECASE)
_THREE_LETTERS = re.compile(r"[^\W\d]{3}")
_NEVER_NAMES = phrases("stillborn, unborn, foetus, fetus, feto")


@dataclass(frozen=True, slots=True)
class Description:
    sex: Sex | None = None
    age: Age | None = None
    people: int = 1  # "2 men"


NO_DESCRIPTION = Description()


def describe(text: str) -> Description | None:
    """What a phrase such as "woman, 34" says. None if no part of it is a description."""
    pieces = [piece for piece in (each.strip() for each in re.split(r"[;،]|,(?!\d\b)", text)) if piece]
    # In lower case, "six" is a number and no name.
    pieces = [in_digits(plain(piece)) if piece.islower() and _age(piece) else piece for piece in pieces]
    found = [each for piece in pieces if (each := _piece(piece, alone=len(pieces) == 1))]
    if not found:
        return None
    sexes, ages = {each.sex for each in found} - {None}, [each.age for each in found if each.age]
    counted = [
        each.people for each, piece in zip(found, pieces, strict=False) if re.match(r"\d+ \D", piece) and not each.age
    ]
    if (people := max(sum(counted), *(each.people for each in found))) > 1 or len(sexes) > 1:
        return Description(people=people)
    # "Baby, 6 months" is one age, and "5, 7" is not.
    ages = [age for age in ages if not age.band] or ages
    return Description(sexes.pop() if sexes else None, ages[0] if len(set(ages)) == 1 else None)


def _age(text: str) -> Age | None:
    with suppress(BadValue):
        return read_age(text)
    return None


def _piece(text: str, *, alone: bool) -> Description | None:
    # "(M.)" alone is an initial.
    if text.lower() in SEX_LETTERS or (not alone and bare(text) in SEX_LETTERS):
        return Description(Sex(SEX_LETTERS[bare(text)]))
    words = bare(text).split()
    if not words:
        return None
    if any(map(str.isdecimal, words)) and (age := _age(text)):
        return Description(age=age)
    if len(words) > 1 and (number := number_named(words[0])):
        words[0] = str(number)
    people = int(words.pop(0)) if len(words) > 1 and words[0].isdecimal() and len(words[0]) < 7 else 1
    sex, age = "", None
    for word in words:
        band = band_named(word)
        if word in DESCRIPTIONS:
            sex = DESCRIPTIONS[word][0] or sex
        elif word in SEX_LETTERS and len(words) > 1:
            sex = SEX_LETTERS[word]
        elif not band:
            return None
        age = band or age
    return Description(Sex(sex) if sex else None, age, max(people, 1))


def are_initials(text: str) -> bool:
    """Someone may be listed as "S. D.", which elsewhere means "sin datos"."""
    return bool(_INITIALS.fullmatch(text)) and bare(text) not in NO_NAME


def placeholder(text: str) -> tuple[Absent, Description] | None:
    """For words that stand in place of a name, such as "N.N.", "Unknown male no. 3" or "baby"."""
    if are_initials(text):
        return None
    if absent := absence(text):
        return absent, Description()
    if found_in := _FOUND_IN.fullmatch(text):
        text = found_in[1].lower() if _piece(found_in[1], alone=True) and found_in[1][2:].islower() else text
    words = bare(text)
    rest, said_unknown = _UNKNOWN.subn(" ", words)
    # A number after the words tells bodies apart. It is not an age.
    rest = re.sub(r"(?:\b(?:no|nr|n)\b)?(?: +\d+)+ *$", "", rest).strip() if said_unknown else rest
    if said_unknown and (not rest or rest.isdecimal()):
        return NOT_KNOWN, Description(people=int(rest) if rest and len(rest) < 7 and int(rest) else 1)
    found = _piece(rest, alone=True) if said_unknown or _THREE_LETTERS.search(rest) else None
    if (
        not said_unknown
        and text.istitle()
        and number_named(text.split()[0])
        and text.endswith(("Mann", "Child", "Kind"))
    ):
        return None  # Una Mann
    if found and (
        said_unknown
        or text.islower()
        or rest in _NEVER_NAMES
        or (found != NO_DESCRIPTION and rest not in ALSO_SURNAMES)
    ):
        return NOT_KNOWN, found
    return None
