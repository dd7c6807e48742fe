"""Take the dates and ages out of what was typed in the search box."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple

from archive.matching.customs import plain_name
from archive.values.errors import BadValue
from archive.values.types.ages import OLDEST
from archive.values.types.dates import Date

from .terms import LINKS, age_term, place_words

MOST_TOKENS = 24
_LAST_YEAR = 2999
# Words that stand beside a number and only say what it is. Model-made.
BESIDE_A_NUMBER = LINKS | set(
    plain_name("""
        age aged year years yrs old about around circa c ca edad año años hacia ans âge âgé âgée vers anos idade alter
        jahre jahren alt um лет года год років роки рік سنة عام عاما عمر عمره عمرها سال ساله
    """).split()
)
_TOKEN = re.compile(r"[^\s,;،，、]+|[,;،，、]")
_NUMBER = re.compile(r"\W*(\d{1,4})(?:[年岁歲세년]|yo)?\W*")
_YEARS = re.compile(r"\W*(\d{4})[-–—/](\d{4})\W*")
_DECADE = re.compile(r"\W*(\d{3}0)['’]?s\W*")
_YEAR_WITHIN = re.compile(r"(?<!\d)\d{4}(?!\d)")
_IN_FIGURES = re.compile(r"\W*\d+(?:[-./年月]\d+){1,2}[日\W]*")


class Clue(NamedTuple):
    """One thing that is remembered of someone, other than their name."""

    kind: Literal["place", "event", "date", "age"]
    text: str  # A place or an event as it was typed. A date or an age as it is stored.
    terms: tuple[str, ...] = ()  # Of a place: a wording that fits has them all.
    ids: tuple[str, ...] = ()  # The events or the places that have such a name.

    @property
    def bounds(self) -> tuple[str, str]:
        """Of a date or an age: the first term that fits, and one that sorts after the last."""
        first, last = self.text.split("/")[0], self.text.split("/")[-1]
        return (age_term(int(first)), age_term(int(last) + 1)) if self.kind == "age" else (f"d{first}", f"d{last}~")

    @property
    def vaguer(self) -> list[str]:
        """Someone of whom only the year is known may be meant by a day in it."""
        dated = self.kind == "date" and "/" not in self.text
        return [f"d{self.text[:end]}" for end in (4, 7) if dated and end < len(self.text)]

    def widened(self) -> "Clue":
        """Memory, and lists, are often out by a little."""
        first, last = self.text.split("/")[0], self.text.split("/")[-1]
        if self.kind == "age":
            return Clue("age", f"{max(0, int(first) - 2)}/{int(last) + 2}")
        if self.kind == "date":
            return Clue("date", first[:4] if len(first) > 4 else f"{int(first) - 1:04}/{int(last) + 1:04}")
        return self


class Token(NamedTuple):
    text: str
    words: tuple[str, ...]
    after_a_break: bool = False  # A comma, or a number that was taken out, stood before it.


class Question(NamedTuple):
    tokens: tuple[Token, ...]
    clues: tuple[Clue, ...] = ()


def tokens_in(query: str) -> list[Token]:
    tokens, broken = [], False
    for text in _TOKEN.findall(query):
        if words := place_words(text):
            tokens.append(Token(text, tuple(words), broken))
        broken = not words
    return tokens[:MOST_TOKENS]


def _date_in(text: str) -> Clue | None:
    with suppress(BadValue):
        date = Date.read(text)
        if (day := date.start) and day == date.end and day.month and 0 < day.year <= _LAST_YEAR:
            return Clue("date", f"{day.year:04}-{day.month:02}" + (f"-{day.day:02}" if day.day else ""))
    return None


def _number_in(text: str) -> Clue | None:
    if (found := _NUMBER.fullmatch(text)) and (number := int(found[1])) <= _LAST_YEAR:
        return Clue("age", str(number)) if number <= OLDEST else Clue("date", f"{number:04}")
    if found := _YEARS.fullmatch(text):
        first, last = sorted(map(int, found.groups()))
        return Clue("date", f"{first:04}/{last:04}") if first > OLDEST and last <= _LAST_YEAR else None
    if (found := _DECADE.fullmatch(text)) and OLDEST < (first := int(found[1])) <= _LAST_YEAR:
        return Clue("date", f"{first:04}/{first + 9:04}")
    if _IN_FIGURES.fullmatch(text) and (year := _YEAR_WITHIN.search(text)):
        # 11/09/1973 is one of two days, so only its year is taken.
        return _date_in(text) or _number_in(year[0])
    return None


def _dates_in_words(tokens: list[Token], numbers: dict[int, Clue]) -> tuple[range, Clue] | None:
    """Such as "7 de octubre de 1973", by the places of its tokens."""
    for end in (at + 1 for at, clue in numbers.items() if clue.kind == "date" and len(clue.text) == 4):
        for start in range(max(0, end - 5), end - 1):
            text = " ".join(each.text for each in tokens[start:end])
            if any(map(str.isalpha, text)) and (clue := _date_in(text)):
                return range(start, end), clue
    return None


def _without(tokens: list[Token], numbers: dict[int, Clue]) -> Question:
    gone = set(numbers)
    for at in numbers:
        for step in (-1, 1):
            beside = at + step
            while 0 <= beside < len(tokens) and BESIDE_A_NUMBER.issuperset(tokens[beside].words):
                gone.add(beside)
                beside += step
    kept = (each._replace(after_a_break=True) if at - 1 in gone else each for at, each in enumerate(tokens))
    left = tuple(each for at, each in enumerate(kept) if at not in gone)
    return Question(left, tuple(dict.fromkeys(numbers[at] for at in sorted(numbers))))


def questions_in(query: str) -> list[Question]:
    """The likeliest comes first. Julio may be a man or a month, and 38 an age or the number of a house."""
    tokens = tokens_in(query)
    if not (numbers := {at: clue for at, each in enumerate(tokens) if (clue := _number_in(each.text))}):
        return [Question(tuple(tokens))]
    found = [_without(tokens, numbers)]
    if in_words := _dates_in_words(tokens, numbers):
        places, clue = in_words
        dated = _without(tokens, numbers | dict.fromkeys(places, clue))
        found = [dated] if len(clue.text) > len("YYYY-MM") else [*found, dated]
    dates = {at: clue for at, clue in numbers.items() if clue.kind == "date"}
    return list(dict.fromkeys([*found, _without(tokens, dates), Question(tuple(tokens))]))
