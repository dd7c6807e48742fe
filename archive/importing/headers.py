"""Tell what a column holds from its header. A header with a word we do not know is left to the user."""

import re
from functools import lru_cache

from archive.values.date_reading import DateOrder
from archive.values.phrases import bare

from .header_words import (
    AGE_UNITS,
    COMPOUNDS,
    COUNT_OR_REF,
    FOREFATHERS,
    IDENTITY,
    LANGUAGES,
    NOT_THEN,
    SECOND_SURNAME,
    SOMEONE_ELSE,
    THE_PERSON,
    WORDS,
)

_GERMAN = re.compile(r"\b(geburts|sterbe|todes|verhaftungs|fund)(datum|ort|jahr|monat|tag)\b")
_GERMAN_STEMS = {"geburts": "birth", "sterbe": "death", "todes": "death", "verhaftungs": "arrest", "fund": "found"}
DATE_FIELDS = ("born", "died", "disappeared", "detained", "found")
_DATE_PARTS = ("year", "month", "day")


def _words(header: str) -> list[str]:
    text = bare(
        re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", header[:200]).replace("(s)", "").replace("(e)", "").replace("(n)", "")
    )
    text = re.sub(r"^(出生|死亡)(?=.)", r"\1 ", "год рождения" if text == "г р" else text)
    text = _GERMAN.sub(lambda match: f"{_GERMAN_STEMS[match[1]]} {match[2].replace('tag', 'day')}", text)
    return " ".join(COMPOUNDS.get(word, word) for word in text.split()).split()


def _meanings(header: str) -> list[str | None]:
    """What each phrase in the header means, the longest first. None is a word that we do not know."""
    words, found = _words(header), list[str | None]()
    while words:
        length = next((n for n in (4, 3, 2, 1) if n <= len(words) and " ".join(words[:n]) in WORDS), 0)
        if length:
            found.append(WORDS[" ".join(words[:length])])
        elif words[0] not in LANGUAGES and not words[0].isdecimal():
            found.append(None)
        words = words[length or 1 :]
    return [each for each in found if each != ""]


@lru_cache(maxsize=4096)
def key_of(header: str) -> str | None:
    """The field that the header names."""
    if header.strip() in ("#", "№", "№ п/п", "№ з/п", "م", "ت"):
        return "ref"
    if bare(header) in THE_PERSON:
        return "name"
    if not (found := ["given" if each == "middle" else each for each in _meanings(header)]):
        return None
    kinds = set(found)
    if kinds == {COUNT_OR_REF, "ref"}:
        return "ref"
    if "cause" in kinds and kinds <= {"cause", "died", "disappeared"}:
        return "cause"
    # These may go on in any words: "age at the time", "cause of death as reported".
    if (found[0] in ("age", "ref") or found[:2] == ["cause", "died"]) and not kinds & {
        "name",
        "given",
        "family",
        SOMEONE_ELSE,
    }:
        return found[0] if NOT_THEN.isdisjoint(_words(header)) else None
    if None in kinds or SOMEONE_ELSE in kinds:
        return "outcome" if _words(header)[0] == "tipificacion" else None
    if "name" in kinds or {"given", "family"} <= kinds:
        return "name" if kinds <= {"name", "given", "family", "age", "sex"} else None
    if len(dated := kinds.intersection(DATE_FIELDS)) == 1:
        return _date_key(str(dated.pop()), kinds)
    if kinds - {"place"} == {"home"}:
        return "home"
    if len(kinds) > 1 or kinds & {"date", "place", *_DATE_PARTS}:
        return "url" if kinds == {"locator", "url"} else None
    return {"given": "given_names", "family": "family_name"}.get(str(found[0]), found[0])


def _date_key(field: str, kinds: set[str | None]) -> str | None:
    rest = kinds - {field}
    if rest <= {"date", "place"}:
        return f"{field}.place" if rest == {"place"} else field
    return f"{field}.{rest.pop()}" if len(rest) == 1 and rest <= set(_DATE_PARTS) else None


def is_subheading(text: str) -> bool:
    """Whether the text can stand under a wider heading, as "Day" and "Month" do under "Born"."""
    found = _meanings(text)
    return len(found) == 1 and found[0] in ("date", "place", "given", "family", *_DATE_PARTS)


def is_about_death(header: str) -> bool:
    return "died" in _meanings(header)


def is_about_something_else(header: str) -> bool:
    """Whether names under this header would be those of other people, or of places."""
    return not {SOMEONE_ELSE, "place", "home", "occupation", "locator", "event"}.isdisjoint(_meanings(header))


def place_in_name(header: str) -> int:
    """0 for a first name or a first surname, and more for the parts that follow it."""
    if place := FOREFATHERS.get(bare(header)):
        return place
    return int("middle" in _meanings(header) or not SECOND_SURNAME.isdisjoint(_words(header)))


def age_unit_of(header: str) -> str:
    """The unit that a header such as "Age (months)" gives to bare numbers, if it is not years."""
    units = {AGE_UNITS[word] for word in _words(header) if word in AGE_UNITS}
    return units.pop() if len(units) == 1 and units != {"years"} else ""


def date_order_of(header: str) -> DateOrder | None:
    """The order that a header such as "Died (mm/dd/yyyy)" states."""
    if found := re.search(r"\b(?:(?:dd|tt|jj|дд) (?:mm|мм)|(mm dd)) (?:yy|aa|jj|rr|гг)", bare(header)):
        return "mdy" if found[1] else "dmy"
    return None


def language_of(header: str) -> str:
    """The language that a header such as "name_ar" states."""
    words = _words(header)
    return LANGUAGES.get(words[-1], "") if len(words) > 1 else ""


def names_identity_document(header: str) -> bool:
    return not IDENTITY.isdisjoint(_words(header))
