"""The take-down of a version of one of the settings' texts, an event's title, a tag or a field's label."""

from collections.abc import Callable, Collection

from archive.curation.site.text_versions import VERSIONS_OF, Text, set_versions
from archive.curation.transactions import Write
from archive.models import Action, ArchiveSettings, Event, OwnField, Tag
from archive.values.text_versions import SETTING_TEXTS

from .kinds import ARCHIVE, Down, Entry, Kind, Pairs, allowing
from .records import field_changed

# Gives the texts of those of these records that are here, each with its record's id.
Texts = Callable[[Collection[str]], list[tuple[str, Text]]]


def _of_settings(ids: Collection[str]) -> list[tuple[str, Text]]:
    settings = ArchiveSettings.load()
    return [(ARCHIVE, Text(settings, column)) for column in SETTING_TEXTS]


def _of(model: type[Event | Tag | OwnField], column: str) -> Texts:
    return lambda ids: [(str(row.pk), Text(row, column)) for row in model.objects.filter(pk__in=ids)]


def _kind(about: str, texts: Texts, action: Action, record: Callable[[Entry], object]) -> Kind:
    def written(ids: Collection[str]) -> Pairs:
        return allowing(ids, ((id_, f"{each.column}.{code}") for id_, each in texts(ids) for code in each.written()))

    def remove(write: Write, down: Down) -> int:
        removed = 0
        for id_, each in texts(list(down)):
            shown = each.current()
            if (left := {c: text for c, text in shown.items() if f"{each.column}.{c}" in down[id_]}) != shown:
                set_versions(write.user, each, left)
                removed += len(shown) - len(left)
        return removed

    def changed(entry: Entry) -> object:
        return record(entry) if VERSIONS_OF in entry.detail else None

    return Kind("versions-removed", about, written, remove, [action], record=changed)


OF_VERSIONS = (
    _kind(ARCHIVE, _of_settings, Action.SETTINGS_CHANGED, lambda entry: ARCHIVE),
    _kind("event", _of(Event, "title"), Action.EDITED, lambda entry: entry.id_of("event")),
    _kind("tag", _of(Tag, "name"), Action.TAG_CHANGED, lambda entry: entry.detail["tag"]),
    _kind("field", _of(OwnField, "label"), Action.FIELD_CHANGED, field_changed),
)
