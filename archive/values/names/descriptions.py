"""Read what stands in a name's cell in place of a name or beside it: "N.N.", "unknown woman", "(boy, 6 months)"."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from archive.values.dates.age_parser import band_named, read_age
from archive.values.errors import BadValue
from archive.values.types.ages import Age
from archive.values.types.base import NOT_KNOWN, WITHHELD, Absent
from archive.values.types.choices import Sex
from archive.values.words.lexicon import meanings, words
from archive.values.words.number_words import in_digits, number_named
from archive.values.words.phrases import UNSPACED, WORD, bare, phrases_in, plain, words_in
from archive.values.words.placeholders import absence, holds_a_lookalike

from .titles import are_initials

SEXES = {"male": "male", "female": "female", "boy": "male", "girl": "female"}  # By the key of a word for a person.

_FOUND_IN = re.compile(r"(an? \w+(?: \w+)?) (?:from|of|with|in|aged) .+", re.IGNORECASE)
_A_WORD = re.compile(rf"[^\W\d]{{3}}|{UNSPACED.pattern}{{2}}|[\u0900-\u0dff]{{2}}")


@dataclass(frozen=True, slots=True)
class Description:
    sex: Sex | None = None
    age: Age | None = None
    people: int = 1  # "2 men"
    unread: tuple[str, ...] = field(default=(), compare=False)  # What else was said with these.


NO_DESCRIPTION = Description()


def describe(text: str) -> Description | None:
    """What a phrase such as "woman, 34" says. None if no part of it is a description."""
    pieces = [piece for piece in (each.strip() for each in re.split(r"[;،]|,(?!\d\b)", text)) if piece]
    # In lower case, "six" is a number and no name.
    pieces = [in_digits(plain(piece)) if piece.islower() and _age(piece) else piece for piece in pieces]
    read = [(piece, _piece(piece, alone=len(pieces) == 1)) for piece in pieces]
    unread = tuple(piece for piece, each in read if not each and any(map(str.isalnum, piece)) and not absence(piece))
    if not (found := [each for _piece, each in read if each]):
        return None
    sexes, ages = {each.sex for each in found} - {None}, [each.age for each in found if each.age]
    counted = [
        each.people for each, piece in zip(found, pieces, strict=False) if re.match(r"\d+ \D", piece) and not each.age
    ]
    if (people := max(sum(counted), *(each.people for each in found))) > 1 or len(sexes) > 1:
        return Description(people=people, unread=unread)
    # "Baby, 6 months" is one age, and "5, 7" is not.
    ages = [age for age in ages if not age.band] or ages
    if len(set(ages)) > 1:
        ages, unread = [], (text,)
    return Description(sexes.pop() if sexes else None, ages[0] if ages else None, unread=unread)


def _age(text: str) -> Age | None:
    with suppress(BadValue):
        return read_age(text)
    return None


@cache
def _describing() -> frozenset[str]:
    return frozenset({*meanings("person"), *meanings("age_band"), *meanings("sex_letter")})


def _piece(text: str, *, alone: bool) -> Description | None:
    letters = meanings("sex_letter")
    # "(M.)" alone is an initial.
    if text.lower() in letters or (not alone and bare(text) in letters):
        return Description(Sex(letters[bare(text)]))
    if not (said := words_in(text, _describing())):
        return None
    if any(map(str.isdecimal, said)) and (age := _age(text)):
        return Description(age=age)
    if len(said) > 1 and (number := number_named(said[0])):
        said[0] = str(number)
    people = int(said.pop(0)) if len(said) > 1 and said[0].isdecimal() and len(said[0]) < 7 else 1
    sex, age = "", None
    for word, known in phrases_in(said, _describing()):
        if not known or (word in letters and len(said) == 1):
            return None
        sex = SEXES.get(meanings("person").get(word, "")) or letters.get(word) or sex
        age = band_named(word) or age
    return Description(Sex(sex) if sex else None, age, max(people, 1))


@cache
def _unknown() -> frozenset[str]:
    """Without those, such as "s. d.", that could be initials."""
    phrases = words("absent", "unknown", "not_given", "withheld")
    return words("name", "none") | {each for each in phrases if max(map(len, each.split())) > 1}


@cache
def _naming(beyond_unknown: bool) -> frozenset[str]:
    phrases = (_unknown() - words("name", "none")) | words("name", "about_naming")
    return phrases - words("absent", "unknown") if beyond_unknown else phrases


@cache
def _every_word() -> frozenset[str]:
    return _unknown() | _describing() | words("name", "about_naming", "prose") | words("absent", "subject")


@cache
def _clues() -> frozenset[str]:
    """A name that has none of these words is no placeholder, which is quick to see."""
    phrases = _unknown() | _describing() | words("name", "about_naming") | words("absent", "not_given")
    return frozenset(max(each.split(), key=len) for each in phrases)


def is_about_naming(text: str, *, beyond_unknown: bool = False) -> bool:
    """Whether it has words such as "identified" or "withheld". `beyond_unknown` passes over a plain "unknown"."""
    said = words_in(text, _every_word())
    if UNSPACED.match(text) and len(text) > 4 and any(each in text for each in _unspaced_unknown()):
        return True
    if _clues().isdisjoint(said) or holds_a_lookalike(text):
        return False
    found = [phrase for phrase, known in phrases_in(said, _naming(beyond_unknown)) if known]
    # Name and Mahjub are also surnames, so such a word counts only beside another of its kind.
    could_be_names = words("name", "about_naming", "also_surname")
    if len(found) == 1 and found[0] in could_be_names and len(said) > 1:
        return set(said) <= _every_word() or found[0] in (
            word for word in WORD.findall(text) if word.islower() and not text.islower()
        )
    return bool(found)


@cache
def _unspaced_unknown() -> list[str]:
    return [each for each in _unknown() if UNSPACED.match(each)]


def placeholder(text: str) -> tuple[Absent, Description] | None:
    """For words that stand in place of a name, such as "N.N.", "Unknown male no. 3" or "Not yet identified"."""
    said = words_in(text, _every_word())
    if (said and _clues().isdisjoint(said)) or are_initials(text) or holds_a_lookalike(text):
        return None
    if absent := absence(text):
        return absent, Description()
    if (found_in := _FOUND_IN.fullmatch(text)) and _piece(found_in[1], alone=True) and found_in[1][2:].islower():
        said = bare(text := found_in[1].lower()).split()
    phrases = list(phrases_in(said, _unknown()))
    unknown = [phrase for phrase, known in phrases if known]
    absent = NOT_KNOWN if words("absent", "withheld").isdisjoint(unknown) else WITHHELD
    rest = " ".join(phrase for phrase, known in phrases if not known)
    # A number after the words tells bodies apart. It is not an age.
    rest = (
        re.sub(r"(?:\b(?:no|nr|n)\b)?(?: +\d+)+$|^\d+$", "", rest).strip()
        if unknown and not said[0].isdecimal()
        else rest
    )
    if unknown and (not rest or rest.isdecimal()):
        return absent, Description(people=int(rest) if rest and len(rest) < 7 and int(rest) else 1)
    found = _piece(rest, alone=True) if unknown or _A_WORD.search(rest) else None
    is_a_surname = rest in words("name", "also_surname")
    if not unknown and text.istitle() and number_named(text.split()[0]) and text.endswith(("Mann", "Child", "Kind")):
        return None  # Una Mann
    if is_a_surname and unknown and max(map(len, unknown)) < 4 and text.split()[-1].istitle():
        return None  # TK Young
    if found and (
        unknown or text.islower() or rest in words("name", "never") or (found != NO_DESCRIPTION and not is_a_surname)
    ):
        return absent, found
    return (absent, Description()) if is_about_naming(text) and _names_nobody(text, said) else None


def _names_nobody(text: str, said: list[str]) -> bool:
    """Whether each word is one that we know, or is in lower case in a sentence that begins with a capital."""
    others = {phrase for phrase, known in phrases_in(said, _every_word()) if not known}
    written = WORD.findall(text)
    small = {bare(word) for word in written[1:] if word.islower()} if text[0].isupper() else set()
    return others <= small
