"""Gather the versions of the settings' texts, the tags and the fields' labels, and keep those that may be shown."""

from dataclasses import dataclass

from archive.matching.mentions.verdicts import Passage
from archive.models import ArchiveSettings, OwnField, Tag
from archive.public.build.mentions.text_index import Reading
from archive.public.page_documents import field_line, tag_line
from archive.values.text_versions import SETTING_TEXTS, current
from archive.values.words.text import WITHHELD_NAME


@dataclass(frozen=True, slots=True)
class Versioned:
    original: Passage
    versions: dict[str, Passage]  # By language.

    def allowed(self, reading: Reading) -> dict[str, Passage]:
        """None, if anything is withheld from the original: in another script, the same name might not be noticed."""
        if reading.shown(self.original) != self.original.text:
            return {}
        shown = {code: reading.shown(each) for code, each in self.versions.items()}
        if self.original.part == "setting":
            return {code: each for code, each in self.versions.items() if shown[code]}
        # A heading is shown whole or not at all.
        return {c: each for c, each in self.versions.items() if shown[c] == each.text and WITHHELD_NAME not in shown[c]}


def versioned_texts(settings: ArchiveSettings) -> dict[str, Versioned]:
    """By the key of a setting, or as `tag_line` and `field_line` give it."""
    tags = Tag.objects.filter(public=True).exclude(versions={}).order_by("id")
    fields = OwnField.objects.filter(public=True).order_by("id")
    texts = [
        *((key, settings.versions, key, Passage(getattr(settings, key), key, "setting")) for key in SETTING_TEXTS),
        *((tag_line(each.name), each.versions, "name", Passage(each.name, "", "tag")) for each in tags),
        *((field_line(each.key), each.versions, "label", Passage(each.label, "", "label")) for each in fields),
    ]
    return {
        key: Versioned(original, {code: Passage(text, original.field, original.part) for code, text in found.items()})
        for key, stored, column, original in texts
        if (found := current(stored, column, original.text))
    }
