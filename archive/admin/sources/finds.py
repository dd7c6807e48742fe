"""The people, places and dates that seem to stand in a text. They are marked for a moderator, and nothing is stored."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from archive.matching.duplicates.profiles import decode_profile
from archive.matching.mentions.bearers import Bearer, NameState
from archive.matching.mentions.spans import Form, find_spans
from archive.matching.mentions.text import PARTICLES, Text
from archive.models import Ability, PersonLabel, PlaceLabel, User
from archive.public.build.mentions.lookup import NameLookup
from archive.values.dates.parser import AmbiguousDate, read_date
from archive.values.errors import BadValue
from archive.values.words.text import fold

PERSON, NAME, PLACE, DATE = "person", "name", "place", "date"

_YEAR = re.compile(
    r"(?<![\d.,/-])(?:\d\d?[./-]){0,2}(?:1[3-9]|20)\d\d(?:[./-]\d\d?){0,2}(?!\d|[.,]\d)|\b\d\d?[./]\d\d?[./]\d\d\b"
)
_BEFORE_A_YEAR = re.compile(r"\w\S*")
_IN_CHARACTERS = re.compile(r"年\s?\d\d?月(?:\s?\d\d?日)?|년\s?\d\d?월(?:\s?\d\d?일)?")
_MOST_BEFORE, _MOST_DATES, _MOST_IN_A_NAME, _MOST_IN_A_PLACE = 4, 600, 5, 6


@dataclass(frozen=True, slots=True)
class Found:
    start: int
    end: int
    kind: str
    person: str = ""  # Whom it names, if the archive has exactly one of that name.


def _known_to(user: User, bearers: list[Bearer]) -> list[Bearer]:
    """A name that only a confidential source gives must not lead to its person."""
    if user.may(Ability.SEE_CONFIDENTIAL):
        return bearers
    doubtful = {each.id for each in bearers if each.state != NameState.SHOWN}
    labels = PersonLabel.objects.filter(victim__in=doubtful).values_list("victim", "profile")
    listed = {(id_, name) for id_, profile in labels for name in decode_profile(profile or "[]").every_name}
    return [each for each in bearers if each.state == NameState.SHOWN or (each.id, each.spelling) in listed]


def _people(text: str, user: User) -> Iterator[Found]:
    for span in find_spans(text, _known_to(user, NameLookup().everyone_in(text))):
        if ids := {fit.bearer.id for fit in span.fits if fit.form is Form.NAME}:
            yield Found(span.start, span.end, PERSON, min(ids)) if len(ids) == 1 else Found(span.start, span.end, NAME)


def _is_a_date(words: str) -> bool:
    try:
        read_date(words)
    except BadValue as refusal:
        return isinstance(refusal, AmbiguousDate)
    return True


def _dates(text: str) -> Iterator[Found]:
    """Each has a year, and takes in as many words before it as the reader of dates understands."""
    for _count, year in zip(range(_MOST_DATES), _YEAR.finditer(text), strict=False):
        if rest := _IN_CHARACTERS.match(text, year.end()):
            yield Found(year.start(), rest.end(), DATE)
            continue
        line = max(year.start() - 60, text.rfind("\n", 0, year.start()) + 1)
        before = [each.start() for each in _BEFORE_A_YEAR.finditer(text, line, year.start())][-_MOST_BEFORE:]
        readings = [(at, words) for at in (*before, year.start()) if _is_a_date(words := text[at : year.end()])]
        # "on 3 March 1977" is understood too, and says no more than without its first word.
        said = [(at, _meaning(words)) for at, words in readings]
        if said:
            yield Found(max(at for at, meaning in said if meaning == said[0][1]), year.end(), DATE)


def _meaning(words: str) -> str:
    try:
        return read_date(words).edtf
    except AmbiguousDate:
        return ""


def _strangers(written: str) -> Iterator[Found]:
    """Two or more capitalised words in a row, which the archive does not know."""
    text, first = Text(written), 0
    while first < len(text.words):
        last = at = first
        if text.words[first].capital and text.seems_a_name(first):
            while at + 1 < len(text.words) and text.runs_on(at) and "\n" not in text.after(at):
                at += 1
                if text.words[at].capital and text.seems_a_name(at):
                    last = at
                elif not PARTICLES.fullmatch(text.words[at].key):
                    break
        if first < last < first + _MOST_IN_A_NAME + 2:
            yield Found(text.words[first].start, text.words[last].end, NAME)
        first = last + 1


def _places(written: str) -> Iterator[Found]:
    """Those that the archive has, by any of their names. The longest name that fits is taken."""
    labels = PlaceLabel.objects.values_list("search_text", flat=True)
    names = {name.replace(" ", "") for label in labels.iterator() for name in label.split("|")}
    text = Text(written) if names else Text("")
    for first, word in enumerate(text.words):
        ends = [last for last in range(first, min(first + _MOST_IN_A_PLACE, len(text.words))) if not word.lower]
        for last in reversed(ends):
            words = written[word.start : text.words[last].end]
            if len(words) > 1 and not words.isdigit() and "\n" not in words and fold(words).replace(" ", "") in names:
                yield Found(word.start, text.words[last].end, PLACE)
                break


def finds_in(text: str, user: User) -> list[Found]:
    """In order, and apart. Where two overlap, the surer kind stays."""
    taken, found = bytearray(len(text)), []
    # Many people are called after a place, so the longer of the two is meant.
    named = sorted([*_places(text), *_strangers(text)], key=lambda each: each.start - each.end)
    for each in (*_people(text, user), *_dates(text), *named):
        if not any(taken[each.start : each.end]):
            taken[each.start : each.end] = b"\x01" * (each.end - each.start)
            found.append(each)
    return sorted(found, key=lambda each: each.start)
