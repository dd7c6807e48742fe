"""Put a row's names together from whichever columns hold them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from archive.importing.mapping.headers import is_family_first, language_of, name_part_of, place_in_name
from archive.importing.mapping.request import NameOrder
from archive.importing.rows.tables import storable
from archive.values.errors import BadValue
from archive.values.names.descriptions import NO_DESCRIPTION, Description, placeholder
from archive.values.names.habits import NameHabits, are_family_first, begin_with_eastern_surnames, script_of
from archive.values.names.letter_case import is_turkish, recased, with_dotless_i
from archive.values.names.parser import NameCell, joined, read_name, read_name_part
from archive.values.names.titles import are_initials
from archive.values.types.base import NOT_KNOWN, WITHHELD, Absent
from archive.values.types.names import NAME_LIMIT, Name
from archive.values.words.placeholders import absence, is_blank
from archive.values.words.text import PARAGRAPH_LIMIT, tidy

from .base import ABSENCES, SKIP, Feed, Said, check_legible
from .name_parts import holds_particles, often_initials, read_particle, with_later_names, with_other_part
from .own_export import ABSENCES as EXPORTED_ABSENCES
from .own_export import exported_values

OTHER_NAMES = {"birth_name": "birth", "married_name": "married", "nickname": "nickname"}
KEYS = ("name", "given_names", "family_name", *OTHER_NAMES)

_BETWEEN_PEOPLE = re.compile(r"(?:;| & | and )(?![^()]*\))")
# What is left of letters that an encoding could not hold.
_LOST_LETTERS = re.compile(r"\?(?=[^\W\d_])|\?{2} \?{3}|\?{3} \?{2}")
_SAMPLE = 2000
_MANY_ROWS = 20

Complain = Callable[[Feed, str, BadValue], None]


@dataclass(slots=True)
class Named:
    """What the name columns say of one person. No names and no absence means that they could not be read."""

    names: list[Said] = field(default_factory=list)
    absent: Absent | None = None
    description: Description = NO_DESCRIPTION
    wording: str = ""
    stands_for: str = ""  # As in `NameCell`.
    unread: list[tuple[Feed, str, list[str]]] = field(default_factory=list)  # A cell, and the remarks in it.


class NameColumns:
    def __init__(self, feeds: Sequence[Feed], order: NameOrder | None) -> None:
        self.feeds = [feed for feed in feeds if feed.key in KEYS]
        self._whole, self._given, self._family = ([feed for feed in feeds if feed.key == key] for key in KEYS[:3])
        # Given names and a surname in a second script make a second name.
        self._second_script: tuple[list[Feed], list[Feed]] | None = None
        scripts = {feed: _script(feed) for feed in (*self._given, *self._family)}
        self._particles = [feed for feed in (*self._given, *self._family) if holds_particles(feed)]
        self._initials = [feed for feed in self._given if name_part_of(feed.name) == "initials"]
        self._with_initials = [feed for feed in self._given if often_initials(feed)] if self._family else []
        self._family_first = self._put_in_order(order)
        self.titles_left_out = 0
        # A remark that stands in place of a part in many rows is the list's own sign, and is reported once.
        self.signs = {
            (feed, text): times
            for feed in (*self._given, *self._family)
            for text, times in Counter(text for text in feed.texts if text.startswith("(")).items()
            if times >= _MANY_ROWS and text.islower() and text.endswith(")")
        }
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
        self._lacks_first_name = bool(self._given) and 0 < place_in_name(self._given[0].name) < 9
        cells = [text for feed in self.feeds for text in feed.texts[:_SAMPLE] if text]
        self._turkish = sum(map(is_turkish, cells)) > len(cells) / 10
        self._habits = [_habits(feed, order) for feed in self._whole]
        self._languages = {id(feed): language_of(feed.name) for feed in self.feeds}

    def _put_in_order(self, order: NameOrder | None) -> bool:
        """Sorts the columns of each half of the name, and says whether the surname goes first."""
        columns = [feed.texts[:_SAMPLE] for feed in (*self._family, *self._given)]
        by_letters = are_family_first([" ".join(row) for row in zip(*columns, strict=True)])
        by_header = any(is_family_first(feed.name) for feed in self._family)
        for parts in (self._given, self._family):
            parts.sort(key=lambda feed: place_in_name(feed.name))
        if by_letters:  # A Vietnamese middle name stands before the given name.
            self._given.sort(key=lambda feed: not name_part_of(feed.name).startswith("middle"))
        self._given.sort(key=self._particles.__contains__)
        self._family.sort(key=lambda feed: feed not in self._particles)
        if order is None:
            return by_letters or by_header
        # Beside a column of whole names, the order was said of that column.
        return order == "family-first" and (not self._whole or by_letters or by_header)

    def is_blank(self, index: int) -> bool:
        return not any(_text(feed, index) for feed in self.feeds if feed.column)

    def read(self, index: int, count: int, complain: Complain) -> list[Named]:
        """Usually one person. A row that counts several may name several in one cell."""
        if self.feeds and self.feeds[0].exported:
            return [self._exported(index, complain)]
        if count > 1 and len(self.feeds) == len(self._whole) == 1:
            texts = [text.strip() for text in _BETWEEN_PEOPLE.split(_text(self._whole[0], index)) if text.strip()]
            if 1 < len(texts) <= count:
                return [self._person(index, [text], complain) for text in texts]
        return [self._person(index, [_text(feed, index) for feed in self._whole], complain)]

    def _part_reader(self, feed: Feed, index: int, *, given: bool) -> Callable[[str], NameCell]:
        if feed in self._particles:
            return read_particle
        # Among other initials, and beside a surname, "X" and "N N" are no placeholders.
        if feed in self._with_initials and re.fullmatch(r"[A-Z]\.?(?: ?[A-Z]\.?)?", feed.texts[index]):
            surname = _text(self._family[0], index)
            if len(surname) > 2 and not placeholder(surname):
                return NameCell
        return partial(read_name_part, given=given)

    def _exported(self, index: int, complain: Complain) -> Named:
        """These names have been read once, and are taken as they stand."""
        named = Named(absent=NOT_KNOWN)
        for feed in self.feeds:
            for text in exported_values(feed.texts[index]):
                try:
                    if text not in EXPORTED_ABSENCES:
                        self._add(named, [Name(text, OTHER_NAMES.get(feed.key, "full")).checked()], feed, text)
                except BadValue as error:
                    complain(feed, text, error)
                named.absent = EXPORTED_ABSENCES.get(text, named.absent)
        return replace(named, absent=None) if named.names else named

    def _person(self, index: int, whole_texts: list[str], complain: Complain) -> Named:
        failed: list[Feed] = []
        unread: list[tuple[Feed, str, list[str]]] = []

        def attempt(feed: Feed, text: str, read: Callable[[str], NameCell]) -> NameCell:
            if not text or text in ABSENCES:
                return NameCell(absent=ABSENCES.get(text))
            try:
                check_legible(_LOST_LETTERS.sub("\ufffd", text) if "?" in text else text)
                cell = read(text)
                if cell.given and not any(map(str.isalpha, cell.given)):
                    cell.names()  # Raises, and says why.
            except BadValue as error:
                # The user has looked at this cell, and typed the name.
                if feed.meaning(feed.texts[index]) is not None:
                    return NameCell(text)
                failed.append(feed)
                complain(feed, text, error)
                return NameCell()
            self.titles_left_out += cell.titled
            if cell.unread and (feed, text) not in self.signs:
                unread.append((feed, text, cell.unread))
            return cell

        def read_parts(feeds: list[Feed], *, given: bool) -> list[NameCell]:
            cells = [attempt(feed, _text(feed, index), self._part_reader(feed, index, given=given)) for feed in feeds]
            # Initials stand in only for given names that the row lacks.
            if given and self._initials:
                own = [
                    cell
                    for feed, cell in zip(feeds, cells, strict=True)
                    if feed not in self._initials + self._particles
                ]
                if any(cell.given for cell in own) or (
                    len(whole_texts) == 1 and (self._family or " " in whole_texts[0])
                ):
                    return [cell for feed, cell in zip(feeds, cells, strict=True) if feed not in self._initials]
            return cells

        wholes = [
            attempt(feed, text, partial(read_name, habits=habits))
            for feed, text, habits in zip(self._whole, whole_texts, self._habits, strict=True)
        ]
        found = [(cell, feed, text) for cell, feed, text in zip(wholes, self._whole, whole_texts, strict=True)]
        if parts := [*self._given, *self._family]:
            given, family = read_parts(self._given, given=True), read_parts(self._family, given=False)
            texts = [feed.texts[index] for feed in self.feeds if feed in parts or (found and feed is found[0][1])]
            # "NA" is what programs write for no value, and also a Korean surname.
            if self._family and self._family[0].texts[index] == "NA" and any(each.given.isupper() for each in given):
                unread.append((self._family[0], "NA", ["NA"]))
            if len(wholes) == 1 and wholes[0].stands_for:
                given, family, found = wholes, [], []
            elif len(wholes) == 1 and self._lacks_first_name:
                given, family = with_later_names(wholes[0], given, family)
                found = []
            elif len(wholes) == 1 and not (given and family):
                given, family = with_other_part(wholes[0], given, family)
                found = []
            # Half a name would be a wrong name.
            if not any(feed in parts or not found for feed in failed):
                found.append(
                    (joined(given, family, family_first=self._family_first), parts[0], " | ".join(filter(None, texts)))
                )
        if self._second_script:
            firsts, lasts = self._second_script
            cell = joined(read_parts(firsts, given=True), read_parts(lasts, given=False))
            if not any(feed in failed for feed in (*firsts, *lasts)):
                found.append((cell, firsts[0], " | ".join(feed.texts[index] for feed in (*firsts, *lasts))))
        named = Named(wording=next((_wording(text) for _cell, _feed, text in found if text), ""), unread=unread)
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
    # Among given names, "N.A." is someone's initials.
    return "" if is_blank(text) and not (feed.key == "given_names" and are_initials(text)) else text


def _script(feed: Feed) -> str:
    scripts = Counter(script_of(text) for text in feed.texts[:_SAMPLE] if text[:1].isalpha())
    return scripts.most_common(1)[0][0] if scripts else ""


def _habits(feed: Feed, order: NameOrder | None) -> NameHabits:
    if order == "given-first":
        return NameHabits(as_written=True)
    cells = [text for text in feed.texts[:: len(feed.texts) // _SAMPLE + 1] if not is_blank(text) and not absence(text)]
    habits = NameHabits.of([cell[: NAME_LIMIT + 1] for cell in cells])
    # "OSTER Mara" is a list's way of sorting, and is turned round. "Kim Tae-sol" is the name itself.
    said_so = order == "family-first" and begin_with_eastern_surnames(cells)
    family_first = habits.family_first or said_so or (is_family_first(feed.name) and not habits.comma)
    return replace(habits, first_word=order == "family-first", family_first=family_first)


def _other_names(text: str, kind: str) -> NameCell:
    texts = re.split(r"[;,/]" if kind == "nickname" else ";", tidy(text, NAME_LIMIT))
    names = (recased(each.strip(' "“”'), part="family") for each in texts if not is_blank(each))
    return NameCell(others=[Name(name, kind).checked() for name in names])
