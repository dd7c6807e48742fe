"""Read a column of dates, each perhaps with a place after it. `dates.DateColumn` decides how they are written."""

import re
from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _

from archive.importing.mapping.headers import DATE_FIELDS, EPISODE_FIELDS, date_order_of
from archive.values.dates.edtf import NotEdtf
from archive.values.errors import BadValue
from archive.values.fields import Field
from archive.values.types.base import Value
from archive.values.types.dates import Date
from archive.values.types.wordings import Where
from archive.values.words.lexicon import words
from archive.values.words.phrases import bare
from archive.values.words.placeholders import absence, is_blank

from .base import ColumnReader, Feed, ListContext, ReadInPart, Said
from .dates import DateColumn
from .samples import is_date, share

_EDTF = re.compile(r"(?:\.\./|/)?-?\d{2}[\dX]{2}(?![\d.])(?!/\d\d?/).*")


class DateReader(ColumnReader):
    TYPE = "date"

    def __init__(self, feed: Feed, context: ListContext) -> None:
        super().__init__(feed, context)
        mapping, table = context.mapping, context.table
        texts = {
            text: times
            for text, times in Counter(feed.texts).items()
            if feed.column and text and feed.meaning(text) is None and not (feed.exported and _EDTF.fullmatch(text))
        }
        self.column = DateColumn(
            feed.name,
            [part for text in texts for part in self.parts(text)],
            context.today,
            context.answer(mapping.date_orders(), feed.column) or date_order_of(feed.unit),
            context.answer(mapping.first_years(), feed.column),
            context.last_death if feed.key == "born" else None,
            table.grid.day_zero,
            context.calendar(feed),
        )
        self.notices, self.questions = self.column.notices, self.column.questions
        if feed.key == "died" and sum(texts.values()) > len(table.rows) / 2:
            context.last_death = self.column.last_year

    @classmethod
    def confirm(cls, key: str, header: str, sample: Sequence[str]) -> str | None:
        for part, longest in ((".day", 4), (".year", 6)):
            if key.endswith(part) and share([len(text) > longest for text in sample], bool) > 0.5:
                key = key.removesuffix(part)
        if key in EPISODE_FIELDS and share(sample, is_date) < 0.8:
            # It may say yes and no, or mix dates with places.
            is_worded = share(sample, lambda text: is_date(text) or _is_yes_or_no(text) or text.isdecimal()) < 0.2
            return f"{key}.place" if sample and is_worded else None
        if key in DATE_FIELDS and share(sample, lambda text: is_date(text) or re.search(r"\d{4}", text)) < 0.3:
            # A column headed "Died" may say yes and no.
            return "outcome" if key == "died" and len(set(sample)) < 4 and share(sample, _is_yes_or_no) == 1 else None
        return key

    def typed_value(self, field: Field, text: str) -> Value:
        return _for(field, Date.read(text, self.column.habits.order))

    def exported_value(self, field: Field, text: str) -> Value | None:
        try:
            return _for(field, Date.parse(text))
        except NotEdtf:
            return None  # A spreadsheet has saved the file again.

    def values(self, text: str) -> tuple[Said, ...]:
        field = self.context.fields[self.feed.key]
        cell = self.column.read(text)
        fitting = {
            "died": {"died", "found"},
            "disappeared": {"disappeared", "detained"},
            "found": {"found", "died"},
            "held": {"held", "detained"},
        }
        if (
            not field.own
            and cell.labels
            and (
                (field.key not in cell.labels and field.key != "held")
                or not cell.labels <= fitting.get(field.key, {field.key})
            )
        ):
            raise BadValue(
                _("“%(text)s” is labelled as some other date than “%(field)s”.") % {"text": text, "field": field.label}
            )
        said = list(self._said(field, _for(field, cell.date))) if cell.date else []
        if is_blank(cell.rest):
            return tuple(said)
        if self.feed.with_place and cell.place:
            place = self.context.fields[f"{field.key}.place"]
            return (
                *said,
                Said(place.key, place.check(absence(cell.place) or _place(cell.place), self.context.today)),
            )
        message = _("“%s” stands after the date, and was not read.") % " ".join(cell.rest.split())
        if cell.place and f"{field.key}.place" in self.context.fields:
            message += " " + _("If this column holds places too, send it to both the date and its place.")
        raise ReadInPart(message, tuple(said))


def _for(field: Field, value: Value) -> Value:
    """A time in captivity is a period, which lasts all through its interval."""
    return field.kind.restore(*value.store()) if isinstance(value, Date) and field.type == "period" else value


def _is_yes_or_no(text: str) -> bool:
    return len(text) < 4 or bare(text) in words("cell", "yes_or_no")


def _place(text: str) -> Where:
    """Wide gaps part a town from its province."""
    return Where.of_columns([part.strip(" ,") for part in re.split(r"\s{2,}|\n", text) if not absence(part)] or [text])
