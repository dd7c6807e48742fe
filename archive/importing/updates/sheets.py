"""What a row says besides its facts: whose it is and, if it went out from the desk, which cells have been changed."""

from collections.abc import Mapping as Lookup
from dataclasses import replace

from django.utils.translation import gettext as _

from archive.exporting.cells import ID, mark_of, read_version
from archive.importing.columns.base import Said
from archive.importing.editions.changes import field_of
from archive.importing.mapping.layout import Layout
from archive.importing.rows.people import Person, Row, note_of
from archive.importing.rows.tables import Table
from archive.values.fields import Field
from archive.values.types.dates import Date

_OF_THE_ROW = (ID, "locator", "url")


class Sheet:
    def __init__(self, table: Table, layout: Layout, fields: Lookup[str, Field]) -> None:
        self.table, self.fields = table, fields
        self._ids = next(feed for feed in layout.feeds if feed.key == ID)
        self._locators = [feed for feed in layout.feeds if feed.key == "locator"]
        self._feeds = [feed for feed in layout.feeds if feed.key not in _OF_THE_ROW]
        self.id_column = self._ids.name
        self.columns = {field_of(feed.key): feed.name for feed in reversed(self._feeds)}  # By field.
        # The fields whose cells were marked as the sheet went out.
        self.marked = [feed.key for feed in self._feeds if table.is_working_sheet and feed.column]

    def id_at(self, index: int) -> str:
        """The address of a person's page will do too."""
        return self._ids.texts[index].strip().rstrip("/").rpartition("/")[2].lower()

    def version_at(self, index: int) -> tuple[str, dict[str, str]] | None:
        """None for a row that did not come from the desk."""
        text = self.table.rows[index][self.table.version_column - 1] if self.table.version_column else ""
        return read_version(text) if text else None

    def changed_at(self, index: int) -> set[str]:
        """The fields of which the row has something to say."""
        version = self.version_at(index)
        return {
            field_of(feed.key)
            for feed in self._feeds
            if mark_of(feed.texts[index]) != (version[1].get(feed.key, "") if version and feed.column else "")
        }

    def _has_gained_a_day(self, said: Said, index: int) -> bool:
        """A spreadsheet takes 1977-03 for the first of March, and saves that."""
        month, version = said.value.store().text.removesuffix("-01"), self.version_at(index)
        return (
            isinstance(said.value, Date)
            and bool(version and said.value.edtf != month and version[1].get(said.field) == mark_of(month))
            and not any(any(map(str.isalpha, feed.texts[index])) for feed in self._feeds if feed.key == said.field)
        )

    def trimmed(self, row: Row, index: int) -> Row:
        """Without the cells that are as they went out. Those are no new source's word, and need not be readable."""
        changed = self.changed_at(index)
        silent = {feed.name for feed in self._feeds if field_of(feed.key) not in changed or not feed.texts[index]}
        problems = [each for each in row.problems if each.column not in silent and (each.column or changed)]
        trimmed = Row(row.number, [], row.locator, problems)
        if self.table.is_working_sheet:
            # A row of the desk's own sheet is no place in the source.
            trimmed.locator = "; ".join(filter(None, (feed.texts[index] for feed in self._locators)))[:200]
        if len(row.people) > 1 and {"name", "count"} & changed:
            trimmed.complain(self.id_column, "", _("This row is about several people, and an id is one person’s."))
            return trimmed
        person, notes = row.people[0] if row.people else Person([]), [note_of(each) for each in row.problems]
        unnamed = not any(feed.texts[index] for feed in self._feeds if field_of(feed.key) == "name")
        said = [
            each
            for each in person.said
            if each not in notes
            and not (each.field == "name" and unnamed)
            and (
                each.field in changed
                or (each.field.removesuffix(".place") in changed and each.field not in self.columns)
                or (each.inferred and "died" in changed)
            )
        ]
        for each in [one for one in said if self._has_gained_a_day(one, index)]:
            said.remove(each)
            message = _("A spreadsheet may have added the day to this month. If it is right, write the month in words.")
            trimmed.complain(self.columns[each.field], each.value.words(), message)
        for key in sorted(changed & self.fields.keys() - {each.field for each in said}) if row.people else ():
            text = next((feed.texts[index] for feed in self._feeds if feed.key == key), "")
            if text and not any(each.column == self.columns[key] for each in problems):
                message = _("This was not recorded: it says nothing, or does not fit what happened to them.")
                trimmed.complain(self.columns[key], text, message)
        trimmed.people = [replace(person, said=said, tags=person.tags if "tags" in changed else (), urls=())]
        return trimmed
