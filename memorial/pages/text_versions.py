"""Titles, tags, labels and the settings' lines in the reader's language, or else as they were first written."""

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Self

from markupsafe import Markup

from archive.public import read
from archive.public.documents import EventDocument
from archive.public.page_documents import field_line, tag_line
from archive.values.site_languages import base_of

from .languages import language
from .own_words import setting_words

# The archive's first, while a page is rendered. A template's macros cannot see the page's context.
language_of_originals: ContextVar[str] = ContextVar("language_of_originals", default="")
_NOTHING = Markup()


class Worded(str):
    """A text of the moderators' that knows whether it is a version, so that a template can mark its language."""

    is_version: bool

    @classmethod
    def of(cls, original: str, versions: Mapping[str, str]) -> Self:
        version = versions.get(language()) if versions else None
        worded = cls(version or original)
        worded.is_version = bool(version)
        return worded


def title_of(event: EventDocument) -> Worded:
    return Worded.of(event.title, {each.language: each.text for each in event.titles})


def tag_words(site: read.Site, tag: str) -> Worded:
    return Worded.of(tag, site.lines.get(tag_line(tag), {}))


def label_words(site: read.Site, key: str, label: str) -> Worded:
    return Worded.of(label, site.lines.get(field_line(key), {}))


def line_of(site: read.Site | None, key: str) -> Worded:
    """The memorial's name, its contact or its terms."""
    return Worded.of(getattr(site, key), site.lines.get(key, {})) if site else Worded.of("", {})


def introduction_of(site: read.Site) -> str:
    """Without its marks."""
    words = setting_words(site, "introduction")
    return words.plain() if words and words.language != site.languages[0] else site.introduction


def language_attribute(text: object) -> Markup:
    """Nothing is needed for a version, nor for an original that is in the page's language."""
    if not (text and isinstance(text, Worded)) or text.is_version:
        return _NOTHING
    if not (code := language_of_originals.get()) or base_of(code) == language():
        return _NOTHING
    return Markup(' lang="{}"').format(code)
