"""Read the cells of one column into values. A cell that cannot be read raises BadValue, which says why."""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Iterable
from collections.abc import Mapping as Lookup
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from archive.curation.events.records import TITLE_LIMIT
from archive.curation.people.tags import TAG_LIMIT
from archive.curation.sources.records import web_address
from archive.importing.mapping.headers import age_unit_of
from archive.importing.mapping.layout import Feed
from archive.importing.readers.grid import STRUCK, number_text
from archive.values.dates.age_parser import read_age_in_any_language
from archive.values.dates.edtf import NotEdtf
from archive.values.errors import BadValue, Refused
from archive.values.fields import Field, Privacy
from archive.values.types.base import NOT_KNOWN, WITHHELD, Absent, Value
from archive.values.types.choices import Outcome, Sex
from archive.values.types.dates import Date
from archive.values.types.texts import EventLink, Line, Paragraph
from archive.values.words.lexicon import words
from archive.values.words.phrases import bare
from archive.values.words.placeholders import absence, is_blank, is_ditto, is_error
from archive.values.words.text import PARAGRAPH_LIMIT, required, tidy

from .choices import plain_outcome, sexes_in
from .dates import DateColumn
from .own_export import ABSENCES as EXPORTED_ABSENCES
from .own_export import BETWEEN_VALUES, exported_values

SKIP = "skip"
ABSENCES: Lookup[str, Absent] = {"not-known": NOT_KNOWN, "withheld": WITHHELD}

_LOCATOR_LIMIT = 200
# UTF-8 that was once opened as Windows-1252, letters that were lost altogether, and signs that stand for letters when
# a file from DOS or an old Mac is opened so.
_GARBLED = re.compile(
    "\ufffd|[ÃÐÑØÙ][\x80-\xbf‚ƒ„…†‡ˆ‰‹˜™›€]|â€|[ÄÅĂĹ][\x80-\xa0¡-©«-¿‚„†‡‰˜™›ˇ˘˝]|[a-z][‚ƒ„†‡ˆ‰‹˜™›¡¢£¤¥§ŠŒŽŸŚŤŹ][a-z]|[^\\W\\d_][‚‡ˆ‰˜¤][^\\W\\d_]"
    "|[a-z][ŠŒŽŸŚŤŹ‚ˆ‰˜ƒ]|[A-Z][ŒŽŸŚŤŹ][a-z]|[a-z]”[a-z]|[A-Za-z][Ａ-｝][a-z]|(?i:[b-df-hj-np-qs-tv-z][šź][b-df-hj-np-qs-tv-z]{2})"
)


class Said(NamedTuple):
    """What a row says of one field, before it has a citation. An event is still named by its title."""

    field: str
    value: Value
    wording: str = ""
    inferred: bool = False


class ReadInPart(BadValue):
    """Some of a cell was read, and the message says what was not."""

    def __init__(self, message: str, said: tuple[Said, ...]) -> None:
        super().__init__(message)
        self.said = said


def check_legible(text: str) -> None:
    if is_error(text):
        raise BadValue(_("The cell holds a spreadsheet's error, not a value."))
    if STRUCK.strip() in text:
        raise BadValue(_("Some of this cell is struck out. Leave only what is meant."))
    # In capitals, "J W" and "JW" are someone's initials.
    if is_ditto(text) and not (text.isupper() and sum(map(str.isalpha, text)) < 3):
        raise BadValue(_("The cell points to the row above. Write its value out."))
    if not text.isascii() and _GARBLED.search(text):
        raise BadValue(_("The letters in this cell are damaged, or the file is in another encoding."))


@dataclass(slots=True)
class CellReader:
    feed: Feed
    fields: Lookup[str, Field]
    today: datetime.date
    dates: DateColumn | None = None
    _sexes: dict[str, Sex] | None = None
    _age_codes: set[str] | None = None

    def check_what_was_typed(self) -> None:
        """Refuse a meaning, or a value for every row, that could never be read."""
        constant = self.feed.texts[:1] if self.feed.column is None else []
        for text in [*constant, *self.feed.meanings.values()]:
            try:
                if not self._typed(text) and constant:
                    raise BadValue(_("This cannot be empty."))
            except BadValue as error:
                raise Refused(
                    _("“%(key)s” cannot take that value. %(why)s") % {"key": self.feed.key, "why": error}
                ) from None

    def read(self, text: str) -> tuple[Said, ...]:
        if (meaning := self.feed.meaning(text)) is not None:
            said = self._typed(meaning)
        elif self.feed.column is None:
            return self._typed(text)
        elif self.feed.exported:
            return self._exported(text)
        elif is_blank(text):
            return ()
        else:
            check_legible(text)
            try:
                said = tuple(each for part in self.parts(text) for each in self._values(part))
            except ReadInPart as error:
                raise ReadInPart(str(error), _worded(error.said, text)) from None
        return _worded(said, text)

    def parts(self, text: str) -> list[str]:
        """An archive's own field may take several values. A comma is too common inside one to part them."""
        if self.feed.key == "count" and (unit := re.fullmatch(r"(\d+)(\D+)", text)):
            return [unit[1] if bare(unit[2]) in words("cell", "people") else text]
        if self.feed.key in ("age", "count", "ref"):
            return [_as_number(text)]
        if not ((field := self.fields.get(self.feed.key)) and field.own and field.many):
            return [text]
        parts = text.split(BETWEEN_VALUES) if field.type == "paragraph" else re.split(r"[;；؛|\n]", text)
        return [each for part in parts if not is_blank(each := part.strip())]

    def _exported(self, text: str) -> tuple[Said, ...]:
        field, texts = self.fields.get(self.feed.key), exported_values(text)
        if field and len(texts) > 1 and not field.many:
            raise BadValue(_("The sources differ here, so no value was recorded. Enter each from its own source."))
        return tuple(said for each in texts for said in self._exported_value(field, each))

    def _exported_value(self, field: Field | None, text: str) -> tuple[Said, ...]:
        value: Value | None = EXPORTED_ABSENCES.get(text)
        if field and not value and field.type == "date":
            # If it is not EDTF, a spreadsheet has saved the file again.
            with suppress(NotEdtf):
                value = Date.parse(text)
        elif field and not value and field.type in ("line", "paragraph"):
            value = self._value(field, text)
        return (Said(field.key, field.check(value, self.today)),) if field and value else self._values(text)

    def _typed(self, text: str) -> tuple[Said, ...]:
        """What the user typed is read as a form would read it."""
        if text in (SKIP, ""):
            return ()
        if not (field := self.fields.get(self.feed.key)) or field.type == "event":
            return self._values(text)
        order = self.dates.habits.order if self.dates else None
        return (Said(field.key, field.check(ABSENCES.get(text) or field.read(text, order), self.today)),)

    def _values(self, text: str) -> tuple[Said, ...]:
        key, absent = self.feed.key, absence(text)
        if not (field := self.fields.get(key)):
            return () if absent else tuple(Said(key, Line(each)) for each in _BESIDE_FIELDS[key](text))
        if self.dates:
            return self._date(field, self.dates, text)
        if absent and (field.privacy is Privacy.NEVER or field.type == "event"):
            return ()
        value = absent if absent and field.type not in ("outcome", "count") else self._value(field, text)
        return (Said(key, field.check(value, self.today)),)

    def _value(self, field: Field, text: str) -> Value:
        match field.type:
            case "outcome":
                return plain_outcome(text) or _unmapped(text, Outcome)
            case "sex":
                if self._sexes is None:
                    self._sexes = sexes_in(self.feed.texts, self.feed.name)
                return self._sexes.get(text) or _unmapped(text, Sex)
            case "age":
                if re.fullmatch(r"[-−]1([.,]0+)?", text):
                    return NOT_KNOWN
                if self._age_codes is None:
                    self._age_codes = _codes_among_ages(self.feed.texts)
                if text in self._age_codes:
                    raise BadValue(
                        _("Many are aged %s and none near it, so it may stand for “not known”. Say what it means.")
                        % text
                    )
                unit = "" if any(map(str.isalpha, text)) else age_unit_of(f"{self.feed.name} {self.feed.unit}")
                return read_age_in_any_language(f"{text} {unit}".strip())
            case "event":
                return EventLink(required(text, TITLE_LIMIT))
            case "paragraph":
                return Paragraph(text)
        return field.read(text)

    def _date(self, field: Field, dates: DateColumn, text: str) -> tuple[Said, ...]:
        cell = dates.read(text)
        fitting = {"died": {"died", "found"}, "disappeared": {"disappeared", "detained"}, "found": {"found", "died"}}
        if (
            not field.own
            and cell.labels
            and (field.key not in cell.labels or not cell.labels <= fitting.get(field.key, {field.key}))
        ):
            raise BadValue(
                _("“%(text)s” is labelled as some other date than “%(field)s”.") % {"text": text, "field": field.label}
            )
        said = [Said(field.key, field.check(cell.date, self.today))] if cell.date else []
        if is_blank(cell.rest):
            return tuple(said)
        if self.feed.with_place and cell.place:
            place = self.fields[f"{field.key}.place"]
            return (*said, Said(place.key, place.check(absence(cell.place) or Line(_place(cell.place)), self.today)))
        message = _("“%s” stands after the date, and was not read.") % " ".join(cell.rest.split())
        if cell.place and f"{field.key}.place" in self.fields:
            message += " " + _("If this column holds places too, send it to both the date and its place.")
        raise ReadInPart(message, tuple(said))


def _worded(said: tuple[Said, ...], text: str) -> tuple[Said, ...]:
    wording = tidy(text, PARAGRAPH_LIMIT)
    return tuple(each if each.value.store().text == wording else each._replace(wording=wording) for each in said)


def _as_number(text: str) -> str:
    """Programs write 34 as 34.0, and even as 3.4E+01."""
    return number_text(float(text)) if re.fullmatch(r"[1-9]\d{0,14}\.0|\d(?:\.\d+)?[eE][+-]0?\d", text) else text


def _codes_among_ages(texts: Iterable[str]) -> set[str]:
    """Databases often fill an unknown age with 0 or 99."""
    ages = Counter(int(text) for text in map(_as_number, texts) if text.isdecimal() and len(text) < 4)
    return {
        str(code)
        for code in (0, 99)
        if ages[code] >= 5 and len(ages) >= 10 and not any(0 < abs(age - code) < 8 for age in ages)
    }


def _place(text: str) -> str:
    """Wide gaps part a town from its province."""
    return ", ".join(part.strip(" ,") for part in re.split(r"\s{2,}|\n", text) if not absence(part)) or text


def _unmapped(text: str, kind: type[Outcome] | type[Sex]) -> Value:
    raise BadValue(_("Say what “%(text)s” means: %(choices)s.") % {"text": text, "choices": ", ".join(kind.LABELS)})


def joined_lines(said: list[Said]) -> Said:
    """One place from several columns."""
    lines = [each.value for each in said if isinstance(each.value, Line)]
    if len(said) == 1 or not lines:
        return said[0]
    return Said(said[0].field, replace(lines[0], text=", ".join(dict.fromkeys(line.text for line in lines))).checked())


_BESIDE_FIELDS: Lookup[str, Callable[[str], list[str]]] = {
    "tags": lambda text: [required(tag, TAG_LIMIT) for tag in re.split(r"[,;|\n，；、،؛]", text) if tag.strip()],
    "locator": lambda text: [required(text, _LOCATOR_LIMIT)],
    "url": lambda text: [web_address(url) for url in re.split(r"[\s,;|]+(?=https?://)", text)],
}
