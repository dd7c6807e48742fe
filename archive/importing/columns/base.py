"""What every column's reader does. A cell that cannot be read raises BadValue, which says why."""

import datetime
import re
from collections.abc import Mapping as Lookup
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, TypeVar

from django.utils.translation import gettext as _

from archive.exporting.cells import BETWEEN_VALUES
from archive.importing.mapping.request import EVERY_COLUMN, Mapping
from archive.importing.readers.grid import STRUCK, number_text
from archive.importing.rows.tables import Column, Table, same_text
from archive.values.errors import BadValue, Refused
from archive.values.fields import Field, Privacy
from archive.values.types.base import NOT_KNOWN, WITHHELD, Absent, Label, Value
from archive.values.types.texts import Line
from archive.values.words.placeholders import absence, is_blank, is_ditto, is_error
from archive.values.words.text import PARAGRAPH_LIMIT, tidy

from .dates import Question
from .own_export import ABSENCES as EXPORTED_ABSENCES
from .own_export import exported_values

T = TypeVar("T")
SKIP = "skip"
ABSENCES: Lookup[str, Absent] = {"not-known": NOT_KNOWN, "withheld": WITHHELD}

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


@dataclass(slots=True, eq=False)
class Feed:
    """One column's cells, or one value given to every row, on the way to a field."""

    key: str
    column: Column | None  # None for a value given to every row.
    texts: Sequence[str]
    meanings: dict[str, str] = field(default_factory=dict)  # By `same_text`.
    with_place: bool = False  # Each cell gives a place after its date.
    exported: bool = False  # The cells are as an archive like this one wrote them.

    @property
    def name(self) -> str:
        return self.column.name if self.column else self.key

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key, f"{self.key}.place") if self.with_place else (self.key,)

    @property
    def unit(self) -> str:
        return self.column.unit if self.column else ""

    def meaning(self, text: str) -> str | None:
        return self.meanings.get(same_text(text)) if self.meanings else None


@dataclass(slots=True)
class ListContext:
    """What a column's reader may know of the whole list."""

    table: Table
    mapping: Mapping
    fields: Lookup[str, Field]
    today: datetime.date
    calendars: dict[str, str] = field(default_factory=dict)  # By field, where the user has named one for its columns.
    last_death: int | None = None  # The year, where most rows have one. Nobody in the list was born after it.

    def answer(self, answers: dict[str, T], column: Column | None) -> T | None:
        """What the user has said of this column, or else of every column."""
        own = [
            answer
            for name, answer in answers.items()
            if name != EVERY_COLUMN and column and self.table.column(name).number == column.number
        ]
        return own[0] if own else answers.get(EVERY_COLUMN)

    def calendar(self, feed: Feed) -> str | None:
        return (
            (self.answer(self.mapping.calendars(), feed.column) or self.calendars.get(feed.key))
            if feed.column
            else None
        )


class ColumnReader:
    """Reads each cell as its field's type of value does. A kind of column is a subclass, named in `registry`."""

    TYPE: ClassVar[str] = ""  # It reads the columns of every field of this type,
    KEYS: ClassVar[Sequence[str]] = ()  # or those that are sent to one of these keys.
    LABEL: ClassVar[Label] = ""  # Only where its key is no field's.

    def __init__(self, feed: Feed, context: ListContext) -> None:
        self.feed, self.context, self.field = feed, context, context.fields.get(feed.key)
        self.notices: list[str] = []  # For the preview.
        self.questions: list[Question] = []  # The import waits for their answers.

    @classmethod
    def confirm(cls, key: str, header: str, sample: Sequence[str]) -> str | None:
        """The header suggests `key`. Give another, or None, where a sample of the cells shows that to be wrong."""
        return key

    @classmethod
    def guess(cls, header: str, sample: Sequence[str]) -> str | None:
        """The header is not known. Give a key where the cells alone show what they hold."""
        return None

    def value(self, field: Field, text: str) -> Value:
        """What a cell states. It is not blank, and does not say "not known"."""
        return field.kind.read(text)

    def lines(self, text: str) -> list[str]:
        """In place of `value`, for a key that is no field's."""
        return [text]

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
                said = tuple(each for part in self.parts(text) for each in self.values(part))
            except ReadInPart as error:
                raise ReadInPart(str(error), _worded(error.said, text)) from None
        return _worded(said, text)

    def parts(self, text: str) -> list[str]:
        """An archive's own field may take several values. A comma is too common inside one to part them."""
        if not (self.field and self.field.own and self.field.many):
            return [text]
        parts = text.split(BETWEEN_VALUES) if self.field.kind.IS_LONG else re.split(r"[;；؛|\n]", text)
        return [each for part in parts if not is_blank(each := part.strip())]

    def values(self, text: str) -> tuple[Said, ...]:
        """Override this where one text can state several things, as a date with its place does."""
        field, absent = self.field, absence(text)
        if not field:
            return () if absent else tuple(Said(self.feed.key, Line(each)) for each in self.lines(text))
        if absent and field.privacy is Privacy.NEVER:
            return ()
        return self._said(field, absent if absent and field.kind.CAN_BE_ABSENT else self.value(field, text))

    def typed(self, text: str) -> tuple[Said, ...]:
        """What the user typed is read as a form would read it."""
        if not self.field:
            return self.values(text)
        return self._said(self.field, ABSENCES.get(text) or self.typed_value(self.field, text))

    def typed_value(self, field: Field, text: str) -> Value:
        return field.kind.read(text)

    def exported_value(self, field: Field, text: str) -> Value | None:
        """What an archive's own download states. With None, the text is read as any list's would be."""
        return self.value(field, text) if issubclass(field.kind, Line) else None

    def _typed(self, text: str) -> tuple[Said, ...]:
        return () if text in (SKIP, "") else self.typed(text)

    def _exported(self, text: str) -> tuple[Said, ...]:
        field, texts, said = self.field, exported_values(text), list[Said]()
        if field and len(texts) > 1 and not field.many:
            raise BadValue(_("The sources differ here, so no value was recorded. Enter each from its own source."))
        for each in texts:
            value = field and (EXPORTED_ABSENCES.get(each) or self.exported_value(field, each))
            said += self._said(field, value) if field and value else self.values(each)
        return tuple(said)

    def _said(self, field: Field, value: Value) -> tuple[Said, ...]:
        return (Said(field.key, field.check(value, self.context.today)),)


def _worded(said: tuple[Said, ...], text: str) -> tuple[Said, ...]:
    wording = tidy(text, PARAGRAPH_LIMIT)
    return tuple(each if each.value.store().text == wording else each._replace(wording=wording) for each in said)


def as_number(text: str) -> str:
    """Programs write 34 as 34.0, and even as 3.4E+01."""
    return number_text(float(text)) if re.fullmatch(r"[1-9]\d{0,14}\.0|\d(?:\.\d+)?[eE][+-]0?\d", text) else text


def joined_lines(said: list[Said]) -> Said:
    """One line from several columns."""
    lines = [each.value for each in said if isinstance(each.value, Line)]
    if len(said) == 1 or not lines:
        return said[0]
    return Said(said[0].field, replace(lines[0], text=", ".join(dict.fromkeys(line.text for line in lines))).checked())
