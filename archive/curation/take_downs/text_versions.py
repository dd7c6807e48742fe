"""The take-down of a version of one of the settings' texts."""

from collections.abc import Sequence

from archive.curation.site.text_versions import VERSIONS_OF, Text, set_versions
from archive.curation.transactions import Write
from archive.models import Action, ArchiveSettings
from archive.values.text_versions import SETTING_TEXTS

from .kinds import ARCHIVE, Down, Kind, Pairs, allowing


def _texts() -> list[Text]:
    settings = ArchiveSettings.load()
    return [Text(settings, column) for column in SETTING_TEXTS]


def _written(ids: Sequence[str]) -> Pairs:
    return allowing([ARCHIVE], ((ARCHIVE, f"{each.column}.{code}") for each in _texts() for code in each.written()))


def _remove(write: Write, down: Down) -> int:
    removed = 0
    for each in _texts():
        shown = each.current()
        if (left := {c: text for c, text in shown.items() if f"{each.column}.{c}" in down[ARCHIVE]}) != shown:
            set_versions(write.user, each, left)
            removed += len(shown) - len(left)
    return removed


OF_VERSIONS = Kind(
    "versions-removed",
    ARCHIVE,
    _written,
    _remove,
    [Action.SETTINGS_CHANGED],
    record=lambda entry: ARCHIVE if VERSIONS_OF in entry.detail else None,
)
