"""Read a column of incidents or households. Rows with the same value belong together."""

from collections import Counter

from django.utils.translation import gettext as _

from archive.importing.rows.tables import same_text
from archive.models.columns import is_id
from archive.values.types.cohorts import COHORTS
from archive.values.words.numbers import number_words
from archive.values.words.placeholders import absence, is_blank, is_ditto, is_error
from archive.values.words.text import PARAGRAPH_LIMIT, tidy

from .base import SKIP, ColumnReader, Feed, ListContext, Said, as_number
from .own_export import exported_values


def _label(text: str) -> str:
    return same_text(as_number(text.strip()))


class _CohortReader(ColumnReader):
    def __init__(self, feed: Feed, context: ListContext) -> None:
        super().__init__(feed, context)
        rows = Counter[str]()
        for text, times in Counter(feed.texts).items():
            rows.update(dict.fromkeys(self._labels_in(text), times))
        # The desk's own spreadsheet has ids, whose other people may be in no row of it.
        has_ids = context.table.is_working_sheet
        self._shared = {label for label, times in rows.items() if times > 1 or (has_ids and is_id(label))}
        if feed.exported:
            return
        if self._shared:
            words = _("Groups made from “%(column)s”: %(groups)s. The largest has %(rows)s rows.")
            sizes = {"groups": number_words(len(self._shared)), "rows": number_words(max(rows.values()))}
            self.notices.append(words % {"column": feed.name, **sizes})
        else:
            self.notices.append(_("No two rows have the same “%s”, so it groups nobody.") % feed.name)

    def _labels_in(self, text: str) -> list[str]:
        if (meaning := self.feed.meaning(text)) is not None:
            return [] if meaning in (SKIP, "") else [_label(meaning)]
        if self.feed.exported:
            return [_label(each) for each in exported_values(text)]
        return [] if is_blank(text) or is_error(text) or is_ditto(text) or absence(text) else [_label(text)]

    def values(self, text: str) -> tuple[Said, ...]:
        return () if absence(text) else self.typed(text)

    def typed(self, text: str) -> tuple[Said, ...]:
        label, wording = _label(text), tidy(text, PARAGRAPH_LIMIT)
        return (Said(self.feed.key, COHORTS[self.TYPE](label), wording),) if label in self._shared else ()


class IncidentReader(_CohortReader):
    TYPE = "incident"


class HouseholdReader(_CohortReader):
    TYPE = "household"
