"""Tell what a column holds from its header. A header with a word we do not know is left to the user."""

import re
from collections import Counter
from functools import cache, lru_cache

from archive.values.dates.calendars import calendar_of_header
from archive.values.dates.parser import DateOrder
from archive.values.words.lexicon import languages, languages_with, meanings, words
from archive.values.words.phrases import UNSPACED, bare, parted, phrases_in

NUMBER = "number"  # A count of people, or the row's own number.
NAME_KEYS = ("name", "given_names", "family_name")
DATE_FIELDS = ("born", "died", "disappeared", "detained", "found")
# A header such as "Buried" does not say whether its column gives a date or a place.
EPISODE_FIELDS = ("buried", "held")
DATE_PARTS = ("year", "month", "day")

_SOMEONE_ELSE = "someone_else"
# Each further part of a name: the key that it goes to, and where it stands among that key's columns.
_NAME_PARTS = {
    "middle_first": ("given", -1),
    "middle": ("given", 1),
    "initials": ("given", 0),
    "particle": ("given", 9),
    "suffix": ("family", 9),
}
_SHORTEST_PART = 3  # Letters, in a compound.


@cache
def _known() -> dict[str, str]:
    """Each phrase's meanings, with spaces between. A language, a unit or a calendar in a header changes no field."""
    beside = [*meanings("header_language"), *meanings("calendar"), *words("header_hint", "day")]
    own = {phrase: "" if key == "filler" else key for phrase, key in meanings("header").items()}
    return dict.fromkeys(beside, "") | own | dict.fromkeys(words("header_hint", "day"), "day")


def _words(header: str) -> list[str]:
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|\((?:s|e|n|es)\)", " ", header[:200])
    said = bare(text).split()
    # Chinese, Japanese and Korean headers are often spaced out to fill their cell.
    return ["".join(said)] if said and all(map(UNSPACED.fullmatch, said)) else said


def _compound(word: str) -> list[str]:
    """ "Sterbedatum" and "死亡年月日" are several words."""
    return [word] if word in _known() else parted(word, _known(), 1 if UNSPACED.match(word) else _SHORTEST_PART)


def _shortened(word: str) -> str | None:
    """What every word that begins so means, as "Vorn." does."""
    found = {key for phrase, key in _known().items() if phrase.startswith(word) and " " not in phrase and key}
    return found.pop() if len(word) >= _SHORTEST_PART and len(found) == 1 else None


@lru_cache(maxsize=4096)
def _phrases(header: str) -> list[tuple[str, bool]]:
    return list(phrases_in([each for word in _words(header) for each in _compound(word)], _known()))


def _meanings(header: str) -> list[str | None]:
    """What each phrase in the header means, the longest first. None is a word that we do not know."""
    phrases = _phrases(header)
    if len(phrases) > 1 and phrases[-1][0] not in _known() and calendar_of_header(header):
        phrases = _phrases(re.sub(r"[(\[（_ ][^(\[（_ ]*$", "", header.strip()))
    stopped = {bare(word) for word in re.findall(r"(\w+)\.", header)}
    # With no stop, a word is taken for a short form only beside a word for a birth, a death or the like.
    is_dated = any(_known().get(phrase, "").partition(" ")[0] in DATE_FIELDS for phrase, _is_known in phrases)
    found: list[str | None] = []
    for phrase, is_known in phrases:
        meaning = _known()[phrase] if is_known else "" if phrase.isdecimal() else None
        if meaning is None and (phrase in stopped or is_dated) and (whole := _shortened(phrase)):
            meaning = whole if phrase in stopped or whole in ("date", *DATE_PARTS) else None
        found += [None] if meaning is None else meaning.split()
    return found


@lru_cache(maxsize=4096)
def key_of(header: str) -> str | None:
    """The field that the header names."""
    if header.strip() in ("#", "№", "№ п/п", "№ з/п") or bare(header) in words("header_hint", "ref"):
        return "ref"
    if " ".join(_words(header)).removesuffix(" label") in words("header_hint", "person"):
        return "name"
    if not (found := [_NAME_PARTS[each][0] if each in _NAME_PARTS else each for each in _meanings(header)]):
        return None
    kinds = set(found)
    if kinds == {NUMBER, "ref"}:
        return "ref"
    if "cause" in kinds and kinds <= {"cause", "died", "disappeared"}:
        return "cause"
    # These may go on in any words: "age at the time", "cause of death as reported".
    is_open = found[0] in ("age", "ref") or found[:2] == ["cause", "died"] or found == ["died", "age"]
    if is_open and not kinds & {"name", "given", "family", _SOMEONE_ELSE}:
        return ("age" if "age" in found[:2] and found[0] == "died" else found[0]) if _is_of_then(header) else None
    if None in kinds or _SOMEONE_ELSE in kinds:
        return "outcome" if _words(header)[0] in words("header_hint", "opens_outcome") else None
    if "name" in kinds or {"given", "family"} <= kinds:
        return "name" if kinds <= {"name", "given", "family", "age", "sex"} else None
    if len(dated := kinds.intersection(DATE_FIELDS)) == 1:
        return _date_key(str(dated.pop()), kinds)
    if len(episodes := kinds.intersection(EPISODE_FIELDS)) == 1 and kinds - episodes <= {"date", "place"}:
        return _date_key(str(episodes.pop()), kinds)
    if kinds - {"place"} == {"home"}:
        return "home"
    if len(kinds) > 1 or kinds & {"date", "place", *DATE_PARTS}:
        return "url" if kinds == {"locator", "url"} else None
    return {"given": "given_names", "family": "family_name"}.get(str(found[0]), found[0])


def _is_of_then(header: str) -> bool:
    return words("header_hint", "not_then").isdisjoint(_words(header))


def _date_key(field: str, kinds: set[str | None]) -> str | None:
    rest = kinds - {field}
    if rest <= {"date", "place"}:
        return f"{field}.place" if rest == {"place"} else field
    if len(rest) == 1 and rest <= set(DATE_PARTS):
        return f"{field}.{rest.pop()}"
    return field if rest <= {"date", "place", *DATE_PARTS} else None


def bare_date_part(header: str) -> str:
    """Which part a header such as "Month" or "Date" is, where it does not say of what."""
    found = _meanings(header)
    return str(found[0]) if len(found) == 1 and found[0] in ("date", *DATE_PARTS) else ""


def names_date_and_place(header: str) -> bool:
    found = set(_meanings(header))
    return "place" in found and not found.isdisjoint(("date", *DATE_PARTS))


def is_subheading(text: str) -> bool:
    """Whether the text can stand under a wider heading, as "Day" and "Month" do under "Born"."""
    found = _meanings(text)
    return len(found) == 1 and found[0] in ("date", "place", "given", "family", *DATE_PARTS)


def is_about_death(header: str) -> bool:
    return "died" in _meanings(header)


def is_about_something_else(header: str) -> bool:
    """Whether names under this header would be those of other people, or of places."""
    return not {_SOMEONE_ELSE, "place", "home", "occupation", "locator", "event"}.isdisjoint(_meanings(header))


def name_part_of(header: str) -> str:
    """ "middle", "initials", "particle" and the like, or empty."""
    return next((each for each in _meanings(header) if each in _NAME_PARTS), None) or ""


def place_in_name(header: str) -> int:
    """0 for a first name or a first surname, and more for the parts that follow it."""
    for place, key in enumerate(("father", "grandfather"), start=1):  # In an Arabic name, these follow one's own.
        if bare(header) in words("header_hint", key):
            return place
    if part := name_part_of(header):
        return _NAME_PARTS[part][1]
    return int(not words("header_hint", "second_surname").isdisjoint(_words(header)))


def languages_of(header: str) -> set[str]:
    """The codes of the languages that have the most of the header's words."""
    found = Counter(code for phrase, _is_known in _phrases(header) for code in languages_with("header").get(phrase, ()))
    return {code for code, times in found.items() if times == max(found.values())}


def is_family_first(header: str) -> bool:
    """Whether it is in a language that says the surname first."""
    return any(languages()[code].get("family_first") for code in languages_of(header))


def age_unit_of(header: str) -> str:
    """The unit that a header such as "Age (months)" gives to bare numbers, if it is not years."""
    units = {unit for word in _words(header) if (unit := meanings("header_unit").get(word))}
    return units.pop() if len(units) == 1 and units != {"years"} else ""


def date_order_of(header: str) -> DateOrder | None:
    """The order that a header such as "Died (mm/dd/yyyy)" states."""
    if found := re.search(r"\b(?:(?:dd|tt|jj|дд) (?:mm|мм)|(mm dd)) (?:yy|aa|jj|rr|гг)", bare(header)):
        return "mdy" if found[1] else "dmy"
    return None


def language_of(header: str) -> str:
    """The language that a header such as "name_ar" states."""
    said = _words(header)
    return meanings("header_language").get(said[-1], "") if len(said) > 1 else ""


def names_identity_document(header: str) -> bool:
    return not words("header_hint", "identity").isdisjoint(_words(header))
