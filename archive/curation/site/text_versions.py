"""Write the versions, in other languages, of a setting's text, an event's title, a tag or a field's label."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.curation.column_edits import Changes
from archive.curation.pages.versions import checked_markdown
from archive.curation.transactions import Write, writing
from archive.models import Ability, Action, ArchiveSettings, Event, OwnField, State, Tag, User
from archive.values import text_versions
from archive.values.errors import BadValue, Refused
from archive.values.names.collation import SCRIPTS
from archive.values.subjects import Subject
from archive.values.words.text import tidy, tidy_lines

VERSIONS_OF = "versions_of"  # In a history entry's detail: the column.


@dataclass(frozen=True, slots=True)
class Text:
    """One that can have versions."""

    row: ArchiveSettings | Event | Tag | OwnField
    column: str

    @property
    def original(self) -> str:
        return str(getattr(self.row, self.column))

    @property
    def limit(self) -> int:
        return int(getattr(self.row._meta.get_field(self.column), "max_length", 0))

    @property
    def is_long(self) -> bool:
        return self.column in (*text_versions.IN_MARKDOWN, "terms")

    def written(self) -> dict[str, str]:
        return text_versions.written(self.row.versions, self.column)

    def current(self) -> dict[str, str]:
        return text_versions.current(self.row.versions, self.column, self.original)

    def ability(self) -> Ability:
        """Whoever may change the original."""
        if isinstance(self.row, ArchiveSettings):
            return Ability.ADMINISTER
        return Ability.PROPOSE if isinstance(self.row, Event) and self.row.state == State.DRAFT else Ability.REVIEW

    def checked(self, version: str) -> str:
        if len(version) > self.limit:
            raise BadValue(_("This is longer than the limit of %s characters.") % self.limit)
        if self.column in text_versions.IN_MARKDOWN:
            return checked_markdown(version)
        return (tidy_lines if self.is_long else tidy)(version, self.limit)


def set_versions(user: User, text: Text, versions: Mapping[str, str]) -> None:
    """These replace all that it had. Nothing is saved unless the original is still as `text` has it."""
    if unspoken := sorted(versions.keys() - SCRIPTS.keys()):
        raise Refused(_("The site is not available in “%s”, so nobody would see this version.") % unspoken[0])
    new = {code: checked for code, each in versions.items() if (checked := text.checked(each))}
    rows = type(text.row)._default_manager.filter(pk=text.row.pk)
    with writing(user, Ability.PROPOSE):
        row = ArchiveSettings.load() if isinstance(text.row, ArchiveSettings) else rows.first()
        if not row or (now := Text(row, text.column)).original != text.original:
            raise Refused(_("The original was changed while you had this open. Check each version, and save again."))
        if new and not now.original:
            raise Refused(_("Write the original first."))
        with writing(user, now.ability()) as write:
            old, shown = now.written(), now.current()
            changes: Changes = {
                f"{text.column} ({code})": (old.get(code, ""), new.get(code, ""))
                for code in SCRIPTS
                if not old.get(code) == shown.get(code) == new.get(code)
            }
            if changes:
                row.versions = text_versions.with_versions(row.versions, text.column, now.original, new)
                row.save()
                _log(write, now, changes)


def _log(write: Write, text: Text, changes: Changes) -> None:
    detail = {VERSIONS_OF: text.column, "changes": changes}
    if isinstance(row := text.row, Event):
        write.log(Action.EDITED, Subject.event(row.id), detail=detail)
        return
    if isinstance(row, Tag):
        write.log(Action.TAG_CHANGED, detail={"tag": row.pk, **detail})
    elif isinstance(row, OwnField):
        write.log(Action.FIELD_CHANGED, detail={"field": row.key, **detail})
    else:
        write.log(Action.SETTINGS_CHANGED, detail=detail)
    write.change_public_settings()
