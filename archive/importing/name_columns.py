"""Put a row's names together from whichever columns hold them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from archive.values.base import NOT_KNOWN, WITHHELD, Absent
from archive.values.description_reading import NO_DESCRIPTION, Description
from archive.values.errors import BadValue
from archive.values.name_casing import is_turkish, recased, with_dotless_i
from archive.values.name_habits import NameHabits, script_of
from archive.values.name_reading import NameCell, joined, read_name, read_name_part
from archive.values.names import NAME_LIMIT, Name
from archive.values.placeholder_reading import absence, is_blank
from archive.values.wording import PARAGRAPH_LIMIT, fold, tidy

from .cells import ABSENCES, SKIP, Said, check_legible
from .headers import language_of, place_in_name
from .layout import Feed
from .mapping import NameOrder
from .tables import storable

OTHER_NAMES = {"birth_name": "birth", "married_name": "married", "nickname": "nickname"}
KEYS = ("name", "given_names", "family_name", *OTHER_NAMES)

_BETWEEN_PEOPLE = re.compile(r"(?:;| & | and )(?![^()]*\))")
# What is left of letters that an encoding could not hold.
_LOST_LETTERS = re.compile(r"\?(?=[^\W\d_])|\?{2} \?{3}|\?{3} \?{2}")
_SAMPLE = 2000

Complain = Callable[[Feed, str, BadValue], None]


@dataclass(slots=True)
class Named:
    """What the name columns say of one person. No names and no absence means that they could not be read."""

    names: list[Said] = field(default_factory=list)
    absent: Absent | None = None
    description: Description = NO_DESCRIPTION
    wording: str = ""
    stands_for: str = ""  # As in `NameCell`.


class NameColumns:
    def __init__(self, feeds: Sequence[Feed], order: NameOrder | None) -> None:
        self.feeds = [feed for feed in feeds if feed.key in KEYS]
        self._whole, self._given, self._family = ([feed for feed in feeds if feed.key == key] for key in KEYS[:3])
        # Given names and a surname in a second script make a second name.
        self._second_script: tuple[list[Feed], list[Feed]] | None = None
        scripts = {feed: _script(feed) for feed in (*self._given, *self._family)}
        for parts in (self._given, self._family):
            parts.sort(key=lambda feed: place_in_name(feed.name))
        if self._family and self._given:
            first = scripts[min(scripts, key=feeds.index)]
            given, family = (
                [each for each in parts if scripts[each] not in ("", first)] for parts in (self._given, self._family)
            )
            if first and given and family and len(given) < len(self._given) and len(family) < len(self._family):
                self._second_script = given, family
                self._given = [each for each in self._given if each not in given]
                self._family = [each for each in self._family if each not in family]
        # Beside only a middle name or a father's, "Name" holds the first name, or else the whole.
        self._lacks_first_name = bool(self._given) and place_in_name(self._given[0].name) > 0
        cells = [text for feed in self.feeds for text in feed.texts[:_SAMPLE] if text]
        self._turkish = sum(map(is_turkish, cells)) > len(cells) / 10
        self._habits = [_habits(feed, order) for feed in self._whole]
        self._languages = {id(feed): language_of(feed.name) for feed in self.feeds}

    def is_blank(self, index: int) -> bool:
        return not any(_text(feed, index) for feed in self.feeds if feed.column)

    def read(self, index: int, count: int, complain: Complain) -> list[Named]:
        """Usually one person. A row that counts several may name several in one cell."""
        if count > 1 and len(self.feeds) == len(self._whole) == 1:
            texts = [text.strip() for text in _BETWEEN_PEOPLE.split(_text(self._whole[0], index)) if text.strip()]
            if 1 < len(texts) <= count:
                return [self._person(index, [text], complain) for text in texts]
        return [self._person(index, [_text(feed, index) for feed in self._whole], complain)]

    def _person(self, index: int, whole_texts: list[str], complain: Complain) -> Named:
        failed: list[Feed] = []

        def attempt(feed: Feed, text: str, read: Callable[[str], NameCell]) -> NameCell:
            if not text or text in ABSENCES:
                return NameCell(absent=ABSENCES.get(text))
            try:
                check_legible(_LOST_LETTERS.sub("\ufffd", text) if "?" in text else text)
                cell = read(text)
                if cell.given and not any(map(str.isalpha, cell.given)):
                    cell.names()  # Raises, and says why.
            except BadValue as error:
                failed.append(feed)
                complain(feed, text, error)
                return NameCell()
            return cell

        def read_parts(feeds: list[Feed], *, given: bool) -> list[NameCell]:
            return [attempt(feed, _text(feed, index), partial(read_name_part, given=given)) for feed in feeds]

        wholes = [
            attempt(feed, text, partial(read_name, habits=habits))
            for feed, text, habits in zip(self._whole, whole_texts, self._habits, strict=True)
        ]
        found = [(cell, feed, text) for cell, feed, text in zip(wholes, self._whole, whole_texts, strict=True)]
        if parts := [*self._given, *self._family]:
            given, family = read_parts(self._given, given=True), read_parts(self._family, given=False)
            texts = [feed.texts[index] for feed in self.feeds if feed in parts or (found and feed is found[0][1])]
            if len(wholes) == 1 and wholes[0].stands_for:
                given, family, found = wholes, [], []
            elif len(wholes) == 1 and self._lacks_first_name:
                given, family = _with_later_names(wholes[0], given, family)
                found = []
            elif len(wholes) == 1 and not (given and family):
                given, family = _with_other_part(wholes[0], given, family)
                found = []
            # Half a name would be a wrong name.
            if not any(feed in parts or not found for feed in failed):
                found.append((joined(given, family), parts[0], " | ".join(filter(None, texts))))
        if self._second_script:
            firsts, lasts = self._second_script
            cell = joined(read_parts(firsts, given=True), read_parts(lasts, given=False))
            if not any(feed in failed for feed in (*firsts, *lasts)):
                found.append((cell, firsts[0], " | ".join(feed.texts[index] for feed in (*firsts, *lasts))))
        named = Named(wording=next((_wording(text) for _cell, _feed, text in found if text), ""))
        try:
            for cell, feed, text in found:
                self._add(named, cell.names(), feed, text)
                named.stands_for = named.stands_for or cell.stands_for
                if named.description == NO_DESCRIPTION:
                    named.description = cell.description
        except BadValue as error:
            failed.append(feed)
            complain(feed, text, error)
        if failed and not named.names:
            return named
        for feed in self.feeds:
            if feed.key in OTHER_NAMES and (text := _text(feed, index)) and not absence(text):
                cell = attempt(feed, text, partial(_other_names, kind=OTHER_NAMES[feed.key]))
                self._add(named, cell.others, feed, text)
        if not named.names:
            named.absent = WITHHELD if any(cell.absent == WITHHELD for cell, _feed, _text in found) else NOT_KNOWN
        return named

    def _add(self, named: Named, names: list[Name], feed: Feed, text: str) -> None:
        if not names:
            return
        language, wording = self._languages[id(feed)], _wording(text)
        for name in names:
            if self._turkish:
                name = replace(
                    name, text=with_dotless_i(name.text, text), sort_form=with_dotless_i(name.sort_form, text)
                )
            if all(each.value.identity() != name.identity() for each in named.names):
                value = replace(name, language=language) if language else name
                named.names.append(Said("name", value, "" if wording == name.text else wording))


def _wording(text: str) -> str:
    return storable(" ".join(text.split()))[:PARAGRAPH_LIMIT]


def _text(feed: Feed, index: int) -> str:
    text = feed.texts[index]
    if (meaning := feed.meaning(text)) is not None:
        return "" if meaning == SKIP else meaning
    return "" if is_blank(text) else text


def _script(feed: Feed) -> str:
    scripts = Counter(script_of(text) for text in feed.texts[:_SAMPLE] if text[:1].isalpha())
    return scripts.most_common(1)[0][0] if scripts else ""


def _habits(feed: Feed, order: NameOrder | None) -> NameHabits:
    if order == "given-first":
        return NameHabits(as_written=True)
    cells = [text for text in feed.texts[:: len(feed.texts) // _SAMPLE + 1] if not is_blank(text) and not absence(text)]
    habits = NameHabits.of([cell[: NAME_LIMIT + 1] for cell in cells])
    return replace(habits, first_word=order == "family-first")


def _with_later_names(
    whole: NameCell, later: list[NameCell], family: list[NameCell]
) -> tuple[list[NameCell], list[NameCell]]:
    others = [part.given for part in (*later, *family) if part.given]
    words = f" {fold(whole.given)} "
    is_whole = whole.family or (len(words.split()) > 1 and any(f" {fold(part)} " in words for part in others[-1:]))
    if is_whole or (len(words.split()) > 2 and not family):
        return [replace(whole, family="")], [NameCell(whole.family)]
    return [whole, *later], family


def _with_other_part(
    whole: NameCell, given: list[NameCell], family: list[NameCell]
) -> tuple[list[NameCell], list[NameCell]]:
    """Beside a column of surnames, "Name" may hold the given names, the whole name, or all but a second surname."""
    if whole.own_name:
        return [NameCell(whole.given, others=whole.others)], []
    first, second = replace(whole, family=""), NameCell(whole.family)
    if given and not whole.family:
        held = [part for part in given if part.given and _holds(whole.given, part.given)]
        return ([first], []) if held else (given, [first])
    if not whole.family and family[0].given and _holds(whole.given, family[0].given):
        return [first], family[1:]
    given = [part for part in given if fold(part.given) != fold(whole.given)]
    return [first, *given], [second, *family]


def _holds(whole: str, part: str) -> bool:
    words, wanted = fold(whole).split(), fold(part).split()
    return len(words) > len(wanted) and wanted in (words[-len(wanted) :], words[: len(wanted)])


def _other_names(text: str, kind: str) -> NameCell:
    texts = re.split(r"[;,/]" if kind == "nickname" else ";", tidy(text, NAME_LIMIT))
    return NameCell(others=[Name(recased(each.strip(' "“”')), kind).checked() for each in texts if not is_blank(each)])
